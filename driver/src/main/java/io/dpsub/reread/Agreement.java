package io.dpsub.reread;

import io.dpsub.optimizer.Form;
import io.dpsub.optimizer.PinnedOrder;
import io.dpsub.plan.Block;
import io.dpsub.plan.JoinKind;
import io.dpsub.plan.JoinTree;
import io.dpsub.plan.Query;
import io.dpsub.plan.Relation;
import io.dpsub.plan.Source;
import io.dpsub.plan.search.JoinOrder;
import io.dpsub.reread.ReadQuery.ReadBlock;
import io.dpsub.reread.ReadQuery.ReadFilter;
import io.dpsub.reread.ReadQuery.ReadItem;
import io.dpsub.reread.ReadQuery.ReadJoin;
import io.dpsub.reread.ReadQuery.ReadRelation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares what Calcite found in a form with the blocks and orders of its recipe. */
final class Agreement {
  /** A smaller block has no order, and keeps its text. */
  private static final int FEWEST_ORDERED = 3;

  private final List<Block> blocks;
  private final Form form;

  /** By the id of a block. Without it, each reader of a CTE would compare the body again. */
  private final IdentityHashMap<ReadBlock, Map<Integer, Boolean>> known = new IdentityHashMap<>();

  Agreement(List<Block> blocks, Form form) {
    this.blocks = blocks;
    this.form = form;
  }

  /** The outermost blocks come last. Those that nothing reads, as in an unused CTE, never run. */
  Optional<String> objection(ReadQuery statement) {
    List<Block> outermost = new ArrayList<>(blocks);
    Set<Integer> inner = new HashSet<>();
    for (Block block : blocks) {
      Stream.concat(block.relations().stream().flatMap(Agreement::body), subqueries(block))
          .flatMap(Agreement::blocksOf)
          .forEach(each -> inner.add(each.id()));
    }
    outermost.removeIf(block -> inner.contains(block.id()));
    for (int i = statement.blocks().size() - 1; i >= 0; i--) {
      ReadBlock read = statement.blocks().get(i);
      int match = outermost.size() - 1;
      while (match >= 0 && !agrees(read, outermost.get(match))) {
        match--;
      }
      if (match < 0) {
        return Optional.of("no block of the recipe is like " + culprit(read).from());
      }
      outermost.remove(match);
    }
    return Optional.empty();
  }

  /** A block disagrees whenever one inside it does, which is the one worth naming. */
  private ReadBlock culprit(ReadBlock read) {
    return Stream.concat(
            read.relations().stream().map(each -> each.body().get()), read.subqueries().stream())
        .flatMap(query -> query == null ? Stream.empty() : query.blocks().stream())
        .filter(inner -> blocks.stream().noneMatch(block -> agrees(inner, block)))
        .findFirst()
        .orElse(read);
  }

  private boolean agrees(@Nullable ReadQuery read, Query meant) {
    List<Block> arms = blocksOf(meant).toList();
    return read != null
        && read.blocks().size() == arms.size()
        && IntStream.range(0, arms.size()).allMatch(i -> agrees(read.blocks().get(i), arms.get(i)));
  }

  private boolean agrees(ReadBlock read, Block meant) {
    Map<Integer, Boolean> byBlock = known.computeIfAbsent(read, each -> new HashMap<>());
    Boolean agrees = byBlock.get(meant.id());
    if (agrees == null) {
      agrees = fromAgrees(read, meant) && subqueriesAgree(read, meant);
      byBlock.put(meant.id(), agrees);
    }
    return agrees;
  }

  /** A new order moves conditions, so the subqueries can come in any order. */
  private boolean subqueriesAgree(ReadBlock read, Block meant) {
    Stream<Query> probes =
        meant.relations().stream().skip(read.relations().size()).flatMap(Agreement::body);
    List<Query> all = Stream.concat(probes, subqueries(meant)).toList();
    return all.stream().allMatch(query -> hasSubquery(read.subqueries(), query))
        && read.subqueries().stream()
            .allMatch(each -> all.stream().anyMatch(query -> agrees(each, query)));
  }

  private boolean hasSubquery(List<ReadQuery> subqueries, Query meant) {
    return subqueries.stream().anyMatch(each -> agrees(each, meant));
  }

  private boolean fromAgrees(ReadBlock read, Block meant) {
    ReadItem from = read.from();
    JoinTree written = meant.written();
    if (from == null || written == null) {
      return from == null && written == null;
    }
    PinnedOrder pinned = form.order();
    JoinOrder order = form.recipe().orders().get(meant.id());
    if (order == null || meant.frozen() || meant.relations().size() < FEWEST_ORDERED) {
      return staysAsWritten(from, written, meant);
    }
    JoinTree tree = pinned == null ? null : pinned.joins().get(meant.id());
    return tree != null
        && JoinOrder.of(tree).joinedSets().equals(order.joinedSets())
        && isInOrder(from, tree, meant);
  }

  private boolean isInOrder(ReadItem read, JoinTree meant, Block block) {
    if (read instanceof ReadFilter filter) {
      if (meant instanceof JoinTree.Join join && isProbe(join)) {
        return filter.negated() == (join.kind() == JoinKind.ANTI)
            && body(relation(join.right(), block))
                .anyMatch(body -> hasSubquery(filter.subqueries(), body))
            && isInOrder(filter.input(), join.left(), block);
      }
      return isInOrder(filter.input(), meant, block);
    }
    if (!(read instanceof ReadJoin join && meant instanceof JoinTree.Join other)) {
      return read instanceof ReadRelation relation
          && meant instanceof JoinTree.Leaf
          && agrees(relation, relation(meant, block));
    }
    return (join.kind() == other.kind()
            || (join.kind() == JoinKind.INNER && isLateral(other, block)))
        && ((isInOrder(join.left(), other.left(), block)
                && isInOrder(join.right(), other.right(), block))
            || (other.kind().commutative()
                && isInOrder(join.left(), other.right(), block)
                && isInOrder(join.right(), other.left(), block)));
  }

  /** The text keeps its conditions in WHERE, and outer joins that the planner has simplified. */
  private boolean staysAsWritten(ReadItem read, JoinTree meant, Block block) {
    JoinTree joins = meant;
    while (joins instanceof JoinTree.Join join && isProbe(join)) {
      joins = join.left();
    }
    List<ReadRelation> relations = read.relations().toList();
    if (relations.size() != Long.bitCount(joins.relations())
        || !IntStream.range(0, relations.size())
            .allMatch(i -> agrees(relations.get(i), block.relations().get(i)))) {
      return false;
    }
    // The planner pulls what a lateral relation reads over a comma, and so nests otherwise.
    return block.relations().stream().anyMatch(Relation::lateral) || nestsAlike(read, joins);
  }

  private static boolean nestsAlike(ReadItem read, JoinTree meant) {
    if (!(read instanceof ReadJoin join && meant instanceof JoinTree.Join other)) {
      return read instanceof ReadRelation && meant instanceof JoinTree.Leaf;
    }
    boolean mirrored = other.left().relations() > other.right().relations();
    boolean simplified =
        other.kind() == JoinKind.INNER
            || (join.kind() == JoinKind.FULL && other.kind() == JoinKind.LEFT);
    boolean sameSides = join.mirrored() == mirrored;
    return (simplified || (join.kind() == other.kind() && sameSides))
        && nestsAlike(join.left(), sameSides ? other.left() : other.right())
        && nestsAlike(join.right(), sameSides ? other.right() : other.left());
  }

  private boolean agrees(ReadRelation read, Relation meant) {
    if (read.label() != null && !meant.label().equals(read.label())) {
      return false;
    }
    if (meant.source() instanceof Source.Stored stored) {
      return stored.table().name().equals(read.table());
    }
    // The body of a view is not in the text.
    return !(meant.source() instanceof Source.Nested nested)
        || read.table() != null
        || agrees(read.body().get(), nested.query());
  }

  private static boolean isProbe(JoinTree.Join join) {
    return join.kind() == JoinKind.SEMI || join.kind() == JoinKind.ANTI;
  }

  /** To the planner every lateral join is a left join, and others can move into its right input. */
  private static boolean isLateral(JoinTree.Join join, Block block) {
    JoinTree first = join.right();
    while (first instanceof JoinTree.Join inner) {
      first = inner.left();
    }
    return relation(first, block).lateral();
  }

  private static Relation relation(JoinTree leaf, Block block) {
    return block.relations().get(((JoinTree.Leaf) leaf).relation());
  }

  private static Stream<Query> body(Relation relation) {
    return relation.source() instanceof Source.Nested nested
        ? Stream.of(nested.query())
        : Stream.empty();
  }

  private static Stream<Query> subqueries(Block block) {
    return block.subqueries().stream().map(each -> each.query());
  }

  private static Stream<Block> blocksOf(Query query) {
    if (query instanceof Query.SetOperation operation) {
      return operation.arms().stream().flatMap(Agreement::blocksOf);
    }
    return query instanceof Block block ? Stream.of(block) : Stream.empty();
  }
}
