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
  private static final int FEWEST_BUSY = 2;

  private static final double SHARE = 0.04;

  /** A leader and the two parallel workers that it has by default. */
  private static final double PROCESSES = 3;

  /** The wait that may be run up at once, so that a rescue is possible on a busy server. */
  private static final long BURST_NANOS = TimeUnit.SECONDS.toNanos(3);

  /** Even a saturated server looks quiet at some moments. */
  private static final long MEMORY_NANOS = TimeUnit.MILLISECONDS.toNanos(1500);

  private final LongSupplier clock;
  private long paidAt;
  private long countedUntil;
  private int lastBusy;
  private long lastBusyAt;

  LoadShare(LongSupplier clock) {
    this.clock = clock;
    paidAt = clock.getAsLong();
  }

  /** Whether a measurement may start beside so many busy sessions. If so, its time starts now. */
  synchronized boolean admits(int busySessions) {
    countedUntil = clock.getAsLong();
    return busy(busySessions) == 0 || paidAt - countedUntil < BURST_NANOS;
  }

  /** The measurement has run until now. Zero sessions will do where nobody has looked. */
  synchronized void ran(int busySessions) {
    long now = clock.getAsLong();
    int busy = busy(busySessions);
    if (busy > 0) {
      double taken = (now - countedUntil) * PROCESSES / (busy + PROCESSES);
      paidAt = (paidAt - now > 0 ? paidAt : now) + (long) (taken / SHARE);
    }
    countedUntil = now;
  }

  private int busy(int seen) {
    long now = clock.getAsLong();
    if (seen >= FEWEST_BUSY) {
      lastBusy = seen;
      lastBusyAt = now;
    }
    return now - lastBusyAt < MEMORY_NANOS ? lastBusy : 0;
  }
}
