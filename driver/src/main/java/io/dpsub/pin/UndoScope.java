package io.dpsub.pin;

import java.sql.SQLException;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;

/** What an attempt runs in, which decides how it is undone. */
enum UndoScope {
  /** Autocommit: a transaction that the attempt begins and commits. */
  OWN_TRANSACTION,
  /** The caller's transaction, which the attempt is the first to use and so may roll back. */
  NEW_TRANSACTION,
  /** A savepoint in a transaction that is under way. */
  SAVEPOINT;

  static UndoScope of(BaseConnection connection) throws SQLException {
    if (connection.getTransactionState() != TransactionState.IDLE) {
      return SAVEPOINT;
    }
    return connection.getAutoCommit() ? OWN_TRANSACTION : NEW_TRANSACTION;
  }

  /** There a conflict with recovery inside a savepoint ends the session, not just the statement. */
  static boolean isStandby(BaseConnection connection) {
    return "on".equals(connection.getParameterStatus("in_hot_standby"));
  }
}
