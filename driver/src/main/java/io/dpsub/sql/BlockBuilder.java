package io.dpsub.sql;

import io.dpsub.plan.Block;
import io.dpsub.plan.Condition;
import io.dpsub.plan.JoinKind;
import io.dpsub.plan.JoinTree;
import io.dpsub.plan.Operand;
import io.dpsub.plan.Output;
import io.dpsub.plan.Predicate;
import io.dpsub.plan.Relation;
import io.dpsub.sql.Conjunct.Probe;
import io.dpsub.sql.FromSyntax.Side;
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
  private static final int FEWEST_TO_ORDER = 3;

  private final StatementBuilder statement;
  private final List<Input> inputs;
  private final Namespace all;
  private final BlockText text;
  private final List<Relation> relations = new ArrayList<>();
  private final List<Predicate> filters = new ArrayList<>();
  private final List<Long> groups = new ArrayList<>();
  private final Map<WrittenJoin, List<Predicate>> joinFilters = new HashMap<>();
  private final List<Scope> moved = new ArrayList<>();
  private final Set<Claim> claims = new HashSet<>();
  private @Nullable JoinTree written;
  private @Nullable Refusal obstacle;

  /** An aliased join has no WHERE clause that could see its tables. */
  BlockBuilder(
      QueryBinder queries,
      @Nullable FromNode from,
      List<Input> inputs,
      List<Conjunct> where,
      boolean hasWhere) {
    statement = queries.statement;
    this.inputs = inputs;
    all = from == null ? Namespace.EMPTY : Namespace.EMPTY.and(from);
    text = new BlockText(inputs, hasWhere);
    if (from == null) {
      return;
    }
    inputs.forEach(this::addRelation);
    claims.addAll(UsingJoins.dissolve(queries, from));
    if (OuterJoins.simplify(from, OuterJoins.rejectedBy(where))) {
      where.forEach(this::relyOnOwners);
    }
    List<Conjunct> conjuncts = new ArrayList<>();
    if (hasWhere) {
      hoist(from, conjuncts);
    }
    conjuncts.addAll(where);
    List<Conjunct> probes = new ArrayList<>();
    for (Conjunct conjunct : conjuncts) {
      if (inputs.size() + probes.size() < Limits.BLOCK_RELATIONS && canJoin(conjunct)) {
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
  }

  /** A block whose text stays as it is. */
  Block asWritten(Output output, boolean frozen) {
    return statement.addBlock(
        id -> new Block(id, relations, written, filters, groups, output, frozen));
  }

  /**
   * A block whose FROM and WHERE, at this span, are written anew, and whose stars are spelled out.
   * If they cannot be, it keeps its order while the other blocks get theirs.
   */
  Block rewritable(Output output, Span replaced, List<Span> stars) {
    String starObstacle =
        stars.isEmpty() || relations.size() < FEWEST_TO_ORDER ? null : starObstacle();
    if (starObstacle != null) {
      statement.holdBack(Scope.uncertain(starObstacle));
      return asWritten(output, true);
    }
    Block block = asWritten(output, false);
    statement.offerJoin(relations.size() - text.keptJoins());
    if (relations.size() < FEWEST_TO_ORDER) {
      return block;
    }
    if (obstacle != null) {
      throw obstacle;
    }
    for (Scope scope : moved) {
      Relocation relocation = Relocation.of(scope, all);
      if (relocation.obstacle() != null) {
        throw Scope.uncertain(relocation.obstacle());
      }
      relocation.edits().forEach(statement::edit);
      claims.addAll(relocation.facts());
    }
    stars.forEach(star -> statement.edit(Edit.replacing(star, spelledOutStar())));
    statement.relyOn(claims);
    int id = block.id();
    BlockText blockText = text;
    statement.edit(new Edit(replaced, out -> blockText.write(out, out.joins(id))));
    return block;
  }

  private void addRelation(Input input) {
    relations.add(
        new Relation(
            Objects.requireNonNullElse(input.name(), "subquery"),
            input.source(),
            input.dependencies() != 0));
    move(input.lateralScope());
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
        if (lookup.key.column() && lookup.match.owner() instanceof Input owner) {
          owner.columns().justify(lookup.key.name(), claims);
        }
      }
    }
  }

  /** Takes the conjuncts of the inner joins that no outer join can fill with NULLs. */
  private void hoist(FromNode node, List<Conjunct> hoisted) {
    if (node instanceof WrittenJoin join) {
      if (!join.side.extendsLeft()) {
        hoist(join.left, hoisted);
      }
      if (!join.side.extendsRight()) {
        hoist(join.right, hoisted);
      }
      if (join.side == Side.INNER && !join.kept) {
        join.on.forEach(conjunct -> move(conjunct.scope()));
        hoisted.addAll(join.on);
        join.on.clear();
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
    if (!(node instanceof WrittenJoin join) || named == 0) {
      return filters;
    }
    if ((named & ~join.left.relations()) == 0) {
      return join.side.extendsLeft() ? filters : filtersAt(join.left, named);
    }
    if ((named & ~join.right.relations()) == 0) {
      return join.side.extendsRight() ? filters : filtersAt(join.right, named);
    }
    return join.side == Side.INNER && !join.lateral()
        ? joinFilters.computeIfAbsent(join, key -> new ArrayList<>())
        : filters;
  }

  private JoinTree tree(FromNode node) {
    if (!(node instanceof WrittenJoin join)) {
      return new JoinTree.Leaf(((Input) node).index());
    }
    JoinTree left = tree(join.left);
    JoinTree right = tree(join.right);
    List<Predicate> predicates = new ArrayList<>(joinFilters.getOrDefault(join, List.of()));
    for (Conjunct conjunct : join.on) {
      Predicate predicate = conjunct.predicate();
      long rejected = join.lateral() || join.kept ? 0 : predicate.rejectsNullsOf();
      predicates.add(
          new Predicate(predicate.id(), reach(conjunct), rejected, predicate.condition()));
      if (!join.kept) {
        move(conjunct.scope());
        text.addToOn(conjunct);
      }
    }
    if (join.kept) {
      text.keep(join);
      Stream.of(join.left, join.right, join)
          .map(FromNode::relations)
          .filter(set -> Long.bitCount(set) > 1 && !groups.contains(set))
          .forEach(groups::add);
    }
    requireDependenciesToTheLeft(join);
    if (join.lateral()) {
      Predicate dependency =
          statement.predicate(
              ((Input) join.right).dependencies() | right.relations(), 0, Shapes.OPAQUE);
      predicates.add(dependency);
      text.markLateral(dependency, join.side);
      return new JoinTree.Join(JoinKind.LEFT, left, right, predicates);
    }
    return switch (join.side) {
      case INNER -> new JoinTree.Join(JoinKind.INNER, left, right, predicates);
      case LEFT -> new JoinTree.Join(JoinKind.LEFT, left, right, predicates);
      case RIGHT -> new JoinTree.Join(JoinKind.LEFT, right, left, predicates);
      case FULL -> new JoinTree.Join(JoinKind.FULL, left, right, predicates);
    };
  }

  private void requireDependenciesToTheLeft(WrittenJoin join) {
    boolean leftReadsOutside = join.left instanceof Input input && input.dependencies() != 0;
    boolean rightReadsOutside =
        join.right instanceof Input input && (input.dependencies() & ~join.left.relations()) != 0;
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
      long outer = Shapes.relationsOf(key.outer());
      Operand inner = new Operand.ColumnRef(body.relation(), key.column());
      predicates.add(
          statement.predicate(
              outer | body.relations(),
              0,
              new Condition.Comparison(key.outer(), Condition.Operator.EQUAL, inner)));
      unmatched &= ~outer;
    }
    if (unmatched != 0) {
      predicates.add(statement.predicate(reach(conjunct) | body.relations(), 0, Shapes.OPAQUE));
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
    return inputs.stream().anyMatch(input -> all.qualifier(input) == null)
        ? "* over a relation without a name of its own"
        : null;
  }

  private String spelledOutStar() {
    return inputs.stream()
        .map(input -> all.qualifier(input) + ".*")
        .collect(Collectors.joining(", "));
  }
}
