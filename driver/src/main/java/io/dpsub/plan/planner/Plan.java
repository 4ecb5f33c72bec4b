package io.dpsub.plan.planner;

import io.dpsub.plan.JoinTree;
import io.dpsub.plan.search.JoinOrder;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Joins for a whole statement. The maps are by block id.
 *
 * @param joins for every block that is not frozen and has two or more relations
 * @param nestedLoops false if the plan is meant to run with nested loops turned off
 * @param cost the estimated time of the statement, in microseconds
 * @param sizes the estimated rows of each relation and each join of those trees
 * @param algorithms how each order was found, in words
 * @param unanalyzed the tables without statistics, because of which a block only lost cross joins
 * @param freezesWorseShape whether a pin would hold a view or derived table in a shape that is much
 *     worse than what the server gets by merging it
 */
public record Plan(
    Map<Integer, JoinTree> joins,
    boolean nestedLoops,
    double cost,
    Map<Integer, Map<Long, Double>> sizes,
    Map<Integer, String> algorithms,
    List<String> unanalyzed,
    boolean freezesWorseShape) {

  private static final double QUICK_MICROS = 100_000;

  /**
   * Whether the server may use merge joins. To price one it reads the ends of indexes, which takes
   * longer than a quick plan could gain by it.
   */
  public boolean mergeJoins() {
    return cost > QUICK_MICROS;
  }

  public Map<Integer, JoinOrder> orders() {
    Map<Integer, JoinOrder> orders = new TreeMap<>();
    joins.forEach((block, tree) -> orders.put(block, JoinOrder.of(tree)));
    return orders;
  }

  /** The estimated rows of a relation or join, of the chosen or the written tree; otherwise NaN. */
  public double rows(int blockId, long set) {
    return sizes.getOrDefault(blockId, Map.of()).getOrDefault(set, Double.NaN);
  }
}
