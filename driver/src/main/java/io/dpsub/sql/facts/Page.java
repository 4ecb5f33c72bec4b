package io.dpsub.sql.facts;

import io.dpsub.sql.bind.BoundQuery;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.ItemColumn;
import io.dpsub.sql.bind.OutputColumn;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.syntax.QuerySyntax;
import io.dpsub.sql.text.Edit;
import io.dpsub.sql.text.Names;
import io.dpsub.sql.text.Span;
import io.dpsub.sql.text.SqlWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a sorted query with a cut check its own edges. It is the same set of rows in every plan if
 * no tie crosses either, so it reads one row more at each end, and ranks them. Two rows that look
 * alike still tie, since a third may differ.
 *
 * <pre>
 * SELECT a, b FROM t ORDER BY k LIMIT 10 OFFSET 20
 * SELECT c1 AS a, c2 AS b FROM (SELECT a, b, k FROM t ORDER BY k LIMIT 12 OFFSET 19) p (c1, c2, c3)
 * WHERE (rows 1 and 2 differ in c3, as do 11 and 12) AND (this is one of rows 2 to 11) ORDER BY c3
 * </pre>
 */
public final class Page {
  /** The alias of each level that is put around the query. */
  public static final String ALIAS = "dpsub_page";

  /** Leaves room for the two rows that are added. */
  private static final long MOST_ROWS = Long.MAX_VALUE - 2;

  private final BoundQuery query;
  private final QuerySyntax syntax;
  private final List<Span> addedKeys = new ArrayList<>();
  private final StringJoiner orderBy = new StringJoiner(", ", "ORDER BY ", "");

  private Page(BoundQuery query) {
    this.query = query;
    syntax = Objects.requireNonNull(query.syntax());
  }

  /** Nothing unless its labels are certain, and its keys can be made columns. */
  static Optional<Page> of(BoundStatement statement, BoundQuery query) {
    Page page = new Page(query);
    QuerySyntax syntax = page.syntax;
    if (!query.place().editable()
        || syntax.orderBy().isEmpty()
        || query.columns().open()
        || query.columns().names().isEmpty()
        || (syntax.limit() != null && syntax.limit().withTies())
        || !syntax.cuts().stream().allMatch(Expr::constant)
        || takesTypesFromOtherArms(statement, query)) {
      return Optional.empty();
    }
    for (int i = 0; i < syntax.orderBy().size(); i++) {
      QuerySyntax.SortKey key = syntax.orderBy().get(i);
      int column =
          query instanceof BoundSelect select
              ? page.column(statement, select, select.orderBy().get(i))
              : page.column(key.value());
      if (column < 0) {
        return Optional.empty();
      }
      String direction = statement.text().at(key.direction()).strip();
      page.orderBy.add((ALIAS + ".c" + (column + 1) + " " + direction).strip());
    }
    return Optional.of(page);
  }

  /** One level further in, a string or NULL would be text. */
  private static boolean takesTypesFromOtherArms(BoundStatement statement, BoundQuery query) {
    return query instanceof BoundSelect select
        && select.select().items().stream().anyMatch(item -> item.value().mayLackType())
        && statement.queries().stream()
            .anyMatch(
                parent ->
                    parent instanceof BoundQuery.Compound run
                        && run.arms().stream().anyMatch(arm -> arm.span().equals(query.span())));
  }

  /** After a set operation a key is a label or a position. The server refuses a wrong one. */
  private int column(Expr key) {
    if (key instanceof Expr.Name label && label.path().size() == 1) {
      return query.columns().names().indexOf(label.path().get(0));
    }
    return key instanceof Expr.Literal position
            && String.valueOf(position.text()).matches("\\d{1,4}")
        ? Integer.parseInt(position.text()) - 1
        : -1;
  }

  /** Counted from 0; a key that is no column yet becomes one. */
  @SuppressWarnings("ReferenceEquality") // Two columns of a star can be described alike.
  private int column(BoundStatement statement, BoundSelect select, BoundSelect.Key key) {
    List<OutputColumn> outputs = select.outputs();
    ItemColumn input = statement.column(key);
    String written = statement.text().at(key.written().span());
    for (int i = 0; i < outputs.size() && key.certain(); i++) {
      OutputColumn output = outputs.get(i);
      if (key.output() != null
          ? output == key.output()
          : (input != null && input.equals(output.column()))
              || (output.value() != null
                  && !written.contains("?")
                  && written.equals(statement.text().at(output.value().span())))) {
        return i;
      }
    }
    // Another column must not make a statement valid that the server would refuse.
    if (!key.certain()
        || key.written().expands()
        || select.mergesRows()
        || select.keys().stream()
            .anyMatch(each -> each.output() == null && each.written() instanceof Expr.Literal)) {
      return -1;
    }
    addedKeys.add(key.written().span());
    return outputs.size() + addedKeys.size() - 1;
  }

  /** For a page that another query reads. A crossing tie is an error, before its first row. */
  Edit inner() {
    // The fence keeps the reader's conditions from hiding the rows that would raise it.
    return new Edit(
        syntax.span(), out -> write(out.text("("), MOST_ROWS, false).text(" OFFSET 0)"));
  }

  /**
   * For the caller's own page.
   *
   * @param most rows, whatever its LIMIT says
   * @param counted whether the caller takes a row past the limit for a crossing tie. Where there is
   *     such a row, that spares the server's log an error
   */
  Edit outermost(long most, boolean counted) {
    return new Edit(syntax.span(), out -> write(out, Math.min(most, MOST_ROWS), counted));
  }

  private SqlWriter write(SqlWriter out, long most, boolean counted) {
    List<String> labels = query.columns().names();
    String template =
        """
        SELECT {labels} FROM (SELECT *, pg_catalog.count(*) OVER () AS total, \
        pg_catalog.bool_or(tied AND n IN (1, {limit} + 1)) OVER () AS crossed \
        FROM (SELECT *, pg_catalog.row_number() OVER w - {lead} AS n, \
        pg_catalog.rank() OVER w < pg_catalog.row_number() OVER w AS tied \
        FROM ({query} LIMIT {limit} + least({limit}, 1) * (1 + {lead}) OFFSET {offset} - {lead}) \
        %1$s ({columns}) WINDOW w AS ({order})) %1$s) %1$s \
        WHERE %2$s AND (crossed OR n BETWEEN 1 AND {limit}) {order}"""
            .formatted(
                ALIAS, GiveUp.unless("NOT crossed" + (counted ? " OR total > {limit}" : "")));
    for (String piece : template.split("[{}]", -1)) {
      switch (piece) {
        case "labels" -> out.text(list(labels.size(), i -> " AS " + Names.quote(labels.get(i))));
        case "columns" -> out.text(list(labels.size() + addedKeys.size(), i -> ""));
        case "order" -> out.text(orderBy.toString());
        case "query" -> writeUncut(out);
        case "limit" -> writeCount(out, syntax.limitCount(), most, most);
        case "offset" -> writeOffset(out);
        case "lead" -> writeOffset(out.text("CAST(")).text(" > 0 AS integer)");
        default -> out.text(piece);
      }
    }
    return out;
  }

  private static String list(int columns, IntFunction<String> suffix) {
    return IntStream.range(0, columns)
        .mapToObj(i -> "c" + (i + 1) + suffix.apply(i))
        .collect(Collectors.joining(", "));
  }

  private void writeUncut(SqlWriter out) {
    int next = syntax.span().start();
    if (!addedKeys.isEmpty()) {
      List<QuerySyntax.Item> items = ((BoundSelect) query).select().items();
      int end = items.get(items.size() - 1).span().end();
      out.copy(new Span(next, end));
      addedKeys.forEach(key -> out.text(", ").copy(key).text(" AS " + ALIAS));
      next = end;
    }
    List<Span> clauses =
        Stream.concat(
                Stream.ofNullable(syntax.limit()).map(QuerySyntax.Limit::span),
                Stream.ofNullable(syntax.offset()).map(QuerySyntax.Offset::span))
            .sorted(Comparator.comparingInt(Span::start))
            .toList();
    for (Span clause : clauses) {
      out.copy(new Span(next, clause.start()));
      next = clause.end();
    }
    out.copy(new Span(next, syntax.span().end()));
  }

  private SqlWriter writeOffset(SqlWriter out) {
    return writeCount(out, syntax.offsetCount(), 0, Long.MAX_VALUE);
  }

  /** A count that the server would refuse, for its type, its size or its sign, still raises. */
  private static SqlWriter writeCount(SqlWriter out, @Nullable Expr count, long ifNull, long most) {
    Long known = count == null ? Long.valueOf(ifNull) : Cuts.wholeNumber(count);
    if (known != null) {
      long rows = Math.min(known, most);
      return out.text(
          rows < Integer.MAX_VALUE - 2 ? Long.toString(rows) : "CAST(" + rows + " AS bigint)");
    }
    return out.text("least(CAST(coalesce(")
        .verbatim(Objects.requireNonNull(count).span())
        .text(", CAST(" + ifNull + " AS bigint)) AS bigint), " + most + ")");
  }
}
