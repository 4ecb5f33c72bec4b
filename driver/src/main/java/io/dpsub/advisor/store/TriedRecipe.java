package io.dpsub.advisor.store;

import io.dpsub.rewrite.Recipe;

/**
 * A recipe that was measured and did not win.
 *
 * @param nanos its time if it finished, or the deadline that it missed; 0 if unknown
 */
public record TriedRecipe(Recipe recipe, Ending ending, long nanos) {
  /** How its longest run ended. */
  public enum Ending {
    FINISHED,
    OVERRAN,
    FAILED,
    /** It gave another answer than the original, and must never run. */
    DIFFERED
  }

  public static TriedRecipe finished(Recipe recipe, long nanos) {
    return new TriedRecipe(recipe, Ending.FINISHED, nanos);
  }

  public static TriedRecipe overran(Recipe recipe, long deadlineNanos) {
    return new TriedRecipe(recipe, Ending.OVERRAN, deadlineNanos);
  }

  /** Whether it must not be tried again, however much time there is. */
  public boolean retired() {
    return ending == Ending.FAILED || ending == Ending.DIFFERED;
  }

  /** Its time, or 0 if it never finished. */
  public long finishedNanos() {
    return ending == Ending.FINISHED ? nanos : 0;
  }
}
