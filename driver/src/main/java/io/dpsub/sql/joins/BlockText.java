package io.dpsub.sql.joins;

import io.dpsub.plan.JoinKind;
import io.dpsub.plan.JoinTree;
import io.dpsub.plan.Predicate;
import io.dpsub.sql.bind.BoundJoin;
import io.dpsub.sql.bind.FromItem;
import io.dpsub.sql.syntax.FromSyntax.Side;
import io.dpsub.sql.text.Edit;
import io.dpsub.sql.text.Names;
import io.dpsub.sql.text.Span;
import io.dpsub.sql.text.SqlWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The pieces of one block's FROM and WHERE, and how to write them for any valid join tree. */
final class BlockText {
  private final List<Span> relations;
  private final boolean hasWhere;
  private Span replaced = new Span(0, 0);
  private final List<Consumer<SqlWriter>> where = new ArrayList<>();
  private final Map<Integer, Consumer<SqlWriter>> onByPredicate = new HashMap<>();
  private final Map<Integer, Consumer<SqlWriter>> probeByRelation = new HashMap<>();
  private final Map<Integer, Side> lateralByPredicate = new HashMap<>();
  private final Map<Long, Kept> keptByRelations = new HashMap<>();

  /** A USING or NATURAL join: its left input, and the words between and after its items. */
  private record Kept(long left, String keywords, String using) {}

  BlockText(List<FromItem> items, boolean hasWhere) {
    relations = items.stream().map(FromItem::span).toList();
    this.hasWhere = hasWhere;
  }

  void addToWhere(Conjunct conjunct) {
    where.add(conjunct.text());
  }

  void addToOn(Conjunct conjunct) {
    onByPredicate.put(conjunct.predicate().id(), conjunct.text());
  }

  void addProbe(int relation, Conjunct conjunct) {
    probeByRelation.put(relation, conjunct.text());
  }

  /** The planner takes a lateral join for a left join; this predicate tells what it really is. */
  void markLateral(Predicate dependency, Side side) {
    lateralByPredicate.put(dependency.id(), side);
  }

  void keep(BoundJoin join, Side side) {
    String using =
        join.natural()
            ? ""
            : join.using().stream()
                .map(Names::quote)
                .collect(Collectors.joining(", ", " USING (", ")"));
    keptByRelations.put(
        join.relations(),
        new Kept(
            join.left().relations(), (join.natural() ? " NATURAL" : "") + keywords(side), using));
  }

  int keptJoins() {
    return keptByRelations.size();
  }

  /** Says which span of the statement it is written in place of. */
  BlockText replacing(Span span) {
    replaced = span;
    return this;
  }

  Edit edit(JoinTree tree) {
    return new Edit(replaced, out -> write(out, tree));
  }

  private void write(SqlWriter out, JoinTree tree) {
    requireComplete(tree);
    if (!hasWhere) {
      nested(out, tree);
      return;
    }
    joins(out.text("FROM "), tree);
    if (!where.isEmpty()) {
      conjunction(out.text(" WHERE "), where);
    }
  }

  private void nested(SqlWriter out, JoinTree tree) {
    if (tree instanceof JoinTree.Leaf) {
      joins(out, tree);
    } else {
      joins(out.text("("), tree);
      out.text(")");
    }
  }

  private void joins(SqlWriter out, JoinTree tree) {
    if (!(tree instanceof JoinTree.Join join)) {
      out.copy(relations.get(((JoinTree.Leaf) tree).relation()));
      return;
    }
    if (join.kind() == JoinKind.SEMI || join.kind() == JoinKind.ANTI) {
      nested(out, join.left());
      filter(
          out,
          List.of(
              Objects.requireNonNull(
                  probeByRelation.get(((JoinTree.Leaf) join.right()).relation()))));
      return;
    }
    List<Consumer<SqlWriter>> on = new ArrayList<>();
    Side side = Side.valueOf(join.kind().name());
    for (Predicate predicate : join.predicates()) {
      Optional.ofNullable(onByPredicate.get(predicate.id())).ifPresent(on::add);
      side = lateralByPredicate.getOrDefault(predicate.id(), side);
    }
    Kept kept = keptByRelations.get(join.relations());
    if (kept != null) {
      kept(out, join, kept, on);
      return;
    }
    boolean cross = side == Side.INNER && on.isEmpty();
    nested(out, join.left());
    nested(out.text(cross ? " CROSS JOIN " : keywords(side)), join.right());
    if (!cross) {
      conjunction(out.text(on.isEmpty() ? " ON true" : " ON "), on);
    }
  }

  private void kept(SqlWriter out, JoinTree.Join join, Kept kept, List<Consumer<SqlWriter>> on) {
    boolean swapped = join.left().relations() != kept.left();
    if (swapped && join.right().relations() != kept.left()) {
      throw new IllegalStateException("a USING or NATURAL join was given other inputs");
    }
    nested(out, swapped ? join.right() : join.left());
    nested(out.text(kept.keywords()), swapped ? join.left() : join.right());
    out.text(kept.using());
    if (!on.isEmpty()) {
      filter(out, on);
    }
  }

  /** Joining to one row of no columns applies a condition at exactly this place in the tree. */
  private static void filter(SqlWriter out, List<Consumer<SqlWriter>> condition) {
    conjunction(out.text(" JOIN (SELECT) " + out.freshName("dpsub_filter") + " ON "), condition);
  }

  private static void conjunction(SqlWriter out, List<Consumer<SqlWriter>> conjuncts) {
    for (int i = 0; i < conjuncts.size(); i++) {
      conjuncts.get(i).accept(i == 0 ? out : out.text(" AND "));
    }
  }

  private static String keywords(Side side) {
    return side == Side.INNER ? " JOIN " : " " + side + " JOIN ";
  }

  /** A last defence: whatever the planner did, each relation and condition is written once. */
  private void requireComplete(JoinTree tree) {
    List<Integer> applied = new ArrayList<>();
    int leaves = collect(tree, applied);
    applied.removeIf(id -> !onByPredicate.containsKey(id));
    int expected = relations.size() + probeByRelation.size();
    if (leaves != expected
        || Long.bitCount(tree.relations()) != expected
        || applied.size() != onByPredicate.size()
        || Set.copyOf(applied).size() != applied.size()) {
      throw new IllegalStateException("a join tree lost or repeated a relation or a predicate");
    }
  }

  private static int collect(JoinTree tree, List<Integer> predicateIds) {
    if (!(tree instanceof JoinTree.Join join)) {
      return 1;
    }
    join.predicates().forEach(predicate -> predicateIds.add(predicate.id()));
    return collect(join.left(), predicateIds) + collect(join.right(), predicateIds);
  }
}
