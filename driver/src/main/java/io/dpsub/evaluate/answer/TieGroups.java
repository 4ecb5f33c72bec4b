package io.dpsub.evaluate.answer;

import io.dpsub.evaluate.answer.Clauses.SortKey;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Asks the server which rows are tied under a query's ORDER BY. Only it can tell: the keys need not
 * be in the answer, and their equality depends on types and collations. The query runs without its
 * LIMIT, so a group that the limit cuts comes whole.
 */
final class TieGroups {
  private static final int FETCH_ROWS = 2_000;

  private final Connection connection;
  private final ComparedQuery query;
  private final Clauses clauses;
  private final RowLayout layout;
  private final List<Integer> keyColumns = new ArrayList<>();
  private final List<String> keys = new ArrayList<>();
  private final SqlPiece source;

  TieGroups(Connection connection, ComparedQuery query, Clauses clauses, RowLayout layout)
      throws Undecidable {
    this.query = query;
    this.connection = connection;
    this.clauses = clauses;
    this.layout = layout;
    List<ResultColumn> columns = layout.columns();
    List<SqlPiece> hidden = new ArrayList<>();
    for (SortKey key : clauses.sortKeys(columns)) {
      if (key.column() == 0) {
        hidden.add(key.expression());
      }
      int column = key.column() == 0 ? columns.size() + hidden.size() : key.column();
      keyColumns.add(column);
      keys.add("c" + column + " " + key.direction());
    }
    String names =
        IntStream.rangeClosed(1, columns.size() + hidden.size())
            .mapToObj(i -> "c" + i)
            .collect(Collectors.joining(", "));
    source = SqlPiece.of(" FROM (").then(clauses.unlimited(hidden)).then(") q (" + names + ")");
  }

  long offset() throws SQLException, IOException {
    SqlPiece sql = SqlPiece.of("SELECT (").then(clauses.offset()).then(")::bigint");
    return query.run(connection, sql, 0, row -> row.next() ? row.getLong(1) : 0);
  }

  /**
   * Writes the rows in order, to the end of the group that holds the last one wanted. Sums that
   * differ in their last digits only may sort either way, whatever keys follow: they are one group.
   */
  void write(RowSpool spool, long wanted, Tolerance tolerance) throws SQLException, IOException {
    List<ResultColumn> described =
        tolerance.equals(Tolerance.NONE) ? List.of() : query.describe(connection, source);
    int exactKeys = 0;
    while (exactKeys < keys.size()
        && (described.isEmpty() || !described.get(keyColumns.get(exactKeys) - 1).floating())) {
      exactKeys++;
    }
    int sumColumn = exactKeys < keys.size() ? keyColumns.get(exactKeys) : 0;
    SqlPiece sql =
        SqlPiece.of(
                "SELECT %s, %s AS sum, dense_rank() OVER (%s)"
                    .formatted(
                        layout.rowValues(),
                        sumColumn == 0 ? "NULL::pg_catalog.float8" : "c" + sumColumn,
                        orderBy(exactKeys)))
            .then(source)
            .then(orderBy(keys.size()));
    query.run(
        connection,
        sql,
        Math.min(FETCH_ROWS, layout.mostRowsHeld()),
        rows -> {
          int rankColumn = rows.getMetaData().getColumnCount();
          RowReader reader = layout.reader();
          long group = 0;
          Position last = null;
          while (rows.next()) {
            Position now =
                new Position(rows.getLong(rankColumn), (Number) rows.getObject(rankColumn - 1));
            if (last != null && !now.tiedWith(last, tolerance, described, sumColumn)) {
              if (spool.size() >= wanted) {
                break;
              }
              group++;
            }
            spool.add(reader.read(rows, group));
            last = now;
          }
          return spool;
        });
  }

  private String orderBy(int count) {
    return count == 0 ? "" : " ORDER BY " + String.join(", ", keys.subList(0, count));
  }

  private record Position(long rank, @Nullable Number sum) {
    boolean tiedWith(Position other, Tolerance tolerance, List<ResultColumn> columns, int column) {
      if (sum == null || other.sum == null) {
        return equals(other);
      }
      return rank == other.rank
          && tolerance.close(sum.doubleValue(), other.sum.doubleValue(), columns.get(column - 1));
    }
  }
}
