package io.dpsub.plan.grouping;

import io.dpsub.plan.Block;
import io.dpsub.plan.search.JoinOrder;
import java.util.List;
import java.util.Objects;

/** The order that the search means by a group's text. */
public final class ListedOrder {
  private ListedOrder() {}

  /**
   * The block's FROM items from left to right, and each semi or anti join as early as it can be.
   */
  public static JoinOrder of(Block block) {
    long relations = Objects.requireNonNull(block.written()).relations();
    List<SemiJoin> probes = SemiJoin.of(block);
    long items = relations & ~probes.stream().mapToLong(SemiJoin::relation).sum();
    JoinOrder order = new JoinOrder.Leaf(0);
    for (long joined = 1; order.relations() != relations; ) {
      long next = Long.lowestOneBit(items & ~joined);
      for (SemiJoin probe : probes) {
        boolean ready =
            (probe.needs() & ~joined) == 0 && (probe.needs() != 0 || (items & ~joined) == 0);
        next = ready && (probe.relation() & joined) == 0 ? probe.relation() : next;
      }

      order = new JoinOrder.Pair(order, new JoinOrder.Leaf(Long.numberOfTrailingZeros(next)));
      joined |= next;
    }
    return order;
  }
}
