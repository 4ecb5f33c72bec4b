package io.dpsub.advisor.history;

/** Compares the application's runs of the plan that serves with what was expected of it. */
final class RunTrend {
  static final int RUNS_IN_A_ROW = 5;

  /** Keeps a hiccup of the machine from counting against a quick statement. */
  private static final long NOISE_NANOS = 1_000_000;

  private static final long UNKNOWN = Long.MAX_VALUE / 4;

  private final long retimedNanos;
  private long usualNanos;
  private int settlingRuns;
  private long warmUpNanos;
  private int warmUps;
  private int drifted;
  private int slower;
  private long fastestOfSlower;

  /** The time is that of a run of the original which has just lost, or 0. */
  RunTrend(long retimedNanos) {
    this.retimedNanos = retimedNanos;
  }

  /** Takes a run in; {@code rivalNanos} is the time that it must beat, or 0. */
  void add(long nanos, long rivalNanos) {
    if (rivalNanos > 0 && nanos > Math.max(rivalNanos, retimedNanos)) {
      fastestOfSlower = slower++ == 0 ? nanos : Math.min(fastestOfSlower, nanos);
    } else {
      slower = 0;
    }
    long expected =
        Math.min(
            settlingRuns == RUNS_IN_A_ROW ? usualNanos : UNKNOWN,
            warmUps > 0 ? warmUpNanos : UNKNOWN);
    drifted = nanos > 2 * expected + NOISE_NANOS ? drifted + 1 : 0;
    if (settlingRuns < RUNS_IN_A_ROW) {
      usualNanos += (nanos - usualNanos) / ++settlingRuns;
    }
  }

  /** Takes in a prepared run that was planned for its values, as later ones may not be. */
  void addWarmUp(long nanos) {
    if (warmUps < RUNS_IN_A_ROW) {
      warmUpNanos += (nanos - warmUpNanos) / ++warmUps;
    }
  }

  /** Whether the latest runs all took twice as long as the first ones. */
  boolean hasDrifted() {
    return drifted >= RUNS_IN_A_ROW;
  }

  /** The best time of the latest runs if they all lost to the rival, and otherwise 0. */
  long losingNanos() {
    return slower >= RUNS_IN_A_ROW ? fastestOfSlower : 0;
  }
}
