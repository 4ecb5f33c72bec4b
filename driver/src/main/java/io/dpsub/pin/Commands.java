package io.dpsub.pin;

import java.sql.SQLException;
import java.sql.SQLWarning;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.BaseStatement;
import org.postgresql.core.QueryExecutor;
import org.postgresql.core.TransactionState;
import org.postgresql.jdbc.AutoSave;

/** Sends statements of ours in calls of their own. */
record Commands(BaseConnection connection) {
  /**
   * Uses the simple protocol, in which nothing is described first and nothing is prepared, so that
   * nothing can have been deallocated.
   */
  @Nullable SQLWarning send(String sql) throws SQLException {
    if (sql.isEmpty()) {
      return null;
    }
    try (BaseStatement statement = connection.createStatement().unwrap(BaseStatement.class)) {
      statement.setEscapeProcessing(false);
      statement.executeWithFlags(sql, QueryExecutor.QUERY_EXECUTE_AS_SIMPLE);
      return statement.getWarnings();
    }
  }

  void rollBack() throws SQLException {
    if (connection.getTransactionState() != TransactionState.IDLE) {
      send("ROLLBACK" + Envelope.MARK);
    }
  }

  /**
   * pgjdbc's savepoints would interleave with ours, in ways that differ from version to version:
   * releasing either takes the other with it.
   */
  <T> T withoutAutosave(SqlCall<T> call) throws SQLException {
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
