package io.dpsub.plan.cost;

import io.dpsub.plan.JoinKind;
import io.dpsub.plan.Operand.ColumnRef;
import io.dpsub.plan.estimate.Bindings;
import io.dpsub.plan.estimate.BlockEstimate;
import io.dpsub.plan.search.CostModel;
import io.dpsub.stats.Index;
import java.util.Optional;

/**
 * The time to the first rows of ORDER BY ... LIMIT, for plans that read one relation in the order
 * of an index and stop early. Only nested loops from that relation keep its order.
 */
public final class TopCosts implements CostModel {
  /**
   * Wanted rows are seldom spread evenly along the index, so more of it is read than their share.
   */
  private static final double UNEVENNESS = 3;

  private final JoinCosts whole;
  private final long start;
  private final double share;
  private final double startCost;

  private TopCosts(JoinCosts whole, int relation, double tableRows, double share) {
    this.whole = whole;
    this.start = 1L << relation;
    this.share = share;
    startCost = StepTimes.INDEX_SEARCH + share * tableRows * StepTimes.INDEX_ROW;
  }

  /** Empty unless an index gives the order and the limit leaves most of it unread. */
  public static Optional<CostModel> of(BlockEstimate estimate, JoinCosts whole, double limit) {
    ColumnRef key = estimate.firstSortKey();
    double share = UNEVENNESS * limit / whole.rows(estimate.all());
    if (key == null || share >= 1 || !isOrderedByIndex(estimate, key)) {
      return Optional.empty();
    }
    double tableRows = estimate.inputs().get(key.relation()).table().rows();
    return Optional.of(new TopCosts(whole, key.relation(), tableRows, share));
  }

  @Override
  public double rows(long set) {
    return (set & start) == 0 ? whole.rows(set) : Math.max(1, whole.rows(set) * share);
  }

  @Override
  public double scanCost(int relation) {
    return 1L << relation == start ? startCost : whole.scanCost(relation);
  }

  @Override
  public double joinCost(
      JoinKind kind,
      long left,
      double leftRows,
      double leftCost,
      long right,
      double rightRows,
      double rightCost,
      double rows) {
    if (((left | right) & start) == 0) {
      return whole.joinCost(kind, left, leftRows, leftCost, right, rightRows, rightCost, rows);
    }
    if ((left & start) != 0 && kind != JoinKind.FULL) {
      return leftCost + loop(left, leftRows, right, rightRows, rightCost, rows);
    }
    if (kind == JoinKind.INNER) {
      return rightCost + loop(right, rightRows, left, leftRows, leftCost, rows);
    }
    // The order is lost, so every row is needed after all.
    return (leftCost + rightCost + (leftRows + rightRows) * StepTimes.HASH_BUILD) / share;
  }

  private double loop(
      long outer, double outerRows, long inner, double innerRows, double innerCost, double rows) {
    double compared = innerCost + outerRows * innerRows * StepTimes.COMPARE;
    return Math.min(compared, whole.searches(inner, outer, outerRows, rows))
        + rows * StepTimes.EMIT;
  }

  private static boolean isOrderedByIndex(BlockEstimate estimate, ColumnRef key) {
    Bindings bindings = estimate.bindings(key.relation());
    for (Index index : estimate.inputs().get(key.relation()).table().indexes()) {
      int position = index.columns().indexOf(key.column());
      if (index.ordered()
          && position >= 0
          && index.columns().subList(0, position).stream().allMatch(bindings::isListed)) {
        return true;
      }
    }
    return false;
  }
}
