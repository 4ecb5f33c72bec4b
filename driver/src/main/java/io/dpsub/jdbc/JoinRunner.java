package io.dpsub.jdbc;

import io.dpsub.advisor.Advice;
import io.dpsub.advisor.Advisor;
import io.dpsub.advisor.Execution;
import io.dpsub.jdbc.parameter.Parameters;
import io.dpsub.monitor.Faults;
import io.dpsub.monitor.Monitor;
import io.dpsub.optimizer.Traits;
import io.dpsub.pin.Attempt;
import io.dpsub.pin.Errors;
import io.dpsub.pin.Outcome;
import io.dpsub.pin.Pin;
import io.dpsub.pin.SqlCall;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.RewrittenSql;
import io.dpsub.sql.text.StatementText;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.postgresql.jdbc.PgStatement;

/** Runs one statement's joins as the advisor says, falling back until something gives rows. */
final class JoinRunner {

  private final DpsubStatement caller;
  private final DpsubConnection connection;

  private static final Traits READS = new Traits(false, true, true, true, null);

  JoinRunner(DpsubStatement caller) {
    this.caller = caller;
    this.connection = caller.connection;
  }

  <T> T run(JoinText join, Parameters parameters, JdbcCall<T> call) throws SQLException {
    SqlCall<T> original = call.original();
    if (!call.accepts(false)) {
      return original.call();
    }
    Rest rest = join.rest();
    if (rest.isUnderway()) {
      Monitor.global().countLeftAlone(rest.reason());
      return rest.run(original);
    }
    caller.attempts.begin();
    if (caller.isClosed() || connection.isClosed()) {
      return original.call();
    }
    StatementText text = join.text();
    if (text.isExplain()) {
      return call.answer(new ExplainDpsub(caller, this).explain(text, parameters));
    }
    Situation situation = Situation.of(caller, text, parameters);
    if (!(situation instanceof Situation.Open open)) {
      Monitor.global().countLeftAlone(((Situation.Closed) situation).reason());
      return original.call();
    }
    caller.attempts.limit(open.session().statementTimeout());
    Advice advice = advise(open.execution());
    if (!(advice instanceof Advice.Unchanged unchanged)) {
      rest.postpone();
      return rewrite(advice, open, parameters, call);
    }
    long start = System.nanoTime();
    T result = runOriginal(unchanged, original);
    if (rest.ran(System.nanoTime() - start)) {
      beginIfAllowed(rest, unchanged.reason(), open.execution());
    }
    return result;
  }

  private <T> T rewrite(Advice first, Situation.Open open, Parameters parameters, JdbcCall<T> call)
      throws SQLException {
    Advice advice = first;
    while (advice instanceof Advice.Rewrite rewrite) {
      List<Integer> order = rewrite.sql().parameterOrder();
      if (!parameters.canRepeat(order.size())) {
        rewrite.abandoned();
        break;
      }
      String sql = open.execution().text().withComments(rewrite.sql().text());
      Pin pin = open.session().pin(connection.options.pin(), rewrite.order());
      Attempt attempt =
          new Attempt(
              pin,
              new RewrittenSql(sql, order),
              READS,
              parameters,
              rewrite.deadlineMillis(),
              Integer.MAX_VALUE,
              rewrite.prepareAtOnce());
      long start = System.nanoTime();
      Outcome outcome = watched(rewrite, () -> caller.attempts.run(attempt));
      long nanos = System.nanoTime() - start;
      if (outcome instanceof Outcome.Rows rows) {
        rewrite.completed(nanos);
        return call.answer(rows);
      } else if (outcome instanceof Outcome.Declined) {
        rewrite.abandoned();
        break;
      }
      advice =
          outcome instanceof Outcome.Failed failed
              ? rewrite.failed(failed.cause().getSQLState())
              : rewrite.overran(nanos);
    }
    return runOriginal(advice, call.original());
  }

  private <T> T runOriginal(Advice advice, SqlCall<T> original) throws SQLException {
    if (advice instanceof Advice.Original timed) {
      return timeOriginal(timed, original);
    }
    return caller.attempts.original(original);
  }

  private void beginIfAllowed(Rest rest, Reason reason, Execution execution) {
    Advisor advisor = advisor();
    // A capture wants every execution.
    if (advisor != null
        && connection.options.capture() == null
        && advisor.canSpare(execution, connection.options)) {
      rest.begin(reason);
    } else {
      rest.postpone();
    }
  }

  private @Nullable Advisor advisor() {
    return Faults.orElse(Optional.<Advisor>empty(), () -> Optional.ofNullable(connection.advisor()))
        .orElse(null);
  }

  private Advice advise(Execution execution) {
    Advisor advisor = advisor();
    if (advisor == null) {
      Monitor.global().countLeftAlone(Reason.INTERNAL_ERROR);
      return new Advice.LeaveAlone(Reason.INTERNAL_ERROR);
    }
    return advisor.advise(execution, connection.options);
  }

  private <T> T timeOriginal(Advice.Original advice, SqlCall<T> original) throws SQLException {
    PgStatement statement = caller.driverStatement;
    int threshold = statement.getPrepareThreshold();
    long start = System.nanoTime();
    try {
      T result =
          watched(
              advice,
              () -> {
                statement.setPrepareThreshold(advice.prepareAtOnce() ? 1 : threshold);
                return caller.attempts.original(original);
              });
      advice.completed(System.nanoTime() - start);
      return result;
    } finally {
      if (!statement.isClosed()) {
        statement.setPrepareThreshold(threshold);
      }
    }
  }

  /** Makes a call, and tells the advisor if it throws. */
  private <T> T watched(Advice.Watched advice, SqlCall<T> call) throws SQLException {
    long start = System.nanoTime();
    try {
      return call.call();
    } catch (SQLException | RuntimeException e) {
      if (e instanceof SQLException error && Errors.isCancel(error)) {
        advice.timedOut(System.nanoTime() - start);
      } else {
        advice.abandoned();
      }
      throw e;
    }
  }
}
