package io.dpsub.pin;

import java.sql.SQLException;
import java.util.List;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;

/** Brings a connection back to where it was before an envelope that ended in an error. */
record Undo(BaseConnection connection, UndoScope scope) {
  private static final int FIRST_WITH_TRANSACTION_TIMEOUT = 170_000;
  private static final String TIMEOUT = "transaction_timeout";
  private static final String PROBE = "dpsub_probe";

  /** Any error stops the timer. Assigning the setting starts it, unless it is running. */
  private static final String RESTART_TIMER =
      Envelope.evaluate(
          List.of(
              Envelope.assign(Envelope.saved(TIMEOUT), Envelope.current(TIMEOUT)),
              Envelope.assign(
                  TIMEOUT,
                  ("CASE WHEN %1$s IS NULL THEN 0 ELSE greatest(1, %1$s - 1000 *"
                          + " pg_catalog.date_part('epoch', pg_catalog.clock_timestamp() -"
                          + " pg_catalog.now()))::pg_catalog.int4 END::pg_catalog.text")
                      .formatted(Envelope.millis(TIMEOUT))),
              Envelope.assign(TIMEOUT, Envelope.current(Envelope.saved(TIMEOUT)))));

  /** For an attempt that will be made good by another. */
  void completely() throws SQLException {
    Commands commands = new Commands(connection);
    if (scope == UndoScope.SAVEPOINT) {
      if (connection.getTransactionState() == TransactionState.FAILED) {
        backTo(Envelope.SAVEPOINT);
      } else {
        // After an error in the client, none, some or all of the envelope has run.
        commands.send("SAVEPOINT " + PROBE + Envelope.MARK);
        try {
          backTo(Envelope.SAVEPOINT);
        } catch (SQLException noSuchSavepoint) {
          backTo(PROBE);
        }
      }
    } else {
      commands.rollBack();
    }
  }

  /** For an error that goes to the caller, whose transaction must fail as it would with pgjdbc. */
  void asTheOriginalWould(boolean autosaves) throws SQLException {
    boolean staysFailed =
        scope != UndoScope.OWN_TRANSACTION
            && connection.getTransactionState() == TransactionState.FAILED
            && !autosaves;
    if (!staysFailed && !connection.isClosed()) {
      completely();
    }
  }

  private void backTo(String savepoint) throws SQLException {
    String end = savepoint + Envelope.MARK;
    boolean timed =
        connection.getQueryExecutor().getServerVersionNum() >= FIRST_WITH_TRANSACTION_TIMEOUT;
    new Commands(connection)
        .send("ROLLBACK TO " + end + ";RELEASE " + end + (timed ? ";" + RESTART_TIMER : ""));
  }
}
