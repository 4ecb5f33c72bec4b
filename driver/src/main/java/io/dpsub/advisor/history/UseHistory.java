package io.dpsub.advisor.history;

import io.dpsub.advisor.store.StoredVerdict;
import io.dpsub.advisor.store.TriedRecipe;
import io.dpsub.advisor.store.Use;
import io.dpsub.advisor.store.VerdictOrigin;
import io.dpsub.evaluate.Findings;
import io.dpsub.evaluate.SearchState;
import io.dpsub.evaluate.Standing;
import io.dpsub.rewrite.Recipe;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides for one use of a statement what serves and what is due. Its statement guards it. */
final class UseHistory {
  /** A run must be this much dearer than twice the dearest measured, to count as far dearer. */
  private static final long DEARER_BY_NANOS = 5_000_000;

  private static final int FIRST_RUN_WITH_OTHER_VALUES = 16;

  /** Why the original runs although there is a winner. */
  private enum Suspension {
    NONE,
    /** The winner passed its guard, or met a timeout. Only the evaluator can clear it. */
    UNTIL_MEASURED,
    /** The winner kept losing to the original's last known time, which may be out of date. */
    UNTIL_ORIGINAL_IS_TIMED
  }

  final UseVerdict verdict;
  private SearchProgress search = new SearchProgress(List.of(), false);
  private RunTrend trend = new RunTrend();
  private Suspension suspension = Suspension.NONE;

  private boolean measured;
  private boolean searched;
  private boolean recheckDue;
  private long dearestMeasured;
  private int measuredValues;
  private long runs;

  /** Whether it differs from the plan file in more than its times. */
  boolean unsaved;

  UseHistory(Use use) {
    verdict = new UseVerdict(use);
  }

  UseHistory(StoredVerdict stored) {
    this(stored.use());
    verdict.adopt(stored);
    boolean tuned =
        stored.origin() == VerdictOrigin.TUNED && stored.compared() && !stored.imported();
    search = new SearchProgress(stored.tried(), tuned);
    measured = true;
    dearestMeasured = stored.winner().isNative() ? stored.nativeNanos() : stored.winnerNanos();
  }

  /** Null while the original runs. */
  @Nullable Winner winner() {
    return verdict.hasWinner() && !isSuspended() ? new Winner(verdict.toStored(List.of())) : null;
  }

  /** Whether it has been measured, so that it serves no winner of another use. */
  boolean isMeasured() {
    return measured;
  }

  /** Whether this JVM has searched for it with credit, which does more than a rescue could. */
  boolean wasSearched() {
    return searched;
  }

  boolean isSuspended() {
    return suspension != Suspension.NONE;
  }

  boolean isSettled() {
    return search.isOver() && !recheckDue && !isSuspended();
  }

  /** Serves another use's winner until this one has been measured. */
  void borrow(Winner lent) {
    verdict.adopt(lent.verdict());
    recheckDue = lent.verdict().nativeFinished();
    trend = new RunTrend();
  }

  /** Takes in a run of the application's; {@code values} is a hash of its text and values. */
  void ran(ObservedRun run, int values) {
    runs++;
    boolean farDearer =
        measured && values != measuredValues && run.nanos() > 2 * dearestMeasured + DEARER_BY_NANOS;
    if (run.recipe().isNative()) {
      originalRan(run, farDearer);
    } else if (!run.finished()) {
      if (verdict.standing().originalFinished() && run.nanos() > verdict.slowestOriginal()) {
        suspend();
      }
    } else if (!run.warmingUp() && !isSuspended()) {
      boolean sampled = runs >= FIRST_RUN_WITH_OTHER_VALUES && Long.bitCount(runs) == 1;
      recheckDue |= farDearer || (sampled && values != measuredValues);
      winnerRan(run);
    }
  }

  private void originalRan(ObservedRun run, boolean farDearer) {
    verdict.originalRan(run);
    if (suspension == Suspension.UNTIL_ORIGINAL_IS_TIMED) {
      if (run.finished() && run.nanos() < trend.losingNanos()) {
        ruleOut(verdict.standing().winner(), TriedRecipe.Ending.LOST);
      }
      suspension = Suspension.NONE;
      trend = new RunTrend();
    } else if (!verdict.hasWinner() && !run.warmingUp()) {
      trend.add(run.nanos(), 0);
      // A far dearer value may repay a recipe that lost on the cheaper ones.
      if (trend.hasDrifted() || (farDearer && search.isOver())) {
        reopen();
      }
    }
  }

  private void winnerRan(ObservedRun run) {
    Standing standing = verdict.standing();
    trend.add(run.nanos(), standing.originalFinished() ? standing.originalNanos() : 0);
    if (trend.losingNanos() > 0) {
      suspension = Suspension.UNTIL_ORIGINAL_IS_TIMED;
    } else if (trend.hasDrifted()) {
      reopen();
    }
  }

  /** The original runs until the evaluator has measured the winner again. */
  void suspend() {
    if (verdict.hasWinner()) {
      suspension = Suspension.UNTIL_MEASURED;
      recheckDue = true;
    }
  }

  /** What was measured no longer holds. The winner serves on until it has lost. */
  void reopen() {
    search = search.reopened();
    trend = new RunTrend();
    recheckDue = verdict.hasWinner();
  }

  /** Takes a recipe out of the search, and out of service if it is the winner. */
  void ruleOut(Recipe recipe, TriedRecipe.Ending why) {
    search = search.without(new TriedRecipe(recipe, why, 0));
    if (recipe.equals(verdict.standing().winner())) {
      verdict.dropWinner();
      suspension = Suspension.NONE;
      trend = new RunTrend();
      recheckDue = false;
    }
    measured = true;
    unsaved = true;
  }

  /** Whether there is something to measure that this credit pays for. */
  boolean isMeasuringDue(long creditNanos) {
    if (!recheckDue) {
      return !search.isOver() && creditNanos > search.wantedNanos();
    }
    // The original has just been timed on a suspended winner's values, and need not run again.
    return creditNanos > (isSuspended() ? 0 : verdict.standing().originalNanos());
  }

  boolean isRecheckDue() {
    return recheckDue;
  }

  SearchState searchState() {
    return search.state;
  }

  /** Takes in what the evaluator found, unless the application's runs have overruled its job. */
  void measured(Assignment assignment, Findings findings) {
    if (!assignment.search().equals(search.state)) {
      return;
    }
    Standing found = findings.standing();
    boolean replaced = !found.winner().equals(verdict.standing().winner());
    boolean recheck = assignment.purpose() == Assignment.Purpose.RECHECK;
    if (assignment.purpose() != Assignment.Purpose.RESCUE || !found.winner().isNative()) {
      verdict.set(found, findings.answer());
    }
    search.advance(findings, assignment.purpose() == Assignment.Purpose.SEARCH);
    if (replaced || (recheck && findings.ending() == Findings.Ending.NOTHING_LEFT)) {
      suspension = Suspension.NONE;
      recheckDue = false;
    }
    if (replaced) {
      trend = new RunTrend();
      search = recheck ? new SearchProgress(search.tried(), false) : search;
    }
    long serving = Math.max(found.winnerNanos(), assignment.standing().winnerNanos());
    dearestMeasured = replaced ? found.winnerNanos() : Math.max(dearestMeasured, serving);
    measuredValues = assignment.values();
    boolean interrupted = findings.ending() == Findings.Ending.INTERRUPTED;
    searched |= assignment.purpose() == Assignment.Purpose.SEARCH && !interrupted;
    measured |= replaced || !interrupted;
    unsaved |= replaced || !search.tried().isEmpty() || verdict.hasWinner();
  }

  StoredVerdict toStored() {
    return verdict.toStored(search.tried());
  }
}
