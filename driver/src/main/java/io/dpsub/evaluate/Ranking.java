package io.dpsub.evaluate;

import io.dpsub.evaluate.Findings.Difference;
import io.dpsub.evaluate.Findings.MeasuredForm;
import io.dpsub.evaluate.Measurements.Runs;
import io.dpsub.rewrite.Recipe;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The standing as a job changes it, and the checks that a plan's answer must pass. */
final class Ranking {
  /** The margin on which the original is run on an overdraft, so that a plan need not wait. */
  private static final int OVERDRAFT_MARGIN = 10;

  private final List<Difference> differing = new ArrayList<>();
  private final SearchState state;
  private final long seenRows;
  private final boolean needsEqualAnswer;
  private Standing standing;
  private @Nullable MeasuredForm form;

  Ranking(Standing standing, long seenRows, SearchState state, boolean needsEqualAnswer) {
    this.needsEqualAnswer = needsEqualAnswer;
    this.standing = standing;
    this.seenRows = seenRows;
    this.state = state;
  }

  Standing standing() {
    return standing;
  }

  boolean needsEqualAnswer() {
    return needsEqualAnswer;
  }

  /** Whether a time is so far ahead of the original's that it need not wait for credit. */
  boolean isFarAhead(long nanos) {
    return !needsEqualAnswer
        && standing.winner().isNative()
        && nanos * (standing.originalFinished() ? OVERDRAFT_MARGIN : Standing.MARGIN_OVER_A_BOUND)
            <= standing.originalNanos();
  }

  void promote(Tried run, boolean compared, Runs runs) {
    standing = standing.wonBy(run.recipe(), run.nanos(), compared);
    form = runs.form();
  }

  /** The original serves again, and the winner is out of the search. */
  void demote() {
    state.ruleOut(standing.winner());
    standing = standing.withoutWinner();
    form = null;
  }

  /** Takes a time of the winner's or the original's, or a deadline that the original passed. */
  void ran(Tried run) {
    if (run.recipe().isNative()) {
      long nanos = run.finished() ? run.nanos() : Math.max(run.nanos(), standing.originalNanos());
      standing = standing.withOriginal(nanos, run.finished());
    } else {
      standing = standing.withWinnerTime(run.nanos());
    }
  }

  /** Takes a recipe out for good. */
  void differs(Recipe recipe, String detail, boolean determined) {
    differing.add(new Difference(recipe, detail, determined));
    state.ruleOut(recipe);
    if (recipe.equals(standing.winner())) {
      demote();
    }
  }

  /** Rows that the application has not committed, for one, are not there for us. */
  boolean isOtherData(Runs runs) {
    long fewer = Math.min(seenRows, runs.form().rows());
    long more = Math.max(seenRows, runs.form().rows());
    boolean far = seenRows >= 0 && (fewer == 0 ? more > 0 : more > 2 * fewer + 2);
    if (far) {
      state.distrustTimes();
    }
    return far;
  }

  Findings findings(long spentNanos, long wantedNanos, Findings.Ending ending) {
    return new Findings(standing, form, List.copyOf(differing), spentNanos, wantedNanos, ending);
  }
}
