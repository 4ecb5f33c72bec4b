package io.dpsub.jdbc;

import io.dpsub.jdbc.SessionEffect.Plain;
import io.dpsub.monitor.Monitor;
import io.dpsub.sql.text.Reason;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseStatement;
import org.postgresql.core.Field;
import org.postgresql.core.Tuple;

/**
 * The caller's statement. When a rewrite has run, pgjdbc's statement is left with no results, and
 * the rewrite's rows stand in as the only one.
 */
class DpsubStatement extends ForwardingStatement {
  final DpsubConnection connection;
  private volatile @Nullable JoinRunner runner;
  private boolean escapeProcessing = true;
  private SessionEffect batchEffect = Plain.NONE;

  /** The rows of the last execution, if they are not the delegate's own. */
  private @Nullable DpsubResultSet substitute;

  private boolean pastSubstitute;
  private @Nullable DpsubResultSet lastResult;
  private @Nullable DpsubResultSet lastKeys;

  DpsubStatement(DpsubConnection connection, Statement statement) throws SQLException {
    super(statement);
    this.connection = connection;
  }

  @Override
  public ResultSet executeQuery(String sql) throws SQLException {
    return present(query(sql, () -> statement.executeQuery(sql), rows -> rows));
  }

  @Override
  public boolean execute(String sql) throws SQLException {
    return query(sql, () -> statement.execute(sql), rows -> true);
  }

  @Override
  public boolean execute(String sql, int keys) throws SQLException {
    SqlCall<Boolean> original = () -> statement.execute(sql, keys);
    return keys == NO_GENERATED_KEYS ? query(sql, original, rows -> true) : update(sql, original);
  }

  @Override
  public boolean execute(String sql, int[] keyColumns) throws SQLException {
    return update(sql, () -> statement.execute(sql, keyColumns));
  }

  @Override
  public boolean execute(String sql, String[] keyColumns) throws SQLException {
    return update(sql, () -> statement.execute(sql, keyColumns));
  }

  @Override
  public int executeUpdate(String sql) throws SQLException {
    return update(sql, () -> statement.executeUpdate(sql));
  }

  @Override
  public int executeUpdate(String sql, int keys) throws SQLException {
    return update(sql, () -> statement.executeUpdate(sql, keys));
  }

  @Override
  public int executeUpdate(String sql, int[] keyColumns) throws SQLException {
    return update(sql, () -> statement.executeUpdate(sql, keyColumns));
  }

  @Override
  public int executeUpdate(String sql, String[] keyColumns) throws SQLException {
    return update(sql, () -> statement.executeUpdate(sql, keyColumns));
  }

  @Override
  public long executeLargeUpdate(String sql) throws SQLException {
    return update(sql, () -> statement.executeLargeUpdate(sql));
  }

  @Override
  public long executeLargeUpdate(String sql, int keys) throws SQLException {
    return update(sql, () -> statement.executeLargeUpdate(sql, keys));
  }

  @Override
  public long executeLargeUpdate(String sql, int[] keyColumns) throws SQLException {
    return update(sql, () -> statement.executeLargeUpdate(sql, keyColumns));
  }

  @Override
  public long executeLargeUpdate(String sql, String[] keyColumns) throws SQLException {
    return update(sql, () -> statement.executeLargeUpdate(sql, keyColumns));
  }

  @Override
  public void addBatch(String sql) throws SQLException {
    statement.addBatch(sql);
    batchEffect = batchEffect.and(EffectScanner.effectOf(sql));
  }

  @Override
  public int[] executeBatch() throws SQLException {
    return pass(Reason.UNSUPPORTED_CALL, takeBatchEffect(), statement::executeBatch);
  }

  @Override
  public long[] executeLargeBatch() throws SQLException {
    return pass(Reason.UNSUPPORTED_CALL, takeBatchEffect(), statement::executeLargeBatch);
  }

  SessionEffect takeBatchEffect() {
    SessionEffect effect = batchEffect;
    batchEffect = Plain.NONE;
    return effect;
  }

  private <T> T update(String sql, SqlCall<T> original) throws SQLException {
    return pass(Reason.UNSUPPORTED_CALL, EffectScanner.effectOf(sql), original);
  }

  private <T> T query(String sql, SqlCall<T> original, Function<ResultSet, T> result)
      throws SQLException {
    if (this instanceof PreparedStatement) {
      return original.call(); // pgjdbc refuses a text here.
    }
    Reason reason = connection.quickReject(sql);
    return reason == null
        ? join(connection.text(sql, false), new Parameters(), original, result)
        : pass(reason, EffectScanner.effectOf(sql), original);
  }

  /** Leaves a call to pgjdbc. */
  final <T> T pass(Reason reason, SessionEffect effect, SqlCall<T> original) throws SQLException {
    Monitor.global().countLeftAlone(reason);
    closeSubstitute();
    return connection.send(effect, original);
  }

  /** Runs what may be a join; {@code result} makes the call's result from a rewrite's rows. */
  final <T> T join(
      JoinText text, Parameters parameters, SqlCall<T> original, Function<ResultSet, T> result)
      throws SQLException {
    JoinRunner joins = runner == null ? new JoinRunner(this) : runner;
    runner = joins;
    closeSubstitute();
    return connection.send(
        text.effect(),
        () ->
            joins.run(
                text,
                parameters,
                original,
                rows -> {
                  substitute = new DpsubResultSet(this, rows);
                  pastSubstitute = false;
                  lastResult = substitute;
                  return result.apply(rows);
                }));
  }

  /** Ends the last execution as pgjdbc does before the next, should it be ours that comes next. */
  final void closeResults() throws SQLException {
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

  private void closeSubstitute() throws SQLException {
    DpsubResultSet rows = substitute;
    if (rows != null) {
      (pastSubstitute ? rows.delegate : rows).close();
      substitute = null;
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
    if (runner != null && driverStatement.isCloseOnCompletion()) {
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
  public boolean getMoreResults() throws SQLException {
    return getMoreResults(CLOSE_ALL_RESULTS);
  }

  @Override
  public boolean getMoreResults(int current) throws SQLException {
    boolean more = statement.getMoreResults(current);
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
    lastKeys = wrap(substitute == null ? keys : madeUp(new Field[0], new ArrayList<>()), lastKeys);
    return lastKeys;
  }

  @Override
  public Connection getConnection() throws SQLException {
    return connection;
  }

  @Override
  public void setEscapeProcessing(boolean enabled) throws SQLException {
    statement.setEscapeProcessing(enabled);
    escapeProcessing = enabled;
  }

  final boolean escapeProcessing() {
    return escapeProcessing;
  }

  @Override
  public void cancel() throws SQLException {
    JoinRunner joins = runner;
    if (joins != null) {
      joins.cancel();
    }
    statement.cancel();
  }

  @Override
  public void close() throws SQLException {
    statement.close();
    JoinRunner joins = runner;
    if (joins != null) {
      joins.close();
      DpsubResultSet rows = substitute;
      if (rows != null) {
        rows.delegate.close();
      }
    }
  }
}
