package io.dpsub.jdbc;

import io.dpsub.advisor.statement.Execution;
import io.dpsub.evaluate.Call;
import io.dpsub.jdbc.parameter.Parameters;
import io.dpsub.monitor.Monitor;
import io.dpsub.pin.BoundValues;
import io.dpsub.pin.PinnedQuery;
import io.dpsub.pin.ServerSession;
import io.dpsub.rewrite.Recipe;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.StatementText;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;
import org.postgresql.jdbc.PgStatement;

/** One execution of the caller's statement. Nothing is worked out until somebody asks for it. */
final class StatementCall {
  final DpsubStatement caller;
  final DpsubConnection connection;
  final String sql;
  final Parameters parameters;

  /** Whether pgjdbc's own count says that the server keeps a plan. Running it moves that count. */
  private final boolean preparedByDriver;

  private @Nullable StatementText text;
  private @Nullable Boolean serverPrepared;

  StatementCall(DpsubStatement caller, String sql, Parameters parameters) {
    this.caller = caller;
    this.sql = sql;
    this.parameters = parameters;
    connection = caller.connection;
    preparedByDriver = caller.driverStatement.isUseServerPrepare();
  }

  boolean isPrepared() {
    return caller instanceof PreparedStatement;
  }

  StatementText text() {
    if (text == null) {
      text =
          StatementText.of(
              sql, isPrepared(), connection.driverConnection.getStandardConformingStrings());
    }
    return text;
  }

  /** Why it is sent as written, from what takes no more than a look at a few fields; or null. */
  @Nullable Reason obstacle() throws SQLException {
    connection.catchUp();
    if (!Monitor.global().isEnabled()) {
      return Reason.TURNED_OFF;
    } else if (connection.driverConnection.getTransactionState() == TransactionState.FAILED) {
      return Reason.FAILED_TRANSACTION;
    } else if (caller.getResultSetConcurrency() != ResultSet.CONCUR_READ_ONLY) {
      return Reason.UPDATABLE_RESULT;
    }
    return connection.backend.tracker().hasUncommittedDdl() ? Reason.CATALOG_UNAVAILABLE : null;
  }

  /** Takes a close look before the statement is sent, which may cost a round trip. */
  Eligibility examine() throws SQLException {
    Reason obstacle =
        text().directive() == StatementText.Directive.OFF ? Reason.TURNED_OFF : obstacle();
    if (obstacle != null) {
      return new Eligibility.Ineligible(obstacle);
    }
    ServerSession session = connection.backend.tracker().ask(connection.delegate);
    if (session == null) {
      return new Eligibility.Ineligible(Reason.CATALOG_UNAVAILABLE);
    } else if (session.mayNameTemporaryRelation(text().body())) {
      return new Eligibility.Ineligible(Reason.UNKNOWN_RELATION);
    }
    Execution execution = describe(session);
    return execution == null
        ? new Eligibility.Ineligible(Reason.UNSUPPORTED_CALL)
        : new Eligibility.Eligible(execution);
  }

  /** Null if a value is missing, or cannot be sent twice. */
  @Nullable Execution describe(ServerSession session) throws SQLException {
    BoundValues values = parameters.detach().orElse(null);
    if (values == null) {
      return null;
    }
    int fetchSize = caller.attempts.streams() ? caller.driverStatement.getFetchSize() : 0;
    Call call = new Call(values, caller.attempts.maxRows(), fetchSize, isServerPrepared());
    return new Execution(text(), call, session, connection.options);
  }

  /** Whether pgjdbc would have prepared the original by now, had no winner run in its place. */
  boolean needsPreparing() {
    return Boolean.TRUE.equals(serverPrepared) && !preparedByDriver;
  }

  private boolean isServerPrepared() {
    if (serverPrepared == null) {
      PgStatement statement = caller.driverStatement;
      BaseConnection base = connection.driverConnection;
      int threshold = statement.getPrepareThreshold();
      serverPrepared =
          isPrepared()
              && threshold > 0
              && !PinnedQuery.usesSimpleProtocol(base, true)
              && (connection.backend.runs().reachesThreshold(sql, threshold)
                  || preparedByDriver
                  || text().isExplain());
    }
    return serverPrepared;
  }

  /** What is left of the caller's timeouts; 0 once it has cancelled or closed. */
  long millisLeft() {
    try {
      return caller.attempts.isCancelled() ? 0 : caller.attempts.millisLeft();
    } catch (SQLException closed) {
      return 0;
    }
  }

  /** Counts a prepared run of a plan, and says whether it still pays for planning. */
  boolean isWarmingUp(Execution execution, Recipe recipe) {
    return connection.backend.runs().isWarmingUp(execution, recipe);
  }

  /** Whether the current result may have rows that are still to be fetched through a cursor. */
  boolean fetchesMore() throws SQLException {
    return caller.attempts.streams()
        && caller.getResultSet() != null
        && caller.rowCount() >= caller.driverStatement.getFetchSize()
        && caller.rowCount() != caller.attempts.maxRows();
  }

  /** Told the time of the fetches, and the rows or the update count. */
  interface Arrival {
    void arrived(long fetchNanos, long rows);
  }

  /**
   * Calls back at once, or when a stream has been read to its end. One that is closed early says
   * nothing about the whole answer, which is what is measured.
   */
  void whenRowsHaveArrived(Arrival arrival) {
    try {
      if (!fetchesMore()) {
        arrival.arrived(0, caller.rowCount());
        return;
      }
      caller.onRowsEnd(
          (fetchNanos, rows, exhausted) -> {
            if (exhausted) {
              arrival.arrived(fetchNanos, rows);
            }
          });
    } catch (SQLException closed) {
      // The statement has succeeded, so another thread's closing it must not fail the call now.
    }
  }
}
