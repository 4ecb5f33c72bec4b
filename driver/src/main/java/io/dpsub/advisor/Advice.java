package io.dpsub.advisor;

import io.dpsub.optimizer.PinnedOrder;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.RewrittenSql;
import org.jspecify.annotations.Nullable;

/** What to send for one execution. No method here throws. */
public sealed interface Advice {
  /** Send the original, byte for byte. */
  sealed interface Unchanged extends Advice {
    Reason reason();
  }

  /** There is nothing to report of the original's run. */
  record LeaveAlone(Reason reason) implements Unchanged {}

  /** A run whose end is reported, by exactly one call. Times are wall time in nanoseconds. */
  sealed interface Watched extends Advice {
    /**
     * Whether to prepare this run on the server whatever pgjdbc's count for the text says. It is
     * true only once the caller's own runs on this connection have reached prepareThreshold.
     */
    boolean prepareAtOnce();

    /** The rows arrived. */
    void completed(long nanos);

    /** The caller's own timeout or cancel ended the run. */
    void timedOut(long nanos);

    /** Any other error went to the caller, or the run was never sent. */
    void abandoned();
  }

  /** The original's time is wanted. */
  non-sealed interface Original extends Unchanged, Watched {}

  /** Send this instead, in a way that can be undone. */
  non-sealed interface Rewrite extends Watched {
    /** The text without the caller's comments. */
    RewrittenSql sql();

    /**
     * The order to pin. It is null when the server's own order is on trial: then only the deadline
     * is set.
     */
    @Nullable PinnedOrder order();

    /** How long a trial may run, in whole milliseconds; 0 when this is no trial. */
    int deadlineMillis();

    /** The deadline passed and the attempt was undone. Returns what to run instead. */
    Advice overran(long nanos);

    /** It raised an error that is worth a retry, and was undone. Returns what to run instead. */
    Advice failed(@Nullable String sqlState);
  }
}
