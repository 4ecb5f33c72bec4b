package io.dpsub.jdbc;

import io.dpsub.advisor.Advisor;
import io.dpsub.config.Mode;
import io.dpsub.config.Options;
import io.dpsub.jdbc.capture.WorkloadRecorder;
import io.dpsub.jdbc.parameter.Parameters;
import io.dpsub.jdbc.session.EffectScanner;
import io.dpsub.jdbc.session.SessionEffect;
import io.dpsub.monitor.Faults;
import io.dpsub.pin.SqlAction;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.StatementText;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;

/** Hands out our statements, and follows what happens to the session. */
final class DpsubConnection extends ForwardingConnection {
  final Options options;
  final Backend backend;
  private final AdvisorLease lease;
  private final CloseListener onClose;
  private @Nullable DatabaseMetaData metaData;
  private long calls;

  /** Open statements that have run a form, which a pool does not know of and so cannot close. */
  private final Set<Statement> unknownToPool = ConcurrentHashMap.newKeySet();

  /** The delegate is pgjdbc's connection, or a pool's wrapper of it. */
  DpsubConnection(
      Connection delegate,
      Options options,
      Backend backend,
      AdvisorLease lease,
      CloseListener onClose)
      throws SQLException {
    super(delegate, delegate.unwrap(BaseConnection.class));
    this.options = options;
    this.backend = backend;
    this.lease = lease;
    this.onClose = onClose;
    WarmUp.loadCode(options);
    WarmUp.loadPlans(lease, options);
  }

  @Nullable Advisor advisor() {
    return lease.advisor();
  }

  @Override
  @Nullable Object ours(Class<?> type) {
    return type == Advisor.class ? advisor() : null;
  }

  /** Makes a call that reaches the server, and takes note of its effect. */
  <T> T send(SessionEffect effect, SqlAction<T> call) throws SQLException {
    if (effect.mayWaitForReaders()) {
      lease.giveWay();
    }
    boolean succeeded = false;
    backend.lock().lock();
    try {
      backend.savepoints().resetIfIdle(driverConnection);
      calls++;
      T result = call.call();
      succeeded = true;
      return result;
    } finally {
      try {
        invalidateIf(
            !effect.isNone()
                && backend
                    .tracker()
                    .executed(effect, succeeded, driverConnection.getTransactionState()));
      } finally {
        backend.lock().unlock();
      }
    }
  }

  /** How many calls have been sent, or are being sent. */
  long calls() {
    return calls;
  }

  void holdsForm(Statement statement) {
    if (!delegate.equals(driverConnection)) {
      unknownToPool.add(statement);
    }
  }

  void closed(Statement statement) {
    if (!unknownToPool.isEmpty()) {
      unknownToPool.remove(statement);
    }
  }

  /** Notices a transaction that was ended behind our back, through an unwrapped connection. */
  TransactionState catchUp() {
    TransactionState state = driverConnection.getTransactionState();
    invalidateIf(state == TransactionState.IDLE && backend.tracker().foundIdle());
    return state;
  }

  private void invalidateIf(boolean catalogChanged) {
    if (catalogChanged) {
      Faults.contain(() -> Optional.ofNullable(advisor()).ifPresent(Advisor::invalidate));
    }
  }

  private interface Command {
    void run() throws SQLException;
  }

  private void run(SessionEffect effect, Command command) throws SQLException {
    send(
        effect,
        () -> {
          command.run();
          return true;
        });
  }

  private void endTransaction(boolean commit, Command command) throws SQLException {
    run(
        SessionEffect.NONE,
        () -> {
          boolean commits =
              commit && driverConnection.getTransactionState() != TransactionState.FAILED;
          boolean committed = false;
          try {
            command.run();
            committed = commits;
          } finally {
            if (driverConnection.getTransactionState() == TransactionState.IDLE) {
              invalidateIf(backend.tracker().transactionEnded(committed));
            }
          }
        });
  }

  @Override
  public void commit() throws SQLException {
    endTransaction(true, delegate::commit);
  }

  @Override
  public void rollback() throws SQLException {
    endTransaction(false, delegate::rollback);
  }

  @Override
  public void rollback(Savepoint savepoint) throws SQLException {
    run(SessionEffect.TRANSACTION_END, () -> delegate.rollback(savepoint));
  }

  @Override
  public void setAutoCommit(boolean enabled) throws SQLException {
    endTransaction(true, () -> delegate.setAutoCommit(enabled));
  }

  @Override
  public void setSchema(@Nullable String schema) throws SQLException {
    run(SessionEffect.ofSchema(schema), () -> delegate.setSchema(schema));
  }

  @Override
  public ResultSet execSQLQuery(String sql) throws SQLException {
    return send(EffectScanner.effectOf(sql), () -> driverConnection.execSQLQuery(sql));
  }

  @Override
  public ResultSet execSQLQuery(String sql, int type, int concurrency) throws SQLException {
    return send(
        EffectScanner.effectOf(sql), () -> driverConnection.execSQLQuery(sql, type, concurrency));
  }

  @Override
  public void execSQLUpdate(String sql) throws SQLException {
    run(EffectScanner.effectOf(sql), () -> driverConnection.execSQLUpdate(sql));
  }

  @Override
  public DatabaseMetaData getMetaData() throws SQLException {
    DatabaseMetaData bare = delegate.getMetaData();
    if (metaData == null) {
      metaData = MetaDataProxy.of(this, bare);
    }
    return metaData;
  }

  @Override
  public Statement createStatement() throws SQLException {
    return new DpsubStatement(this, delegate.createStatement());
  }

  @Override
  public Statement createStatement(int type, int concurrency) throws SQLException {
    return new DpsubStatement(this, delegate.createStatement(type, concurrency));
  }

  @Override
  public Statement createStatement(int type, int concurrency, int holdability) throws SQLException {
    return new DpsubStatement(this, delegate.createStatement(type, concurrency, holdability));
  }

  private interface Preparer {
    PreparedStatement prepare(String sql) throws SQLException;
  }

  private PreparedStatement prepare(String sql, boolean wantsKeys, Preparer preparer)
      throws SQLException {
    ScannedText text = backend.prepared().of(sql);
    // The parameters of set_config say what it sets.
    boolean assigns = text.effect().needsValues();
    Reason reason =
        assigns
            ? Reason.VOLATILE_FUNCTION
            : wantsKeys ? Reason.UNSUPPORTED_CALL : quickReject(text);
    String sent = sql;
    if (reason == null && text.addressesDriver()) {
      StatementText read =
          StatementText.of(sql, true, driverConnection.getStandardConformingStrings());
      sent = read.isExplain() ? ExplainDpsub.serverText(read.explained()) : sql;
    }
    Parameters parameters = reason == null || assigns ? new Parameters() : Parameters.UNRECORDED;
    return new DpsubPreparedStatement(this, preparer.prepare(sent), text, reason, parameters);
  }

  /** Why a text is certain to be left alone, or null. With rewriting off only "dpsub" matters. */
  @Nullable Reason quickReject(ScannedText text) {
    if (options.capture() != null && WorkloadRecorder.isWrite(text.sql())) {
      return null;
    }
    boolean off = options.mode() == Mode.OFF && options.capture() == null;
    return text.rejected() == null && off && !text.addressesDriver()
        ? Reason.TURNED_OFF
        : text.rejected();
  }

  @Override
  public PreparedStatement prepareStatement(String sql) throws SQLException {
    return prepare(sql, false, delegate::prepareStatement);
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int type, int concurrency)
      throws SQLException {
    return prepare(sql, false, text -> delegate.prepareStatement(text, type, concurrency));
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int type, int concurrency, int holdability)
      throws SQLException {
    return prepare(
        sql, false, text -> delegate.prepareStatement(text, type, concurrency, holdability));
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int keys) throws SQLException {
    return prepare(
        sql, keys != Statement.NO_GENERATED_KEYS, text -> delegate.prepareStatement(text, keys));
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int[] keyColumns) throws SQLException {
    return prepare(sql, true, text -> delegate.prepareStatement(text, keyColumns));
  }

  @Override
  public PreparedStatement prepareStatement(String sql, String[] keyColumns) throws SQLException {
    return prepare(sql, true, text -> delegate.prepareStatement(text, keyColumns));
  }

  @Override
  public CallableStatement prepareCall(String sql) throws SQLException {
    return new ForwardingCallableStatement(this, delegate.prepareCall(sql), sql);
  }

  @Override
  public CallableStatement prepareCall(String sql, int type, int concurrency) throws SQLException {
    return new ForwardingCallableStatement(this, delegate.prepareCall(sql, type, concurrency), sql);
  }

  @Override
  public CallableStatement prepareCall(String sql, int type, int concurrency, int holdability)
      throws SQLException {
    return new ForwardingCallableStatement(
        this, delegate.prepareCall(sql, type, concurrency, holdability), sql);
  }

  @Override
  public void close() throws SQLException {
    onClose.closing();
    try (delegate) {
      for (Statement statement : unknownToPool) {
        statement.close();
      }
    } finally {
      onClose.closed();
    }
  }

  @Override
  public void abort(Executor executor) throws SQLException {
    delegate.abort(executor);
    onClose.closing();
    onClose.closed();
  }
}
