package io.dpsub.evaluate;

import io.dpsub.rewrite.Recipe;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a job came to. What was tried is in the job's {@link SearchState}.
 *
 * @param standing the job's own, unless a confirmation changed it
 * @param answer the size of the winner's answer, or null if this job did not read it
 * @param differing recipes whose answer was not the original's; they must never run again
 * @param spentNanos what to take off the credit
 * @param wantedNanos the credit that the next step needs, if the credit ran out
 */
public record Findings(
    Standing standing,
    @Nullable AnswerSize answer,
    List<Difference> differing,
    long spentNanos,
    long wantedNanos,
    Ending ending) {

  /** The bytes are roughly those on the wire. */
  public record AnswerSize(long rows, long bytes) {}

  /** The detail holds no value from a row. */
  public record Difference(Recipe recipe, String detail) {}

  /** Why the job stopped. */
  public enum Ending {
    NOTHING_LEFT,
    OUT_OF_CREDIT,
    /** Longer deadlines wait until the statement is seen again. */
    UNTIL_SEEN_AGAIN,
    /** The rows, or the original's time, were far from what the application saw. */
    DISCARDED,
    /** It was cancelled, or lost its connection or a wait for a lock. */
    INTERRUPTED
  }
}
