package io.dpsub.rewrite.rules;

import io.dpsub.rewrite.Movable;
import io.dpsub.rewrite.Unsound;
import io.dpsub.rewrite.parts.Aliases;
import io.dpsub.rewrite.parts.BlockEdit;
import io.dpsub.rewrite.parts.BlockRule;
import io.dpsub.rewrite.parts.CorrelatedAggregate;
import io.dpsub.rewrite.parts.FromList;
import io.dpsub.rewrite.parts.JoinChain;
import io.dpsub.rewrite.parts.Renaming;
import io.dpsub.rewrite.parts.Sql;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.FromItem;
import io.dpsub.sql.bind.ItemColumn;
import io.dpsub.sql.bind.Term;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.syntax.QuerySyntax;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Computes a correlated aggregate for all keys in one pass. Subqueries over the same rows share it.
 *
 * <pre>
 * SELECT (SELECT count(*) + 1 FROM t WHERE t.k = a.k AND p) FROM a
 * SELECT coalesce(g.n, 0) + 1
 * FROM a LEFT JOIN (SELECT t.k, count(*) AS n FROM t WHERE p GROUP BY t.k) g ON g.k = a.k
 * </pre>
 *
 * <p>Over no rows a count is 0 and the other aggregates are NULL; under GROUP BY or a HAVING that
 * fails, there is no row and the whole value is NULL. A lateral subquery stays, but only to compute
 * its columns from the group, and so does one whose value could mean something else outside it. See
 * {@link CorrelatedAggregate} for the subqueries that qualify.
 */
final class Decorrelate extends BlockRule {
  @Override
  public String name() {
    return "decorrelate";
  }

  @Override
  protected void offerSites(BoundStatement statement, BoundSelect select, Offer offer) {
    Stream<CorrelatedAggregate> scalar =
        subqueries(statement, select)
            .flatMap(subquery -> CorrelatedAggregate.of(statement, select, subquery).stream());
    Stream<CorrelatedAggregate> lateral =
        select.fromItems().stream()
            .flatMap(item -> CorrelatedAggregate.of(statement, select, item).stream());
    Stream.concat(scalar, lateral)
        .collect(
            Collectors.groupingBy(
                found -> found.rowsRead(statement), LinkedHashMap::new, Collectors.toList()))
        .values()
        .forEach(
            subqueries ->
                offer.site(variant(select, subqueries.get(0)), edit -> join(edit, subqueries)));
  }

  /** Counts the relations and subqueries that are written before it. */
  private static String variant(BoundSelect select, CorrelatedAggregate subquery) {
    return "subquery "
        + Stream.concat(
                select.fromItems().stream().map(FromItem::span),
                select.terms().stream().flatMap(term -> term.subqueries().stream()).map(Expr::span))
            .filter(span -> span.start() < subquery.span().start())
            .count();
  }

  /** After grouping, the new columns could not be named. */
  private static Stream<Expr.Subquery> subqueries(BoundStatement statement, BoundSelect select) {
    // The ON of an inner join is a filter too.
    List<Term> filters =
        select.from().terms().stream().allMatch(term -> term.subqueries().isEmpty())
            ? select.where()
            : JoinChain.of(statement, select).filters();
    Stream<Expr> outputs =
        select.grouped()
            ? statement.aggregates(select).stream().flatMap(call -> call.nodes().stream())
            : select.outputNodes();
    return Stream.concat(
        filters.stream().flatMap(term -> term.subqueries().stream()),
        outputs.filter(Expr.Subquery.class::isInstance).map(Expr.Subquery.class::cast));
  }

  private static void join(BlockEdit edit, List<CorrelatedAggregate> subqueries) {
    BoundSelect select = edit.select();
    CorrelatedAggregate first = subqueries.get(0);
    String alias = edit.freshName("grouped");
    Renaming outer = new Renaming(edit, select);
    Renaming inner = new Renaming(edit, first.body());
    List<Sql> keys = new ArrayList<>();
    List<Sql> on = new ArrayList<>();
    long named = 0;
    for (CorrelatedAggregate.Correlation correlation : first.correlations()) {
      Unsound.TYPE.ifNull(edit.properties().compared(correlation.inner(), correlation.outer()));
      keys.add(inner.value(correlation.inner()));
      ItemColumn partner = Unsound.JOINS.ifNull(edit.statement().column(correlation.outer()));
      on.add(
          Sql.of("%s = %s", Sql.column(alias, alias + "_" + keys.size()), outer.column(partner)));
      correlation.conditions().forEach(condition -> inner.substitute(condition, Sql.text("true")));
      named |= partner.item().relations();
    }
    List<Sql> columns = new ArrayList<>(keys);
    Map<Object, Sql> aggregates = new HashMap<>();
    Renaming tables = new Renaming(edit, select);
    for (CorrelatedAggregate subquery : subqueries) {
      (subquery.isLateral() ? tables : outer)
          .substitute(
              subquery.span(), value(edit, subquery, first.body(), alias, columns, aggregates));
    }
    Sql labels =
        Sql.text(
            IntStream.rangeClosed(1, columns.size())
                .mapToObj(i -> alias + "_" + i)
                .collect(Collectors.joining(", ")));
    Sql grouped =
        Sql.of(
            "(SELECT %s FROM %s%s GROUP BY %s) %s (%s)",
            Sql.list(columns),
            inner.from(),
            Sql.where(inner.conjuncts(first.filters())),
            Sql.list(keys),
            Sql.name(alias),
            labels);
    JoinChain chain = JoinChain.of(edit.statement(), select);

    // It is joined right after the last relation that it needs.
    int after =
        chain.links().indexOf(chain.linksOf(named).get(chain.linksOf(named).size() - 1)) + 1;
    for (JoinChain.Link link : chain.links().subList(0, after)) {
      for (FromItem item : link.node().items()) {
        Unsound.JOINS.unless(
            subqueries.stream().noneMatch(each -> item.span().contains(each.span())));
      }
    }
    FromList from =
        FromList.of(chain.links().subList(0, after), tables)
            .add(grouped, on, 0, named)
            .add(chain.links().subList(after, chain.links().size()), tables);
    outer.applyToOutputs();
    edit.replaceFrom(from.sql(), outer.conjuncts(chain.filters()));
  }

  /** The subquery's value from the grouped table, to whose columns its aggregates are added. */
  private static Sql value(
      BlockEdit edit,
      CorrelatedAggregate subquery,
      BoundSelect shared,
      String alias,
      List<Sql> columns,
      Map<Object, Sql> aggregates) {
    BoundSelect body = subquery.body();
    Renaming intoShared = Aliases.of(edit, body, shared);
    Renaming outside = new Renaming(edit, body);
    for (Expr.Apply call : subquery.aggregates()) {
      Sql column =
          aggregates.computeIfAbsent(
              Aliases.ignoring(edit.statement(), body, call.span()),
              text -> {
                columns.add(intoShared.copy(call.span()));
                return Sql.column(alias, alias + "_" + columns.size());
              });
      outside.substitute(
          call, call.name().equals("count") ? Sql.of("coalesce(%s, 0)", column) : column);
    }
    List<Sql> hasRow = new ArrayList<>();
    if (body.groupBy() != null) {
      hasRow.add(Sql.of("%s IS NOT NULL", Sql.column(alias, alias + "_1")));
    }
    Optional.ofNullable(body.select().having())
        .ifPresent(having -> hasRow.add(outside.conjunct(having)));
    List<QuerySyntax.Item> items = body.select().items();
    Unsound.NOT_MOVABLE.unless(
        !hasRow.isEmpty()
            || items.stream()
                .anyMatch(
                    item ->
                        subquery.aggregates().stream()
                            .anyMatch(call -> item.span().contains(call.span()))));
    if (subquery.isLateral() || !standsAlone(edit, items.get(0).value(), !hasRow.isEmpty())) {
      Unsound.UNRESOLVED.unless(items.stream().noneMatch(body::lacksLabel));
      return Sql.of(
          subquery.isLateral() ? "SELECT %s%s" : "(SELECT %s%s)",
          Sql.list(items.stream().map(item -> outside.copy(item.span())).toList()),
          Sql.where(hasRow));
    }
    Sql value = outside.copy(items.get(0).value().span());
    return hasRow.isEmpty()
        ? Sql.of("(%s)", value)
        : Sql.of("(CASE WHEN %s THEN %s END)", Sql.and(hasRow), value);
  }

  /** CASE drops a domain or a modifier, which no aggregate and no arithmetic has. */
  private static boolean standsAlone(BlockEdit edit, Expr value, boolean underCase) {
    return Movable.passesSelectList(edit.statement(), value)
        && (!underCase
            || edit.statement().catalog().isAggregate(value)
            || (value.is(Expr.Form.OPERATOR) && edit.properties().type(value) != null));
  }
}
