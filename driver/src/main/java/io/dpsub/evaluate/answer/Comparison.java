package io.dpsub.evaluate.answer;

import io.dpsub.pin.Errors;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.Objects;

/** Whether an answer is the one that the original gave. The detail holds no value from a row. */
public record Comparison(Verdict verdict, String detail) {
  private static final Comparison SAME = new Comparison(Verdict.SAME, "");

  /** The outcome of a comparison. */
  public enum Verdict {
    SAME,
    DIFFERENT,
    /** The rows differ, but SQL may leave them open, so that this need not be our fault. */
    UNDECIDED
  }

  /**
   * Compares two answers to a query.
   *
   * @param connection plain pgjdbc, in the transaction or the snapshot that both answers come from.
   *     It is used only when the answers cannot tell which rows are tied
   */
  public static Comparison of(
      Answer expected, Answer actual, ComparedQuery query, Connection connection)
      throws SQLException, IOException {
    String mismatch = ResultColumn.mismatch(actual.columns(), expected.columns());
    if (mismatch != null) {
      return new Comparison(Verdict.DIFFERENT, mismatch);
    }
    if (expected.rowCount() == actual.rowCount() && expected.rows().identicalTo(actual.rows())) {
      return SAME;
    }
    try {
      return ofRows(expected, actual, query, connection);
    } catch (Undecidable e) {
      return new Comparison(Verdict.UNDECIDED, Objects.toString(e.getMessage()));
    }
  }

  private static Comparison ofRows(
      Answer expected, Answer actual, ComparedQuery query, Connection connection)
      throws SQLException, IOException, Undecidable {
    RowMatching anyOrder = new RowMatching(expected.rows(), 0, actual);
    Tolerance tolerance = query.sums() ? Tolerance.LAST_DIGITS : Tolerance.NONE;
    boolean sameCount = expected.rowCount() == actual.rowCount();
    boolean sameRows = sameCount && anyOrder.succeeds(tolerance);
    if (sameRows && expected.hasKeysOf(actual)) {
      return SAME;
    }
    Clauses clauses = sameCount ? Clauses.of(query.text()).orElse(null) : null;
    if (clauses == null && sameCount) {
      Clauses.requireNoneInOutline(query, sameRows);
      if (sameRows) {
        return SAME;
      }
    }
    boolean needsTies = clauses != null && (sameRows || clauses.limited() || query.maxRows() > 0);
    if (clauses != null && needsTies && fitsTies(actual, query, clauses, tolerance, connection)) {
      return SAME;
    }
    if (query.picksAmongTies() != null) {
      throw new Undecidable(
          "the rows differ, but " + query.picksAmongTies() + " may pick among tied rows");
    }
    if (sameCount && !sameRows && query.sums() && anyOrder.succeeds(Tolerance.NEAR_ZERO)) {
      throw new Undecidable("floating-point sums differ by less than 0.000001");
    }
    return new Comparison(
        Verdict.DIFFERENT,
        sameRows
            ? "the same rows, but not in the order of the ORDER BY"
            : sameCount
                ? "as many rows, but other values"
                : actual.rowCount() + " rows in place of " + expected.rowCount());
  }

  private static boolean fitsTies(
      Answer actual,
      ComparedQuery query,
      Clauses clauses,
      Tolerance tolerance,
      Connection connection)
      throws SQLException, IOException, Undecidable {
    Savepoint savepoint = connection.getAutoCommit() ? null : connection.setSavepoint();
    try (RowSpool allowed = new RowSpool()) {
      TieGroups groups = new TieGroups(connection, query, clauses, actual.layout());
      long offset = groups.offset();
      groups.write(allowed, offset + actual.rowCount(), tolerance);
      return new RowMatching(allowed, offset, actual).succeeds(tolerance);
    } catch (SQLException e) {
      if (Errors.belongsToCaller(e)) {
        throw e;
      }
      throw new Undecidable(
          "the query that finds tied rows failed with SQLSTATE " + e.getSQLState());
    } finally {
      if (savepoint != null) {
        connection.rollback(savepoint);
      }
    }
  }
}
