package io.dpsub.evaluate;

import io.dpsub.rewrite.Recipe;

/**
 * What is known of a statement's original, and of the plan that serves it.
 *
 * @param winner the plan that serves, which may be the original
 * @param originalFinished false if {@code originalNanos} is only a lower bound
 * @param compared whether the winner gave the original's answer, and one that empty tables would
 *     not
 */
public record Standing(
    Recipe winner,
    long winnerNanos,
    long originalNanos,
    boolean originalFinished,
    boolean compared) {

  /** A plan serves uncompared only once an original that has not finished is this far behind it. */
  public static final int MARGIN_OVER_A_BOUND = 2;

  /** Times of one plan that are this many times apart were not taken alike. */
  static final int FAR = 4;

  private static final long FAR_AT_LEAST_NANOS = 5_000_000;

  /** The original serves, and took this long, or had run this long when it was given up. */
  public static Standing ofOriginal(long nanos, boolean finished) {
    return new Standing(Recipe.NATIVE, nanos, nanos, finished, true);
  }

  /** The same original, behind this plan. */
  public Standing wonBy(Recipe plan, long nanos, boolean equal) {
    return new Standing(plan, nanos, originalNanos, originalFinished, equal);
  }

  public Standing withoutWinner() {
    return ofOriginal(originalNanos, originalFinished);
  }

  public Standing withWinnerTime(long nanos) {
    return wonBy(winner, nanos, compared);
  }

  public Standing withComparison(boolean equal) {
    return wonBy(winner, winnerNanos, equal);
  }

  /** While the original serves, its time is the winner's too. */
  public Standing withOriginal(long nanos, boolean finished) {
    return new Standing(winner, winner.isNative() ? nanos : winnerNanos, nanos, finished, compared);
  }

  /** Whether a run of the original in this time must have been of something else. */
  boolean isFarAbove(long nanos) {
    return isFarAbove(originalNanos, nanos);
  }

  /** Whether two times are too far apart for what was measured on one to hold for the other. */
  public static boolean isFarAbove(long nanos, long otherNanos) {
    return nanos > FAR * otherNanos + FAR_AT_LEAST_NANOS;
  }
}
