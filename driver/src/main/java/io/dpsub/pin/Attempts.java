package io.dpsub.pin;

import io.dpsub.optimizer.WorkerPin;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.RewrittenSql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.OptionalInt;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.jdbc.AutoSave;
import org.postgresql.jdbc.PgStatement;

/**
 * Runs forms and the original for one statement of the application's, so that the attempts of a
 * call share its settings, its time and its cancel. Only {@link #cancel} and {@link #close} may be
 * called from another thread.
 */
public final class Attempts {
  private final Connection lent;
  private final BaseConnection connection;
  private final CallerStatement caller;
  private final WriteSavepoints savepoints;
  private final CallTime time = new CallTime();

  /** Kept between calls, as the caller keeps a prepared statement. */
  private volatile @Nullable PinnedQuery query;

  private volatile boolean cancelled;

  /** The lent connection is pgjdbc's, or a pool's wrapper of it. */
  public Attempts(
      Connection lent,
      BaseConnection connection,
      CallerStatement caller,
      WriteSavepoints savepoints) {
    this.lent = lent;
    this.connection = connection;
    this.caller = caller;
    this.savepoints = savepoints;
  }

  /** Starts the clock of a call. */
  public void begin() {
    cancelled = false;
    time.start();
  }

  /** Makes this call's attempts fit the session's statement_timeout too. */
  public void limit(Duration statementTimeout) {
    time.limit(statementTimeout);
  }

  /** What is left of the caller's timeouts; {@code Long.MAX_VALUE} if there are none. */
  public long millisLeft() throws SQLException {
    return time.leftMillis(caller.driverStatement().getQueryTimeoutMs());
  }

  /** Whether the caller has cancelled this call, which should then wait for nothing. */
  public boolean isCancelled() {
    return cancelled;
  }

  /** The caller's fetch size if pgjdbc would read the rows through a cursor, or 0. */
  public int fetchSize() throws SQLException {
    PgStatement statement = caller.driverStatement();
    boolean streams =
        statement.getFetchSize() > 0
            && statement.getResultSetType() == ResultSet.TYPE_FORWARD_ONLY
            && statement.getResultSetHoldability() != ResultSet.HOLD_CURSORS_OVER_COMMIT
            && !usesSimpleProtocol()
            && PinnedQuery.inTransaction(connection);
    return streams ? statement.getFetchSize() : 0;
  }

  /** The cap that pgjdbc would apply, or 0. In the simple protocol it applies none. */
  public int maxRows() throws SQLException {
    return usesSimpleProtocol() ? 0 : caller.driverStatement().getMaxRows();
  }

  private boolean usesSimpleProtocol() {
    return PinnedQuery.usesSimpleProtocol(connection, isPrepared());
  }

  private boolean isPrepared() {
    return caller.driverStatement() instanceof PreparedStatement;
  }

  /**
   * Runs a form. Unless the outcome is an answer, another form or the original may follow.
   *
   * @throws SQLException as {@link PinnedQuery#run(int, long)} does
   */
  public Outcome run(Attempt attempt) throws SQLException {
    return run(attempt, () -> false);
  }

  /**
   * As above.
   *
   * @param confirmedElsewhere asks another connection whether the catalog is still as it was read,
   *     for a transaction that may not see that itself
   */
  public Outcome run(Attempt attempt, BooleanSupplier confirmedElsewhere) throws SQLException {
    Pin pin = attempt.pin();
    if (UndoScope.of(connection) != UndoScope.SAVEPOINT || pin.precondition().isEmpty()) {
      return run(attempt, pin);
    }
    if (!OlderSnapshots.areLikelyOn(connection)) {
      Outcome outcome = run(attempt, pin.demandingNewSnapshot());
      if (!OlderSnapshots.explain(outcome, connection)) {
        return outcome;
      }
    }
    return confirmedElsewhere.getAsBoolean()
        ? run(attempt, pin)
        : new Outcome.Declined(Reason.CATALOG_UNAVAILABLE);
  }

  private Outcome run(Attempt attempt, Pin pin) throws SQLException {
    boolean writes = attempt.traits().writes();
    UndoScope scope = UndoScope.of(connection);
    AutoSave autosave = connection.getAutosave();
    int fetchSize = writes ? 0 : fetchSize();
    RowBound rows = RowBound.of(pin, attempt.values().values(), maxRows(), fetchSize).orElse(null);
    if (rows == null || (writes && pin.canRaise())) {
      return new Outcome.Declined(Reason.UNSUPPORTED_CALL);
    } else if (rows.countsInClient()
        && DriverInternals.maxResultBuffer(connection) != Long.MAX_VALUE) {
      // One row more than pgjdbc would hold could pass the limit, which closes the connection.
      return new Outcome.Declined(Reason.UNSUPPORTED_CALL);
    }
    WorkerPin workers = pin.workers();
    // At an error Citus cancels the other tasks, and one that has yet to set the savepoint is lost.
    if (scope == UndoScope.SAVEPOINT && workers != null && pin.canRaise()) {
      return new Outcome.Declined(Reason.CITUS_TRANSACTION);
    } else if (scope == UndoScope.OWN_TRANSACTION && workers != null && workers.shardsHere()) {
      return new Outcome.Declined(Reason.CITUS_TRANSACTION);
    }
    // Under autosave=always the original would run in a savepoint too.
    if (scope == UndoScope.SAVEPOINT
        && autosave != AutoSave.ALWAYS
        && UndoScope.isStandby(connection)) {
      return new Outcome.Declined(Reason.STANDBY_TRANSACTION);
    }
    boolean guarded = !writes && attempt.traits().harmlessCancel();
    OptionalInt deadline = guarded ? deadline(attempt.guard()) : OptionalInt.of(0);
    if (deadline.isEmpty()) {
      return new Outcome.Declined(Reason.NO_TIME_FOR_GUARD);
    } else if (writes && scope == UndoScope.SAVEPOINT && !savepoints.take()) {
      return new Outcome.Declined(Reason.TOO_MANY_SAVEPOINTS);
    }
    caller.closeResults();
    PinnedQuery pinned;
    try {
      pinned = open(attempt, pin, scope, rows);
    } catch (SQLException e) {
      return new Outcome.Declined(Reason.UNSUPPORTED_CALL); // The original will say what is wrong.
    }
    checkNotCancelled();
    return pinned.run(deadline.getAsInt(), rows.mostInClient());
  }

  private OptionalInt deadline(Guard guard) throws SQLException {
    return time.deadline(
        guard, caller.driverStatement().getQueryTimeoutMs(), connection.getNetworkTimeout());
  }

  /** Runs {@code EXPLAIN} for a form under its pin, whatever the caller's cap. */
  public Outcome explain(Pin pin, RewrittenSql sql, Binder values) throws SQLException {
    caller.closeResults();
    close();
    RewrittenSql explain = new RewrittenSql("EXPLAIN " + sql.text(), sql.parameterOrder());
    PinnedQuery pinned = PinnedQuery.open(lent, pin, explain, isPrepared());
    query = pinned;
    pinned.statement().setFetchSize(0);
    pinned.statement().setEscapeProcessing(caller.escapeProcessing());
    pinned
        .statement()
        .setQueryTimeoutMs(time.timeoutMillis(caller.driverStatement().getQueryTimeoutMs(), false));
    pinned.bind(values);
    checkNotCancelled();
    return pinned.run(0);
  }

  /** Rows that have to be counted here are asked for as scrollable. */
  private PinnedQuery open(Attempt attempt, Pin pin, UndoScope scope, RowBound rows)
      throws SQLException {
    PgStatement from = caller.driverStatement();
    int type = from.getResultSetType();
    Delivery.Kind kind =
        new Delivery.Kind(
            isPrepared(),
            attempt.traits().writes(),
            rows.countsInClient() && type == ResultSet.TYPE_FORWARD_ONLY
                ? ResultSet.TYPE_SCROLL_INSENSITIVE
                : type,
            from.getResultSetHoldability(),
            DriverInternals.forcesBinary(from),
            attempt.prepareAtOnce() && !isPrepared() && from.getPrepareThreshold() > 0);
    Delivery delivery = Delivery.of(connection, pin, kind, scope);
    RewrittenSql bounded = rows.around(attempt.sql());
    RewrittenSql sql =
        new RewrittenSql(attempt.original().withComments(bounded.text()), bounded.parameterOrder());
    PinnedQuery pinned = query;
    if (pinned == null || !pinned.isFor(pin, sql, delivery)) {
      close();
      pinned = new PinnedQuery(connection, pin, sql, delivery);
      query = pinned;
    }
    PgStatement to = pinned.statement();
    to.setMaxRows(from.getMaxRows());
    to.setMaxFieldSize(from.getMaxFieldSize());
    to.setFetchSize(from.getFetchSize());
    to.setFetchDirection(from.getFetchDirection());
    DriverInternals.copyAdaptiveFetch(from, to);
    to.setQueryTimeoutMs(
        time.timeoutMillis(from.getQueryTimeoutMs(), !pin.precondition().isEmpty()));
    int threshold = from.getPrepareThreshold();
    // Should the server lose it, a transaction would fail in which the original still works.
    boolean early =
        attempt.prepareAtOnce() && isPrepared() && UndoScope.of(connection) != UndoScope.SAVEPOINT;
    to.setPrepareThreshold(early ? Math.min(threshold, 1) : threshold);
    pinned.setEscapeProcessing(caller.escapeProcessing());
    pinned.bind(attempt.values());
    PinnedQuery.showActivity(lent, connection);
    return pinned;
  }

  /** Makes the caller's own call, in the time that is left. */
  public <T> T original(SqlAction<T> call) throws SQLException {
    checkNotCancelled();
    PgStatement statement = caller.driverStatement();
    long own = statement.getQueryTimeoutMs();
    long left = time.timeoutMillis(own, false);
    if (left == own) {
      return call.call();
    }
    statement.setQueryTimeoutMs(left);
    try {
      return call.call();
    } finally {
      if (!statement.isClosed()) {
        statement.setQueryTimeoutMs(own);
      }
    }
  }

  /**
   * A handle by which another thread can stop the original. No transaction may be under way.
   *
   * @return null if the backend is unknown, or recovering would disarm transaction_timeout
   */
  public @Nullable StoppableOriginal stoppable(ServerSession session) throws SQLException {
    return session.process() == 0 || session.transactionTimeout()
        ? null
        : time.stoppable(session, caller.driverStatement().getQueryTimeoutMs());
  }

  /**
   * Makes the caller's own call, and gives its result if it completes, stopped or not. Null means
   * that it was stopped, and that no transaction is open. Either way no signal is still to come.
   *
   * @throws SQLException for any other error, the caller's own cancel and timeout among them
   */
  public <T> @Nullable T original(SqlAction<T> call, StoppableOriginal stoppable)
      throws SQLException {
    try {
      return original(call);
    } catch (SQLException e) {
      if (!stoppable.end()
          || !Errors.isCancel(e)
          || cancelled
          || caller.driverStatement().isClosed()
          || millisLeft() <= 1) {
        throw e;
      }
      Commands commands = new Commands(connection);
      commands.withoutAutosave(commands::rollBack);
      return null;
    } finally {
      stoppable.end();
    }
  }

  private void checkNotCancelled() throws SQLException {
    if (cancelled) {
      throw Errors.cancelled();
    }
  }

  /** The caller's cancel, which ends the whole call. It does not reach the original. */
  public void cancel() throws SQLException {
    cancelled = true;
    PinnedQuery pinned = query;
    if (pinned != null) {
      pinned.cancel();
    }
  }

  public void close() throws SQLException {
    PinnedQuery pinned = query;
    if (pinned != null) {
      query = null;
      pinned.close();
    }
  }
}
