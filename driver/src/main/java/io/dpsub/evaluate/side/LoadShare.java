package io.dpsub.evaluate.side;

import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * Keeps learning to a small share of a server on which work has to wait. Beside n sessions that
 * compete for its processors, k processes of ours take k / (n + k) of it.
 */
final class LoadShare {
  private static final double SHARE = 0.02;

  /** One on the server and one in the JVM, which may be on the same machine. */
  private static final double PROCESSES = 2;

  /** A JVM's first job loads and compiles the optimizer, so that share is saved up in advance. */
  private static final long FIRST_WAIT_NANOS = TimeUnit.SECONDS.toNanos(30);

  /** Even a saturated server looks quiet at some moments. */
  private static final long MEMORY_NANOS = TimeUnit.SECONDS.toNanos(3);

  private static final long QUIET_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final LongSupplier clock;
  private long paidAt;
  private long unpaidNanos;
  private long workedUntil;
  private volatile long busyUntil;
  private long quietUntil;
  private int competing;

  LoadShare(LongSupplier clock) {
    this.clock = clock;
    workedUntil = clock.getAsLong();
    busyUntil = workedUntil;
    quietUntil = workedUntil;
    paidAt = workedUntil + FIRST_WAIT_NANOS;
  }

  /** What was done since the last look is paid for if this one finds the server busy. */
  synchronized boolean admits(int competingSessions) {
    long now = clock.getAsLong();
    if (competingSessions > 0) {
      competing = competingSessions;
      busyUntil = now + MEMORY_NANOS;
    }
    boolean busy = now - busyUntil < 0;
    if (busy) {
      long pause = (long) (unpaidNanos * PROCESSES / (competing + PROCESSES) / SHARE);
      paidAt = (paidAt - workedUntil > 0 ? paidAt : workedUntil) + pause;
    }
    unpaidNanos = 0;
    quietUntil = busy ? now : now + QUIET_NANOS;
    return !busy || now - paidAt >= 0;
  }

  /** It takes no lock, since callers ask. */
  boolean wasBusyLately() {
    return clock.getAsLong() - busyUntil < 0;
  }

  /** Whether the server was quiet so recently that another look can be spared. */
  synchronized boolean wasJustQuiet() {
    return clock.getAsLong() - quietUntil < 0;
  }

  synchronized void worked(long nanos) {
    unpaidNanos += nanos;
    workedUntil = clock.getAsLong();
  }
}
