package io.dpsub.jdbc.session;

import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * Limits how often new connections to a database are asked about their session before a statement
 * has shown itself slow. The question costs the server as much as a login, so an application that
 * connects for each query must not pay it each time.
 */
public final class QuestionAllowance {
  /** Enough for a pool that starts. */
  private static final int BURST = 32;

  /** A question takes about 5 ms, so this is 1% of the time. */
  private static final long INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  private final LongSupplier clock;
  private long paidAt;

  public QuestionAllowance(LongSupplier nanoClock) {
    clock = nanoClock;
    paidAt = clock.getAsLong();
  }

  synchronized boolean take() {
    long now = clock.getAsLong();
    long owed = Math.max(0, paidAt - now) + INTERVAL_NANOS;
    if (owed > BURST * INTERVAL_NANOS) {
      return false;
    }
    paidAt = now + owed;
    return true;
  }
}
