package io.dpsub.jdbc;

import io.dpsub.advisor.Execution;
import io.dpsub.jdbc.capture.WorkloadRecorder;
import io.dpsub.jdbc.parameter.Parameters;
import io.dpsub.jdbc.session.SessionTracker;
import io.dpsub.monitor.Faults;
import io.dpsub.monitor.Monitor;
import io.dpsub.pin.PinnedQuery;
import io.dpsub.pin.ServerSession;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.StatementText;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;
import org.postgresql.jdbc.PgStatement;

/** Whether the state of the statement and its session allows a rewrite, whatever the text says. */
sealed interface Situation {
  record Closed(Reason reason) implements Situation {}

  record Open(Execution execution, ServerSession session) implements Situation {}

  static Situation of(DpsubStatement caller, StatementText text, Parameters parameters)
      throws SQLException {
    DpsubConnection connection = caller.connection;
    BaseConnection base = connection.driverConnection;
    SessionTracker tracker = connection.backend.tracker();
    connection.catchUp();
    if (!Monitor.global().isEnabled() || text.directive() == StatementText.Directive.OFF) {
      return new Closed(Reason.TURNED_OFF);
    } else if (base.getTransactionState() == TransactionState.FAILED) {
      return new Closed(Reason.FAILED_TRANSACTION);
    } else if (caller.getResultSetConcurrency() != ResultSet.CONCUR_READ_ONLY) {
      return new Closed(Reason.UPDATABLE_RESULT);
    } else if (!parameters.canRepeat(0)
        || text.standardStrings() != base.getStandardConformingStrings()) {
      return new Closed(Reason.UNSUPPORTED_CALL);
    } else if (tracker.hasUncommittedDdl()) {
      return new Closed(Reason.CATALOG_UNAVAILABLE);
    }
    ServerSession session = tracker.ask(connection.delegate);
    if (session == null) {
      return new Closed(Reason.CATALOG_UNAVAILABLE);
    } else if (session.mayNameTemporaryRelation(text.body())) {
      return new Closed(Reason.UNKNOWN_RELATION);
    }

    Path capture = connection.options.capture();
    if (capture != null && !text.isExplain()) {
      Faults.contain(
          () ->
              WorkloadRecorder.of(capture)
                  .record(text, parameters.typedValues(), session.context()));
    }
    List<@Nullable Object> values = parameters.values();
    return new Open(execution(caller, text, values, session), session);
  }

  private static Execution execution(
      DpsubStatement caller,
      StatementText text,
      List<@Nullable Object> values,
      ServerSession session)
      throws SQLException {
    BaseConnection base = caller.connection.driverConnection;
    PgStatement statement = caller.driverStatement;
    boolean extended = !PinnedQuery.usesSimpleProtocol(base, text.prepared());
    boolean inTransaction = PinnedQuery.inTransaction(base);
    boolean streamed =
        extended
            && inTransaction
            && statement.getFetchSize() > 0
            && statement.getResultSetType() == ResultSet.TYPE_FORWARD_ONLY
            && statement.getResultSetHoldability() != ResultSet.HOLD_CURSORS_OVER_COMMIT;
    // The socket's timeout ends the connection, so a trial and its fallback must fit that too.
    long limit = 0;
    for (long millis :
        new long[] {
          statement.getQueryTimeoutMs(),
          session.statementTimeout().toMillis(),
          base.getNetworkTimeout()
        }) {
      limit = millis > 0 && (limit == 0 || millis < limit) ? millis : limit;
    }
    return new Execution(
        text,
        values,
        session.context(),
        streamed,
        statement.getMaxRows() > 0,
        Duration.ofMillis(limit),
        extended && text.prepared() ? statement.getPrepareThreshold() : 0,
        inTransaction,
        caller.connection.backend.runs());
  }
}
