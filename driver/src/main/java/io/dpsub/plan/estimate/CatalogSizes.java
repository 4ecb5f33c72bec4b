package io.dpsub.plan.estimate;

import io.dpsub.plan.JoinKind;
import java.util.List;
import java.util.Map;
import java.util.function.LongToDoubleFunction;

/** The rows of any set of a block's relations, from statistics alone. It allocates nothing. */
final class CatalogSizes implements LongToDoubleFunction {
  /** Keeps costs, which multiply two sizes, finite. */
  static final double MOST_ROWS = 1e100;

  private final Assumptions assumptions;
  private final double[] filtered;
  private final double[] inflation;
  private final EquiJoins equiJoins;
  private final DirectedJoin[] directed;
  private final long[] residualNeeds;
  private final double[] residualFractions;

  /**
   * Combines the parts of an estimate.
   *
   * @param inflation by how much more each relation's filters keep beside stronger ones of another
   * @param residuals the fraction that other conditions keep, by the relations that they need
   */
  CatalogSizes(
      Assumptions assumptions,
      double[] filtered,
      double[] inflation,
      EquiJoins equiJoins,
      List<DirectedJoin> directed,
      Map<Long, Double> residuals) {
    this.assumptions = assumptions;
    this.filtered = filtered;
    this.inflation = inflation;
    this.equiJoins = equiJoins;
    this.directed = directed.toArray(DirectedJoin[]::new);
    residualNeeds = residuals.keySet().stream().mapToLong(Long::longValue).toArray();
    residualFractions = residuals.values().stream().mapToDouble(assumptions::ofResidual).toArray();
  }

  /** Not rounded up to one row, so that the ratio of two sizes means something. */
  @Override
  public double applyAsDouble(long set) {
    double rows = 1;
    double atLeast = Double.MIN_NORMAL;
    long inner = set;
    for (DirectedJoin join : directed) {
      long right = inner & join.join.right();
      if (right != 0 && (inner & join.join.left()) != 0 && join.appliesTo(set)) {
        double rightRows = applyAsDouble(right);
        rows *= join.factor(rightRows, assumptions);
        atLeast = join.join.kind() == JoinKind.FULL ? Math.max(atLeast, rightRows) : atLeast;
        inner &= ~right;
      }
    }
    double strongest = 1;
    for (long rest = inner; rest != 0; rest &= rest - 1) {
      int relation = Long.numberOfTrailingZeros(rest);
      rows *=
          filtered[relation]
              * inflation[relation]
              * equiJoins.fraction(relation, inner, assumptions);
      rows = rows < MOST_ROWS ? rows : MOST_ROWS;
      strongest = inflation[relation] > strongest ? inflation[relation] : strongest;
    }
    rows /= strongest;
    for (int i = 0; i < residualNeeds.length; i++) {
      if ((residualNeeds[i] & ~set) == 0 && (residualNeeds[i] & inner) != 0) {
        rows *= residualFractions[i];
      }
    }
    return Math.max(rows, atLeast);
  }
}
