package io.dpsub.advisor.store;

import io.dpsub.evaluate.Tried;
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
    /** It is not run again until the search reopens. */
    LOST,
    FAILED,
    /** It gave another answer than the original, and must never run. */
    DIFFERED
  }

  public static TriedRecipe of(Tried tried) {
    Ending ending =
        switch (tried.result()) {
          case OVERRAN -> Ending.OVERRAN;
          case FINISHED -> Ending.FINISHED;
          case OUT -> Ending.LOST;
        };
    return new TriedRecipe(tried.recipe(), ending, tried.nanos());
  }

  public Tried toTried() {
    Tried.Result result =
        switch (ending) {
          case OVERRAN -> Tried.Result.OVERRAN;
          case FINISHED -> Tried.Result.FINISHED;
          case LOST, FAILED, DIFFERED -> Tried.Result.OUT;
        };
    return new Tried(recipe, result, nanos);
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
    return ending == Ending.FINISHED || ending == Ending.LOST ? nanos : 0;
  }
}
