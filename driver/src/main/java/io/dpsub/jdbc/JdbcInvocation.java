package io.dpsub.jdbc;

import io.dpsub.advisor.Advisor;
import io.dpsub.advisor.LastRun;
import io.dpsub.advisor.history.ObservedRun;
import io.dpsub.advisor.learn.WatchedRun;
import io.dpsub.advisor.statement.Execution;
import io.dpsub.config.Options;
import io.dpsub.evaluate.Call;
import io.dpsub.jdbc.parameter.Parameters;
import io.dpsub.jdbc.session.SessionEffect;
import io.dpsub.monitor.Faults;
import io.dpsub.monitor.Monitor;
import io.dpsub.pin.Attempts;
import io.dpsub.pin.BoundValues;
import io.dpsub.pin.Errors;
import io.dpsub.pin.OriginalColumns;
import io.dpsub.pin.Outcome;
import io.dpsub.pin.PinnedQuery;
import io.dpsub.pin.ServerSession;
import io.dpsub.pin.SqlAction;
import io.dpsub.pin.StoppableOriginal;
import io.dpsub.rewrite.Recipe;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.StatementText;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.TransactionState;
import org.postgresql.jdbc.PgStatement;

/**
 * One of the caller's calls that a form could answer. Nothing is worked out until somebody asks for
 * it, and only the caller's thread may ask.
 *
 * @param <T> what its method returns
 */
final class JdbcInvocation<T> {
  /** How a method gives its result; null for the kind of result that it refuses. */
  record Returns<T>(@Nullable Function<ResultSet, T> rows, @Nullable LongFunction<T> count) {
    static final Returns<ResultSet> ROWS = new Returns<>(rows -> rows, null);
    static final Returns<Boolean> EITHER = new Returns<>(rows -> true, count -> false);
    static final Returns<Integer> COUNT = new Returns<>(null, StatementResults::narrow);
    static final Returns<Long> LARGE_COUNT = new Returns<>(null, count -> count);
  }

  /** A call as it was sent, which another thread may describe while it runs. */
  private record Snapshot(
      String sql,
      boolean prepared,
      boolean standardStrings,
      Parameters parameters,
      int maxRows,
      int fetchSize,
      boolean serverPrepared,
      ServerSession session,
      Options options)
      implements Supplier<@Nullable Execution> {
    @Override
    public @Nullable Execution get() {
      StatementText text = StatementText.of(sql, prepared, standardStrings);
      return parameters
          .detachWithoutStreams()
          .map(values -> new Call(values, maxRows, fetchSize, serverPrepared))
          .map(call -> new Execution(text, call, session, options))
          .orElse(null);
    }
  }

  final DpsubStatement caller;
  final DpsubConnection connection;
  final ScannedText scanned;
  final Parameters parameters;
  final boolean prepared;
  final boolean standardStrings;

  /** The call as the caller made it. */
  final SqlAction<T> original;

  private final Returns<T> returns;

  /** Whether pgjdbc's own count says that the server keeps a plan. Running it moves that count. */
  private final boolean preparedByDriver;

  private @Nullable StatementText text;
  private @Nullable Boolean serverPrepared;
  private boolean outsideTransaction;

  /** Null unless it was slow, or was looked at closely. */
  private @Nullable Execution execution;

  private Recipe answeredBy = Recipe.NATIVE;

  JdbcInvocation(
      DpsubStatement caller,
      ScannedText scanned,
      Parameters parameters,
      Returns<T> returns,
      SqlAction<T> original) {
    this.caller = caller;
    this.scanned = scanned;
    this.parameters = parameters;
    this.returns = returns;
    this.original = original;
    connection = caller.connection;
    prepared = caller.driverStatement instanceof PreparedStatement;
    standardStrings = connection.driverConnection.getStandardConformingStrings();
    preparedByDriver = caller.driverStatement.isUseServerPrepare();
  }

  StatementText text() {
    if (text == null) {
      text = StatementText.of(scanned.sql(), prepared, standardStrings);
    }
    return text;
  }

  /** If not, pgjdbc runs the statement and then throws, so the original has to be sent. */
  boolean accepts(boolean writes) {
    return writes ? returns.count() != null : returns.rows() != null;
  }

  /** Why it is sent as written, from what takes no more than a look at a few fields; or null. */
  @Nullable Reason obstacle() throws SQLException {
    TransactionState state = connection.catchUp();
    outsideTransaction = state == TransactionState.IDLE;
    if (!Monitor.global().isEnabled()) {
      return Reason.TURNED_OFF;
    } else if (state == TransactionState.FAILED) {
      return Reason.FAILED_TRANSACTION;
    } else if (caller.getResultSetConcurrency() != ResultSet.CONCUR_READ_ONLY) {
      return Reason.UPDATABLE_RESULT;
    }
    return connection.backend.tracker().hasUncommittedDdl() ? Reason.CATALOG_UNAVAILABLE : null;
  }

  /**
   * Takes a close look before the statement is sent, which may cost a round trip.
   *
   * @return why it cannot be rewritten, whatever its text says; or null once it has an {@link
   *     #execution}
   */
  @Nullable Reason examine() throws SQLException {
    Reason obstacle =
        text().directive() == StatementText.Directive.OFF ? Reason.TURNED_OFF : obstacle();
    if (obstacle != null) {
      return obstacle;
    }
    ServerSession session = connection.backend.tracker().ask(connection.delegate);
    if (session == null) {
      return Reason.CATALOG_UNAVAILABLE;
    } else if (session.mayNameTemporaryRelation(text().body())) {
      return Reason.UNKNOWN_RELATION;
    }
    execution = describe(session);
    return execution == null ? Reason.UNSUPPORTED_CALL : null;
  }

  Execution execution() {
    return Objects.requireNonNull(execution);
  }

  /** Null if a value is missing, or cannot be sent twice. */
  private @Nullable Execution describe(ServerSession session) throws SQLException {
    BoundValues values = parameters.detach().orElse(null);
    if (values == null) {
      return null;
    }
    Attempts attempts = caller.attempts;
    Call call = new Call(values, attempts.maxRows(), attempts.fetchSize(), isServerPrepared());
    return new Execution(text(), call, session, connection.options);
  }

  private boolean isServerPrepared() {
    if (serverPrepared == null) {
      int threshold = caller.driverStatement.getPrepareThreshold();
      serverPrepared =
          mayBeServerPrepared()
              && (connection.backend.runs().reachesThreshold(scanned.sql(), threshold)
                  || preparedByDriver
                  || text().isExplain());
    }
    return serverPrepared;
  }

  private boolean mayBeServerPrepared() {
    return prepared
        && caller.driverStatement.getPrepareThreshold() > 0
        && !PinnedQuery.usesSimpleProtocol(connection.driverConnection, true);
  }

  /** What is left of the caller's timeouts; 0 once it has cancelled or closed. */
  long millisLeft() {
    try {
      return caller.attempts.isCancelled() ? 0 : caller.attempts.millisLeft();
    } catch (SQLException closed) {
      return 0;
    }
  }

  /** Sends the original, and takes no note of it. */
  T sendUntimed() throws SQLException {
    return caller.attempts.original(original);
  }

  /**
   * Sends the original, and hands it over if it was slow. For a quick one that is all the work.
   *
   * @param session as it is now, or null if that is unknown
   * @param leftAlone told why there is no winner, as far as is known afterwards; null for a run
   *     after another attempt, which is counted already and which nothing may stop
   * @return null if a rescue stopped it, in which case it has an {@link #execution}
   */
  @Nullable T sendTimed(
      Advisor advisor, @Nullable ServerSession session, @Nullable Consumer<Reason> leftAlone)
      throws SQLException {
    PgStatement statement = caller.driverStatement;
    int threshold = statement.getPrepareThreshold();
    // pgjdbc would have prepared the original by now, had no winner run in its place.
    boolean overdue = Boolean.TRUE.equals(serverPrepared) && !preparedByDriver;
    Reason reason = Reason.NOT_MEASURED_FASTER;
    long start = System.nanoTime();
    try {
      if (overdue) {
        statement.setPrepareThreshold(1);
      }
      T result =
          leftAlone == null || session == null
              ? sendUntimed()
              : sendWatched(advisor, session, start);
      reason = result == null ? null : arrived(advisor, session, System.nanoTime() - start);
      return result;
    } catch (SQLException e) {
      if (Errors.isCancel(e)) {
        reason =
            report(
                advisor,
                described(session),
                ObservedRun.cutShort(Recipe.NATIVE, System.nanoTime() - start));
      }
      throw e;
    } finally {
      if (overdue && !statement.isClosed()) {
        statement.setPrepareThreshold(threshold);
      }
      if (leftAlone != null && reason != null) {
        leftAlone.accept(reason);
      }
    }
  }

  private @Nullable T sendWatched(Advisor advisor, ServerSession session, long start)
      throws SQLException {
    Attempts attempts = caller.attempts;
    StoppableOriginal stoppable =
        outsideTransaction && accepts(false) ? attempts.stoppable(session) : null;
    if (stoppable == null) {
      return sendUntimed();
    }
    Execution known = execution;
    Supplier<@Nullable Execution> snapshot =
        known != null
            ? () -> known
            : new Snapshot(
                scanned.sql(),
                prepared,
                standardStrings,
                parameters.snapshot(),
                attempts.maxRows(),
                attempts.fetchSize(),
                preparedByDriver && mayBeServerPrepared(),
                session,
                connection.options);
    WatchedRun shown =
        advisor.watch(
            connection.backend.runs().slot, new WatchedRun.Caller(snapshot, stoppable), start);
    try {
      T result = attempts.original(original, stoppable);
      execution = result == null ? snapshot.get() : known;
      return result;
    } finally {
      shown.end();
    }
  }

  private Reason arrived(Advisor advisor, @Nullable ServerSession before, long nanos)
      throws SQLException {
    ServerSession session = before;
    boolean slow = false;
    try {
      slow = fetchesMore() || advisor.isSlow(scanned.sql(), prepared, nanos);
      if (slow && connection.backend.runs().affordsQuestion(nanos)) {
        // A statement that can be measured changes no setting, so the session is as it was.
        ServerSession asked = connection.backend.tracker().ask(connection.delegate);
        if (asked != null && (session == null || session.settings() == null)) {
          session = asked;
          execution = null;
        }
      }
    } catch (SQLException e) {
      // The statement has succeeded, unless its transaction has now failed.
      if (connection.driverConnection.getTransactionState() == TransactionState.FAILED) {
        throw e;
      }
    }
    Execution ran = slow ? described(session) : null;
    if (ran == null) {
      return Reason.NOT_MEASURED_FASTER;
    }
    Reason[] reason = {Reason.NOT_MEASURED_FASTER};
    whenRowsHaveArrived(Recipe.NATIVE, nanos, run -> reason[0] = report(advisor, ran, run));
    return reason[0];
  }

  private @Nullable Execution described(@Nullable ServerSession session) {
    if (execution == null && session != null) {
      Faults.contain(
          () -> {
            try {
              execution = describe(session);
            } catch (SQLException closed) {
              execution = null;
            }
          });
    }
    return execution;
  }

  private static Reason report(Advisor advisor, @Nullable Execution ran, ObservedRun run) {
    return ran != null && run.nanos() >= ObservedRun.SLOW_NANOS
        ? advisor.report(ran, run)
        : Reason.NOT_MEASURED_FASTER;
  }

  /** Whether the current result may have rows that are still to be fetched through a cursor. */
  private boolean fetchesMore() throws SQLException {
    int fetchSize = caller.attempts.fetchSize();
    return fetchSize > 0
        && caller.getResultSet() != null
        && caller.results.rowCount() >= fetchSize
        && caller.results.rowCount() != caller.attempts.maxRows();
  }

  /**
   * Calls back at once, or when a stream has been read to its end. One that is closed early says
   * nothing about the whole answer, which is what is measured.
   */
  void whenRowsHaveArrived(Recipe recipe, long nanos, Consumer<ObservedRun> listener) {
    boolean warmingUp = connection.backend.runs().isWarmingUp(execution(), recipe);
    FetchTimer.Listener ended =
        (fetchNanos, rows) ->
            listener.accept(new ObservedRun(recipe, nanos + fetchNanos, true, rows, warmingUp));
    try {
      if (fetchesMore()) {
        caller.results.onRowsEnd(ended);
      } else {
        ended.ended(0, caller.results.rowCount());
      }
    } catch (SQLException closed) {
      // The statement has succeeded, so another thread's closing it must not fail the call now.
    }
  }

  /** Makes a form's answer the statement's result. */
  T answer(Outcome.Answer answer, Recipe recipe) throws SQLException {
    answeredBy = recipe;
    answer.warnings().forEach(caller.driverStatement::addWarning);
    if (answer instanceof Outcome.Updated updated) {
      caller.results.substitute(updated.count());
      return Objects.requireNonNull(returns.count()).apply(updated.count());
    }
    ResultSet rows = ((Outcome.Rows) answer).rows();
    DpsubResultSet shown = caller.results.substitute(rows);
    if (!recipe.steps().isEmpty()) {
      OriginalColumns columns =
          new OriginalColumns(
              connection.driverConnection,
              text(),
              execution().call().bound(),
              caller.escapeProcessing());
      long thisCall = connection.calls();
      SqlAction<ResultSetMetaData> ask =
          () -> columns.orElse(rows.getMetaData(), connection.calls() == thisCall + 1);
      shown.describeBy(() -> connection.send(SessionEffect.NONE, ask));
    }
    return Objects.requireNonNull(returns.rows()).apply(rows);
  }

  LastRun lastRun() {
    Advisor advisor = connection.advisor();
    return new LastRun(
        answeredBy,
        advisor == null
            || execution == null
            || advisor.current(execution, () -> Long.MAX_VALUE).settled());
  }
}
