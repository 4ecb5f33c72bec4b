package io.dpsub.advisor.history;

import io.dpsub.advisor.store.PlanStore;
import io.dpsub.advisor.store.StoredVerdict;
import io.dpsub.advisor.store.TriedRecipe;
import io.dpsub.advisor.store.Use;
import io.dpsub.advisor.store.VerdictOrigin;
import io.dpsub.evaluate.Findings;
import io.dpsub.evaluate.Standing;
import java.util.List;
import java.util.Objects;

/** What stands for one use of a statement: the plan that serves, and the times behind that. */
final class UseVerdict {

  private static final Findings.MeasuredForm UNSEEN =
      new Findings.MeasuredForm("", StoredVerdict.UNKNOWN_SIZE);

  private final Use use;
  private final RecentTimes recent = new RecentTimes();
  private VerdictOrigin origin = VerdictOrigin.LEARNED;
  private int measuredIn = PlanStore.FORMAT;
  private Standing standing = Standing.ofOriginal(0, true);
  private Findings.MeasuredForm form = UNSEEN;
  private long slowestOriginal;
  private int runsBelowSlowest;

  /** A deadline of ours that the original has passed. Nobody waited for it, so it earns nothing. */
  private long ownLowerBound;

  UseVerdict(Use use) {
    this.use = use;
  }

  /** Takes over a verdict, which may be another use's. */
  void adopt(StoredVerdict verdict) {
    origin = verdict.use().equals(use) ? verdict.origin() : VerdictOrigin.LEARNED;
    measuredIn = verdict.measuredIn();
    standing = verdict.standing();
    form = verdict.form();
    slowestOriginal = verdict.slowestNativeNanos();
    if (verdict.nativeFinished() && verdict.nativeNanos() > 0) {
      recent.reset(verdict.nativeNanos());
    }
    if (!verdict.use().equals(use)) {
      forgetComparison();
    }
  }

  Standing standing() {
    return standing;
  }

  boolean hasWinner() {
    return !standing.winner().isNative();
  }

  /** Whether the winner's answer was empty when it was last measured. */
  boolean hadNoRows() {
    return form.rows() == 0;
  }

  long slowestOriginal() {
    return slowestOriginal;
  }

  /** What the original is expected to take at least. */
  long originalAtLeast() {
    return Math.max(standing.originalNanos(), ownLowerBound);
  }

  boolean isFarBelowOthers(ObservedRun run) {
    return run.recipe().isNative() && recent.isFarBelowOthers(run.nanos());
  }

  void forgetComparison() {
    standing = standing.withComparison(!hasWinner());
    form = UNSEEN;
  }

  /** The standing for a job on a run's values, with that run's own time. */
  Standing including(ObservedRun run) {
    boolean original = run.recipe().isNative();
    boolean finished =
        original ? run.finished() : standing.originalFinished() && ownLowerBound == 0;
    long nanos = original ? run.nanos() : standing.originalNanos();
    Standing timed =
        standing.withOriginal(finished ? nanos : Math.max(nanos, ownLowerBound), finished);
    return run.recipe().equals(standing.winner()) ? timed.withWinnerTime(run.nanos()) : timed;
  }

  /** A run that was cut short says something only if it outlasted the known time. */
  void originalRan(ObservedRun run) {
    if (run.finished()) {
      recent.add(run.nanos());
      setOriginal(recent.least(), true);
    } else if (run.nanos() > standing.originalNanos()) {
      setOriginal(run.nanos(), false);
    }
    runsBelowSlowest = run.nanos() < slowestOriginal && hasWinner() ? runsBelowSlowest + 1 : 0;
    // Under a timeout one stall leaves no time for the guard, and would keep the winner out for
    // good.
    slowestOriginal =
        runsBelowSlowest >= RecentTimes.KEPT && run.finished()
            ? recent.most()
            : Math.max(slowestOriginal, run.nanos());
  }

  /** Takes in a job that began with the given standing. */
  void measured(Standing given, Findings findings) {
    Standing found = findings.standing();
    boolean replaced = !found.winner().equals(standing.winner());
    // A job carries a comparison over, though that may have been of another form than today's.
    boolean holds =
        standing.compared() && (findings.form() == null || form.hasShape(findings.form().shape()));
    boolean compared = found.compared() && (replaced || holds || !given.compared());
    origin = replaced ? VerdictOrigin.LEARNED : origin;
    if (replaced || findings.form() != null) {
      measuredIn = PlanStore.FORMAT;
      form = Objects.requireNonNullElse(findings.form(), UNSEEN);
    }
    long winnerNanos =
        replaced || findings.form() != null ? found.winnerNanos() : standing.winnerNanos();
    standing = standing.wonBy(found.winner(), winnerNanos, compared);
    if (found.originalNanos() == given.originalNanos()) {
      // The evaluator has seen the original this far behind, though it could not time it.
      long behind =
          replaced && hasWinner()
              ? Math.min(given.originalNanos(), Standing.MARGIN_OVER_A_BOUND * winnerNanos)
              : 0;
      setOriginal(Math.max(standing.originalNanos(), behind), standing.originalFinished());
    } else if (found.originalFinished()) {
      recent.reset(found.originalNanos());
      ownLowerBound = 0;
      setOriginal(found.originalNanos(), true);
    } else {
      ownLowerBound = found.originalNanos();
    }
  }

  void dropWinner() {
    origin = VerdictOrigin.LEARNED;
    measuredIn = PlanStore.FORMAT;
    form = UNSEEN;
    standing = standing.withoutWinner();
  }

  private void setOriginal(long nanos, boolean finished) {
    standing = standing.withOriginal(nanos, finished);
    slowestOriginal = Math.max(slowestOriginal, nanos);
  }

  StoredVerdict toStored(List<TriedRecipe> tried) {
    return new StoredVerdict(
        use,
        origin,
        standing.winner(),
        standing.winnerNanos(),
        standing.originalNanos(),
        slowestOriginal,
        standing.originalFinished(),
        standing.compared(),
        form.rows(),
        form.shape(),
        tried.stream().filter(each -> !each.recipe().equals(standing.winner())).toList(),
        hasWinner() ? measuredIn : PlanStore.FORMAT);
  }
}
