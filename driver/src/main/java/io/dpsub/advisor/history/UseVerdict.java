package io.dpsub.advisor.history;

import io.dpsub.advisor.store.StoredVerdict;
import io.dpsub.advisor.store.TriedRecipe;
import io.dpsub.advisor.store.Use;
import io.dpsub.advisor.store.VerdictOrigin;
import io.dpsub.evaluate.Findings;
import io.dpsub.evaluate.Standing;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What stands for one use of a statement: the plan that serves, and the times behind that. */
final class UseVerdict {
  private final Use use;
  private VerdictOrigin origin = VerdictOrigin.LEARNED;
  private boolean imported;
  private Standing standing = Standing.ofOriginal(0, true);
  private long slowestOriginal;
  private long rows = StoredVerdict.UNKNOWN_SIZE;
  private long bytes = StoredVerdict.UNKNOWN_SIZE;

  UseVerdict(Use use) {
    this.use = use;
  }

  /** Takes over a verdict, which may be another use's. */
  void adopt(StoredVerdict verdict) {
    origin = verdict.use().equals(use) ? verdict.origin() : VerdictOrigin.LEARNED;
    imported = verdict.imported();
    standing = verdict.standing();
    slowestOriginal = verdict.slowestNativeNanos();
    rows = verdict.rows();
    bytes = verdict.bytes();
  }

  Standing standing() {
    return standing;
  }

  boolean hasWinner() {
    return !standing.winner().isNative();
  }

  long slowestOriginal() {
    return slowestOriginal;
  }

  /** The standing, with a run's own time for the plan that served it. */
  Standing including(ObservedRun run) {
    boolean original = run.recipe().isNative();
    return new Standing(
        standing.winner(),
        run.recipe().equals(standing.winner()) ? run.nanos() : standing.winnerNanos(),
        original ? run.nanos() : standing.originalNanos(),
        original ? run.finished() : standing.originalFinished(),
        standing.compared());
  }

  /** A run that was cut short says something only if it outlasted the known time. */
  void originalRan(ObservedRun run) {
    if (run.finished() || run.nanos() > standing.originalNanos()) {
      set(including(run), null);
    }
  }

  void set(Standing newer, Findings.@Nullable AnswerSize answer) {
    if (!newer.winner().equals(standing.winner())) {
      origin = VerdictOrigin.LEARNED;
      imported = false;
    }
    standing = newer;
    slowestOriginal = Math.max(slowestOriginal, newer.originalNanos());
    if (answer != null) {
      rows = answer.rows();
      bytes = answer.bytes();
    }
  }

  void dropWinner() {
    set(Standing.ofOriginal(standing.originalNanos(), standing.originalFinished()), null);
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
        rows,
        bytes,
        tried.stream().filter(each -> !each.recipe().equals(standing.winner())).toList(),
        imported && hasWinner());
  }
}
