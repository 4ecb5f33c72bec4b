package io.dpsub.evaluate;

/**
 * What confirming takes, and how long its runs may last.
 *
 * @param longestRun in nanoseconds; an original that is known to take longer is not run
 */
record Costs(Credit credit, long longestRun) {
  /** A passed deadline wastes the run and is logged, so a hiccup must not pass it. */
  private static final long GRACE = 200_000_000;

  private static final double RESERVE = 1.1;

  /** One run of the original; one that has never finished gets far longer than so far. */
  long ofOriginal(Standing standing) {
    long nanos = standing.originalNanos();
    return standing.originalFinished()
        ? (long) (RESERVE * nanos)
        : Math.min(Standing.FAR * nanos, longestRun);
  }

  /** The same beside a challenger, which one that has never finished need only fall behind. */
  long ofOriginal(Standing standing, long challengerNanos) {
    long behind = (long) (RESERVE * Standing.MARGIN_OVER_A_BOUND * challengerNanos);
    return standing.originalFinished() || behind <= standing.originalNanos()
        ? ofOriginal(standing)
        : Math.min(ofOriginal(standing), behind);
  }

  boolean originalCanRun(Standing standing) {
    return standing.originalNanos() < longestRun;
  }

  /** A confirmation that has begun, and cannot do without the original, may overdraw a little. */
  boolean affordsOriginal(Standing standing, long neededNanos, boolean dispensable) {
    return originalCanRun(standing) && credit.left() * (dispensable ? RESERVE : 2) >= neededNanos;
  }

  /** Some times what is expected, as far as the credit goes. */
  long deadline(long expectedNanos, int times) {
    long affordable = Math.max(credit.left(), expectedNanos * 3 / 2);
    return Math.min(longestRun, Math.min(times * expectedNanos, affordable) + GRACE);
  }
}
