package io.dpsub.evaluate;

import java.util.OptionalLong;

/**
 * The deadlines of screening: growing parts of the original's time, and none far beyond the best
 * time so far.
 *
 * @param barNanos the time to beat
 * @param led whether a rewrite has set it
 */
record Deadlines(long originalNanos, long barNanos, boolean led) {
  /** A shorter one could pass before the block that catches it has been entered. */
  static final long SHORTEST = 2_000_000;

  private static final double[] PARTS = {1 / 32.0, 1 / 8.0, 1 / 2.0, 1};
  private static final double FIRST_SIGHT_PART = 1 / 8.0;

  /** A plan that loses narrowly is left to finish, for the sizes that it shows. */
  private static final double PATIENCE = 1.3;

  private static final double LEAST_GROWTH = 1.5;

  /** Few plans are far faster than a good one, so only a far shorter deadline is worth a run. */
  private static final double LEAST_GROWTH_WHEN_LED = 8;

  long longest() {
    return Math.max(SHORTEST, Math.min((long) (PATIENCE * barNanos), originalNanos));
  }

  /**
   * The next deadline for a plan, or nothing if it has had its last.
   *
   * @param overranNanos the deadline that it has passed, or 0
   * @param planningNanos what it spends before it reads a row
   * @param planningCounts false if it is planned before its deadline starts
   */
  OptionalLong after(long overranNanos, long planningNanos, boolean planningCounts) {
    long within = planningCounts ? planningNanos : 0;
    for (double part : PARTS) {
      long deadline = of(part, within);
      // Under its fixed costs, a short run saves little against the next longer one.
      boolean worthIt = part == 1 || part * originalNanos > planningNanos + SHORTEST;
      if (worthIt && deadline >= LEAST_GROWTH * overranNanos && deadline > within) {
        return OptionalLong.of(deadline);
      }
    }
    return OptionalLong.empty();
  }

  /** The longest for a statement that has run only once. */
  long atFirstSight(long planningNanos) {
    return unrounded(FIRST_SIGHT_PART, planningNanos);
  }

  private long of(double part, long planningNanos) {
    long deadline = unrounded(part, planningNanos);
    double growth = led ? LEAST_GROWTH_WHEN_LED : LEAST_GROWTH;
    return growth * deadline > longest() ? longest() : deadline;
  }

  private long unrounded(double part, long planningNanos) {
    return Math.max(SHORTEST, planningNanos + (long) (part * originalNanos));
  }
}
