package io.dpsub.sql.bind;

import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.syntax.QuerySyntax;
import io.dpsub.sql.text.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One SELECT with its ORDER BY and cuts.
 *
 * @param outputs the select list, with the stars expanded that something may see
 * @param items the select list's expressions
 * @param rest HAVING, windows, the keys that are no outputs, and cuts
 * @param groupBy null without GROUP BY
 * @param aggregates whether it calls an aggregate outside a window
 */
public record BoundSelect(
    Place place,
    QuerySyntax syntax,
    QuerySyntax.Select select,
    @Override List<BoundCte> ctes,
    @Override FromClause from,
    List<Term> where,
    List<OutputColumn> outputs,
    Columns columns,
    List<Term> items,
    List<Term> rest,
    @Nullable List<Key> groupBy,
    List<Key> distinctOn,
    List<Key> orderBy,
    boolean aggregates,
    boolean windows)
    implements BoundQuery {

  /**
   * A key of ORDER BY, GROUP BY or DISTINCT ON.
   *
   * @param output the output column that it names by label or position, if any
   * @param certain false if it may name an output column or an input column that we do not know
   */
  public record Key(Expr written, @Nullable OutputColumn output, boolean certain) {
    /** What it sorts or groups by; null for a column that a star stands for. */
    public @Nullable Expr value() {
      return output == null ? written : output.value();
    }
  }

  /** The keys of GROUP BY, DISTINCT ON and ORDER BY. */
  public List<Key> keys() {
    List<Key> all = new ArrayList<>(groupKeys());
    all.addAll(distinctOn);
    all.addAll(orderBy);
    return all;
  }

  /** None without GROUP BY. */
  public List<Key> groupKeys() {
    return groupBy == null ? List.of() : groupBy;
  }

  @Override
  public List<Term> terms() {
    List<Term> all = new ArrayList<>(from.terms());
    all.addAll(items);
    all.addAll(where);
    all.addAll(rest);
    return all;
  }

  /** Whether it has DISTINCT without ON. */
  public boolean mergesRows() {
    return select.distinct() && distinctOn.isEmpty();
  }

  /** The conjuncts of its ON and WHERE clauses. */
  public List<Term> conjuncts() {
    return Stream.concat(from.joins().stream().flatMap(join -> join.on().stream()), where.stream())
        .toList();
  }

  /** The conditions of ON and WHERE that nothing but AND and OR stands above. */
  public List<Expr> filterTerms() {
    return conjuncts().stream()
        .flatMap(term -> term.expression().junctionTerms().stream())
        .toList();
  }

  /** Every node of the expressions that come after FROM and WHERE, outside subqueries. */
  public Stream<Expr> outputNodes() {
    return Stream.concat(items.stream(), rest.stream()).flatMap(term -> term.nodes().stream());
  }

  /** Whether its rows are groups, or the one row of its aggregates. */
  public boolean grouped() {
    return groupBy != null || aggregates || select.having() != null;
  }

  /** Whether each joined row gives one row: there is no grouping, DISTINCT or window. */
  public boolean plainRows() {
    return !grouped() && !select.distinct() && !windows && select.windows().isEmpty();
  }

  /** Whether it only joins and filters, so that the server can merge it into another. */
  public boolean mergeable() {
    return plainRows() && ctes.isEmpty() && syntax.cuts().isEmpty() && orderBy.isEmpty();
  }

  /** Whether an item has no alias, though something could see a label that a rule might change. */
  public boolean lacksLabel(QuerySyntax.Item item) {
    Expr value = item.value();
    boolean fixed =
        value instanceof Expr.Literal || value instanceof Expr.Parameter || value.expands();
    return item.alias() == null && !fixed && !hidesOutputs();
  }

  /** The server finds the keys of GROUP BY and DISTINCT in other clauses, down to their aliases. */
  public boolean mayMatchSubqueries() {
    if (Stream.concat(items.stream(), rest.stream())
            .mapToInt(term -> term.subqueries().size())
            .sum()
        < 2) {
      return false;
    }
    return Stream.of(
            groupKeys().stream().map(Key::value),
            keys().stream().filter(key -> select.distinct()).map(Key::written),
            outputNodes()
                .filter(
                    node ->
                        node instanceof Expr.Apply call
                            && call.call() != null
                            && call.call().distinct()
                            && call.call().sorted()))
        .flatMap(keys -> keys)
        .anyMatch(
            key -> key != null && key.nodes().stream().anyMatch(Expr.Subquery.class::isInstance));
  }

  /** Whether nothing can see its columns, as under EXISTS. */
  public boolean hidesOutputs() {
    return hidesOutputs(place.use(), syntax, select);
  }

  static boolean hidesOutputs(
      Expr.@Nullable Use use, QuerySyntax query, QuerySyntax.Select select) {
    return use == Expr.Use.EXISTS
        && !select.distinct()
        && select.groupBy() == null
        && query.orderBy().isEmpty();
  }

  /** Whether {@link #outputs} has each of its columns, in their order. */
  public boolean listsAllOutputs() {
    return !hidesOutputs()
        && (!columns.open() || select.items().stream().noneMatch(item -> item.value().expands()));
  }

  /** The spans of the bare stars in its select list. */
  public List<Span> stars() {
    return select.items().stream()
        .map(QuerySyntax.Item::value)
        .filter(SelectList::isBareStar)
        .map(Expr::span)
        .toList();
  }
}
