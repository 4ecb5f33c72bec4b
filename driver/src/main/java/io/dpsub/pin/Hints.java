package io.dpsub.pin;

import io.dpsub.optimizer.PinnedOrder;
import io.dpsub.plan.Block;
import io.dpsub.plan.JoinKind;
import io.dpsub.plan.JoinTree;
import io.dpsub.plan.Relation;
import io.dpsub.plan.Source;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * An order in the languages of pg_hint_plan and pg_plan_advice. A join is left out unless each of
 * its relations is a table whose alias is a plain word that the statement uses only once; so no
 * alias can end a hint, or make one apply to another block.
 */
final class Hints {
  private static final Pattern PLAIN_WORD = Pattern.compile("[\\p{L}\\p{N}_]+");

  /** With this many times the rows of the other side, a table is better looked up than read. */
  private static final int LOOKUP_RATIO = 10;

  private final PinnedOrder order;
  private final boolean nestedLoops;
  private final Map<String, Long> uses;

  Hints(PinnedOrder order, boolean nestedLoops) {
    this.nestedLoops = nestedLoops;
    this.order = order;
    this.uses =
        order.blocks().stream()
            .flatMap(block -> block.relations().stream())
            .collect(Collectors.groupingBy(Relation::label, Collectors.counting()));
  }

  /** A comment for pg_hint_plan, or nothing. */
  String comment() {
    StringJoiner hints = new StringJoiner(" ", "/*+ ", " */ ").setEmptyValue("");
    // Leading would turn nested loops on again.
    if (nestedLoops) {
      largestTree().ifPresent(tree -> hints.add("Leading(" + tree + ")"));
    }
    new TreeMap<>(order.joins())
        .forEach((id, tree) -> addRows(order.blocks().get(id), tree, hints));
    return hints.toString();
  }

  /** A value for pg_plan_advice.advice, or nothing. */
  String advice() {
    return largestTree().map(tree -> "JOIN_ORDER" + tree).orElse("");
  }

  /** Both extensions take one order for a statement. The other blocks keep theirs by settings. */
  private Optional<String> largestTree() {
    return new TreeMap<>(order.joins())
        .entrySet().stream()
            .max(Comparator.comparingInt(entry -> Long.bitCount(entry.getValue().relations())))
            .filter(entry -> isInner(entry.getValue()) && entry.getValue() instanceof JoinTree.Join)
            .filter(entry -> canName(order.blocks().get(entry.getKey()), entry.getValue()))
            .map(entry -> nested(order.blocks().get(entry.getKey()), entry.getValue()));
  }

  /** Only the server knows which side of another kind of join is better read first. */
  private static boolean isInner(JoinTree tree) {
    return !(tree instanceof JoinTree.Join join)
        || (join.kind() == JoinKind.INNER && isInner(join.left()) && isInner(join.right()));
  }

  /** Pairs of an outer and an inner side. The tree's own right side is the one to hash. */
  private String nested(Block block, JoinTree tree) {
    if (!(tree instanceof JoinTree.Join join)) {
      return names(block, tree);
    }
    boolean lookUpLeft =
        nestedLoops
            && join.left() instanceof JoinTree.Leaf leaf
            && block.relations().get(leaf.relation()).source() instanceof Source.Stored stored
            && stored.table().rows() > LOOKUP_RATIO * rows(block, join.right());
    String left = nested(block, join.left());
    String right = nested(block, join.right());
    return "(" + (lookUpLeft ? right + " " + left : left + " " + right) + ")";
  }

  private void addRows(Block block, JoinTree tree, StringJoiner hints) {
    if (tree instanceof JoinTree.Join join) {
      addRows(block, join.left(), hints);
      addRows(block, join.right(), hints);
      if (canName(block, join)) {
        hints.add(
            "Rows(" + names(block, join) + " #" + Math.max(1, Math.round(rows(block, join))) + ")");
      }
    }
  }

  private double rows(Block block, JoinTree tree) {
    return Objects.requireNonNull(
        Objects.requireNonNull(order.rows().get(block.id())).get(tree.relations()));
  }

  /** Without statistics, our estimates and sides are no better than the server's. */
  private boolean canName(Block block, JoinTree tree) {
    return relations(block, tree)
        .allMatch(
            relation ->
                relation.source() instanceof Source.Stored stored
                    && stored.table().analyzed()
                    && PLAIN_WORD.matcher(relation.label()).matches()
                    && uses.getOrDefault(relation.label(), 0L) == 1);
  }

  private static String names(Block block, JoinTree tree) {
    return relations(block, tree)
        .map(relation -> '"' + relation.label() + '"')
        .collect(Collectors.joining(" "));
  }

  private static Stream<Relation> relations(Block block, JoinTree tree) {
    return BitSet.valueOf(new long[] {tree.relations()}).stream().mapToObj(block.relations()::get);
  }
}
