package io.dpsub.plan.search;

import java.time.Duration;

/**
 * A planning time that is spent by counting work, so that a cold or busy JVM picks the same plan as
 * a warm one. The clock is only a backstop.
 */
final class SearchAllowance {
  // What each step takes under the driver's cost model on a warm JVM.
  private static final long NANOS_PER_SET = 600;
  private static final long NANOS_PER_PAIR = 45;

  private static final long BACKSTOP_FACTOR = 100;
  private static final Duration LONGEST = Duration.ofHours(1);

  private final long nanos;
  private final long start = System.nanoTime();

  SearchAllowance(Duration time) {
    nanos = (time.compareTo(LONGEST) < 0 ? time : LONGEST).toNanos();
  }

  /** Whether there is time to estimate so many sets and to try so many pairs of them. */
  boolean covers(long sets, long pairs) {
    return sets * NANOS_PER_SET + pairs * NANOS_PER_PAIR < nanos;
  }

  boolean isOverdue() {
    return System.nanoTime() - start > nanos * BACKSTOP_FACTOR;
  }
}
