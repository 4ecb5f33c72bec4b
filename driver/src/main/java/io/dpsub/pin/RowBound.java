package io.dpsub.pin;

import io.dpsub.optimizer.RowCheck;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * How a form's rows must be read for one call.
 *
 * @param most with more rows than this the original has to run
 * @param atOnce whether they must all arrive before the first is passed on
 */
record RowBound(long most, boolean atOnce) {
  /**
   * Nothing if the row check cannot tell.
   *
   * @param cap the caller's {@code setMaxRows}, or 0
   * @param fetchSize the caller's if it streams, or 0
   */
  static Optional<RowBound> of(Attempt attempt, int cap, int fetchSize) {
    RowCheck check = attempt.pin().rowCheck();
    if (attempt.traits().writes()
        || (check == null && (fetchSize == 0 || !attempt.pin().canRaise()))) {
      return Optional.of(new RowBound(PinnedQuery.ANY_ROWS, false));
    }
    long most = PinnedQuery.ANY_ROWS;
    if (check != null) {
      OptionalLong allowed = check.mostRows(attempt.values().values());
      if (allowed.isEmpty()) {
        return Optional.empty();
      }
      most = Math.min(allowed.getAsLong(), cap == 0 ? most : cap);
    }
    // An error or a tie in a later batch would show after rows have been passed on.
    int batch = Math.max(attempt.firstBatch(), fetchSize);
    boolean fits = fetchSize == 0 || (cap > 0 && cap <= batch);
    return Optional.of(new RowBound(fits ? most : Math.min(most, batch), true));
  }
}
