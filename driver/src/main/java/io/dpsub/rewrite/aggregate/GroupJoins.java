package io.dpsub.rewrite.aggregate;

import io.dpsub.plan.grouping.GroupTree;
import io.dpsub.plan.grouping.ShardKeys;
import io.dpsub.rewrite.Unsound;
import io.dpsub.rewrite.parts.JoinChain;
import io.dpsub.rewrite.parts.Sql;
import io.dpsub.sql.bind.BoundJoin;
import io.dpsub.sql.bind.FromItem;
import io.dpsub.sql.bind.ItemColumn;
import io.dpsub.sql.bind.Term;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.text.Span;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Writes FROM and WHERE of one SELECT, and hands each group the conditions that it can apply. */
final class GroupJoins {
  private final GroupedSelect select;
  private final TreeWriting writing;
  private final GroupedBlock block;
  private final List<Term> filters;

  /** For each class that is written anew, the first of its columns that is in reach. */
  private final Map<EqualColumns, ItemColumn> suppliers;

  /** The relations that the next part may name. */
  private long inReach;

  GroupJoins(
      GroupedSelect select,
      List<Term> filters,
      long inReach,
      Map<EqualColumns, ItemColumn> suppliers) {
    this.select = select;
    this.filters = new ArrayList<>(filters);
    this.inReach = inReach;
    this.suppliers = new HashMap<>(suppliers);
    writing = select.writing;
    block = writing.block();
  }

  /** The given relations are left-joined outside this SELECT, so that here they are not. */
  void write(long joinedOutside) {
    long before = 0;
    for (GroupTree part : select.tree.parts()) {
      JoinChain.Link first =
          block.link(part instanceof GroupTree.Group group ? group.first() : part.relations());
      boolean optional = first.optional() && (first.relations() & joinedOutside) == 0;
      Unsound.JOINS.unless(
          !optional
              || (before != 0
                  && (JoinChain.named(first.conditions()) & ~first.relations() & ~inReach) == 0));
      if (part instanceof GroupTree.Group group) {
        Unsound.JOINS.unless(!group.lateral() || before != 0);
        join(group, first, optional, joinedOutside);
      } else {
        join(first, optional);
      }
      before |= part.relations();
      inReach |= part.relations();
    }
    long required =
        select.groups.stream()
            .filter(group -> !group.optional)
            .mapToLong(group -> group.tree.relations())
            .sum();
    filters.forEach(filter -> select.where.add(condition(filter, required)));
    filters.stream()
        .filter(filter -> filter.expression().isEquality())
        .flatMap(filter -> filter.expression().arguments().stream())
        .map(block.statement::column)
        .filter(Objects::nonNull)
        .forEach(select::hasNoNulls);
  }

  private void join(JoinChain.Link link, boolean optional) {
    long dependencies = 0;
    for (FromItem item : link.node().items()) {
      dependencies |= item.dependencies() & ~link.relations();
    }
    Unsound.JOINS.unless((dependencies & ~inReach) == 0);
    select.from.add(
        select.renaming.from(link.node()),
        optional ? link.conditions().stream().map(term -> condition(term, 0)).toList() : null,
        link.relations(),
        optional || dependencies != 0 ? inReach : 0);
    for (EqualColumns equal : writing.rewired()) {
      equal.among(link.relations()).forEach(column -> equate(equal, column));
    }
  }

  private void join(
      GroupTree.Group tree, JoinChain.Link first, boolean optional, long joinedOutside) {
    long relations = tree.relations();
    long outside = tree.lateral() ? inReach : 0;
    List<Term> conditions = optional ? new ArrayList<>(first.conditions()) : filters;
    List<Term> inside = new ArrayList<>();
    conditions.removeIf(
        term ->
            (JoinChain.named(term) & relations) != 0
                && (JoinChain.named(term) & ~relations & ~outside) == 0
                && inside.add(term));
    if (optional) {
      requireMissingTogether(relations, first);
    }
    GroupedSelect group = new GroupedSelect(writing, tree, select, optional);
    new GroupJoins(group, inside, outside, tree.lateral() ? suppliers : Map.of())
        .write(joinedOutside | (optional ? first.relations() : 0));
    select.groups.add(group);
    if (tree.lateral()) {
      repeat(group, inside, first);
    } else if (first.relations() == tree.inputs()
        && tree.groups().isEmpty()
        && first.node() instanceof FromItem item
        && item.table() != null) {
      ShardKeys.added(item.table())
          .forEach(name -> select.column(new ItemColumn(item, name), false));
    }
    select.from.add(
        group.table(),
        optional ? conditions.stream().map(term -> condition(term, relations)).toList() : null,
        relations,
        optional || tree.lateral() ? inReach : 0);
    for (EqualColumns equal : writing.rewired()) {
      ItemColumn supplier = suppliers.get(equal);
      List<ItemColumn> members = equal.among(relations);
      if (!members.isEmpty() && tree.lateral() && supplier != null) {
        group.parameters.add(supplier);
      } else if (!members.isEmpty()) {
        equate(equal, firstOf(members, tree));
        if (members.size() == 1) {
          group.dropNulls(members.get(0));
        }
      }
    }
  }

  /**
   * A group may be left-joined as a whole only if no input has a partner when its first has none.
   */
  private void requireMissingTogether(long relations, JoinChain.Link first) {
    for (JoinChain.Link link : block.chain.linksOf(relations & ~first.relations())) {
      Unsound.JOINS.unless(
          link.conditions().stream()
              .anyMatch(
                  term ->
                      (block.rejection.of(term.expression()) & relations & ~link.relations())
                          != 0));
    }
  }

  /** A lateral group runs many times, and must see the same rows each time. */
  private void repeat(GroupedSelect group, List<Term> inside, JoinChain.Link first) {
    long relations = group.tree.relations();
    List<Term> conditions = new ArrayList<>(inside);
    List<Span> text = new ArrayList<>();
    for (JoinChain.Link link : block.chain.linksOf(relations)) {
      link.node().items().forEach(writing.edit()::requireRepeatable);
      link.node().items().forEach(item -> text.add(item.span()));
      conditions.addAll(link.relations() == first.relations() ? List.of() : link.conditions());
      BoundJoin.below(link.node()).forEach(join -> conditions.addAll(join.on()));
    }
    for (Term term : conditions) {
      writing.edit().requireRepeatable(term.expression());
      text.add(term.expression().span());
    }
    for (Span span : text) {
      for (Expr.Name name : block.statement.namesIn(span)) {
        if ((block.statement.relationsNamed(block.select, name.span()) & ~relations) != 0) {
          group.parameters.add(Unsound.NOT_A_COLUMN.ifNull(block.statement.column(name)));
        }
      }
    }
  }

  /** The member that a group reads first, which is in the fewest groups below it. */
  private static ItemColumn firstOf(List<ItemColumn> members, GroupTree tree) {
    if (tree instanceof GroupTree.Group group) {
      for (GroupTree part : group.parts()) {
        if (members.stream()
            .anyMatch(member -> (member.item().relations() & part.relations()) != 0)) {
          return firstOf(members, part);
        }
      }
    }
    return members.stream()
        .filter(member -> (member.item().relations() & tree.relations()) != 0)
        .findFirst()
        .orElseThrow();
  }

  private void equate(EqualColumns equal, ItemColumn column) {
    ItemColumn supplier = suppliers.putIfAbsent(equal, column);
    if (supplier != null) {
      select.where.add(equality(column, supplier));
    }
  }

  /** The condition drops the rows of the given relations that it is not true for. */
  private Sql condition(Term term, long dropped) {
    boolean crosses = select.renaming.movesAny(JoinChain.named(term));
    List<ItemColumn> sides = crosses ? writing.equated(term) : List.of();
    if (sides.isEmpty()) {
      return select.renaming.conjunct(term.expression());
    }
    for (ItemColumn side : sides) {
      GroupedSelect group = select.holder(side.item().relations() & dropped);
      if (group != null) {
        group.dropNulls(side);
      }
    }
    return equality(sides.get(0), sides.get(1));
  }

  private Sql equality(ItemColumn left, ItemColumn right) {
    return Sql.of("%s = %s", select.column(left, false), select.column(right, false));
  }
}
