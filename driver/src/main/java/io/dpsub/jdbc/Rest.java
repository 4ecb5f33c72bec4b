package io.dpsub.jdbc;

import io.dpsub.pin.SqlCall;
import io.dpsub.sql.text.Reason;
import java.sql.SQLException;

/**
 * Lets a quick statement that keeps being left alone run without asking the advisor each time.
 * Asking takes microseconds in a hot loop, but a tenth of a millisecond with cold caches, which is
 * more than such a statement may lose. The connection's lock guards it.
 */
final class Rest {
  private static final int QUIET_RUNS_BEFORE = 12;

  /** A rest lasts for this much of the statement's own time, and at most 64 runs. */
  private static final long NANOS = 50_000_000;

  private static final long LEAST_NANOS_PER_RUN = NANOS / 64;

  // A run far slower than the one before may be a dear value, and the advisor should see the next.
  private static final int SLOW_FACTOR = 4;
  private static final long SLOW_MARGIN_NANOS = 5_000_000;
  private static final int QUIET_RUNS_AFTER_A_SLOW_ONE = 1000;

  private int quietRunsNeeded = QUIET_RUNS_BEFORE;
  private long lastNanos = Long.MAX_VALUE;
  private long nanosLeft;
  private Reason reason = Reason.NOT_MEASURED_FASTER;

  boolean isUnderway() {
    return nanosLeft > 0;
  }

  /** Why the statement was left alone when the rest began. */
  Reason reason() {
    return reason;
  }

  /** Makes a run of a rest that is underway. An error, such as a timeout, ends the rest. */
  <T> T run(SqlCall<T> original) throws SQLException {
    long start = System.nanoTime();
    try {
      T result = original.call();
      ran(System.nanoTime() - start);
      return result;
    } catch (SQLException e) {
      postpone();
      throw e;
    }
  }

  /** Counts a run that was left alone, and says whether a rest may follow it. */
  boolean ran(long nanos) {
    if ((nanos - SLOW_MARGIN_NANOS) / SLOW_FACTOR > lastNanos) {
      postpone(QUIET_RUNS_AFTER_A_SLOW_ONE);
    }
    lastNanos = nanos;
    nanosLeft = Math.max(0, nanosLeft - Math.max(nanos, LEAST_NANOS_PER_RUN));
    quietRunsNeeded = Math.max(0, quietRunsNeeded - 1);
    return quietRunsNeeded == 0 && nanos < NANOS / 2;
  }

  void begin(Reason why) {
    reason = why;
    nanosLeft = NANOS;
  }

  /** The advisor has a use for the next runs. */
  void postpone() {
    postpone(QUIET_RUNS_BEFORE);
  }

  private void postpone(int quietRuns) {
    nanosLeft = 0;
    quietRunsNeeded = Math.max(quietRunsNeeded, quietRuns);
  }
}
