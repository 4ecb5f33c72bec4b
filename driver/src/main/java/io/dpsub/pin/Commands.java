package io.dpsub.pin;

import java.sql.SQLException;
import java.sql.SQLWarning;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.QueryExecutor;
import org.postgresql.core.TransactionState;
import org.postgresql.jdbc.AutoSave;
import org.postgresql.jdbc.PgStatement;

/** Sends statements of ours in calls of their own. */
record Commands(BaseConnection connection) {
  /**
   * Uses the simple protocol, in which nothing is described first and nothing is prepared, so that
   * nothing can have been deallocated.
   */
  @Nullable SQLWarning send(String sql) throws SQLException {
    try (PgStatement statement = open()) {
      send(statement, sql);
      return statement.getWarnings();
    }
  }

  /** For a command that may have to be cancelled. */
  static void send(PgStatement opened, String sql) throws SQLException {
    if (!sql.isEmpty()) {
      opened.executeWithFlags(sql, QueryExecutor.QUERY_EXECUTE_AS_SIMPLE);
    }
  }

  PgStatement open() throws SQLException {
    PgStatement statement = connection.createStatement().unwrap(PgStatement.class);
    statement.setEscapeProcessing(false);
    return statement;
  }

  /** Says whether there was a transaction. */
  boolean rollBack() throws SQLException {
    boolean open = connection.getTransactionState() != TransactionState.IDLE;
    if (open) {
      send("ROLLBACK" + Envelope.MARK);
    }
    return open;
  }

  /**
   * pgjdbc's savepoints would interleave with ours, in ways that differ from version to version:
   * releasing either takes the other with it.
   */
  <T> T withoutAutosave(SqlAction<T> call) throws SQLException {
    AutoSave autosave = connection.getAutosave();
    if (autosave == AutoSave.NEVER) {
      return call.call();
    }
    connection.setAutosave(AutoSave.NEVER);
    try {
      return call.call();
    } finally {
      connection.setAutosave(autosave);
    }
  }
}
