package io.dpsub.workbench;

/** Ends the work on a query, with nothing stored. */
final class NotTuned extends Exception {
  private static final long serialVersionUID = 1;

  final TuneResult.Status status;

  NotTuned(TuneResult.Status status, String detail) {
    super(detail);
    this.status = status;
  }

  static NotTuned outOfTime() {
    return new NotTuned(TuneResult.Status.OUT_OF_TIME, "the budget ran out");
  }
}
