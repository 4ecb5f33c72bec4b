package io.dpsub.jdbc;

import io.dpsub.advisor.Advisor;
import io.dpsub.advisor.history.ObservedRun;
import io.dpsub.advisor.learn.WatchedRun;
import io.dpsub.advisor.statement.Execution;
import io.dpsub.monitor.Faults;
import io.dpsub.pin.Errors;
import io.dpsub.pin.ServerSession;
import io.dpsub.pin.StoppableCall;
import io.dpsub.rewrite.Recipe;
import io.dpsub.sql.text.Reason;
import java.io.InputStream;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.TransactionState;
import org.postgresql.jdbc.PgStatement;

/**
 * A run of the original in mode auto. It is timed, shown to the ticker so that it can be rescued,
 * and handed over if it was slow. For a quick one that is all the work there is.
 */
final class OriginalRun implements WatchedRun.Caller {
  private final StatementCall call;
  private final Advisor advisor;
  private @Nullable ServerSession session;
  private @Nullable Execution execution;
  private @Nullable StoppableCall stoppable;
  private Reason reason = Reason.NOT_MEASURED_FASTER;

  /** The session is as it was before sending, or null if that is unknown. */
  OriginalRun(StatementCall call, Advisor advisor, @Nullable ServerSession session) {
    this.call = call;
    this.advisor = advisor;
    this.session = session;
  }

  OriginalRun(StatementCall call, Advisor advisor, Execution execution) {
    this(call, advisor, execution.session());
    this.execution = execution;
  }

  /** Null unless it was slow, or was looked at closely. */
  @Nullable Execution execution() {
    return execution;
  }

  /** Why the statement has no winner, as far as is known after the run. */
  Reason reason() {
    return reason;
  }

  /** Nothing if a rescue stopped it. */
  <T> Optional<T> run(JdbcCall<T> jdbc, boolean rescuable) throws SQLException {
    // Recovering from a cancel would disarm transaction_timeout.
    if (rescuable && session != null && !session.transactionTimeout() && jdbc.accepts(false)) {
      stoppable = call.caller.attempts.stoppable().orElse(null);
    }
    long start = System.nanoTime();
    Optional<T> result;
    try {
      result = call.needsPreparing() ? sendPrepared(jdbc, start) : send(jdbc, start);
    } catch (SQLException e) {
      if (Errors.isCancel(e)) {
        report(describeQuietly(), ObservedRun.cutShort(Recipe.NATIVE, System.nanoTime() - start));
      }
      throw e;
    }
    if (result.isPresent()) {
      finish(System.nanoTime() - start);
    }
    return result;
  }

  private <T> Optional<T> sendPrepared(JdbcCall<T> jdbc, long start) throws SQLException {
    PgStatement statement = call.caller.driverStatement;
    int threshold = statement.getPrepareThreshold();
    statement.setPrepareThreshold(1);
    try {
      return send(jdbc, start);
    } finally {
      if (!statement.isClosed()) {
        statement.setPrepareThreshold(threshold);
      }
    }
  }

  private <T> Optional<T> send(JdbcCall<T> jdbc, long start) throws SQLException {
    StoppableCall mayBeStopped = stoppable;
    if (mayBeStopped == null) {
      return Optional.of(call.caller.attempts.original(jdbc.original()));
    }
    WatchedRun shown = advisor.watch(call.connection.backend.runs().slot, this, start);
    try {
      return mayBeStopped.run(jdbc.original());
    } finally {
      shown.end();
    }
  }

  private void finish(long nanos) throws SQLException {
    boolean slow = false;
    try {
      slow = call.fetchesMore() || advisor.isSlow(call.sql, call.isPrepared(), nanos);
      if (slow && call.connection.backend.runs().affordsQuestion(nanos)) {
        askForSession();
      }
    } catch (SQLException e) {
      // The statement has succeeded, unless its transaction has now failed.
      if (call.connection.driverConnection.getTransactionState() == TransactionState.FAILED) {
        throw e;
      }
    }
    Execution ran = slow ? describeQuietly() : null;
    if (ran != null) {
      boolean warmingUp = call.isWarmingUp(ran, Recipe.NATIVE);
      call.whenRowsHaveArrived(
          (fetchNanos, rows) ->
              report(
                  ran, new ObservedRun(Recipe.NATIVE, nanos + fetchNanos, true, rows, warmingUp)));
    }
  }

  /** A statement that can be measured changes no setting, so the session is as it was. */
  private void askForSession() throws SQLException {
    ServerSession asked = call.connection.backend.tracker().ask(call.connection.delegate);
    if (asked != null && (session == null || session.settings() == null)) {
      session = asked;
      execution = null;
    }
  }

  private void report(@Nullable Execution ran, ObservedRun run) {
    if (ran != null && run.nanos() >= ObservedRun.SLOW_NANOS) {
      reason = advisor.report(ran, run);
    }
  }

  @Override
  public @Nullable Execution describe() {
    // pgjdbc may still be reading a stream.
    return execution == null
            && call.parameters.typedValues().stream().anyMatch(InputStream.class::isInstance)
        ? null
        : describeQuietly();
  }

  private @Nullable Execution describeQuietly() {
    ServerSession known = session;
    if (execution == null && known != null) {
      Faults.contain(
          () -> {
            try {
              execution = call.describe(known);
            } catch (SQLException closed) {
              execution = null;
            }
          });
    }
    return execution;
  }

  @Override
  public boolean stop() {
    return stoppable != null && stoppable.stop();
  }
}
