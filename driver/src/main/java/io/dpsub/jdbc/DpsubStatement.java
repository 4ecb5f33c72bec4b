package io.dpsub.jdbc;

import io.dpsub.advisor.Advisor;
import io.dpsub.advisor.LastRun;
import io.dpsub.jdbc.parameter.Parameters;
import io.dpsub.jdbc.session.EffectScanner;
import io.dpsub.jdbc.session.SessionEffect;
import io.dpsub.monitor.Monitor;
import io.dpsub.pin.Attempts;
import io.dpsub.pin.CallerStatement;
import io.dpsub.pin.SqlAction;
import io.dpsub.rewrite.Recipe;
import io.dpsub.sql.text.Reason;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.CachedQuery;
import org.postgresql.jdbc.PgStatement;

/**
 * The caller's statement, which hands each call to pgjdbc, or to the runner if a form may answer.
 */
class DpsubStatement extends ForwardingStatement implements CallerStatement {
  final DpsubConnection connection;
  final StatementResults results;
  final Attempts attempts;
  private @Nullable JdbcInvocation<?> last;
  private boolean escapeProcessing = true;
  private SessionEffect batchEffect = SessionEffect.NONE;

  DpsubStatement(DpsubConnection connection, Statement statement) throws SQLException {
    super(statement);
    this.connection = connection;
    results = new StatementResults(this);
    attempts =
        new Attempts(
            connection.delegate,
            connection.driverConnection,
            this,
            connection.backend.savepoints());
  }

  @Override
  public ResultSet executeQuery(String sql) throws SQLException {
    return results.present(
        run(sql, JdbcInvocation.Returns.ROWS, () -> statement.executeQuery(sql)));
  }

  @Override
  public boolean execute(String sql) throws SQLException {
    return run(sql, JdbcInvocation.Returns.EITHER, () -> statement.execute(sql));
  }

  @Override
  public boolean execute(String sql, int keys) throws SQLException {
    return run(sql, keys, JdbcInvocation.Returns.EITHER, () -> statement.execute(sql, keys));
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
    return run(sql, JdbcInvocation.Returns.COUNT, () -> statement.executeUpdate(sql));
  }

  @Override
  public int executeUpdate(String sql, int keys) throws SQLException {
    return run(sql, keys, JdbcInvocation.Returns.COUNT, () -> statement.executeUpdate(sql, keys));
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
    return run(sql, JdbcInvocation.Returns.LARGE_COUNT, () -> statement.executeLargeUpdate(sql));
  }

  @Override
  public long executeLargeUpdate(String sql, int keys) throws SQLException {
    return run(
        sql,
        keys,
        JdbcInvocation.Returns.LARGE_COUNT,
        () -> statement.executeLargeUpdate(sql, keys));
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

  private <T> T leaveAlone(String sql, SqlAction<T> original) throws SQLException {
    return pass(Reason.UNSUPPORTED_CALL, EffectScanner.effectOf(sql), original);
  }

  private <T> T run(String sql, int keys, JdbcInvocation.Returns<T> returns, SqlAction<T> original)
      throws SQLException {
    return keys == NO_GENERATED_KEYS ? run(sql, returns, original) : leaveAlone(sql, original);
  }

  private <T> T run(String sql, JdbcInvocation.Returns<T> returns, SqlAction<T> original)
      throws SQLException {
    if (this instanceof PreparedStatement) {
      return original.call(); // pgjdbc refuses a text here.
    }
    ScannedText text = ScannedText.of(sql);
    Reason reason = connection.quickReject(text);
    return reason == null
        ? consider(text, Parameters.UNRECORDED, returns, original)
        : pass(reason, text.effect(), original);
  }

  /** Leaves a call to pgjdbc. */
  final <T> T pass(Reason reason, SessionEffect effect, SqlAction<T> original) throws SQLException {
    Monitor.global().countLeftAlone(reason);
    results.closeSubstitute();
    return connection.send(effect, original);
  }

  /** Makes a call that a form may answer. */
  final <T> T consider(
      ScannedText text,
      Parameters parameters,
      JdbcInvocation.Returns<T> returns,
      SqlAction<T> original)
      throws SQLException {
    results.closeSubstitute();
    Advisor advisor = connection.advisor();
    if (advisor == null || isClosed() || connection.isClosed()) {
      return connection.send(text.effect(), original);
    }
    JdbcInvocation<T> call = new JdbcInvocation<>(this, text, parameters, returns, original);
    last = call;
    return connection.send(text.effect(), new Dispatch<>(call, advisor));
  }

  @Override
  final @Nullable Object ours(Class<?> type) {
    if (type != LastRun.class) {
      return null;
    }
    return last == null ? new LastRun(Recipe.NATIVE, true) : last.lastRun();
  }

  @Override
  public @Nullable ResultSet getResultSet() throws SQLException {
    return results.getResultSet();
  }

  @Override
  public int getUpdateCount() throws SQLException {
    return results.getUpdateCount();
  }

  @Override
  public long getLargeUpdateCount() throws SQLException {
    return results.getLargeUpdateCount();
  }

  @Override
  public boolean getMoreResults() throws SQLException {
    return results.getMoreResults(CLOSE_ALL_RESULTS);
  }

  @Override
  public boolean getMoreResults(int current) throws SQLException {
    return results.getMoreResults(current);
  }

  @Override
  public ResultSet getGeneratedKeys() throws SQLException {
    return results.getGeneratedKeys();
  }

  @Override
  public final void closeResults() throws SQLException {
    results.closeResults();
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
    results.close();
    attempts.close();
  }
}
