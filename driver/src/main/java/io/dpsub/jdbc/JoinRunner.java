package io.dpsub.jdbc;

import io.dpsub.advisor.Advice;
import io.dpsub.advisor.Advisor;
import io.dpsub.advisor.Execution;
import io.dpsub.monitor.Faults;
import io.dpsub.monitor.Monitor;
import io.dpsub.pin.Errors;
import io.dpsub.pin.Outcome;
import io.dpsub.pin.Pin;
import io.dpsub.pin.PinnedQuery;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.RewrittenSql;
import io.dpsub.sql.text.StatementText;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGStatement;
import org.postgresql.jdbc.PgStatement;
import org.postgresql.util.PSQLException;
import org.postgresql.util.PSQLState;

/** Runs one statement's joins as the advisor says, falling back until something gives rows. */
final class JoinRunner {

  private final DpsubStatement caller;
  private final DpsubConnection connection;

  /** Kept between runs, as the caller keeps a prepared statement. */
  private volatile @Nullable PinnedQuery query;

  private volatile boolean cancelled;

  JoinRunner(DpsubStatement caller) {
    this.caller = caller;
    this.connection = caller.connection;
  }

  <T> T run(
      JoinText join, Parameters parameters, SqlCall<T> original, Function<ResultSet, T> substitute)
      throws SQLException {
    Rest rest = join.rest();
    if (rest.isUnderway()) {
      Monitor.global().countLeftAlone(rest.reason());
      return rest.run(original);
    }
    cancelled = false;
    if (caller.isClosed() || connection.isClosed()) {
      return original.call();
    }
    StatementText text = join.text();
    if (text.isExplain()) {
      return substitute.apply(new ExplainDpsub(caller, this).explain(text, parameters));
    }
    Situation situation = Situation.of(caller, text, parameters);
    if (!(situation instanceof Situation.Open open)) {
      Monitor.global().countLeftAlone(((Situation.Closed) situation).reason());
      return original.call();
    }
    Advice advice = advise(open.execution());
    if (!(advice instanceof Advice.Unchanged unchanged)) {
      rest.postpone();
      return rewrite(advice, open, parameters, original, substitute);
    }
    long start = System.nanoTime();
    T result = runOriginal(unchanged, original);
    if (rest.ran(System.nanoTime() - start)) {
      beginIfAllowed(rest, unchanged.reason(), open.execution());
    }
    return result;
  }

  private <T> T rewrite(
      Advice first,
      Situation.Open open,
      Parameters parameters,
      SqlCall<T> original,
      Function<ResultSet, T> substitute)
      throws SQLException {
    Advice advice = first;
    while (advice instanceof Advice.Rewrite rewrite) {
      PinnedQuery pinned =
          Faults.orElse(Optional.<PinnedQuery>empty(), () -> setUp(rewrite, open, parameters))
              .orElse(null);
      if (pinned == null) {
        rewrite.abandoned();
        break;
      }
      long start = System.nanoTime();
      Outcome outcome = watched(rewrite, () -> pinned.run(rewrite.deadlineMillis()));
      long nanos = System.nanoTime() - start;
      if (outcome instanceof Outcome.Rows rows) {
        rewrite.completed(nanos);
        rows.warnings().forEach(caller.driverStatement::addWarning);
        return substitute.apply(rows.rows());
      }
      advice =
          outcome instanceof Outcome.Failed failed
              ? rewrite.failed(failed.cause().getSQLState())
              : rewrite.overran(nanos);
    }
    return runOriginal(advice, original);
  }

  private <T> T runOriginal(Advice advice, SqlCall<T> original) throws SQLException {
    if (advice instanceof Advice.Original timed) {
      return timeOriginal(timed, original);
    }
    checkNotCancelled();
    return original.call();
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

  /** Nothing if the rewrite cannot be sent, as without a parameter: the original will say why. */
  private Optional<PinnedQuery> setUp(
      Advice.Rewrite rewrite, Situation.Open open, Parameters parameters) {
    List<Integer> order = rewrite.sql().parameterOrder();
    if (!parameters.canRepeat(order.size())) {
      return Optional.empty();
    }
    String sql = open.execution().text().withComments(rewrite.sql().text());
    Pin pin = open.session().pin(connection.options.pin(), rewrite.order());
    try {
      PinnedQuery pinned = open(pin, new RewrittenSql(sql, order), parameters);
      if (rewrite.prepareAtOnce()) {
        pinned.statement().unwrap(PGStatement.class).setPrepareThreshold(1);
      }
      return Optional.of(pinned);
    } catch (SQLException e) {
      return Optional.empty();
    }
  }

  /** A query with the caller's settings and parameters, ready to run in place of the caller's. */
  PinnedQuery open(Pin pin, RewrittenSql sql, Parameters parameters) throws SQLException {
    caller.closeResults();
    PgStatement from = caller.driverStatement;
    PinnedQuery pinned = query;
    if (pinned == null || !pinned.isFor(pin, sql)) {
      if (pinned != null) {
        query = null;
        pinned.close();
      }
      pinned =
          PinnedQuery.open(
              connection.delegate,
              pin,
              sql,
              caller instanceof PreparedStatement,
              from.getResultSetType(),
              from.getResultSetHoldability());
      query = pinned;
    }
    PgStatement to = pinned.statement().unwrap(PgStatement.class);
    to.setMaxRows(from.getMaxRows());
    to.setMaxFieldSize(from.getMaxFieldSize());
    to.setFetchSize(from.getFetchSize());
    to.setFetchDirection(from.getFetchDirection());
    to.setAdaptiveFetch(from.getAdaptiveFetch());
    to.setQueryTimeoutMs(from.getQueryTimeoutMs());
    to.setPrepareThreshold(from.getPrepareThreshold());
    to.setEscapeProcessing(caller.escapeProcessing());
    pinned.bind(parameters);
    return pinned;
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
                return original.call();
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
      checkNotCancelled();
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

  /** A cancel that came while we were planning or undoing found nothing on the server to stop. */
  private void checkNotCancelled() throws SQLException {
    if (cancelled) {
      throw new PSQLException(
          "ERROR: canceling statement due to user request", PSQLState.QUERY_CANCELED);
    }
  }

  void cancel() throws SQLException {
    cancelled = true;
    PinnedQuery pinned = query;
    if (pinned != null) {
      pinned.cancel();
    }
  }

  void close() throws SQLException {
    PinnedQuery pinned = query;
    if (pinned != null) {
      pinned.close();
    }
  }
}
