package io.dpsub.jdbc;

import io.dpsub.advisor.Advice;
import io.dpsub.advisor.Advisor;
import io.dpsub.advisor.Rewrite;
import io.dpsub.advisor.history.ObservedRun;
import io.dpsub.advisor.statement.Execution;
import io.dpsub.config.Mode;
import io.dpsub.config.Options;
import io.dpsub.jdbc.capture.WorkloadRecorder;
import io.dpsub.monitor.Faults;
import io.dpsub.monitor.Monitor;
import io.dpsub.pin.Errors;
import io.dpsub.pin.Outcome;
import io.dpsub.pin.ServerSession;
import io.dpsub.pin.SqlAction;
import io.dpsub.rewrite.Recipe;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.StatementText;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs one call as the advisor says, falling back on the original. */
record Dispatch<T>(JdbcInvocation<T> invocation, Advisor advisor) implements SqlAction<T> {
  private static final Monitor MONITOR = Monitor.global();
  private static final Consumer<Reason> COUNT = MONITOR::countLeftAlone;

  /** The connection's lock is held. */
  @Override
  public T call() throws SQLException {
    invocation.caller.attempts.begin();
    Reason rejected = invocation.scanned.rejected();
    if (rejected != null) {
      return runCapturedWrite(rejected);
    }
    boolean addressed = invocation.scanned.addressesDriver();
    if (addressed && invocation.text().isExplain()) {
      return invocation.accepts(false)
          ? invocation.answer(
              new Outcome.Rows(new ExplainDpsub(invocation, advisor).explain(), List.of()),
              Recipe.NATIVE)
          : invocation.original.call();
    }
    DpsubConnection connection = invocation.connection;
    Options options = connection.options;
    if (addressed || options.capture() != null || mayBeRewritten(options.mode())) {
      return runAdvised();
    }
    Reason obstacle = invocation.obstacle();
    if (obstacle != null || options.mode() != Mode.AUTO || !options.learn()) {
      return leaveAlone(obstacle != null ? obstacle : reasonIn(options.mode()));
    }
    ServerSession session = connection.backend.tracker().current(connection.delegate);
    return orRescued(invocation.sendTimed(advisor, session, COUNT));
  }

  private boolean mayBeRewritten(Mode mode) {
    String sql = invocation.scanned.sql();
    return switch (mode) {
      case OFF -> false;
      case ALWAYS -> StatementText.mayJoin(sql);
      case AUTO -> advisor.mayHaveWinner(sql, invocation.prepared, invocation.standardStrings);
    };
  }

  private static Reason reasonIn(Mode mode) {
    return switch (mode) {
      case OFF -> Reason.TURNED_OFF;
      case ALWAYS -> Reason.TOO_FEW_TABLES;
      case AUTO -> Reason.NOT_MEASURED_FASTER;
    };
  }

  private T leaveAlone(Reason reason) throws SQLException {
    MONITOR.countLeftAlone(reason);
    return invocation.sendUntimed();
  }

  /** An UPDATE or DELETE comes here only for the capture, which takes it if it was slow. */
  private T runCapturedWrite(Reason reason) throws SQLException {
    boolean known = invocation.examine() == null;
    long start = System.nanoTime();
    T result = leaveAlone(reason);
    if (known && System.nanoTime() - start >= WorkloadRecorder.SLOW_WRITE.toNanos()) {
      capture(invocation.execution());
    }
    return result;
  }

  private T runAdvised() throws SQLException {
    Reason obstacle = invocation.examine();
    if (obstacle != null) {
      return leaveAlone(obstacle);
    }
    Execution execution = invocation.execution();
    capture(execution);
    Advice advice = advise();
    if (advice instanceof Rewrite rewrite) {
      return runRewrite(rewrite);
    }
    Reason reason = ((Advice.LeaveAlone) advice).reason();
    return advisor.mode(execution.text()) == Mode.AUTO
        ? orRescued(
            invocation.sendTimed(advisor, execution.session(), later -> COUNT.accept(reason)))
        : leaveAlone(reason);
  }

  private Advice advise() {
    Execution execution = invocation.execution();
    invocation.caller.attempts.limit(execution.session().statementTimeout());
    return advisor.advise(execution, invocation::millisLeft);
  }

  /** The original's result, or if it was stopped, that of the winner which it was stopped for. */
  private T orRescued(@Nullable T result) throws SQLException {
    if (result != null) {
      return result;
    }
    MONITOR.countRescue();
    Advice advice = advise();
    if (advice instanceof Rewrite rewrite) {
      return runRewrite(rewrite);
    }
    MONITOR.countLeftAlone(((Advice.LeaveAlone) advice).reason());
    return runLast();
  }

  private T runRewrite(Rewrite rewrite) throws SQLException {
    int markers =
        rewrite.form().sql().parameterOrder().stream().mapToInt(i -> i + 1).max().orElse(0);
    if (!invocation.accepts(rewrite.traits().writes())
        || !invocation.parameters.canRepeat(markers)) {
      return leaveAlone(Reason.UNSUPPORTED_CALL); // pgjdbc will say what is wrong with the call.
    } else if (rewrite.readsProjection()
        && invocation.connection.delegate.getTransactionIsolation()
            == Connection.TRANSACTION_SERIALIZABLE) {
      // Asking costs a round trip. The projection would refuse, but with an error in the server's
      // log.
      return leaveAlone(Reason.SERIALIZABLE);
    }
    long start = System.nanoTime();
    Outcome outcome = attempt(rewrite, start);
    long nanos = System.nanoTime() - start;
    if (outcome instanceof Outcome.Answer answer) {
      Recipe recipe = rewrite.form().recipe();
      T result = invocation.answer(answer, recipe);
      rewrite.answered();
      invocation.whenRowsHaveArrived(
          recipe, nanos, run -> rewrite.took(run.nanos(), true, run.rows(), run.warmingUp()));
      return result;
    } else if (!(outcome instanceof Outcome.Declined)) {
      rewrite.undone(outcome, nanos);
    }
    T result = runLast();
    if (outcome instanceof Outcome.Failed failed) {
      rewrite.blame(failed.cause());
    }
    return result;
  }

  private Outcome attempt(Rewrite rewrite, long start) throws SQLException {
    Outcome outcome = null;
    try {
      outcome =
          invocation.caller.attempts.run(
              rewrite.attempt(invocation.parameters),
              () -> rewrite.isConfirmed(invocation::millisLeft));
      return outcome;
    } catch (SQLException e) {
      if (Errors.isCancel(e)) {
        rewrite.took(System.nanoTime() - start, false, ObservedRun.UNKNOWN_ROWS, false);
      }
      throw e;
    } finally {
      if (outcome instanceof Outcome.Declined declined) {
        MONITOR.countLeftAlone(declined.reason());
      } else {
        MONITOR.countRewritten(rewrite.form().reordered());
      }
    }
  }

  /** The original after another attempt, which nothing may stop again. */
  private T runLast() throws SQLException {
    Execution execution = invocation.execution();
    return advisor.mode(execution.text()) == Mode.AUTO
        ? Objects.requireNonNull(invocation.sendTimed(advisor, execution.session(), null))
        : invocation.sendUntimed();
  }

  private void capture(Execution execution) {
    Path file = execution.options().capture();
    if (file != null) {
      Faults.contain(
          () ->
              WorkloadRecorder.of(file)
                  .record(
                      execution.text(),
                      invocation.parameters.typedValues(),
                      execution.session().context()));
    }
  }
}
