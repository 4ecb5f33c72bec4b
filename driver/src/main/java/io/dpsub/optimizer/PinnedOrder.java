package io.dpsub.optimizer;

import io.dpsub.plan.Block;
import io.dpsub.plan.JoinTree;
import java.util.List;
import java.util.Map;

/**
 * What the server must be told to keep a rewrite's order.
 *
 * @param blocks every block of the statement, by id
 * @param joins the chosen tree of each block that was ordered, by block id
 * @param rows by block id, the estimated rows of each subtree of {@code joins}, by its relations
 * @param nestedLoops false if the plan runs with enable_nestloop off
 * @param mergeJoins false if it runs with enable_mergejoin off
 */
public record PinnedOrder(
    List<Block> blocks,
    Map<Integer, JoinTree> joins,
    Map<Integer, Map<Long, Double>> rows,
    boolean nestedLoops,
    boolean mergeJoins) {}
