package io.dpsub.optimizer;

import io.dpsub.plan.Block;
import io.dpsub.plan.search.JoinGraph;
import io.dpsub.plan.search.JoinOrder;
import io.dpsub.plan.search.OperatorRules;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;

/** Makes orders of one block out of other orders. The detector still has to allow them. */
final class Rearrangements {

  private final List<OperatorRules> rules;

  /** The block must have a FROM clause. */
  Rearrangements(Block block) {
    rules =
        JoinGraph.of(Objects.requireNonNull(block.written()), block.groups(), List.of()).rules();
  }

  /** The same nesting, with the inputs of each outer, semi and anti join on their proper sides. */
  JoinOrder oriented(JoinOrder order) {
    if (!(order instanceof JoinOrder.Pair pair)) {
      return order;
    }
    JoinOrder left = oriented(pair.left());
    JoinOrder right = oriented(pair.right());
    long notLeft = ~left.relations();
    long notRight = ~right.relations();
    boolean mirrored =
        rules.stream()
            .anyMatch(rule -> (rule.right() & notLeft) == 0 && (rule.left() & notRight) == 0);
    return mirrored ? new JoinOrder.Pair(right, left) : new JoinOrder.Pair(left, right);
  }

  /** The orders that result from joining one relation at another point. */
  List<JoinOrder> moves(JoinOrder order) {
    List<JoinOrder> moves = new ArrayList<>();
    BitSet.valueOf(new long[] {order.relations()}).stream()
        .mapToObj(JoinOrder.Leaf::new)
        .forEach(
            leaf -> insertions(without(order, leaf), leaf).forEach(m -> moves.add(oriented(m))));
    return moves;
  }

  private static JoinOrder without(JoinOrder order, JoinOrder leaf) {
    if (!(order instanceof JoinOrder.Pair pair)) {
      return order;
    }
    if (pair.left().equals(leaf) || pair.right().equals(leaf)) {
      return pair.left().equals(leaf) ? pair.right() : pair.left();
    }
    return new JoinOrder.Pair(without(pair.left(), leaf), without(pair.right(), leaf));
  }

  private static List<JoinOrder> insertions(JoinOrder order, JoinOrder leaf) {
    List<JoinOrder> orders = new ArrayList<>(List.of(new JoinOrder.Pair(order, leaf)));
    if (order instanceof JoinOrder.Pair pair) {
      insertions(pair.left(), leaf).forEach(l -> orders.add(new JoinOrder.Pair(l, pair.right())));
      insertions(pair.right(), leaf).forEach(r -> orders.add(new JoinOrder.Pair(pair.left(), r)));
    }
    return orders;
  }
}
