package io.dpsub.rewrite.aggregate;

import io.dpsub.plan.Operand;
import io.dpsub.plan.grouping.GroupingProblem;
import io.dpsub.rewrite.parts.JoinChain;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.ItemColumn;
import io.dpsub.sql.bind.Term;
import io.dpsub.sql.facts.Properties;
import io.dpsub.sql.syntax.Expr;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Gathers where a block names each column, for the search to see what a group's keys would be. */
final class KeyUses {
  /** The server's own guess at the values of an expression. */
  private static final double EXPRESSION_VALUES = 200;

  private final GroupedBlock block;
  private final Properties properties;

  /** By a column, or by the first of its class. */
  private final Map<ItemColumn, GroupingProblem.Key> keys = new LinkedHashMap<>();

  KeyUses(GroupedBlock block) {
    this.block = block;
    properties = new Properties(block.statement);
  }

  GroupingProblem problem() {
    block.equalColumns.forEach(
        equal -> add(equal.columns().get(0), equal.relations(), false, Double.POSITIVE_INFINITY));
    List<Term> conditions = new ArrayList<>(block.otherFilters());
    block.chain.links().forEach(link -> conditions.addAll(link.conditions()));
    conditions.forEach(term -> addExact(term.expression(), JoinChain.named(term), false));
    for (JoinChain.Link link : block.chain.links()) {
      // A left join's condition on its own input is applied inside that input's group.
      link.conditions()
          .forEach(
              term ->
                  block.columnsIn(term.expression().span()).stream()
                      .filter(column -> (column.item().relations() & link.relations()) == 0)
                      .forEach(column -> add(column, link.relations(), false, limit(column))));
    }
    block.keys.columns().stream()
        .filter(block.select.from()::owns)
        .forEach(column -> add(column, 0, true, Double.POSITIVE_INFINITY));
    for (GroupKeys.Use use : block.keys.uses()) {
      block.columnsIn(use.key().span()).forEach(column -> add(column, 0, true, EXPRESSION_VALUES));
    }
    for (Term term :
        Stream.concat(block.select.items().stream(), block.select.rest().stream()).toList()) {
      for (Expr.Name name : block.statement.namesIn(term.expression().span())) {
        if (block.calls.stream().noneMatch(call -> call.call().span().contains(name.span()))
            && block.keys.uses().stream()
                .noneMatch(use -> use.written().span().contains(name.span()))) {
          addExact(name, 0, true);
        }
      }
    }
    block.calls.forEach(call -> addExact(call.call(), call.named(), staysOutside(call)));
    List<BoundSelect.Key> groupBy = block.select.groupBy();
    int groupings =
        groupBy == null ? 0 : block.select.select().groupingSets() ? groupBy.size() + 1 : 1;
    return new GroupingProblem(
        block.graph(),
        List.copyOf(keys.values()),
        groupings,
        distinct(),
        !isJoinedOnKeys() && Set.copyOf(distinct()).size() > 1);
  }

  /** A guess at whether the groups hand over its columns instead of computing it. */
  private boolean staysOutside(AggregateCall call) {
    List<JoinChain.Link> links = block.chain.linksOf(call.named());
    if (!links.isEmpty()
        && links.stream().allMatch(JoinChain.Link::optional)
        && !call.skipsPadding(call.named(), block.rejection)) {
      return true;
    }
    return call.kind() == AggregateCall.Kind.DISTINCT
        && !isJoinedOnKeys()
        && Set.copyOf(distinct()).size() == 1;
  }

  /** Whether the block groups by a column that other relations are joined on. */
  private boolean isJoinedOnKeys() {
    long keyed =
        block.keys.columns().stream()
            .mapToLong(column -> column.item().relations())
            .reduce(0, (a, b) -> a | b);
    return block.settledByKeys(properties).stream()
        .map(column -> keys.get(first(column)))
        .anyMatch(key -> key != null && (key.usedWith() & ~keyed) != 0);
  }

  private List<Long> distinct() {
    return block.calls.stream()
        .filter(call -> call.kind() == AggregateCall.Kind.DISTINCT)
        .map(AggregateCall::named)
        .toList();
  }

  private void addExact(Expr value, long usedWith, boolean shown) {
    if (shown || Long.bitCount(usedWith) > 1) {
      block.columnsIn(value.span()).forEach(column -> add(column, usedWith, shown, limit(column)));
    }
  }

  private double limit(ItemColumn column) {
    return properties.type(column) == null ? Double.NaN : Double.POSITIVE_INFINITY;
  }

  private void add(ItemColumn column, long usedWith, boolean shown, double mostValues) {
    List<Operand.ColumnRef> columns =
        equalTo(column).stream()
            .map(each -> new Operand.ColumnRef(each.item().index(), each.name()))
            .toList();
    keys.merge(
        first(column),
        new GroupingProblem.Key(columns, usedWith, shown, mostValues),
        (one, other) ->
            new GroupingProblem.Key(
                columns,
                one.usedWith() | other.usedWith(),
                one.shown() || other.shown(),
                Math.max(one.mostValues(), other.mostValues())));
  }

  private ItemColumn first(ItemColumn column) {
    return equalTo(column).get(0);
  }

  private List<ItemColumn> equalTo(ItemColumn column) {
    return block.equalColumns.stream()
        .map(EqualColumns::columns)
        .filter(columns -> columns.contains(column))
        .findFirst()
        .orElse(List.of(column));
  }
}
