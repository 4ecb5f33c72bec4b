package io.dpsub.plan.cost;

import io.dpsub.plan.BlockOutput;
import io.dpsub.plan.JoinTree;
import io.dpsub.plan.Operand;
import io.dpsub.plan.Subquery;
import io.dpsub.plan.estimate.BlockEstimate;
import java.util.List;

/** What a block does besides joining: grouping, sorting and running its subqueries. */
public final class OutputCosts {
  /** Past this the result of an IN or NOT IN no longer fits the server's default hash memory. */
  private static final double MOST_HASHED_ROWS = 200_000;

  private OutputCosts() {}

  public static double grouping(BlockEstimate estimate) {
    List<Operand> keys = estimate.block().output().groupBy();
    if (keys == null) {
      return 0;
    }
    double perRow =
        StepTimes.AGGREGATE
            + (keys.isEmpty() ? 0 : StepTimes.HASH_PROBE + keys.size() * StepTimes.FILTER);
    return estimate.joinedRows() * perRow
        + estimate.groupedRows() * StepTimes.HASH_BUILD
        + new ShardCosts(estimate).grouping(keys);
  }

  /** Under a LIMIT the server keeps only the first rows, in a heap. */
  public static double sorting(BlockEstimate estimate) {
    BlockOutput output = estimate.block().output();
    double depth = Math.log(1 + estimate.resultRows()) / Math.log(2);
    return output.sorts() ? estimate.groupedRows() * depth * StepTimes.SORT_COMPARE : 0;
  }

  /** Keeping the rows of a materialized CTE, or removing the duplicates of a set operation. */
  public static double keeping(double rows, boolean distinct) {
    return rows * (distinct ? StepTimes.HASH_BUILD : StepTimes.EMIT);
  }

  /**
   * All runs of a subquery.
   *
   * @param once the cost of one run
   * @param rows the rows of one run
   */
  public static double subquery(
      BlockEstimate holder, JoinTree tree, Subquery subquery, double once, double rows) {
    long correlation = subquery.correlation() & tree.relations();
    double calls =
        subquery.filters()
            ? holder.rowsTested(correlation == 0 ? tree.relations() : lowestWith(tree, correlation))
            : holder.resultRows();
    if (correlation != 0) {
      return calls * (StepTimes.INDEX_SEARCH + once);
    }
    if (!subquery.searched()) {
      return once;
    }
    return rows <= MOST_HASHED_ROWS
        ? once + rows * StepTimes.HASH_BUILD + calls * StepTimes.HASH_PROBE
        : once + calls * rows / 2 * StepTimes.COMPARE;
  }

  /** The server tests a condition as soon as its relations are joined. */
  private static long lowestWith(JoinTree tree, long relations) {
    if (tree instanceof JoinTree.Join join) {
      for (JoinTree input : List.of(join.left(), join.right())) {
        if ((relations & ~input.relations()) == 0) {
          return lowestWith(input, relations);
        }
      }
    }
    return tree.relations();
  }
}
