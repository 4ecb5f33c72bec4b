package io.dpsub.jdbc;

import io.dpsub.advisor.LastRun;
import io.dpsub.jdbc.parameter.Parameters;
import io.dpsub.jdbc.session.EffectScanner;
import io.dpsub.jdbc.session.SessionEffect;
import io.dpsub.monitor.Monitor;
import io.dpsub.pin.Attempts;
import io.dpsub.pin.CallerStatement;
import io.dpsub.pin.DriverInternals;
import io.dpsub.pin.SqlCall;
import io.dpsub.rewrite.Recipe;
import io.dpsub.sql.text.Reason;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseStatement;
import org.postgresql.core.CachedQuery;
import org.postgresql.core.Field;
import org.postgresql.core.Tuple;
import org.postgresql.jdbc.PgStatement;

/**
 * The caller's statement. When a rewrite has run, pgjdbc's statement is left with no results, and
 * the rewrite's rows stand in as the only one.
 */
class DpsubStatement extends ForwardingStatement implements CallerStatement {
  final DpsubConnection connection;
  final Attempts attempts;
  private @Nullable StatementRunner runner;
  private boolean escapeProcessing = true;
  private SessionEffect batchEffect = SessionEffect.NONE;

  /** The rows of the last execution, if they are not the delegate's own. */
  private @Nullable DpsubResultSet substitute;

  private boolean pastSubstitute;

  /** The update count of a form that wrote, while it is the current result; else -1. */
  private long substituteCount = -1;

  private @Nullable DpsubResultSet lastResult;
  private @Nullable DpsubResultSet lastKeys;

  DpsubStatement(DpsubConnection connection, Statement statement) throws SQLException {
    super(statement);
    this.connection = connection;
    attempts =
        new Attempts(
            connection.delegate,
            connection.driverConnection,
            this,
            connection.backend.savepoints());
  }

  @Override
  public ResultSet executeQuery(String sql) throws SQLException {
    return present(run(sql, JdbcCall.Returns.ROWS, () -> statement.executeQuery(sql)));
  }

  @Override
  public boolean execute(String sql) throws SQLException {
    return run(sql, JdbcCall.Returns.EITHER, () -> statement.execute(sql));
  }

  @Override
  public boolean execute(String sql, int keys) throws SQLException {
    return run(sql, keys, JdbcCall.Returns.EITHER, () -> statement.execute(sql, keys));
  }

  @Override
  public boolean execute(String sql, int[] keyColumns) throws SQLException {
    return leaveAlone(sql, () -> statement.execute(sql, keyColumns));
  }

  @Override
  public boolean execute(String sql, String[] keyColumns) throws SQLException {
    return leaveAlone(sql, () -> statement.execute(sql, keyColumns));
  }

  @Override
  public int executeUpdate(String sql) throws SQLException {
    return run(sql, JdbcCall.Returns.COUNT, () -> statement.executeUpdate(sql));
  }

  @Override
  public int executeUpdate(String sql, int keys) throws SQLException {
    return run(sql, keys, JdbcCall.Returns.COUNT, () -> statement.executeUpdate(sql, keys));
  }

  @Override
  public int executeUpdate(String sql, int[] keyColumns) throws SQLException {
    return leaveAlone(sql, () -> statement.executeUpdate(sql, keyColumns));
  }

  @Override
  public int executeUpdate(String sql, String[] keyColumns) throws SQLException {
    return leaveAlone(sql, () -> statement.executeUpdate(sql, keyColumns));
  }

  @Override
  public long executeLargeUpdate(String sql) throws SQLException {
    return run(sql, JdbcCall.Returns.LARGE_COUNT, () -> statement.executeLargeUpdate(sql));
  }

  @Override
  public long executeLargeUpdate(String sql, int keys) throws SQLException {
    return run(
        sql, keys, JdbcCall.Returns.LARGE_COUNT, () -> statement.executeLargeUpdate(sql, keys));
  }

  @Override
  public long executeLargeUpdate(String sql, int[] keyColumns) throws SQLException {
    return leaveAlone(sql, () -> statement.executeLargeUpdate(sql, keyColumns));
  }

  @Override
  public long executeLargeUpdate(String sql, String[] keyColumns) throws SQLException {
    return leaveAlone(sql, () -> statement.executeLargeUpdate(sql, keyColumns));
  }

  @Override
  public boolean executeWithFlags(String sql, int flags) throws SQLException {
    return leaveAlone(sql, () -> driverStatement.executeWithFlags(sql, flags));
  }

  @Override
  public boolean executeWithFlags(CachedQuery query, int flags) throws SQLException {
    return leaveAlone(
        query.query.getNativeSql(), () -> driverStatement.executeWithFlags(query, flags));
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
    batchEffect = SessionEffect.NONE;
    return effect;
  }

  private <T> T leaveAlone(String sql, SqlCall<T> original) throws SQLException {
    return pass(Reason.UNSUPPORTED_CALL, EffectScanner.effectOf(sql), original);
  }

  private <T> T run(String sql, int keys, JdbcCall.Returns<T> returns, SqlCall<T> original)
      throws SQLException {
    return keys == NO_GENERATED_KEYS ? run(sql, returns, original) : leaveAlone(sql, original);
  }

  private <T> T run(String sql, JdbcCall.Returns<T> returns, SqlCall<T> original)
      throws SQLException {
    if (this instanceof PreparedStatement) {
      return original.call(); // pgjdbc refuses a text here.
    }
    Reason reason = connection.quickReject(sql);
    return reason == null
        ? consider(sql, EffectScanner.effectOf(sql), new Parameters(), returns, original)
        : pass(reason, EffectScanner.effectOf(sql), original);
  }

  /** Leaves a call to pgjdbc. */
  final <T> T pass(Reason reason, SessionEffect effect, SqlCall<T> original) throws SQLException {
    Monitor.global().countLeftAlone(reason);
    closeSubstitute();
    return connection.send(effect, original);
  }

  /** Makes a call that a form may answer. */
  final <T> T consider(
      String sql,
      SessionEffect effect,
      Parameters parameters,
      JdbcCall.Returns<T> returns,
      SqlCall<T> original)
      throws SQLException {
    StatementRunner current = runner == null ? new StatementRunner(this) : runner;
    runner = current;
    closeSubstitute();
    JdbcCall<T> call = new JdbcCall<>(this, returns, original);
    return connection.send(effect, () -> current.run(sql, parameters, call));
  }

  @Override
  final @Nullable Object ours(Class<?> type) {
    if (type != LastRun.class) {
      return null;
    }
    return runner == null ? new LastRun(Recipe.NATIVE, true) : runner.lastRun();
  }

  /** Makes a form's rows the only result. */
  final void substitute(ResultSet rows) throws SQLException {
    substitute =
        rows.getType() == getResultSetType()
            ? new DpsubResultSet(this, rows)
            : new ForwardOnlyResultSet(this, rows);
    pastSubstitute = false;
    lastResult = substitute;
    connection.holdsForm(this);
  }

  /** Makes a form's update count the only result. */
  final void substitute(long count) {
    substituteCount = count;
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

  @Override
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

  private void closeSubstitute() throws SQLException {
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

  @Override
  public final boolean escapeProcessing() {
    return escapeProcessing;
  }

  @Override
  public final PgStatement driverStatement() {
    return driverStatement;
  }

  @Override
  public void cancel() throws SQLException {
    attempts.cancel();
    statement.cancel();
  }

  @Override
  public void close() throws SQLException {
    statement.close();
    attempts.close();
    connection.closed(this);
    DpsubResultSet rows = substitute;
    if (rows != null) {
      rows.delegate.close();
    }
    endTiming();
  }
}
