package io.dpsub.cli.ab;

import java.time.Duration;
import java.util.function.LongSupplier;

/**
 * Shares out the time for a workload: a multiple of one native pass, plus a fixed part. What one
 * query leaves or overdraws is passed on to the later ones.
 */
final class TimeBudget {
  private static final int PASSES = 10;

  /** Both sides run up to ten times before the server keeps a plan, and learning starts anew. */
  private static final int PREPARED_PASSES = 30;

  /** This much of the fixed part is kept for repeats, so that learning cannot use it up. */
  private static final double FOR_REPEATS = 0.3;

  /** Many queries need less than an even share of the spare time, so each may take two. */
  private static final double SHARES = 2;

  private final LongSupplier clock;
  private final boolean limited;
  private final int passes;
  private final double repeatMillis;
  private boolean repeating;
  private int remaining;
  private double earnedUntil;
  private double queryEnd;
  private double nativeMillis;

  /** The clock gives nanoseconds. */
  TimeBudget(AbSettings settings, int queries, LongSupplier clock) {
    this.clock = clock;
    Duration extra = settings.extraTime();
    double fixedMillis = extra == null ? 0 : (double) extra.toMillis();
    limited = extra != null;
    repeatMillis = FOR_REPEATS * fixedMillis / Math.max(1, queries);
    passes = settings.prepared() ? PREPARED_PASSES : PASSES;
    remaining = queries;
    earnedUntil = now() + (1 - FOR_REPEATS) * fixedMillis;
  }

  /** A query has had its first native run, which took this long. */
  void begin(double firstMillis) {
    double start = now() - firstMillis;
    double spare = earnedUntil - start;
    nativeMillis = firstMillis;
    repeating = false;
    queryEnd = start + passes * firstMillis + spare * SHARES / (remaining + SHARES - 1);
  }

  /** The query is done. Its first run may have been cold, so its usual time is what counts. */
  void end(double usualMillis) {
    earnedUntil += passes * usualMillis + repeatMillis;
    remaining--;
  }

  /** Whether a further pair of timed runs fits. */
  boolean allowsRound(double dpsubMillis) {
    if (!repeating) {
      repeating = true;
      queryEnd = Math.max(queryEnd, now()) + repeatMillis;
    }
    return allows(nativeMillis + dpsubMillis);
  }

  /**
   * Whether a further learning run fits, with the measuring that it pays for, and leaves time for a
   * warm-up and two timed runs of each side.
   */
  boolean allowsLearning(double dpsubMillis) {
    return allows(dpsubMillis + nativeMillis + 2 * nativeMillis + 3 * dpsubMillis);
  }

  private boolean allows(double millis) {
    return !limited || now() + millis <= queryEnd;
  }

  private double now() {
    return clock.getAsLong() / 1e6;
  }
}
