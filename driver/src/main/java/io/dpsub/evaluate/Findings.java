package io.dpsub.evaluate;

import io.dpsub.rewrite.Recipe;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a job came to. What was tried is in the job's {@link SearchState}.
 *
 * @param standing the job's own, unless a confirmation changed it
 * @param form what this job saw of the winner, or null if it did not run it
 * @param differing recipes whose answer was not the original's; they must never run again
 * @param spentNanos what to take off the credit
 * @param wantedNanos the credit that the next step needs, if the credit ran out
 */
public record Findings(
    Standing standing,
    @Nullable MeasuredForm form,
    List<Difference> differing,
    long spentNanos,
    long wantedNanos,
    Ending ending) {

  /**
   * The form of a recipe that was run.
   *
   * @param rows of its answer, or -1
   */
  public record MeasuredForm(String shape, long rows) {

    /** A form whose shape was not kept may be any. */
    public boolean hasShape(String other) {
      return shape.isEmpty() || shape.equals(other);
    }
  }

  /**
   * A recipe that must never run again.
   *
   * @param detail holds no value from a row
   * @param determined whether SQL determines what differed, which makes it our fault
   */
  public record Difference(Recipe recipe, String detail, boolean determined) {}

  /** Why the job stopped. */
  public enum Ending {
    NOTHING_LEFT,
    OUT_OF_CREDIT,
    /** Longer deadlines wait until the statement is seen again. */
    UNTIL_SEEN_AGAIN,
    /** The rows, or the original's time, were far from what the application saw; or a cut tied. */
    DISCARDED,
    /** A recipe gave another answer. Those like it must be barred before anything else is done. */
    ANSWER_DIFFERED,
    /** It was cancelled, or lost its connection or a wait for a lock. */
    INTERRUPTED
  }
}
