package io.dpsub.pin;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.sql.Types;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.jdbc.PgStatement;

/** Sends a statement in its envelope, in one call or in three, and picks out its answer. */
final class Transmission {
  private final BaseConnection connection;
  private final Pin pin;
  private final String sql;
  private final Delivery delivery;
  private final PgStatement statement;

  /** The opening while it is a call of its own. Its precondition can wait for locks. */
  private volatile @Nullable Statement opening;

  private volatile boolean cancelled;
  private boolean escapeProcessing = true;

  Transmission(BaseConnection connection, Pin pin, String sql, Delivery delivery)
      throws SQLException {
    this.connection = connection;
    this.pin = pin;
    this.sql = sql;
    this.delivery = delivery;
    Delivery.Kind kind = delivery.kind();
    int concurrency = ResultSet.CONCUR_READ_ONLY;
    Statement opened =
        kind.prepared()
            ? connection.prepareStatement(
                delivery.stepwise()
                    ? pin.hint() + sql
                    : delivery.envelope(pin, 0).withMarker(pin.hint(), sql),
                kind.type(),
                concurrency,
                kind.holdability())
            : connection.createStatement(kind.type(), concurrency, kind.holdability());
    statement = opened.unwrap(PgStatement.class);
    if (kind.forceBinary()) {
      statement.setPrepareThreshold(-1);
    }
  }

  PgStatement statement() {
    return statement;
  }

  void setEscapeProcessing(boolean enabled) throws SQLException {
    statement.setEscapeProcessing(enabled);
    escapeProcessing = enabled;
  }

  /** After an error, the envelope is left as far as it got. */
  Outcome.Answer send(int deadlineMillis) throws SQLException {
    Envelope envelope = delivery.envelope(pin, deadlineMillis);
    if (delivery.stepwise()) {
      return sendInSteps(envelope, deadlineMillis);
    }
    if (statement instanceof PreparedStatement prepared) {
      if (delivery.layout().timed()) {
        prepared.setObject(1, deadlineMillis == 0 ? null : deadlineMillis, Types.INTEGER);
      }
      prepared.execute();
    } else if (delivery.kept()) {
      new KeptEnvelope(connection, statement, escapeProcessing)
          .execute(
              envelope.statements(deadlineMillis, pin.hint() + sql), envelope.openingStatements());
    } else {
      statement.execute(envelope.around(envelope.opening(deadlineMillis), pin.hint() + sql));
    }
    for (int i = 0; i < envelope.openingStatements(); i++) {
      statement.getMoreResults();
    }
    return answer(null);
  }

  private Outcome.Answer sendInSteps(Envelope envelope, int deadlineMillis) throws SQLException {
    Commands commands = new Commands(connection);
    long timeout = statement.getQueryTimeoutMs();
    int fetchSize = statement.getFetchSize();
    long start = System.nanoTime();
    try (PgStatement step = commands.open()) {
      opening = step;
      step.setQueryTimeoutMs(timeout);
      Commands.send(step, envelope.opening(deadlineMillis));
    } finally {
      opening = null;
    }
    try {
      statement.setQueryTimeoutMs(CallTime.after(timeout, CallTime.millisSince(start)));
      // A cursor would not outlive a transaction of ours.
      statement.setFetchSize(delivery.scope() == UndoScope.OWN_TRANSACTION ? 0 : fetchSize);
      if (cancelled) {
        throw Errors.cancelled();
      } else if (statement instanceof PreparedStatement prepared) {
        prepared.execute();
      } else {
        statement.execute(pin.hint() + sql);
      }

    } finally {
      if (!statement.isClosed()) {
        statement.setQueryTimeoutMs(timeout);
        statement.setFetchSize(fetchSize);
      }
    }
    // The server ends a query, and says so, only when the next statement arrives.
    return answer(commands.send(envelope.closing()));
  }

  private Outcome.Answer answer(@Nullable SQLWarning ofClosing) throws SQLException {
    List<SQLWarning> warnings = QueryWarnings.of(statement.getWarnings(), ofClosing);
    ResultSet rows = statement.getResultSet();
    if (rows == null) {
      return new Outcome.Updated(statement.getLargeUpdateCount(), warnings);
    }
    rows.setFetchSize(statement.getFetchSize());
    return new Outcome.Rows(rows, warnings);
  }

  boolean isCancelled() {
    return cancelled;
  }

  void cancel() throws SQLException {
    cancelled = true;
    Statement step = opening;
    (step == null ? statement : step).cancel();
  }

  void close() throws SQLException {
    cancel();
    statement.close();
  }
}
