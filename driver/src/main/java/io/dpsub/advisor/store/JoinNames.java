package io.dpsub.advisor.store;

import io.dpsub.plan.Block;
import io.dpsub.plan.Relation;
import io.dpsub.plan.Source;
import io.dpsub.plan.search.JoinOrder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;

/** Writes orders with names: {@code (pair p JOIN item a) JOIN item b}, for any kind of join. */
final class JoinNames {
  private JoinNames() {}

  /** Nothing if the orders are not of these blocks. */
  static Optional<String> of(Map<Integer, JoinOrder> orders, List<Block> blocks) {
    StringJoiner all = new StringJoiner("; ");
    for (Map.Entry<Integer, JoinOrder> entry : orders.entrySet()) {
      JoinOrder order = entry.getValue();
      if (entry.getKey() < 0 || entry.getKey() >= blocks.size()) {
        return Optional.empty();
      }
      List<Relation> relations = blocks.get(entry.getKey()).relations();
      if (Long.SIZE - Long.numberOfLeadingZeros(order.relations()) > relations.size()) {
        return Optional.empty();
      } else if (order instanceof JoinOrder.Pair pair) {
        all.add(sides(pair, relations));
      }
    }
    return Optional.of(all.toString());
  }

  private static String sides(JoinOrder.Pair pair, List<Relation> relations) {
    return side(pair.left(), relations) + " JOIN " + side(pair.right(), relations);
  }

  private static String side(JoinOrder order, List<Relation> relations) {
    if (order instanceof JoinOrder.Pair pair) {
      return "(" + sides(pair, relations) + ")";
    }
    Relation relation = relations.get(((JoinOrder.Leaf) order).relation());
    String table = relation.source() instanceof Source.Stored stored ? stored.table().name() : "";
    return table.isEmpty() || table.equals(relation.label())
        ? relation.label()
        : table + " " + relation.label();
  }
}
