package io.dpsub.evaluate;

import io.dpsub.rewrite.Recipe;

/**
 * How far a recipe was measured. It holds nothing of the statement's values, so it may be stored.
 *
 * @param nanos the deadline that it passed, or else the time of its screening, or 0 if it has none
 */
public record Tried(Recipe recipe, Result result, long nanos) {
  /** What the latest run of it came to. */
  public enum Result {
    /** It passed a deadline, and may get a longer one. */
    OVERRAN,
    /** It finished its screening, and may be confirmed. */
    FINISHED,
    /** It is not run again: it lost a confirmation, failed, or repeats another's plan. */
    OUT
  }

  static Tried overran(Recipe recipe, long deadlineNanos) {
    return new Tried(recipe, Result.OVERRAN, deadlineNanos);
  }

  static Tried took(Recipe recipe, long nanos) {
    return new Tried(recipe, Result.FINISHED, Math.max(1, nanos));
  }

  static Tried out(Recipe recipe) {
    return new Tried(recipe, Result.OUT, 0);
  }

  boolean finished() {
    return result == Result.FINISHED;
  }
}
