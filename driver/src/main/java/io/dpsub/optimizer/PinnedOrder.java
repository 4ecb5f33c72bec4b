package io.dpsub.optimizer;

import io.dpsub.plan.Block;
import io.dpsub.plan.JoinTree;
import io.dpsub.plan.search.JoinOrder;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * What the server must be told to keep a rewrite's order.
 *
 * @param blocks every block of the statement, by id
 * @param joins the chosen tree of each block that was ordered, by block id
 * @param rows by block id, the estimated rows of each subtree of {@code joins}, by its relations
 */
public record PinnedOrder(
    List<Block> blocks, Map<Integer, JoinTree> joins, Map<Integer, Map<Long, Double>> rows) {

  /** Whether it joins other sets of relations than the text does. */
  boolean differsFromWritten() {
    return joins.entrySet().stream()
        .anyMatch(
            tree -> {
              JoinTree written = Objects.requireNonNull(blocks.get(tree.getKey()).written());
              return !JoinOrder.of(tree.getValue())
                  .joinedSets()
                  .equals(JoinOrder.of(written).joinedSets());
            });
  }
}
