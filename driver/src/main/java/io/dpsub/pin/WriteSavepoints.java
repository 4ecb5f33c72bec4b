package io.dpsub.pin;

/**
 * Counts the savepoints that writes have used in one connection's transaction. Each takes a
 * transaction id, and past 64 of them every session on the server gets slower.
 */
public final class WriteSavepoints {
  private static final int MOST = 32;

  private int used;

  /** To be called whenever the connection is found outside a transaction. */
  public void reset() {
    used = 0;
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
