package io.dpsub.sql.syntax;

import io.dpsub.plan.Query.SetOperator;
import io.dpsub.sql.text.Span;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A query as parsed, before any name is looked up. As in the server, clauses outside parentheses
 * have joined those of the query inside.
 */
public record QuerySyntax(
    Span span,
    @Nullable With with,
    Body body,
    List<SortKey> orderBy,
    @Nullable Limit limit,
    @Nullable Offset offset) {

  /** The LIMIT's count; null without one, and for LIMIT ALL. */
  public @Nullable Expr limitCount() {
    return limit == null ? null : limit.count();
  }

  /** The OFFSET's count; null without one, and for OFFSET 0, which is only a fence. */
  public @Nullable Expr offsetCount() {
    return offset == null
            || (offset.count() instanceof Expr.Literal zero && "0".equals(zero.text()))
        ? null
        : offset.count();
  }

  public boolean limitsToOneRow() {
    return limit != null
        && !limit.withTies()
        && limit.count() instanceof Expr.Literal one
        && "1".equals(one.text());
  }

  /** The LIMIT and OFFSET expressions that can drop rows. */
  public List<Expr> cuts() {
    return Stream.of(limitCount(), offsetCount()).filter(Objects::nonNull).toList();
  }

  /** A WITH clause; the span is that of its keywords. */
  public record With(Span keywords, boolean recursive, List<Cte> ctes) {}

  /** What the text says about computing a CTE. */
  public enum Evaluation {
    UNSAID,
    MATERIALIZED,
    INLINED
  }

  /** One query of a WITH clause, with the spans of its name and its AS. */
  public record Cte(
      String name,
      Span nameSpan,
      List<String> columns,
      Span as,
      Evaluation evaluation,
      QuerySyntax query) {}

  /**
   * A key of ORDER BY.
   *
   * @param span takes in the direction
   * @param direction what follows the value, such as DESC NULLS LAST; it may be empty
   * @param ownOperator whether it has USING, which may tie other values than the type's order does
   */
  public record SortKey(Span span, Expr value, Span direction, boolean ownOperator) {}

  /** A LIMIT or FETCH FIRST clause; the count is null for LIMIT ALL. */
  public record Limit(Span span, @Nullable Expr count, boolean withTies) {}

  /** An OFFSET clause. */
  public record Offset(Span span, Expr count) {}

  /** What stands between WITH and ORDER BY. */
  public sealed interface Body {}

  /**
   * One SELECT.
   *
   * @param fromAndWhere the text that a new order replaces; it starts where the select list ends
   * @param groupBy with any grouping sets flattened
   * @param windows the WINDOW clause, by name
   */
  public record Select(
      Span span,
      boolean distinct,
      List<Expr> distinctOn,
      List<Item> items,
      List<FromSyntax> from,
      @Nullable Expr where,
      Span fromAndWhere,
      @Nullable List<Expr> groupBy,
      boolean groupingSets,
      @Nullable Expr having,
      Map<String, Expr.Window> windows)
      implements Body {}

  /** An entry of the select list; the span takes in its alias. */
  public record Item(Span span, Expr value, @Nullable String alias) {}

  /**
   * A run of set operations, flat and under its first operator.
   *
   * @param countsRows whether any of them has ALL
   * @param comparesRows whether any of them is not UNION ALL
   */
  public record Compound(
      SetOperator operator, boolean countsRows, boolean comparesRows, List<QuerySyntax> arms)
      implements Body {}

  /** A VALUES list. */
  public record Values(List<List<Expr>> rows) implements Body {}
}
