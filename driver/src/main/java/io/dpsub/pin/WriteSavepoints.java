package io.dpsub.pin;

import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;

/**
 * Counts the savepoints that writes have used in one connection's transaction. Each takes a
 * transaction id, and past 64 of them every session on the server gets slower.
 */
public final class WriteSavepoints {
  private static final int MOST = 32;

  private int used;

  /** To be called before each statement. */
  public void resetIfIdle(BaseConnection connection) {
    if (used > 0 && connection.getTransactionState() == TransactionState.IDLE) {
      used = 0;
    }
  }

  /** Takes one, if any is left. */
  boolean take() {
    if (used == MOST) {
      return false;
    }
    used++;
    return true;
  }
}
