package io.dpsub.evaluate;

import io.dpsub.evaluate.Findings.AnswerSize;
import io.dpsub.evaluate.Findings.Difference;
import io.dpsub.evaluate.Measurements.Runs;
import io.dpsub.evaluate.answer.Comparison;
import io.dpsub.rewrite.Recipe;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The standing as a job changes it, and the checks that a plan's answer must pass. */
final class Ranking {
  /** The margin on which a plan is promoted without a run of the original. */
  static final int UNCOMPARED_MARGIN = 10;

  private final List<Difference> differing = new ArrayList<>();
  private final SearchState state;
  private final long seenRows;
  private final boolean mustCompare;
  private Standing standing;
  private @Nullable AnswerSize answer;

  Ranking(Standing standing, long seenRows, SearchState state, boolean mustCompare) {
    this.mustCompare = mustCompare;
    this.standing = standing;
    this.seenRows = seenRows;
    this.state = state;
  }

  Standing standing() {
    return standing;
  }

  /** Whether a time is so far ahead of the original's that no run of that is needed. */
  boolean isFarAhead(long nanos) {
    return !mustCompare
        && standing.winner().isNative()
        && nanos * UNCOMPARED_MARGIN <= standing.originalNanos();
  }

  void promote(Tried run, boolean compared, Runs runs) {
    standing =
        new Standing(
            run.recipe(),
            run.nanos(),
            standing.originalNanos(),
            standing.originalFinished(),
            compared);
    answer = runs.size();
  }

  /** The original serves again. The winner may challenge it anew unless it is ruled out. */
  void demote(boolean ruleOut) {
    if (ruleOut) {
      state.ruleOut(standing.winner());
    }
    standing = Standing.ofOriginal(standing.originalNanos(), standing.originalFinished());
    answer = null;
  }

  /** Takes a time of the winner's or the original's, or a deadline that the original passed. */
  void ran(Tried run) {
    if (!run.recipe().isNative()) {
      standing =
          new Standing(
              standing.winner(),
              run.nanos(),
              standing.originalNanos(),
              standing.originalFinished(),
              standing.compared());
      return;
    }
    long nanos = run.finished() ? run.nanos() : Math.max(run.nanos(), standing.originalNanos());
    long winner = standing.winner().isNative() ? nanos : standing.winnerNanos();
    standing = new Standing(standing.winner(), winner, nanos, run.finished(), standing.compared());
  }

  /** Compares two answers, and rules out a recipe that gave another. */
  boolean differs(Recipe recipe, Runs actual, Runs expected, long deadlineNanos)
      throws SQLException {
    Comparison comparison = actual.compareWith(expected, deadlineNanos);
    boolean differs = comparison.verdict() == Comparison.Verdict.DIFFERENT;
    if (differs) {
      differing.add(new Difference(recipe, comparison.detail()));
      state.ruleOut(recipe);
    }
    return differs;
  }

  /** Rows that the application has not committed, for one, are not there for us. */
  boolean isOtherData(Runs runs) {
    long fewer = Math.min(seenRows, runs.size().rows());
    long more = Math.max(seenRows, runs.size().rows());
    boolean far = seenRows >= 0 && (fewer == 0 ? more > 0 : more > 2 * fewer + 2);
    if (far) {
      state.distrustTimes();
    }
    return far;
  }

  Findings findings(long spentNanos, long wantedNanos, Findings.Ending ending) {
    return new Findings(standing, answer, List.copyOf(differing), spentNanos, wantedNanos, ending);
  }
}
