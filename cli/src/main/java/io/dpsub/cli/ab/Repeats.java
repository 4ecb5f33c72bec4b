package io.dpsub.cli.ab;

import io.dpsub.cli.report.Speedup;

/** Decides when a side has run often enough: many times if that is cheap, few if it is dear. */
final class Repeats {
  /** A run of this length varies little, and is worth sparing. */
  static final double SLOW_MILLIS = 400;

  private static final double MILLIS_FOR_A_SIDE = 400;
  private static final int MOST = 40;
  private static final int ENOUGH = 5;
  private static final double NARROW_INTERVAL = 1.12;

  private Repeats() {}

  /** Whether {@code side}, which is one of the two samples, should run again. */
  static boolean needed(RunTimes side, RunTimes baseline, RunTimes dpsub, int fixedRuns) {
    if (side.capped()) {
      return false;
    }
    if (fixedRuns > 0 || side.size() < 2) {
      return side.size() < (fixedRuns > 0 ? fixedRuns : 2);
    }
    Speedup speedup = dpsub.speedupOver(baseline);
    if (side.size() < ENOUGH) {
      boolean inDoubt = speedup.ratio() > 1.2 && !baseline.capped() && !dpsub.fasterThan(baseline);
      return inDoubt || side.total() < 2 * SLOW_MILLIS;
    }
    boolean narrow =
        speedup.low() == null
            || speedup.high() == null
            || speedup.high() < NARROW_INTERVAL * speedup.low();
    return !narrow && side.size() < MOST && side.total() < MILLIS_FOR_A_SIDE;
  }

  /** How many more pairs of runs must find a query slower before it is called so. */
  static int toConfirm(RunTimes dpsub) {
    return dpsub.capped() ? 1 : dpsub.median() < SLOW_MILLIS / 4 ? 7 : 3;
  }
}
