package io.dpsub.plan.estimate;

import io.dpsub.plan.Condition;
import io.dpsub.plan.JoinKind;
import io.dpsub.plan.Operand;
import io.dpsub.plan.condition.BlockConditions.Directed;
import io.dpsub.plan.condition.BlockInput;
import io.dpsub.plan.condition.Conditions;
import io.dpsub.plan.condition.Equality;
import io.dpsub.plan.selectivity.KeyStatistics;
import io.dpsub.plan.selectivity.Selectivity;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What an outer, semi or anti join does to the rows of its left input. */
public final class DirectedJoin {
  /** Statistics cannot show that every row has a partner, and a plan must not rely on it. */
  private static final double LEAST_UNMATCHED = 0.1;

  public final Directed join;
  public final List<Equality> equalities = new ArrayList<>();

  /** Whether a filter above keeps only the rows without a partner, as in LEFT JOIN ... IS NULL. */
  private final boolean keepsUnmatched;

  private final boolean lateral;
  private final double others;
  private double combined = 1;
  private double independent = 1;
  private double rightDistinct = 1;
  private double rightRows = 1;

  DirectedJoin(
      Directed join,
      List<BlockInput> inputs,
      Selectivity selectivity,
      boolean lateral,
      boolean keepsUnmatched) {
    this.join = join;
    this.lateral = lateral;
    this.keepsUnmatched = keepsUnmatched;
    List<Condition> rest = new ArrayList<>();
    Map<Long, List<Equality>> byPair = new LinkedHashMap<>();
    for (Condition condition : join.conditions()) {
      Equality equality = Equality.of(condition);
      long pair =
          equality == null
              ? 0
              : Conditions.relations(equality.left()) | Conditions.relations(equality.right());
      if (equality != null && Long.bitCount(pair & join.right()) == 1) {
        equalities.add(equality.towards(join.right()));
        byPair.computeIfAbsent(pair, key -> new ArrayList<>()).add(equality.towards(join.right()));
      } else {
        rest.add(condition);
      }
    }
    others = lateral ? 1 : selectivity.ofAll(rest);
    for (List<Equality> pair : byPair.values()) {
      KeyStatistics left = key(pair.stream().map(Equality::left).toList(), inputs);
      KeyStatistics right = key(pair.stream().map(Equality::right).toList(), inputs);
      KeyJoin fractions = KeyJoin.of(left, right, left.fractions(right), Double.POSITIVE_INFINITY);
      combined *= fractions.combined();
      independent *= fractions.independent();
      rightRows = Math.max(rightRows, right.table().rows());
      rightDistinct = Math.min(rightRows, rightDistinct * right.distinct());
    }
  }

  /** Whether the join is inside a set. */
  public boolean appliesTo(long set) {
    return (set & join.left()) != 0 && (set & join.right()) != 0 && (join.needs() & ~set) == 0;
  }

  /** Whether equalities are all that the join tests, and nothing above changes its kind. */
  public boolean isPlain() {
    return equalities.size() == join.conditions().size() && !keepsUnmatched && !lateral;
  }

  /** The rows out for each row of the left input. */
  double factor(double right, Assumptions assumptions) {
    double fraction = assumptions == Assumptions.SERVER ? independent : combined;
    double partners = right * fraction * others;
    double matched = Math.min(Math.min(1, partners), equalities.isEmpty() ? 1 : matched(right));
    double unmatched =
        Math.max(1 - matched, assumptions == Assumptions.SERVER ? 0.001 : LEAST_UNMATCHED);
    return switch (keepsUnmatched ? JoinKind.ANTI : join.kind()) {
      case SEMI -> matched;
      case ANTI -> unmatched;
      case INNER, LEFT, FULL ->
          assumptions == Assumptions.SERVER ? Math.max(1, partners) : 1 - matched + partners;
    };
  }

  /** The chance that a key is among the right table's, times that one of its rows is left. */
  private double matched(double right) {
    double kept = Math.min(1, right * others / rightRows);
    double survives = 1 - Math.pow(1 - kept, rightRows / rightDistinct);
    return Math.min(1, rightDistinct * combined) * survives;
  }

  private static KeyStatistics key(List<Operand.ColumnRef> columns, List<BlockInput> inputs) {
    return new KeyStatistics(
        inputs.get(columns.get(0).relation()).table(),
        columns.stream().map(Operand.ColumnRef::column).toList());
  }
}
