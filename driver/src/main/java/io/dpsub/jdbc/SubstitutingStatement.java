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
abstract class SubstitutingStatement extends ForwardingStatement {
  final DpsubConnection connection;

  /** The rows of the last execution, if they are not the delegate's own. */
  private @Nullable DpsubResultSet substitute;

  private boolean pastSubstitute;
  private boolean answeredByForm;

  /** The update count of a form that wrote, while it is the current result; else -1. */
  private long substituteCount = -1;

  private @Nullable DpsubResultSet lastResult;
  private @Nullable DpsubResultSet lastKeys;

  SubstitutingStatement(DpsubConnection connection, Statement statement) throws SQLException {
    super(statement);
    this.connection = connection;
  }

  /** Makes a form's rows the only result. */
  final DpsubResultSet substitute(ResultSet rows) throws SQLException {
    substitute =
        rows.getType() == getResultSetType()
            ? new DpsubResultSet(this, rows)
            : new ForwardOnlyResultSet(this, rows);
    pastSubstitute = false;
    lastResult = substitute;
    answeredByForm = true;
    connection.holdsForm(this);
    return substitute;
  }

  /** Makes a form's update count the only result. */
  final void substitute(long count) {
    substituteCount = count;
    answeredByForm = true;
  }

  /** Has the later fetches of the current rows timed, be they a form's or the original's. */
  final void onRowsEnd(FetchTimer.Listener listener) throws SQLException {
    if (getResultSet() instanceof DpsubResultSet rows) {
      rows.timeFetches(listener);
    }
  }

  /** The rows that have arrived of the current result, or its update count; -1 if unknown. */
  final long rowCount() throws SQLException {
    return getResultSet() instanceof DpsubResultSet rows
        ? DriverInternals.bufferedRows(rows.delegate)
        : getLargeUpdateCount();
  }

  /** Ends the last execution, as pgjdbc does before the next. */
  public final void closeResults() throws SQLException {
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

  final void closeSubstitute() throws SQLException {
    answeredByForm = false;
    substituteCount = -1;
    endTiming();
    DpsubResultSet rows = substitute;
    if (rows != null) {
      (pastSubstitute ? rows.delegate : rows).close();
      substitute = null;
    }
  }

  private void endTiming() {
    if (lastResult != null) {
      lastResult.endTiming();
    }
  }

  /** The substitute, while it is the current result. */
  final @Nullable ResultSet currentSubstitute() {
    return pastSubstitute ? null : substitute;
  }

  /**
   * Rows that no server sent. They get a statement of their own, which closing them may complete.
   */
  final ResultSet madeUp(Field[] columns, List<Tuple> rows) throws SQLException {
    Statement owner =
        connection.driverConnection.createStatement(getResultSetType(), ResultSet.CONCUR_READ_ONLY);
    return owner.unwrap(BaseStatement.class).createDriverResultSet(columns, rows);
  }

  /** The same rows always get the same wrapper. */
  final ResultSet present(ResultSet rows) {
    lastResult = wrap(rows, lastResult);
    return lastResult;
  }

  private DpsubResultSet wrap(ResultSet rows, @Nullable DpsubResultSet known) {
    return known != null && known.delegate.equals(rows) ? known : new DpsubResultSet(this, rows);
  }

  final void closeResult(DpsubResultSet rows) throws SQLException {
    if (substitute != null && !substitute.equals(rows) && rows.isClosed()) {
      return; // pgjdbc knows nothing of the substitute, and could take its statement for complete.
    }
    rows.delegate.close();
    if (driverStatement.isCloseOnCompletion()) {
      if (substitute == null ? driverStatement.isClosed() : substitute.isClosed()) {
        close();
      }
    }
  }

  @Override
  public @Nullable ResultSet getResultSet() throws SQLException {
    ResultSet rows = statement.getResultSet();
    return rows == null ? currentSubstitute() : present(rows);
  }

  @Override
  public int getUpdateCount() throws SQLException {
    int own = statement.getUpdateCount();
    return substituteCount < 0 ? own : JdbcCall.narrow(substituteCount);
  }

  @Override
  public long getLargeUpdateCount() throws SQLException {
    long own = statement.getLargeUpdateCount();
    return substituteCount < 0 ? own : substituteCount;
  }

  @Override
  public boolean getMoreResults() throws SQLException {
    return getMoreResults(CLOSE_ALL_RESULTS);
  }

  @Override
  public boolean getMoreResults(int current) throws SQLException {
    boolean more = statement.getMoreResults(current);
    substituteCount = -1;
    if (substitute != null) {
      if (current == CLOSE_CURRENT_RESULT && !pastSubstitute) {
        substitute.close();
      } else if (current == CLOSE_ALL_RESULTS) {
        substitute.delegate.close();
      }
      pastSubstitute = true;
    }
    return more;
  }

  @Override
  public ResultSet getGeneratedKeys() throws SQLException {
    ResultSet keys = statement.getGeneratedKeys();
    lastKeys = wrap(answeredByForm ? madeUp(new Field[0], new ArrayList<>()) : keys, lastKeys);
    return lastKeys;
  }

  @Override
  public void close() throws SQLException {
    statement.close();
    connection.closed(this);
    DpsubResultSet rows = substitute;
    if (rows != null) {
      rows.delegate.close();
    }
    endTiming();
  }
}
