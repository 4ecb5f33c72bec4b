package io.dpsub.advisor.learn;

import io.dpsub.advisor.history.ObservedRun;
import io.dpsub.advisor.history.StatementHistory;
import io.dpsub.advisor.statement.Execution;
import io.dpsub.advisor.store.Use;
import org.jspecify.annotations.Nullable;

/**
 * A run whose values wait to be measured.
 *
 * @param use null until its text has been read
 * @param since when it was handed over
 * @param notBefore when it may next be tried
 */
record Sample(
    Execution execution,
    ObservedRun run,
    StatementHistory history,
    @Nullable Use use,
    long since,
    long notBefore) {

  private static final long LEAST_PAUSE_NANOS = 500_000_000;

  Sample in(Use known) {
    return new Sample(execution, run, history, known, since, notBefore);
  }

  boolean isDeferred() {
    return notBefore != since;
  }

  /** The pauses grow with its age, since what keeps it waiting may never end. */
  Sample deferredAt(long now) {
    return deferredUntil(now + Math.max(LEAST_PAUSE_NANOS, (now - since) / 4));
  }

  Sample deferredUntil(long nanos) {
    return new Sample(execution, run, history, use, since, nanos);
  }
}
