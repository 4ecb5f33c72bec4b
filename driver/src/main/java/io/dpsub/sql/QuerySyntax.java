package io.dpsub.sql;

import io.dpsub.plan.Query.SetOperator;
import io.dpsub.sql.text.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A query as parsed, before any name is looked up.
 *
 * @param cuts the LIMIT and OFFSET expressions that can drop rows
 */
record QuerySyntax(
    @Nullable With with, Body body, List<Expr> orderBy, @Nullable Expr limit, List<Expr> cuts) {

  /** A WITH clause; the span is that of its keywords. */
  record With(Span keywords, boolean recursive, List<Cte> ctes) {}

  /** One query of a WITH clause. */
  record Cte(String name, List<String> columns, boolean materialized, QuerySyntax query) {}

  /** What stands between WITH and ORDER BY. */
  sealed interface Body {}

  /**
   * One SELECT.
   *
   * @param fromAndWhere the text that a new order replaces
   * @param others HAVING and the keys of named windows
   */
  record Select(
      boolean distinct,
      List<Expr> distinctOn,
      List<Item> items,
      List<FromSyntax> from,
      @Nullable Expr where,
      Span fromAndWhere,
      @Nullable List<Expr> groupBy,
      List<Expr> others)
      implements Body {}

  /** An entry of the select list. */
  record Item(Expr value, @Nullable String alias) {}

  /** A run of set operations, flat and under its first operator: only estimates look at that. */
  record Compound(SetOperator operator, List<QuerySyntax> arms) implements Body {}

  /** A VALUES list. */
  record Values(List<List<Expr>> rows) implements Body {}
}
