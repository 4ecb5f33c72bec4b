package io.dpsub.jdbc;

import io.dpsub.advisor.Advice;
import io.dpsub.advisor.Advisor;
import io.dpsub.advisor.LastRun;
import io.dpsub.advisor.Rewrite;
import io.dpsub.advisor.history.ObservedRun;
import io.dpsub.advisor.statement.Execution;
import io.dpsub.config.Mode;
import io.dpsub.config.Options;
import io.dpsub.jdbc.capture.WorkloadRecorder;
import io.dpsub.jdbc.parameter.Parameters;
import io.dpsub.monitor.Faults;
import io.dpsub.monitor.Monitor;
import io.dpsub.pin.Errors;
import io.dpsub.pin.Outcome;
import io.dpsub.pin.ServerSession;
import io.dpsub.rewrite.Recipe;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.ShapeFilter;
import io.dpsub.sql.text.StatementText;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs one statement's calls as the advisor says, falling back on the original. */
final class StatementRunner {
  private final DpsubStatement caller;
  private final DpsubConnection connection;
  private final Monitor monitor = Monitor.global();

  private Recipe lastRecipe = Recipe.NATIVE;
  private @Nullable Execution lastExecution;

  StatementRunner(DpsubStatement caller) {
    this.caller = caller;
    connection = caller.connection;
  }

  /** The connection's lock is held. */
  <T> T run(String sql, Parameters parameters, JdbcCall<T> jdbc) throws SQLException {
    caller.attempts.begin();
    lastRecipe = Recipe.NATIVE;
    lastExecution = null;
    Advisor advisor = connection.advisor();
    if (advisor == null || caller.isClosed() || connection.isClosed()) {
      return jdbc.original().call();
    }
    StatementCall call = new StatementCall(caller, sql, parameters);
    boolean addressed = ShapeFilter.mayAddressDriver(sql);
    if (addressed && call.text().isExplain()) {
      return jdbc.accepts(false)
          ? jdbc.answer(new ExplainDpsub(call, advisor).explain())
          : jdbc.original().call();
    }
    Options options = connection.options;
    if (addressed || options.capture() != null || mayBeRewritten(call, advisor)) {
      return runAdvised(call, advisor, jdbc);
    }
    Reason obstacle = call.obstacle();
    if (obstacle != null || options.mode() != Mode.AUTO || !options.learn()) {
      monitor.countLeftAlone(obstacle != null ? obstacle : reasonIn(options.mode()));
      return jdbc.original().call();
    }
    ServerSession session = connection.backend.tracker().current(connection.delegate);
    return runTimed(call, advisor, jdbc, new OriginalRun(call, advisor, session), null);
  }

  private boolean mayBeRewritten(StatementCall call, Advisor advisor) {
    return switch (connection.options.mode()) {
      case OFF -> false;
      case ALWAYS -> StatementText.mayJoin(call.sql);
      case AUTO ->
          advisor.mayHaveWinner(
              call.sql,
              call.isPrepared(),
              connection.driverConnection.getStandardConformingStrings());
    };
  }

  private static Reason reasonIn(Mode mode) {
    return switch (mode) {
      case OFF -> Reason.TURNED_OFF;
      case ALWAYS -> Reason.TOO_FEW_TABLES;
      case AUTO -> Reason.NOT_MEASURED_FASTER;
    };
  }

  private <T> T runAdvised(StatementCall call, Advisor advisor, JdbcCall<T> jdbc)
      throws SQLException {
    Eligibility eligibility = call.examine();
    if (eligibility instanceof Eligibility.Ineligible ineligible) {
      monitor.countLeftAlone(ineligible.reason());
      return caller.attempts.original(jdbc.original());
    }
    Execution execution = ((Eligibility.Eligible) eligibility).execution();
    lastExecution = execution;
    capture(call, execution);
    caller.attempts.limit(execution.session().statementTimeout());
    Advice advice = advisor.advise(execution, call::millisLeft);
    if (advice instanceof Rewrite rewrite) {
      return runRewrite(call, advisor, jdbc, execution, rewrite);
    }
    Reason reason = ((Advice.LeaveAlone) advice).reason();
    if (advisor.mode(execution.text()) != Mode.AUTO) {
      monitor.countLeftAlone(reason);
      return caller.attempts.original(jdbc.original());
    }
    return runTimed(call, advisor, jdbc, new OriginalRun(call, advisor, execution), reason);
  }

  /** With no reason given, the run is left alone for the one that shows afterwards. */
  private <T> T runTimed(
      StatementCall call,
      Advisor advisor,
      JdbcCall<T> jdbc,
      OriginalRun run,
      @Nullable Reason reason)
      throws SQLException {
    boolean stopped = false;
    try {
      Optional<T> result = run.run(jdbc, true);
      stopped = result.isEmpty();
      if (!stopped) {
        return result.get();
      }
    } finally {
      lastExecution = run.execution();
      if (!stopped) {
        monitor.countLeftAlone(reason == null ? run.reason() : reason);
      }
    }
    monitor.countRescue();
    Execution execution = Objects.requireNonNull(run.execution());
    caller.attempts.limit(execution.session().statementTimeout());
    Advice advice = advisor.advise(execution, call::millisLeft);
    if (advice instanceof Rewrite rewrite) {
      return runRewrite(call, advisor, jdbc, execution, rewrite);
    }
    monitor.countLeftAlone(((Advice.LeaveAlone) advice).reason());
    return runLast(call, advisor, jdbc, execution);
  }

  private <T> T runRewrite(
      StatementCall call, Advisor advisor, JdbcCall<T> jdbc, Execution execution, Rewrite rewrite)
      throws SQLException {
    int markers =
        rewrite.form().sql().parameterOrder().stream().mapToInt(i -> i + 1).max().orElse(0);
    if (!jdbc.accepts(rewrite.traits().writes()) || !call.parameters.canRepeat(markers)) {
      // pgjdbc will say what is wrong with the call.
      monitor.countLeftAlone(Reason.UNSUPPORTED_CALL);
      return caller.attempts.original(jdbc.original());
    }
    long start = System.nanoTime();
    Outcome outcome = attempt(call, rewrite);
    long nanos = System.nanoTime() - start;
    if (outcome instanceof Outcome.Answer answer) {
      T result = jdbc.answer(answer);
      lastRecipe = rewrite.form().recipe();
      rewrite.answered();
      boolean warmingUp = call.isWarmingUp(execution, lastRecipe);
      call.whenRowsHaveArrived(
          (fetchNanos, rows) -> rewrite.took(nanos + fetchNanos, true, rows, warmingUp));
      return result;
    } else if (!(outcome instanceof Outcome.Declined)) {
      rewrite.undone(outcome, nanos);
    }
    T result = runLast(call, advisor, jdbc, execution);
    if (outcome instanceof Outcome.Failed failed) {
      rewrite.blame(failed.cause());
    }
    return result;
  }

  private Outcome attempt(StatementCall call, Rewrite rewrite) throws SQLException {
    long start = System.nanoTime();
    Outcome outcome = null;
    try {
      outcome = caller.attempts.run(rewrite.attempt(call.parameters));
      return outcome;
    } catch (SQLException e) {
      if (Errors.isCancel(e)) {
        rewrite.took(System.nanoTime() - start, false, ObservedRun.UNKNOWN_ROWS, false);
      }
      throw e;
    } finally {
      if (outcome instanceof Outcome.Declined declined) {
        monitor.countLeftAlone(declined.reason());
      } else {
        monitor.countRewritten(rewrite.form().reordered());
      }
    }
  }

  /** The original after another attempt, which nothing may stop again. */
  private <T> T runLast(StatementCall call, Advisor advisor, JdbcCall<T> jdbc, Execution execution)
      throws SQLException {
    return advisor.mode(execution.text()) == Mode.AUTO
        ? new OriginalRun(call, advisor, execution).run(jdbc, false).orElseThrow()
        : caller.attempts.original(jdbc.original());
  }

  private void capture(StatementCall call, Execution execution) {
    Path file = connection.options.capture();
    if (file != null) {
      Faults.contain(
          () ->
              WorkloadRecorder.of(file)
                  .record(
                      execution.text(),
                      call.parameters.typedValues(),
                      execution.session().context()));
    }
  }

  LastRun lastRun() {
    Advisor advisor = connection.advisor();
    return new LastRun(
        lastRecipe,
        advisor == null
            || lastExecution == null
            || advisor.current(lastExecution, () -> Long.MAX_VALUE).settled());
  }
}
