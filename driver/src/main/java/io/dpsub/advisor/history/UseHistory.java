package io.dpsub.advisor.history;

import io.dpsub.advisor.history.Assignment.Purpose;
import io.dpsub.advisor.history.UseState.Borrowed;
import io.dpsub.advisor.history.UseState.Different;
import io.dpsub.advisor.history.UseState.Equal;
import io.dpsub.advisor.history.UseState.HeldBack;
import io.dpsub.advisor.history.UseState.NoWinner;
import io.dpsub.advisor.history.UseState.Outrun;
import io.dpsub.advisor.history.UseState.Suspect;
import io.dpsub.advisor.history.UseState.Unknown;
import io.dpsub.advisor.history.UseState.Unmeasured;
import io.dpsub.advisor.store.Barred;
import io.dpsub.advisor.store.StoredVerdict;
import io.dpsub.advisor.store.TriedRecipe;
import io.dpsub.advisor.store.Use;
import io.dpsub.advisor.store.VerdictOrigin;
import io.dpsub.evaluate.Findings;
import io.dpsub.evaluate.SearchState;
import io.dpsub.evaluate.Standing;
import io.dpsub.rewrite.Recipe;
import io.dpsub.sql.text.Reason;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Moves one use of a statement from state to state. Its statement's history guards it. */
final class UseHistory {
  /** A run must be this much dearer than twice the dearest measured, to be checked at once. */
  private static final long DEARER_BY_NANOS = 5_000_000;

  private static final int FIRST_RUN_WITH_OTHER_VALUES = 16;

  /** A passed guard costs three runs of the original, so each further one waits longer. */
  private static final int FIRST_WAIT_IN_RUNS = 4;

  private static final int LONGEST_WAIT_IN_RUNS = 4096;

  final UseVerdict verdict;
  private UseState state = new Unmeasured();
  private SearchProgress search = new SearchProgress(List.of(), false);
  private RunTrend trend = new RunTrend(0);
  private long dearestMeasured;
  private int measuredValues;
  private long runs;
  private long nextWaitInRuns = FIRST_WAIT_IN_RUNS;
  private boolean unsaved;

  UseHistory(Use use) {
    verdict = new UseVerdict(use);
  }

  UseHistory(StoredVerdict stored) {
    this(stored.use());
    verdict.adopt(stored);
    boolean tuned =
        stored.origin() == VerdictOrigin.TUNED && stored.compared() && !stored.imported();
    search = new SearchProgress(stored.tried(), tuned);
    state = byVerdict(Unknown.NEW);
    dearestMeasured = stored.winner().isNative() ? stored.nativeNanos() : stored.winnerNanos();
  }

  UseState state() {
    return state;
  }

  Recipe winner() {
    return verdict.standing().winner();
  }

  /** Whether this JVM has searched for it with credit, which does more than a rescue could. */
  boolean wasSearched() {
    return search.wasSearched();
  }

  boolean isSettled() {
    return search.isOver()
        && !state.recheckDue()
        && state.objection(false) != Reason.WINNER_HELD_BACK;
  }

  /** Whether it differs from the plan file in more than its times. */
  boolean isUnsaved() {
    return unsaved;
  }

  /** Serves another use's winner until this one has been measured. */
  void borrow(StoredVerdict lent) {
    verdict.adopt(lent);
    state = new Borrowed(lent.nativeFinished());
    trend = new RunTrend(0);
  }

  /** Takes in a run of the application's; {@code values} is a hash of its text and values. */
  void ran(ObservedRun run, int values) {
    runs++;
    boolean otherValues = state.isMeasured() && values != measuredValues;
    countCall(run);
    if (run.warmingUp() && run.recipe().equals(winner())) {
      trend.addWarmUp(run.nanos());
    }
    if (run.recipe().isNative()) {
      originalRan(run);
    } else if (!run.finished()) {
      if (verdict.standing().originalFinished() && run.nanos() > verdict.slowestOriginal()) {
        holdBack();
      }
    } else if (!run.warmingUp() && state.objection(false) == null) {
      boolean sampled = runs >= FIRST_RUN_WITH_OTHER_VALUES && Long.bitCount(runs) == 1;
      if (otherValues && (sampled || run.nanos() > 2 * dearestMeasured + DEARER_BY_NANOS)) {
        state = state.doubted();
      }
      winnerRan(run);
    }
    // What lost or was stopped on cheap values says nothing of a far dearer one.
    boolean serves = run.recipe().equals(winner()) && !run.warmingUp();
    if (otherValues && serves && Standing.isFarAbove(run.nanos(), dearestMeasured)) {
      dearestMeasured = run.nanos();
      reopen();
    }
  }

  private void originalRan(ObservedRun run) {
    verdict.originalRan(run);
    if (state instanceof Outrun outrun) {
      if (run.finished() && run.nanos() < trend.losingNanos()) {
        ruleOut(winner(), TriedRecipe.Ending.LOST);
      } else {
        state = outrun.before();
        trend = new RunTrend(run.nanos());
      }
    } else if (state instanceof HeldBack held) {
      state =
          held.runsLeft() > 1
              ? new HeldBack(held.before(), held.runsLeft() - 1)
              : held.before().doubted();
    } else if (!verdict.hasWinner() && !run.warmingUp()) {
      trend.add(run.nanos(), 0);
      if (trend.hasDrifted()) {
        reopen();
      }
    }
  }

  private void winnerRan(ObservedRun run) {
    Standing standing = verdict.standing();
    trend.add(run.nanos(), standing.originalFinished() ? standing.originalNanos() : 0);
    if (trend.losingNanos() > 0) {
      state = new Outrun(state);
    } else if (trend.hasDrifted()) {
      reopen();
    }
  }

  /** Takes in a run under an operator's pin, which is only ever compared. */
  void ranPinned(ObservedRun run) {
    countCall(run);
    if (state instanceof HeldBack && run.recipe().isNative()) {
      originalRan(run);
    }
  }

  /** Where the original finds nothing there is nothing to compare, but a winner may be wrong. */
  private void countCall(ObservedRun run) {
    boolean counts = run.finished() && (run.rows() != 0 || !run.recipe().isNative());
    if (counts && state instanceof Unknown unknown && unknown.callsToWait() > 0) {
      boolean firstRows = verdict.hadNoRows() && run.rows() > 0;
      state = new Unknown(unknown.attempts(), firstRows ? 0 : unknown.callsToWait() - 1);
    }
  }

  void holdBack() {
    if (state.objection(false) == null) {
      state = new HeldBack(state, nextWaitInRuns);
      nextWaitInRuns = Math.min(LONGEST_WAIT_IN_RUNS, FIRST_WAIT_IN_RUNS * nextWaitInRuns);
    }
  }

  /** The winner's steps now lead to another form, of which nothing is known. */
  void formChanged() {
    verdict.forgetComparison();
    state = state instanceof Equal || state instanceof Unknown ? Unknown.NEW : state;
  }

  /** What was measured no longer holds. The winner serves on until it has lost. */
  void reopen() {
    search = search.reopened();
    trend = new RunTrend(0);
    state = state.doubted();
  }

  /** Takes a recipe out of the search, and out of service if it is the winner. */
  void ruleOut(Recipe recipe, TriedRecipe.Ending why) {
    search = search.without(new TriedRecipe(recipe, why, 0));
    if (recipe.equals(winner())) {
      verdict.dropWinner();
      trend = new RunTrend(0);
    }
    state = verdict.hasWinner() ? state : new NoWinner();
    unsaved = true;
  }

  void bar(Barred barred) {
    Reason why = barred.why(winner());
    if (why != null) {
      ruleOut(winner(), TriedRecipe.Ending.LOST);
      state = new Different(why);
    }
  }

  /** What this credit pays for, or null if nothing is due. */
  @Nullable Purpose due(long creditNanos) {
    // The original has just been timed on a held-back winner's values, and need not run again.
    long expected =
        state instanceof Suspect ? verdict.standing().originalNanos() : verdict.originalAtLeast();
    long recheckNanos = state instanceof HeldBack ? 0 : expected;
    if (state.recheckDue() && creditNanos > recheckNanos) {
      return Purpose.RECHECK;
    }
    // A search would spend what the comparison needs. But an original may never be affordable.
    boolean searches =
        !state.recheckDue() || (state instanceof Unknown && !verdict.standing().originalFinished());
    return searches && !search.isOver() && creditNanos > search.wantedNanos()
        ? Purpose.SEARCH
        : null;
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
    Purpose purpose = assignment.purpose();
    boolean replaced = !found.winner().equals(winner());
    boolean interrupted = findings.ending() == Findings.Ending.INTERRUPTED;
    if (purpose != Purpose.RESCUE) {
      verdict.measured(assignment.standing(), findings);
    } else if (replaced) {
      verdict.originalRan(ObservedRun.cutShort(Recipe.NATIVE, found.originalNanos()));
      verdict.measured(found, findings);
    }
    search.advance(findings, purpose == Purpose.SEARCH);
    Unknown before = state instanceof Unknown unknown && !replaced ? unknown : Unknown.NEW;
    boolean outgrown = assignment.standing().originalFinished() && !found.originalFinished();
    if (outgrown && !replaced && state instanceof Unknown && verdict.hadNoRows()) {
      // The application's own runs of the original show its rows, and pay for the comparison.
      state = new Suspect();
    } else if (replaced
        || (purpose == Purpose.RECHECK && isConclusive(findings))
        || isOutdatedByVerdict()) {
      state = byVerdict(purpose == Purpose.RESCUE ? before : before.again());
    } else if (state instanceof Unmeasured && !interrupted) {
      state = new NoWinner();
    }
    if (replaced) {
      trend = new RunTrend(0);
      search = purpose == Purpose.RECHECK ? search.resumed() : search;
    }
    long serving = Math.max(found.winnerNanos(), assignment.standing().winnerNanos());
    dearestMeasured = replaced ? found.winnerNanos() : Math.max(dearestMeasured, serving);
    measuredValues = assignment.values();
    unsaved |= replaced || !search.tried().isEmpty() || verdict.hasWinner();
  }

  /** Takes in a comparison of a pinned plan, which stays whatever its time. */
  void measuredPinned(Assignment assignment, Findings findings) {
    if (findings.standing().winner().equals(winner())) {
      verdict.measured(assignment.standing(), findings);
      unsaved = true;
    }
    state = byVerdict((state instanceof Unknown unknown ? unknown : Unknown.NEW).again());
  }

  /** A recheck that would end alike at every call is not repeated at every call. */
  private boolean isConclusive(Findings findings) {
    if (state instanceof Suspect) {
      return findings.form() != null;
    }
    return switch (findings.ending()) {
      case NOTHING_LEFT -> true;
      case INTERRUPTED -> false;
      case DISCARDED -> !(state instanceof HeldBack);
      default -> state instanceof Unknown;
    };
  }

  private boolean isOutdatedByVerdict() {
    return verdict.standing().compared()
        ? state instanceof Unknown || state instanceof Borrowed
        : state instanceof Equal;
  }

  private UseState byVerdict(Unknown otherwise) {
    if (!verdict.hasWinner()) {
      return new NoWinner();
    }
    return verdict.standing().compared() ? new Equal(false) : otherwise;
  }

  /** The verdict for the plan file, which from now on counts as saved. */
  StoredVerdict takeUnsaved() {
    unsaved = false;
    return toStored();
  }

  StoredVerdict toStored() {
    return verdict.toStored(search.tried());
  }
}
