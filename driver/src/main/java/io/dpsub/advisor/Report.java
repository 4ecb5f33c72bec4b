package io.dpsub.advisor;

import io.dpsub.sql.text.Reason;

/** Hears how a run ended. By default nothing is done about it. */
interface Report {
  /** For a run that nobody learns from. */
  Report IGNORED = new Report() {};

  default void completed(long nanos) {}

  default void timedOut(long nanos) {}

  default void abandoned() {}

  /** A trial passed its deadline. Returns what to run instead. */
  default Advice overran(long nanos) {
    return new Advice.LeaveAlone(Reason.NOT_MEASURED_FASTER);
  }

  /** A rewrite raised an error. */
  default void failed() {}
}
