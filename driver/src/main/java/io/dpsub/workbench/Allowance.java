package io.dpsub.workbench;

import java.time.Duration;

/**
 * The time that some work may take.
 *
 * @param end by {@link System#nanoTime}
 */
public record Allowance(long end) {
  public static Allowance of(Duration budget) {
    return new Allowance(System.nanoTime() + budget.toNanos());
  }

  public boolean lasts() {
    return left() > 0;
  }

  /** A part of what is left. */
  public Allowance share(double fraction) {
    return new Allowance(System.nanoTime() + (long) (left() * Math.min(1, fraction)));
  }

  public long left() {
    return end - System.nanoTime();
  }
}
