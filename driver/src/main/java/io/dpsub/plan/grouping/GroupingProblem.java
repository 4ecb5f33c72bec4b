package io.dpsub.plan.grouping;

import io.dpsub.plan.Operand;
import java.util.List;

/**
 * What decides where a block is best grouped.
 *
 * @param keys the values that may have to become keys of a group
 * @param groupings how many sets of keys the block itself groups by; 0 for one row of aggregates
 * @param distinct the relations of each aggregate with DISTINCT
 * @param readSideBySide whether their values stay out of the keys only if several groups have some
 */
public record GroupingProblem(
    BranchGraph graph, List<Key> keys, int groupings, List<Long> distinct, boolean readSideBySide) {
  /**
   * A column, or a class of equal ones.
   *
   * @param usedWith the relations beside which it is named. A group without them all is keyed by it
   * @param shown whether it is named after the joins, so that every group is
   * @param mostValues a limit on the values that the block tells apart; NaN if no group can have it
   */
  public record Key(
      List<Operand.ColumnRef> columns, long usedWith, boolean shown, double mostValues) {}
}
