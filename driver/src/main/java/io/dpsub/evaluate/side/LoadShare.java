package io.dpsub.evaluate.side;

import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * Keeps measuring to a small share of a busy server. SQL cannot tell how many cores a server has,
 * so the worst is assumed: that all sessions compete for the same ones. Beside n busy sessions, a
 * measurement with k processes then takes k / (n + k) of the server while it runs.
 */
final class LoadShare {
  /** One is the application's slow statement, which a rescue runs beside. */
  static final int FEWEST_BUSY = 2;

  private static final double SHARE = 0.04;

  /** A leader and the two parallel workers that it has by default. */
  private static final double PROCESSES = 3;

  /** The wait that may be run up at once, so that a rescue is possible on a busy server. */
  private static final long BURST_NANOS = TimeUnit.SECONDS.toNanos(3);

  private final LongSupplier clock;
  private long paidAt;

  LoadShare(LongSupplier clock) {
    this.clock = clock;
    paidAt = clock.getAsLong();
  }

  /** A measurement has run this long beside so many busy sessions. */
  synchronized void used(long nanos, int busySessions) {
    if (busySessions >= FEWEST_BUSY) {
      long now = clock.getAsLong();
      double taken = nanos * PROCESSES / (busySessions + PROCESSES);
      paidAt = (paidAt - now > 0 ? paidAt : now) + (long) (taken / SHARE);
    }
  }

  /** Whether a measurement may start beside so many busy sessions. */
  synchronized boolean allows(int busySessions) {
    return busySessions < FEWEST_BUSY || paidAt - clock.getAsLong() < BURST_NANOS;
  }
}
