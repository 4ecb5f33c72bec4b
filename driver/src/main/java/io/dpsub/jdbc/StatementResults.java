package io.dpsub.jdbc;

import io.dpsub.pin.DriverInternals;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseStatement;
import org.postgresql.core.Field;
import org.postgresql.core.Tuple;

/**
 * A statement's results. When a form has run, pgjdbc's statement is left with none, and the form's
 * rows or update count stand in as the only one.
 */
final class StatementResults {
  private final DpsubStatement owner;
  private final Statement statement;

  /** The rows of the last execution, if they are not the delegate's own. */
  private @Nullable DpsubResultSet substitute;

  private boolean pastSubstitute;
  private boolean answeredByForm;

  /** The update count of a form that wrote, while it is the current result; else -1. */
  private long substituteCount = -1;

  private @Nullable DpsubResultSet lastResult;
  private @Nullable DpsubResultSet lastKeys;

  StatementResults(DpsubStatement owner) {
    this.owner = owner;
    statement = owner.statement;
  }

  /** Makes a form's rows the only result. */
  DpsubResultSet substitute(ResultSet rows) throws SQLException {
    substitute =
        rows.getType() == owner.getResultSetType()
            ? new DpsubResultSet(owner, rows)
            : new ForwardOnlyResultSet(owner, rows);
    pastSubstitute = false;
    lastResult = substitute;
    answeredByForm = true;
    owner.connection.holdsForm(owner);
    return substitute;
  }

  /** Makes a form's update count the only result. */
  void substitute(long count) {
    substituteCount = count;
    answeredByForm = true;
  }

  /** Has the later fetches of the current rows timed, be they a form's or the original's. */
  void onRowsEnd(FetchTimer.Listener listener) throws SQLException {
    if (getResultSet() instanceof DpsubResultSet rows) {
      rows.timeFetches(listener);
    }
  }

  /** The rows that have arrived of the current result, or its update count; -1 if unknown. */
  long rowCount() throws SQLException {
    return getResultSet() instanceof DpsubResultSet rows
        ? DriverInternals.bufferedRows(rows.delegate)
        : getLargeUpdateCount();
  }

  /** Ends the last execution, as pgjdbc does before the next. */
  void closeResults() throws SQLException {
    statement.clearWarnings();
    ResultSet current = statement.getResultSet();
    if (current != null) {
      current.close();
    }
    if (lastKeys != null && !lastKeys.isClosed() && lastKeys.getMetaData().getColumnCount() > 0) {
      lastKeys.close();
    }
    boolean more = true;
    while (more) {
      more = statement.getMoreResults() || statement.getUpdateCount() != -1;
    }
  }

  void closeSubstitute() throws SQLException {
    answeredByForm = false;
    substituteCount = -1;
    DpsubResultSet rows = substitute;
    if (rows != null) {
      (pastSubstitute ? rows.delegate : rows).close();
      substitute = null;
    }
  }

  /** The substitute, while it is the current result. */
  @Nullable ResultSet currentSubstitute() {
    return pastSubstitute ? null : substitute;
  }

  /**
   * Rows that no server sent. They get a statement of their own, which closing them may complete.
   */
  ResultSet madeUp(Field[] columns, List<Tuple> rows) throws SQLException {
    Statement maker =
        owner.connection.driverConnection.createStatement(
            owner.getResultSetType(), ResultSet.CONCUR_READ_ONLY);
    return maker.unwrap(BaseStatement.class).createDriverResultSet(columns, rows);
  }

  /** The same rows always get the same wrapper. */
  ResultSet present(ResultSet rows) {
    lastResult = wrap(rows, lastResult);
    return lastResult;
  }

  private DpsubResultSet wrap(ResultSet rows, @Nullable DpsubResultSet known) {
    return known != null && known.delegate.equals(rows) ? known : new DpsubResultSet(owner, rows);
  }

  void closeResult(DpsubResultSet rows) throws SQLException {
    if (substitute != null && !substitute.equals(rows) && rows.isClosed()) {
      return; // pgjdbc knows nothing of the substitute, and could take its statement for complete.
    }
    rows.delegate.close();
    if (owner.driverStatement.isCloseOnCompletion()) {
      if (substitute == null ? owner.driverStatement.isClosed() : substitute.isClosed()) {
        owner.close();
      }
    }
  }

  @Nullable ResultSet getResultSet() throws SQLException {
    ResultSet rows = statement.getResultSet();
    return rows == null ? currentSubstitute() : present(rows);
  }

  /** An update count as pgjdbc gives it in an int. */
  static int narrow(long count) {
    return count > Integer.MAX_VALUE ? Statement.SUCCESS_NO_INFO : (int) count;
  }

  int getUpdateCount() throws SQLException {
    int own = statement.getUpdateCount();
    return substituteCount < 0 ? own : narrow(substituteCount);
  }

  long getLargeUpdateCount() throws SQLException {
    long own = statement.getLargeUpdateCount();
    return substituteCount < 0 ? own : substituteCount;
  }

  boolean getMoreResults(int current) throws SQLException {
    boolean more = statement.getMoreResults(current);
    substituteCount = -1;
    if (substitute != null) {
      if (current == Statement.CLOSE_CURRENT_RESULT && !pastSubstitute) {
        substitute.close();
      } else if (current == Statement.CLOSE_ALL_RESULTS) {
        substitute.delegate.close();
      }
      pastSubstitute = true;
    }
    return more;
  }

  ResultSet getGeneratedKeys() throws SQLException {
    ResultSet keys = statement.getGeneratedKeys();
    lastKeys = wrap(answeredByForm ? madeUp(new Field[0], new ArrayList<>()) : keys, lastKeys);
    return lastKeys;
  }

  void close() throws SQLException {
    owner.connection.closed(owner);
    DpsubResultSet rows = substitute;
    if (rows != null) {
      rows.delegate.close();
    }
  }
}
