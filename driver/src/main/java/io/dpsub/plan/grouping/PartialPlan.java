package io.dpsub.plan.grouping;

import io.dpsub.plan.cost.StepTimes;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A plan for some of a block's relations, as the last of its parts and the plan before that.
 *
 * @param set its relations, with those of semi and anti joins
 * @param seen those of them that the server's estimate of its rows rests on
 * @param rows after any grouping
 */
record PartialPlan(
    long set,
    long seen,
    double rows,
    double cost,
    @Nullable PartialPlan before,
    @Nullable GroupTree last) {
  /** What each row that a plan yields will cost later, roughly: one search of an index. */
  private static final double ROW_LATER = StepTimes.INDEX_SEARCH;

  /** No relation yet, or one row of those that a lookup takes its keys from. */
  static PartialPlan start(long set) {
    return new PartialPlan(set, set, 1, 0, null, null);
  }

  /** Ranks the plans of different sets of one size. */
  double outlook() {
    return cost + rows * ROW_LATER;
  }

  boolean isNoWorseThan(PartialPlan other) {
    return cost <= other.cost && rows <= other.rows * 1.01;
  }

  List<GroupTree> parts() {
    List<GroupTree> parts = new ArrayList<>();
    for (PartialPlan plan = this; plan != null && plan.last != null; plan = plan.before) {
      parts.add(0, plan.last);
    }
    return parts;
  }
}
