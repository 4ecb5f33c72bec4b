package io.dpsub.advisor;

import io.dpsub.sql.text.Reason;

/** A run of the statement as written, whose outcome is of interest. */
final class OriginalRun extends WatchedRun implements Advice.Original {
  private final Reason reason;

  OriginalRun(Reason reason, Report report, boolean prepareAtOnce) {
    super(report, prepareAtOnce);
    this.reason = reason;
  }

  @Override
  public Reason reason() {
    return reason;
  }
}
