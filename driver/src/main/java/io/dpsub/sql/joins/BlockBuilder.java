package io.dpsub.sql.joins;

import io.dpsub.plan.Block;
import io.dpsub.plan.BlockOutput;
import io.dpsub.plan.Condition;
import io.dpsub.plan.JoinKind;
import io.dpsub.plan.JoinTree;
import io.dpsub.plan.Operand;
import io.dpsub.plan.Predicate;
import io.dpsub.plan.Relation;
import io.dpsub.plan.Subquery;
import io.dpsub.sql.bind.BoundJoin;
import io.dpsub.sql.bind.BoundQuery;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.Claim;
import io.dpsub.sql.bind.FromItem;
import io.dpsub.sql.bind.FromNode;
import io.dpsub.sql.bind.Namespace;
import io.dpsub.sql.bind.Scope;
import io.dpsub.sql.bind.Term;
import io.dpsub.sql.joins.Conjunct.Probe;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.syntax.FromSyntax.Side;
import io.dpsub.sql.text.Edit;
import io.dpsub.sql.text.Limits;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.Refusal;
import io.dpsub.sql.text.Span;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns a bound FROM and WHERE into the planner's tree. The conjuncts of inner joins go to WHERE
 * wherever that means the same, where they are right whatever order is chosen.
 */
final class BlockBuilder {
  /** The server picks the sides of a join itself, so two relations have no order to pin. */
  static final int FEWEST_TO_ORDER = 3;

  private final Translation translation;
  private final JoinDrafts drafts;
  private final List<Subquery> subqueries = new ArrayList<>();
  private final List<FromItem> items;
  private final Namespace all;
  private final BlockText text;
  private final List<Relation> relations = new ArrayList<>();
  private final List<Predicate> filters = new ArrayList<>();
  private final List<Long> groups = new ArrayList<>();
  private final Map<BoundJoin, List<Predicate>> joinFilters = new HashMap<>();
  private final List<Scope> moved = new ArrayList<>();
  private final Set<Claim> claims = new HashSet<>();
  private @Nullable JoinTree written;
  private @Nullable Refusal obstacle;

  /** An aliased join has no WHERE clause that could see its tables. */
  BlockBuilder(
      Translation translation,
      BoundQuery block,
      JoinDrafts drafts,
      List<Conjunct> where,
      boolean hasWhere) {
    this.translation = translation;
    this.drafts = drafts;
    items = drafts.from.items();
    all = drafts.from.namespace();
    text = new BlockText(items, hasWhere);
    FromNode from = drafts.root;
    List<Conjunct> probes = from == null ? List.of() : build(from, where, hasWhere);
    listSubqueries(block, probes);
  }

  /** Returns the conjuncts that became semi and anti joins. */
  private List<Conjunct> build(FromNode from, List<Conjunct> where, boolean hasWhere) {
    items.forEach(this::addRelation);
    claims.addAll(UsingJoins.dissolve(translation, drafts, from));
    if (OuterJoins.simplify(drafts, from, OuterJoins.rejectedBy(where))) {
      where.forEach(this::relyOnOwners);
    }
    List<Conjunct> conjuncts = new ArrayList<>();
    if (hasWhere) {
      hoist(from, conjuncts);
    }
    conjuncts.addAll(where);
    List<Conjunct> probes = new ArrayList<>();
    for (Conjunct conjunct : conjuncts) {
      if (items.size() + probes.size() < Limits.BLOCK_RELATIONS && canJoin(conjunct)) {
        probes.add(conjunct);
      } else {
        text.addToWhere(conjunct);
        filtersAt(from, conjunct.predicate().relations()).add(conjunct.predicate());
      }
    }
    JoinTree tree = tree(from);
    for (Conjunct probe : probes) {
      tree = probed(tree, probe);
    }
    written = tree;
    return probes;
  }

  private void listSubqueries(BoundQuery block, List<Conjunct> probes) {
    Set<Scope> filtering = new HashSet<>();
    drafts.from.terms().forEach(term -> filtering.add(term.scope()));
    if (block instanceof BoundSelect select) {
      select.where().forEach(term -> filtering.add(term.scope()));
    }
    for (Term term : block.terms()) {
      boolean joined = probes.stream().anyMatch(probe -> term.scope().equals(probe.scope()));
      for (Expr.Subquery subquery : joined ? List.<Expr.Subquery>of() : term.subqueries()) {
        BoundQuery body = translation.statement.body(subquery);
        subqueries.add(
            new Subquery(
                translation.query(body).query(),
                body.place().correlated() ? term.scope().subqueryRelations() : 0,
                filtering.contains(term.scope()),
                !subquery.arguments().isEmpty()));
      }
    }
  }

  /** A block whose text stays as it is. */
  Block asWritten(BlockOutput output, boolean frozen) {
    Block block =
        new Block(
            translation.blocks.size(),
            relations,
            written,
            filters,
            groups,
            output,
            frozen,
            subqueries);
    translation.blocks.add(block);
    return block;
  }

  /**
   * A block whose FROM and WHERE, at this span, are written anew, and whose stars are spelled out.
   * If they cannot be, it keeps its order while the other blocks get theirs.
   */
  Block rewritable(BlockOutput output, Span replaced, List<Span> stars) {
    if (relations.size() < FEWEST_TO_ORDER) {
      return asWritten(output, false);
    }
    List<Relocation> relocations = moved.stream().map(scope -> Relocation.of(scope, all)).toList();
    Stream.concat(
            Stream.of(stars.isEmpty() ? null : starObstacle()),
            relocations.stream().map(Relocation::obstacle))
        .filter(Objects::nonNull)
        .findFirst()
        .ifPresent(name -> obstacle = new Refusal(Reason.UNCERTAIN_NAME, name));
    if (obstacle != null) {
      translation.heldBack = obstacle;
      return asWritten(output, true);
    }
    for (Relocation relocation : relocations) {
      translation.edits.addAll(relocation.edits());
      claims.addAll(relocation.facts());
    }
    stars.forEach(star -> translation.edits.add(Edit.replacing(star, spelledOutStar())));
    translation.claims.addAll(claims);
    translation.largestJoin =
        Math.max(translation.largestJoin, relations.size() - text.keptJoins());
    Block block = asWritten(output, false);
    translation.texts.put(block.id(), text.replacing(replaced));
    return block;
  }

  private void addRelation(FromItem item) {
    relations.add(
        new Relation(
            Objects.requireNonNullElse(item.name(), "subquery"),
            translation.source(item),
            item.dependencies() != 0));
    move(item.lateralScope());
  }

  private void move(@Nullable Scope scope) {
    if (scope != null) {
      moved.add(scope);
    }
  }

  /**
   * A conjunct that stays in WHERE binds as it did, but it simplified a join of its column's owner.
   */
  private void relyOnOwners(Conjunct conjunct) {
    Scope scope = conjunct.scope();
    if (scope != null && conjunct.predicate().rejectsNullsOf() != 0) {
      for (Scope.Lookup lookup : scope.lookups()) {
        if (lookup.key().column() && lookup.match().owner() instanceof FromItem owner) {
          owner.columns().justify(lookup.key().name(), claims);
        }
      }
    }
  }

  /** Takes the conjuncts of the inner joins that no outer join can fill with NULLs. */
  private void hoist(FromNode node, List<Conjunct> hoisted) {
    if (node instanceof BoundJoin join) {
      if (!drafts.of(join).side.extendsLeft()) {
        hoist(join.left(), hoisted);
      }
      if (!drafts.of(join).side.extendsRight()) {
        hoist(join.right(), hoisted);
      }
      if (drafts.of(join).side == Side.INNER && !drafts.of(join).kept) {
        drafts.of(join).on.forEach(conjunct -> move(conjunct.scope()));
        hoisted.addAll(drafts.of(join).on);
        drafts.of(join).on.clear();
      }
    }
  }

  private boolean canJoin(Conjunct conjunct) {
    Scope scope = conjunct.scope();
    return conjunct.probe() != null
        && scope != null
        && Relocation.of(scope, all).obstacle() == null;
  }

  /** The predicates of the inner join where these relations meet, or else the block's filters. */
  private List<Predicate> filtersAt(FromNode node, long named) {
    if (!(node instanceof BoundJoin join) || named == 0) {
      return filters;
    }
    if ((named & ~join.left().relations()) == 0) {
      return drafts.of(join).side.extendsLeft() ? filters : filtersAt(join.left(), named);
    }
    if ((named & ~join.right().relations()) == 0) {
      return drafts.of(join).side.extendsRight() ? filters : filtersAt(join.right(), named);
    }
    return drafts.of(join).side == Side.INNER && !join.lateral()
        ? joinFilters.computeIfAbsent(join, key -> new ArrayList<>())
        : filters;
  }

  private JoinTree tree(FromNode node) {
    if (!(node instanceof BoundJoin join)) {
      return new JoinTree.Leaf(((FromItem) node).index());
    }
    JoinTree left = tree(join.left());
    JoinTree right = tree(join.right());
    List<Predicate> predicates = new ArrayList<>(joinFilters.getOrDefault(join, List.of()));
    for (Conjunct conjunct : drafts.of(join).on) {
      Predicate predicate = conjunct.predicate();
      long rejected = join.lateral() || drafts.of(join).kept ? 0 : predicate.rejectsNullsOf();
      predicates.add(
          new Predicate(predicate.id(), reach(conjunct), rejected, predicate.condition()));
      if (!drafts.of(join).kept) {
        move(conjunct.scope());
        text.addToOn(conjunct);
      }
    }
    if (drafts.of(join).kept) {
      text.keep(join, drafts.of(join).side);
      Stream.of(join.left(), join.right(), join)
          .map(FromNode::relations)
          .filter(set -> Long.bitCount(set) > 1 && !groups.contains(set))
          .forEach(groups::add);
    }
    requireDependenciesToTheLeft(join);
    if (join.lateral()) {
      Predicate dependency =
          translation.predicate(
              ((FromItem) join.right()).dependencies() | right.relations(),
              0,
              ConditionShapes.OPAQUE);
      predicates.add(dependency);
      text.markLateral(dependency, drafts.of(join).side);
      return new JoinTree.Join(JoinKind.LEFT, left, right, predicates);
    }
    return switch (drafts.of(join).side) {
      case INNER -> new JoinTree.Join(JoinKind.INNER, left, right, predicates);
      case LEFT -> new JoinTree.Join(JoinKind.LEFT, left, right, predicates);
      case RIGHT -> new JoinTree.Join(JoinKind.LEFT, right, left, predicates);
      case FULL -> new JoinTree.Join(JoinKind.FULL, left, right, predicates);
    };
  }

  private void requireDependenciesToTheLeft(BoundJoin join) {
    boolean leftReadsOutside = join.left() instanceof FromItem item && item.dependencies() != 0;
    boolean rightReadsOutside =
        join.right() instanceof FromItem item
            && (item.dependencies() & ~join.left().relations()) != 0;
    if (leftReadsOutside || rightReadsOutside) {
      obstacle = new Refusal(Reason.NOT_UNDERSTOOD, "LATERAL reaches outside its own join");
    }
  }

  private JoinTree probed(JoinTree tree, Conjunct conjunct) {
    Probe probe = Objects.requireNonNull(conjunct.probe());
    JoinTree.Leaf body = new JoinTree.Leaf(relations.size());
    relations.add(probe.relation());
    move(conjunct.scope());
    text.addProbe(body.relation(), conjunct);
    List<Predicate> predicates = new ArrayList<>();
    long unmatched = reach(conjunct);
    for (Conjunct.Pair key : probe.keys()) {
      long outer = ConditionShapes.relationsOf(key.outer());
      Operand inner = new Operand.ColumnRef(body.relation(), key.column());
      predicates.add(
          translation.predicate(
              outer | body.relations(),
              0,
              new Condition.Comparison(key.outer(), Condition.Operator.EQUAL, inner)));
      unmatched &= ~outer;
    }
    if (unmatched != 0) {
      predicates.add(
          translation.predicate(reach(conjunct) | body.relations(), 0, ConditionShapes.OPAQUE));
    }
    return new JoinTree.Join(probe.kind(), tree, body, predicates);
  }

  /** The relations that an ON clause must see for the conjunct to mean what it did. */
  private static long reach(Conjunct conjunct) {
    Scope scope = conjunct.scope();
    return conjunct.predicate().relations() | (scope == null ? 0 : scope.doubted());
  }

  private @Nullable String starObstacle() {
    if (text.keptJoins() > 0) {
      return "* over USING or NATURAL";
    }
    return items.stream().anyMatch(item -> all.qualifier(item) == null)
        ? "* over a relation without a name of its own"
        : null;
  }

  private String spelledOutStar() {
    return items.stream().map(item -> all.qualifier(item) + ".*").collect(Collectors.joining(", "));
  }
}
