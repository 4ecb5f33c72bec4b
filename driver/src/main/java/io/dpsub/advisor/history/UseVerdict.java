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
  /**
   * The evaluator has seen the original at least this far behind a winner that it could not time.
   */
  private static final int SEEN_BEHIND = 2;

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
    form = new Findings.MeasuredForm(verdict.formShape(), verdict.rows());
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
    standing =
        new Standing(
            standing.winner(),
            standing.winnerNanos(),
            standing.originalNanos(),
            standing.originalFinished(),
            !hasWinner());
    form = UNSEEN;
  }

  /** The standing for a job on a run's values, with that run's own time. */
  Standing including(ObservedRun run) {
    boolean original = run.recipe().isNative();
    boolean finished =
        original ? run.finished() : standing.originalFinished() && ownLowerBound == 0;
    long nanos = original ? run.nanos() : standing.originalNanos();
    return new Standing(
        standing.winner(),
        run.recipe().equals(standing.winner()) ? run.nanos() : standing.winnerNanos(),
        finished ? nanos : Math.max(nanos, ownLowerBound),
        finished,
        standing.compared());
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
        standing.compared()
            && (findings.form() == null || toStored(List.of()).hasShape(findings.form().shape()));
    boolean compared = found.compared() && (replaced || holds || !given.compared());
    origin = replaced ? VerdictOrigin.LEARNED : origin;
    if (replaced || findings.form() != null) {
      measuredIn = PlanStore.FORMAT;
      form = Objects.requireNonNullElse(findings.form(), UNSEEN);
    }
    long winnerNanos =
        replaced || findings.form() != null ? found.winnerNanos() : standing.winnerNanos();
    standing =
        new Standing(
            found.winner(),
            winnerNanos,
            standing.originalNanos(),
            standing.originalFinished(),
            compared);
    if (found.originalNanos() == given.originalNanos()) {
      long behind =
          replaced && hasWinner() ? Math.min(given.originalNanos(), SEEN_BEHIND * winnerNanos) : 0;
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
    standing = Standing.ofOriginal(standing.originalNanos(), standing.originalFinished());
  }

  private void setOriginal(long nanos, boolean finished) {
    long winnerNanos = hasWinner() ? standing.winnerNanos() : nanos;
    standing = new Standing(standing.winner(), winnerNanos, nanos, finished, standing.compared());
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
