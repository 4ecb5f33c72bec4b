package io.dpsub.evaluate.answer;

import io.dpsub.sql.text.RewrittenSql;
import io.dpsub.sql.text.StatementText;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How the rows of an answer arrive: as the query gives them, or reduced by the server to a hash and
 * their floating-point values. A reduced row has a known size, whatever it holds.
 */
public final class RowLayout {
  private static final int MOST_BYTES_HELD = 6 << 20;

  /** What pgjdbc keeps of a reduced row, and of each float in it. */
  private static final int ROW_BYTES = 180;

  private static final int FLOAT_BYTES = 50;
  private static final ResultColumn HASH = new ResultColumn("", "int8", Types.BIGINT, 0, 0);

  private final List<ResultColumn> columns;
  private final boolean reduced;

  /** The sort keys, counted from 1; null if the answer does not show them all. */
  private final @Nullable List<Integer> keys;

  private RowLayout(StatementText text, List<ResultColumn> columns, boolean reduced) {
    this.columns = columns;
    this.reduced = reduced;
    keys =
        Clauses.of(text)
            .map(it -> it.sortKeys(columns).stream().map(Clauses.SortKey::column).toList())
            .filter(it -> it.stream().allMatch(column -> column > 0 && column <= columns.size()))
            .orElse(null);
  }

  static RowLayout whole(StatementText text, ResultSet result) throws SQLException {
    return new RowLayout(text, ResultColumn.all(result.getMetaData()), false);
  }

  /** For the answers to a query, which the server describes. */
  public static RowLayout reduced(ComparedQuery query, RewrittenSql original, Connection connection)
      throws SQLException, IOException {
    return new RowLayout(query.text(), describe(query, original, connection), true);
  }

  /** Null if the server describes a form's labels, types and modifiers as the original's. */
  public @Nullable String mismatch(ComparedQuery query, RewrittenSql form, Connection connection)
      throws SQLException, IOException {
    return ResultColumn.mismatch(describe(query, form, connection), columns);
  }

  private static List<ResultColumn> describe(
      ComparedQuery query, RewrittenSql sql, Connection connection)
      throws SQLException, IOException {
    return query.describe(
        connection,
        SqlPiece.of(" FROM (").then(new SqlPiece(sql.text(), sql.parameterOrder())).then("\n) q"));
  }

  /** The most reduced rows that may be fetched at once. */
  public int mostRowsHeld() {
    return MOST_BYTES_HELD / (ROW_BYTES + FLOAT_BYTES * floats().size());
  }

  /**
   * A query for the reduced rows of a form. It stops one row after {@link #mostRowsHeld} unless it
   * is for a cursor. A cursor would cost it its parallel workers, and a LIMIT its plan.
   */
  public RewrittenSql around(RewrittenSql form, boolean cursor) {
    String values = rowValues() + ", " + hash(keys == null ? Stream.of() : keys.stream());
    String names =
        IntStream.rangeClosed(1, columns.size())
            .mapToObj(i -> "c" + i)
            .collect(Collectors.joining(", "));
    // Without OFFSET the server would take the select list from the workers, and compute it here.
    String source =
        " FROM (SELECT * FROM ("
            + form.text()
            + "\n) dpsub_form OFFSET 0) dpsub_answer"
            + (names.isEmpty() ? "" : " (" + names + ")");
    return new RewrittenSql(
        cursor
            ? "SELECT " + values + source
            : "SELECT * FROM (SELECT %s, pg_catalog.row_number() OVER () AS n%s) numbered WHERE n OPERATOR(pg_catalog.<=) %s"
                .formatted(values, source, Integer.toString(mostRowsHeld() + 1)),
        form.parameterOrder());
  }

  List<ResultColumn> columns() {
    return columns;
  }

  /** The select list that {@link #reader} reads, over columns named c1, c2 and so on. */
  String rowValues() {
    if (!reduced) {
      return "*";
    }
    return Stream.concat(
            Stream.of(hash(numbered(false))), numbered(true).map(i -> "c" + i + " AS f" + i))
        .collect(Collectors.joining(", "));
  }

  RowReader reader() {
    return new RowReader(
        reduced ? Stream.concat(Stream.of(HASH), floats().stream()).toList() : columns);
  }

  /** The columns of the result that hold the sort keys, or null. */
  @Nullable List<Integer> keyColumns() {
    return reduced && keys != null && !keys.isEmpty() ? List.of(floats().size() + 2) : keys;
  }

  private List<ResultColumn> floats() {
    return columns.stream().filter(ResultColumn::floating).toList();
  }

  private Stream<Integer> numbered(boolean floating) {
    return IntStream.rangeClosed(1, columns.size())
        .filter(i -> columns.get(i - 1).floating() == floating)
        .boxed();
  }

  /** A row's text is made by the functions that would have sent its values. */
  private static String hash(Stream<Integer> columns) {
    return columns
        .map(i -> "c" + i)
        .collect(
            Collectors.joining(
                ", ",
                "pg_catalog.hashtextextended(ROW(",
                ")::pg_catalog.text COLLATE pg_catalog.\"C\", 0)"));
  }
}
