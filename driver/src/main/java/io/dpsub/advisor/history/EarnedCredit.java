package io.dpsub.advisor.history;

/** The time that a statement may keep the side connection busy. It earns it by running. */
final class EarnedCredit {
  /** Up to this run each earns its whole time, and the first twice that. */
  static final int EARLY_RUNS = 20;

  private static final int LATER_SHARE = 100;
  private static final int SHARE_OF_SAVING = 10;

  private long nanos;
  private long runs;

  EarnedCredit(long nanos, long runs) {
    this.nanos = nanos;
    this.runs = runs;
  }

  /** Counts a run, for which the original took, or would have taken, this long. */
  void earn(long originalNanos, long savedNanos) {
    runs++;
    long own = runs <= EARLY_RUNS ? originalNanos : originalNanos / LATER_SHARE;
    nanos += (runs == 1 ? 2 * own : own) + Math.max(0, savedNanos) / SHARE_OF_SAVING;
  }

  /** A measurement may overdraw; later runs pay that back before the next one. */
  void spend(long spentNanos) {
    nanos -= spentNanos;
  }

  long nanos() {
    return nanos;
  }

  long runs() {
    return runs;
  }
}
