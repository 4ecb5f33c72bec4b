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

  /** Times of one plan that are this many times apart were not taken alike. */
  static final int FAR = 4;

  private static final long FAR_AT_LEAST_NANOS = 5_000_000;

  /** The original serves, and took this long, or had run this long when it was given up. */
  public static Standing ofOriginal(long nanos, boolean finished) {
    return new Standing(Recipe.NATIVE, nanos, nanos, finished, true);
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
