package io.dpsub.rewrite.aggregate;

import io.dpsub.plan.grouping.BranchGraph;
import io.dpsub.plan.grouping.GroupTree;
import io.dpsub.plan.grouping.GroupingProblem;
import io.dpsub.rewrite.Unsound;
import io.dpsub.rewrite.parts.BlockEdit;
import io.dpsub.rewrite.parts.JoinChain;
import io.dpsub.sql.bind.BoundQuery;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.CatalogFacts;
import io.dpsub.sql.bind.ItemColumn;
import io.dpsub.sql.bind.Term;
import io.dpsub.sql.facts.Properties;
import io.dpsub.sql.facts.ValueTypes;
import io.dpsub.sql.joins.NullRejection;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.text.Keywords;
import io.dpsub.sql.text.Span;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A SELECT whose aggregates can all be put together from those of groups. */
public final class GroupedBlock {
  private static final Set<String> FUNCTIONS_WRITTEN = Keywords.words("count sum max");
  private static final Set<String> OPERATORS_WRITTEN = Keywords.words("= > * /");

  final BoundStatement statement;
  final BoundSelect select;
  final JoinChain chain;
  final List<AggregateCall> calls;
  final List<EqualColumns> equalColumns;
  final GroupKeys keys;
  final NullRejection rejection;
  private final BranchGraph graph;

  private GroupedBlock(BoundStatement statement, BoundSelect select, List<AggregateCall> calls) {
    this.statement = statement;
    this.select = select;
    this.calls = calls;
    chain = JoinChain.of(statement, select);
    equalColumns = EqualColumns.of(statement, select, chain);
    keys = GroupKeys.of(statement, select);
    rejection = new NullRejection(statement);
    List<BranchGraph.Node> nodes =
        chain.links().stream()
            .map(
                link ->
                    new BranchGraph.Node(link.relations(), link.optional(), JoinChain.needs(link)))
            .toList();
    graph =
        new BranchGraph(
            nodes,
            equalColumns.stream().map(EqualColumns::relations).toList(),
            Stream.concat(
                    nodes.stream().map(node -> node.relations() | node.needs()),
                    otherFilters().stream().map(JoinChain::named))
                .filter(tie -> Long.bitCount(tie) > 1)
                .toList());
  }

  public static Optional<GroupedBlock> of(BoundStatement statement, BoundSelect select) {
    CatalogFacts catalog = statement.catalog();
    if (!select.grouped()
        || !select.place().editable()
        || select.fromItems().isEmpty()
        || !FUNCTIONS_WRITTEN.stream().allMatch(catalog::isStandard)
        || !OPERATORS_WRITTEN.stream().allMatch(catalog::isStandardOperator)
        || repeatsAggregates(statement, select)) {
      return Optional.empty();
    }
    Properties properties = new Properties(statement);
    List<AggregateCall> calls = new ArrayList<>();
    for (Expr.Apply node : statement.aggregates(select)) {
      AggregateCall call = AggregateCall.of(statement, select, node);
      if (call == null
          || ((call.kind() == AggregateCall.Kind.SUM || call.kind() == AggregateCall.Kind.AVERAGE)
              && !ValueTypes.isExact(properties.type(Objects.requireNonNull(call.argument()))))) {
        return Optional.empty();
      }
      calls.add(call);
    }
    return Optional.of(new GroupedBlock(statement, select, calls));
  }

  /** By the planner's number, which counts SELECTs and aliased joins. */
  public static Optional<GroupedBlock> of(BoundStatement statement, int block) {
    return statement.queries().stream()
        .filter(query -> query instanceof BoundSelect || query instanceof BoundQuery.AliasedJoin)
        .skip(block)
        .findFirst()
        .flatMap(
            query ->
                query instanceof BoundSelect select ? of(statement, select) : Optional.empty());
  }

  /** Under DISTINCT a sort key must match another expression, which it might no longer do. */
  private static boolean repeatsAggregates(BoundStatement statement, BoundSelect select) {
    return select.select().distinct()
        && select.orderBy().stream()
            .anyMatch(
                key -> key.written().nodes().stream().anyMatch(statement.catalog()::isAggregate));
  }

  /** Whether a relation of this name is a group that the rule wrote. */
  public static boolean isGroup(String alias) {
    return alias.startsWith("dpsub_" + GroupColumns.STEM);
  }

  public BranchGraph graph() {
    return graph;
  }

  /** Whether grouping all its rows first leaves the block less to do. */
  public boolean gainsFromWholeGrouping() {
    return select.select().groupingSets()
        || select.fromItems().stream()
            .anyMatch(item -> item.table() != null && item.table().foreignPartitions());
  }

  /** What the search for a tree needs to know of it. */
  public GroupingProblem problem() {
    return new KeyUses(this).problem();
  }

  /** Throws {@link Unsound} unless the tree gives the block's answer. */
  public void write(BlockEdit edit, GroupTree.Group tree) {
    Unsound.GROUPING.unless(!tree.groups().isEmpty());
    // A group has the keys of all grouping sets at once.
    Unsound.TYPE.unless(
        !select.select().groupingSets()
            || select.groupKeys().stream()
                .map(BoundSelect.Key::value)
                .filter(Objects::nonNull)
                .allMatch(
                    key ->
                        columnsIn(key.span()).stream().allMatch(edit.properties()::isGroupable)));
    GroupedSelect top = GroupedSelect.outermost(new TreeWriting(edit, this, tree), tree);
    for (GroupKeys.Use use : keys.uses()) {
      if (top.holder(use.key()) != null) {
        top.renaming.substitute(use.written(), top.key(use.key()));
      }
    }
    DistinctAggregates distinct = new DistinctAggregates(top);
    for (AggregateCall call : calls) {
      edit.requireRepeatable(call.call());
      top.renaming.substitute(
          call.call().span(),
          call.kind() == AggregateCall.Kind.DISTINCT
              ? distinct.add(call)
              : new PartialAggregate(top.writing, call).whole(top));
    }
    top.renaming.applyToOutputs();
    distinct.place();
    edit.replaceFrom(top.from.sql(), top.where);
    edit.promisingIf(false);
  }

  /** The filters that are no part of a class of equal columns. */
  List<Term> otherFilters() {
    return chain.filters().stream()
        .filter(term -> equalColumns.stream().noneMatch(equal -> equal.holds(term)))
        .toList();
  }

  /** The columns whose values are equal in all the rows of one of the block's groups. */
  Set<ItemColumn> settledByKeys(Properties properties) {
    Set<ItemColumn> settled = new HashSet<>(keys.columns());
    for (EqualColumns equal : equalColumns) {
      if (!Collections.disjoint(equal.columns(), keys.columns())) {
        equal.columns().forEach(properties::type);
        settled.addAll(equal.columns());
      }
    }
    return settled;
  }

  JoinChain.Link link(long relations) {
    return chain.linksOf(relations).get(0);
  }

  /** The block's own columns that a stretch of text names. */
  List<ItemColumn> columnsIn(Span span) {
    return statement.namesIn(span).stream()
        .map(statement::column)
        .filter(select.from()::owns)
        .toList();
  }
}
