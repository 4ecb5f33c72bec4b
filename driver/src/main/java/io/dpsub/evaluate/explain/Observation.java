package io.dpsub.evaluate.explain;

import io.dpsub.evaluate.explain.ServerPlan.Node;
import io.dpsub.plan.Block;
import io.dpsub.plan.Relation;
import io.dpsub.plan.Source;
import io.dpsub.plan.search.JoinOrder;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the server's plan shows about one block: its nodes are matched to the block's relations by
 * alias. A relation whose alias is not unique in the statement is not found.
 */
public final class Observation {
  private static final Pattern PARTITION_NUMBER = Pattern.compile("_\\d+$");

  /** These may stop reading an input early, or read it once for each partition or shard. */
  private static final Set<String> PARTIAL_READERS =
      Set.of("Limit", "Merge Join", "Append", "Merge Append", CitusPlans.TASKS);

  /**
   * The rows that a set of relations gave.
   *
   * @param rows over all loops
   * @param whole false if the server read only those that matched other rows, or stopped early
   */
  public record Count(double rows, boolean whole) {}

  /**
   * The relations below a node, the order in which they were joined, and whether others are too.
   */
  private record Found(long set, @Nullable JoinOrder order, boolean foreign) {
    static final Found NOTHING = new Found(0, null, false);

    Found and(Found other) {
      boolean mixed = foreign || other.foreign;
      if (order == null || other.order == null || set == other.set) {
        return new Found(set | other.set, order == null ? other.order : order, mixed);
      }
      return new Found(set | other.set, new JoinOrder.Pair(order, other.order), mixed);
    }
  }

  private final Block block;
  private final Map<String, Integer> relationsByAlias = new HashMap<>();
  private final Set<String> allLabels = new HashSet<>();
  private final Map<Long, Count> counts = new HashMap<>();
  private @Nullable JoinOrder order;

  public Observation(ServerPlan plan, Block block, List<Block> allBlocks) {
    this.block = block;
    for (int i = 0; i < block.relations().size(); i++) {
      addAliases(block.relations().get(i), i);
    }
    allBlocks.stream()
        .flatMap(each -> each.relations().stream())
        .filter(relation -> !(relation.source() instanceof Source.Nested))
        .map(Relation::label)
        .filter(label -> !allLabels.add(label))
        .forEach(relationsByAlias::remove);
    visit(plan.root(), true);
  }

  /** By set of relations. */
  public Map<Long, Count> counts() {
    return counts;
  }

  /** How the server nested the block's joins, whichever side it put each input on. */
  public Optional<JoinOrder> order() {
    return Optional.ofNullable(order);
  }

  private void addAliases(Relation relation, int index) {
    relationsByAlias.put(relation.label(), index);
    if (relation.source() instanceof Source.Nested nested
        && nested.query() instanceof Block inner) {
      inner.relations().forEach(each -> addAliases(each, index));
    }
  }

  private Found visit(Node node, boolean whole) {
    boolean counted = whole && node.loops() == 1;
    Found found = Found.NOTHING;
    for (Node child : node.children()) {
      Found below = visit(child, counted && readsWhole(node, child));
      found = child.isSubquery() ? found : found.and(below);
    }
    String alias = node.alias();
    if (alias != null && found.set() == 0) {
      found = scanOf(alias);
    }
    boolean yieldsSet = alias != null || node.joinType() != null || node.type().endsWith("Append");
    if (yieldsSet && found.set() != 0 && !found.foreign() && node.loops() > 0) {
      counts.put(
          found.set(), new Count(node.rows() * node.loops(), counted && isExact(found.set())));
    }
    if (Long.bitCount(found.set()) == block.relations().size() && order == null) {
      order = found.order();
    }
    return found;
  }

  private Found scanOf(String alias) {
    boolean known = allLabels.contains(alias) || relationsByAlias.containsKey(alias);
    String label = known ? alias : PARTITION_NUMBER.matcher(alias).replaceAll("");
    Integer relation = relationsByAlias.get(label);
    return relation == null
        ? new Found(0, null, true)
        : new Found(1L << relation, new JoinOrder.Leaf(relation), false);
  }

  /** A node inside a subquery or view may lie below its grouping, or hold a part of its joins. */
  private boolean isExact(long set) {
    return BitSet.valueOf(new long[] {set}).stream()
        .mapToObj(relation -> block.relations().get(relation).source())
        .allMatch(
            source ->
                source instanceof Source.Stored
                    || (Long.bitCount(set) > 1
                        && source instanceof Source.Nested nested
                        && nested.query() instanceof Block inner
                        && inner.relations().size() == 1));
  }

  private static boolean readsWhole(Node parent, Node child) {
    if (child.isSubquery() || PARTIAL_READERS.contains(parent.type())) {
      return false;
    }
    if (parent.type().equals("Nested Loop")) {
      return "Outer".equals(child.role());
    }
    // A hash join whose table is empty gives up on its other input.
    return parent.children().stream()
        .noneMatch(
            other -> other.type().equals("Hash") && other.rows() == 0 && !other.equals(child));
  }
}
