package io.dpsub.advisor.history;

import io.dpsub.advisor.store.Barred;
import io.dpsub.advisor.store.Use;
import io.dpsub.evaluate.SearchState;
import io.dpsub.evaluate.Standing;
import io.dpsub.rewrite.Recipe;
import java.util.List;
import java.util.Set;

/**
 * What a history asks of the evaluator.
 *
 * @param values a hash of the text and values to be measured
 * @param known the winners of the statement's other uses
 */
public record Assignment(
    Use use,
    Purpose purpose,
    int values,
    Standing standing,
    List<Recipe> known,
    Set<Recipe> rejected,
    Barred barred,
    SearchState search,
    long creditNanos,
    boolean seenAgain) {

  /** Which of the evaluator's jobs it is. */
  public enum Purpose {
    SEARCH,
    /** The winner against the original, on other values or after it did badly. */
    RECHECK,
    /** Screening beside a run that has not ended. */
    RESCUE
  }
}
