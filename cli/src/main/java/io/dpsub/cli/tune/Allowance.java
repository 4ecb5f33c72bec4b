package io.dpsub.cli.tune;

import java.time.Duration;

/**
 * The time that some work may take.
 *
 * @param end by {@link System#nanoTime}
 */
record Allowance(long end) {
  static Allowance of(Duration budget) {
    return new Allowance(System.nanoTime() + budget.toNanos());
  }

  boolean lasts() {
    return left() > 0;
  }

  /** A part of what is left. */
  Allowance share(double fraction) {
    return new Allowance(System.nanoTime() + (long) (left() * Math.min(1, fraction)));
  }

  long left() {
    return end - System.nanoTime();
  }
}
