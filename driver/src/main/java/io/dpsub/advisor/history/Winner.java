package io.dpsub.advisor.history;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.dpsub.advisor.store.StoredVerdict;
import io.dpsub.advisor.store.VerdictOrigin;
import io.dpsub.pin.Guard;
import io.dpsub.rewrite.Recipe;

/** The recipe that serves a use of a statement, with what was measured of it. */
public record Winner(StoredVerdict verdict) implements Choice {
  private static final int GUARD_FACTOR = 3;

  /** Room for planning and for a busy machine, which a quick original's time would not leave. */
  private static final long GUARD_MARGIN_NANOS = 50_000_000;

  private static final int RESCUE_MARGIN = 4;

  public Recipe recipe() {
    return verdict.winner();
  }

  public long savingNanos() {
    return Math.max(0, verdict.nativeNanos() - verdict.winnerNanos());
  }

  /**
   * How long it may run before the original takes over; 0 for an operator's pin, if this version
   * has measured its plan.
   */
  public long guardNanos() {
    long slowest = Math.max(verdict.slowestNativeNanos(), verdict.winnerNanos());
    return verdict.origin() == VerdictOrigin.PINNED
            && (!verdict.isFromEarlierVersion() || slowest == 0)
        ? 0
        : GUARD_FACTOR * slowest + GUARD_MARGIN_NANOS;
  }

  public Guard guard() {
    return new Guard(
        NANOSECONDS.toMillis(guardNanos()),
        NANOSECONDS.toMillis(verdict.winnerNanos()),
        NANOSECONDS.toMillis(verdict.slowestNativeNanos()),
        verdict.nativeFinished() ? NANOSECONDS.toMillis(verdict.nativeNanos()) : Guard.NEVER);
  }

  /** Whether cancelling an original that has run this long, and starting over, should save time. */
  public boolean overtakes(long elapsedNanos) {
    long left = verdict.nativeNanos() - elapsedNanos;
    long expectedLeft =
        verdict.nativeFinished() && left > -verdict.nativeNanos() ? left : elapsedNanos;
    return expectedLeft >= RESCUE_MARGIN * verdict.winnerNanos();
  }
}
