package io.dpsub.sql.bind;

import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.syntax.QuerySyntax;
import io.dpsub.sql.syntax.QuerySyntax.Item;
import io.dpsub.sql.syntax.QuerySyntax.Select;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Resolves one SELECT. The order in which it meets subqueries numbers their blocks, and stored join
 * orders refer to those numbers.
 */
final class SelectBinder {
  private final QueryBinder queries;
  private final Visibility around;
  private final QuerySyntax query;
  private final Select select;
  private final boolean outputsUnseen;
  private final SelectList outputs = new SelectList();
  private final List<Term> items = new ArrayList<>();
  private final List<Term> rest = new ArrayList<>();

  SelectBinder(
      QueryBinder queries,
      Visibility around,
      QuerySyntax query,
      Select select,
      Expr.@Nullable Use use) {
    this.queries = queries;
    this.around = around;
    this.query = query;
    this.select = select;
    outputsUnseen = BoundSelect.hidesOutputs(use, query, select);
  }

  BoundSelect bind(List<BoundCte> ctes, Supplier<BoundQuery.Place> place) {
    boolean starred = select.items().stream().anyMatch(item -> SelectList.isBareStar(item.value()));
    FromClause from = new FromBinder(queries, around, starred).bind(select.from());
    List<Term> where = queries.conjuncts(select.where(), around, from.namespace());
    Scope scope = around.scope(from.namespace());
    select.items().forEach(item -> addOutput(item, from, scope));
    Stream.concat(
            Stream.ofNullable(select.having()),
            select.windows().values().stream().flatMap(window -> window.expressions().stream()))
        .forEach(expression -> rest.add(queries.term(expression, around, scope)));
    List<BoundSelect.Key> orderBy =
        keys(query.orderBy().stream().map(QuerySyntax.SortKey::value).toList(), scope, false);
    List<BoundSelect.Key> distinctOn = keys(select.distinctOn(), scope, false);
    List<BoundSelect.Key> groupBy =
        select.groupBy() == null ? null : keys(select.groupBy(), scope, true);
    List<Expr> nodes =
        Stream.concat(items.stream(), rest.stream())
            .flatMap(term -> term.nodes().stream())
            .toList();
    rest.addAll(queries.cuts(query, around));
    return new BoundSelect(
        place.get(),
        query,
        select,
        ctes,
        from,
        where,
        outputs.outputs(),
        outputs.columns(),
        items,
        rest,
        groupBy,
        distinctOn,
        orderBy,
        nodes.stream().anyMatch(queries.catalog::isAggregate),
        nodes.stream().anyMatch(node -> node.is(Expr.Form.WINDOW_CALL)));
  }

  private void addOutput(Item item, FromClause from, Scope scope) {
    if (SelectList.isBareStar(item.value())) {
      if (!outputsUnseen) {
        outputs.addAll(from);
      }
      return;
    }
    items.add(queries.term(item.value(), around, scope));
    Reference named = item.value() instanceof Expr.Name name ? queries.references.get(name) : null;
    if (named != null
        && item.value().expands()
        && named.depth() == 0
        && named.owner() instanceof FromItem starred) {
      outputs.addAll(starred);
    } else {
      outputs.add(
          item,
          item.value().expands()
              ? null
              : item.alias() == null ? Labels.of(item.value(), queries.bodies) : item.alias(),
          named == null ? null : named.column());
    }
  }

  /** A bare name is first an output column in ORDER BY, but first an input column in GROUP BY. */
  private List<BoundSelect.Key> keys(List<Expr> written, Scope scope, boolean inputFirst) {
    List<BoundSelect.Key> keys = new ArrayList<>();
    for (Expr key : written) {
      Namespace.Match input =
          inputFirst && key instanceof Expr.Name name && name.path().size() == 1
              ? scope.namespace().find(Namespace.Key.column(name.path().get(0)))
              : Namespace.Match.NONE;
      OutputColumn output = input.owner() == null ? outputs.find(key) : null;
      if (output == null) {
        rest.add(queries.term(key, around, scope));
      }
      boolean certain =
          input.owner() != null || (input.doubted() == 0 && outputs.findsForCertain(key));
      keys.add(new BoundSelect.Key(key, output, certain));
    }
    return keys;
  }
}
