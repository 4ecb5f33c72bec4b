package io.dpsub.evaluate.answer;

import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.syntax.Outline;
import io.dpsub.sql.syntax.ParsedStatement;
import io.dpsub.sql.syntax.QuerySyntax;
import io.dpsub.sql.text.Refusal;
import io.dpsub.sql.text.Span;
import io.dpsub.sql.text.StatementText;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The outermost clauses of a query that decide the order and the choice of its rows. */
final class Clauses {
  /** What a sort key sorts by: an output column counted from 1, or else an expression. */
  record SortKey(int column, SqlPiece expression, String direction) {}

  private final String body;
  private final QuerySyntax query;
  private final int[] markerOffsets;

  private Clauses(StatementText text, QuerySyntax query) {
    body = text.body();
    this.query = query;
    markerOffsets = text.markers();
  }

  /** Nothing for syntax that is not understood. */
  static Optional<Clauses> of(StatementText text) {
    try {
      return Optional.of(new Clauses(text, ParsedStatement.of(text).query()));
    } catch (Refusal e) {
      return Optional.empty();
    }
  }

  /**
   * For syntax that is not understood: throws if a sort or a cut could explain the difference.
   *
   * @param sameRows whether only the order of the rows differs
   */
  static void requireNoneInOutline(ComparedQuery query, boolean sameRows) throws Undecidable {
    try {
      Outline outline = Outline.of(query.text());
      if (sameRows ? !outline.ordered() : outline.showsOrder() == null && query.maxRows() == 0) {
        return;
      }
    } catch (Refusal e) {
      // Then nothing is known of it.
    }
    throw new Undecidable("the order or choice of rows differs, in syntax that is not understood");
  }

  boolean limited() {
    return !query.cuts().isEmpty();
  }

  /** The number of rows to skip. */
  SqlPiece offset() {
    Expr count = query.offsetCount();
    return count == null ? SqlPiece.of("0") : piece(count.span());
  }

  List<SortKey> sortKeys(List<ResultColumn> columns) {
    return query.orderBy().stream()
        .map(
            key ->
                new SortKey(
                    outputColumn(key.value(), columns),
                    piece(key.value().span()),
                    piece(key.direction()).text()))
        .toList();
  }

  /** The query with these columns added, and without its LIMIT and OFFSET. */
  SqlPiece unlimited(List<SqlPiece> added) throws Undecidable {
    int at = query.span().start();
    SqlPiece sql = SqlPiece.of("");
    if (!added.isEmpty()) {
      if (!(query.body() instanceof QuerySyntax.Select select) || select.items().isEmpty()) {
        throw new Undecidable("the rows are sorted by a value that cannot be selected");
      }
      int listEnd = select.items().get(select.items().size() - 1).span().end();
      sql = piece(new Span(at, listEnd));
      for (SqlPiece column : added) {
        sql = sql.then(", ").then(column).then(" AS \"dpsub sort key\" ");
      }
      at = listEnd;
    }
    for (Span cut : cutClauses()) {
      sql = sql.then(piece(new Span(at, cut.start()))).then(" ");
      at = cut.end();
    }
    return sql.then(piece(new Span(at, query.span().end())));
  }

  private List<Span> cutClauses() {
    return Stream.concat(
            Stream.ofNullable(query.limit()).map(QuerySyntax.Limit::span),
            Stream.ofNullable(query.offset()).map(QuerySyntax.Offset::span))
        .sorted(Comparator.comparingInt(Span::start))
        .toList();
  }

  /** As the server finds it: by position, by label, or as the same expression. 0 if it is none. */
  private int outputColumn(Expr key, List<ResultColumn> columns) {
    if (key instanceof Expr.Literal literal && String.valueOf(literal.text()).matches("\\d{1,4}")) {
      return Integer.parseInt(String.valueOf(literal.text()));
    }
    if (key instanceof Expr.Name name && name.path().size() == 1 && !name.star()) {
      int labelled = columns.stream().map(ResultColumn::label).toList().indexOf(name.path().get(0));
      if (labelled >= 0) {
        return labelled + 1;
      }
    }
    if (query.body() instanceof QuerySyntax.Select select
        && select.items().size() == columns.size()
        && select.items().stream().noneMatch(item -> isStar(item.value()))) {
      return select.items().stream()
              .map(item -> piece(item.value().span()))
              .toList()
              .indexOf(piece(key.span()))
          + 1;
    }
    return 0;
  }

  private static boolean isStar(Expr value) {
    return value instanceof Expr.Name name && name.star();
  }

  private SqlPiece piece(Span span) {
    return new SqlPiece(
        span.start() < span.end() ? body.substring(span.start(), span.end()) : "",
        IntStream.range(0, markerOffsets.length)
            .filter(i -> markerOffsets[i] >= span.start() && markerOffsets[i] < span.end())
            .boxed()
            .toList());
  }
}
