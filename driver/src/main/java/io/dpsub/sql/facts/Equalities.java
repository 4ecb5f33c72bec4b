package io.dpsub.sql.facts;

import io.dpsub.sql.bind.BoundJoin;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.FromClause;
import io.dpsub.sql.bind.FromItem;
import io.dpsub.sql.bind.FromNode;
import io.dpsub.sql.bind.ItemColumn;
import io.dpsub.sql.bind.Namespace;
import io.dpsub.sql.bind.Term;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.syntax.FromSyntax.Side;
import io.dpsub.sql.text.Keywords;
import io.dpsub.stats.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The equalities of one SELECT by which the value of a column follows from others. */
final class Equalities {
  private static final long NEVER = -1;

  /**
   * A marker has the type that it is bound with. One double equals several bigints or numerics, one
   * char several varchars, and one timestamptz two local times. These types have no such partner.
   */
  private static final Set<String> FINEST_TYPES =
      Keywords.words("int2 int4 float4 float8 text bpchar citext uuid bool bytea timestamptz");

  /**
   * @param source null for a constant
   * @param gate the relations whose rows decide whether an outer join finds a partner
   */
  private record Link(@Nullable ItemColumn source, ItemColumn target, long gate) {}

  private final BoundStatement statement;
  private final FromClause from;
  private final List<Link> links = new ArrayList<>();
  private final Map<FromItem, Long> gates = new HashMap<>();

  Equalities(BoundStatement statement, BoundSelect select) {
    this.statement = statement;
    from = select.from();
    select.where().forEach(term -> add(term.expression(), 0, NEVER));
    from.trees().forEach(tree -> add(tree, 0));
  }

  /** The columns that follow once these items and these columns are determined. */
  List<ItemColumn> following(long items, java.util.function.Predicate<ItemColumn> determined) {
    return links.stream()
        .filter(
            link ->
                isOpen(link.gate(), items)
                    && (link.source() == null || determined.test(link.source())))
        .map(Link::target)
        .toList();
  }

  /** Whether these items decide which rows another has to offer, if any. */
  boolean isSettled(FromItem item, long items) {
    return isOpen(gates.getOrDefault(item, NEVER) | item.dependencies(), items);
  }

  private static boolean isOpen(long gate, long items) {
    return gate != NEVER && (gate & ~items) == 0;
  }

  private void add(FromNode node, long gate) {
    if (!(node instanceof BoundJoin join)) {
      gates.put((FromItem) node, gate);
      return;
    }
    long named = join.mergesColumns() ? join.relations() : 0;
    for (Term term : join.on()) {
      named |= term.scope().relations();
    }
    long nullable = join.nullable();
    for (FromItem item : from.items()) {
      named |= (item.relations() & nullable) == 0 ? 0 : item.dependencies();
    }
    long inner =
        join.side() == Side.FULL ? NEVER : nullable == 0 ? gate : gate | (named & ~nullable);
    add(join.left(), join.side().extendsLeft() ? inner : gate);
    add(join.right(), join.side().extendsRight() ? inner : gate);
    long targets = nullable == 0 ? NEVER : nullable;
    join.on().forEach(term -> add(term.expression(), inner, targets));
    join.using()
        .forEach(name -> link(owned(join.left(), name), owned(join.right(), name), inner, targets));
  }

  private static @Nullable ItemColumn owned(FromNode side, String name) {
    Namespace.Match match = Namespace.find(side, Namespace.Key.column(name));
    return match.owner() instanceof FromItem item && match.doubted() == 0
        ? new ItemColumn(item, name)
        : null;
  }

  private void add(Expr condition, long gate, long targets) {
    if (!condition.isEquality() || !statement.catalog().isStandardOperator("=")) {
      return;
    }
    Expr left = condition.arguments().get(0);
    Expr right = condition.arguments().get(1);
    ItemColumn column = statement.column(isConstant(left) ? right : left);
    if (column == null || !(isConstant(left) || isConstant(right))) {
      link(column, statement.column(right), gate, targets);
    } else if (isFinestType(column)
        || !(left instanceof Expr.Parameter || right instanceof Expr.Parameter)) {
      addLink(null, column, gate, targets);
    }
  }

  private static boolean isFinestType(ItemColumn column) {
    Column entry = column.sourceEntry();
    return entry != null && (entry.enumerated() || FINEST_TYPES.contains(entry.type()));
  }

  private static boolean isConstant(Expr value) {
    return value instanceof Expr.Literal || value instanceof Expr.Parameter;
  }

  private void link(@Nullable ItemColumn one, @Nullable ItemColumn other, long gate, long targets) {
    if (one != null && other != null && ValueTypes.common(type(one), type(other)) != null) {
      addLink(one, other, gate, targets);
      addLink(other, one, gate, targets);
    }
  }

  private void addLink(@Nullable ItemColumn source, ItemColumn target, long gate, long targets) {
    if (from.owns(target) && (target.item().relations() & targets) != 0) {
      links.add(new Link(source, target, gate));
    }
  }

  private static @Nullable String type(ItemColumn column) {
    Column entry = column.sourceEntry();
    return entry == null || entry.nondeterministic() ? null : entry.type();
  }
}
