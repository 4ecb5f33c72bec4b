package io.dpsub.advisor;

import io.dpsub.monitor.Faults;

/** Passes a run's end on to its report, and lets no fault in that reach the caller. */
abstract class WatchedRun {
  final Report report;
  private final boolean prepareAtOnce;

  WatchedRun(Report report, boolean prepareAtOnce) {
    this.report = report;
    this.prepareAtOnce = prepareAtOnce;
  }

  public final boolean prepareAtOnce() {
    return prepareAtOnce;
  }

  public void completed(long nanos) {
    tell(() -> report.completed(nanos));
  }

  public final void timedOut(long nanos) {
    tell(() -> report.timedOut(nanos));
  }

  public final void abandoned() {
    tell(report::abandoned);
  }

  static void tell(Runnable outcome) {
    Faults.contain(
        () -> {
          Stage.REPORT.enter();
          outcome.run();
        });
  }
}
