package io.dpsub.cli.plans;

import io.dpsub.cli.console.Durations;
import io.dpsub.workbench.plans.ListedStatement.ListedVerdict;
import java.util.Locale;

/** The cells in which a verdict is shown. */
record VerdictText(ListedVerdict verdict) {
  String answer() {
    return verdict.winner().isNative() ? "" : verdict.compared() ? "compared" : "not compared";
  }

  String nativeTime() {
    return verdict.nativeFinished() ? time(verdict.nativeNanos()) : atLeast(verdict.nativeNanos());
  }

  String speedUp(long nanos) {
    return nanos == 0
        ? ""
        : String.format(Locale.ROOT, "%.1fx", (double) verdict.nativeNanos() / nanos);
  }

  static String atLeast(long nanos) {
    return (nanos == 0 ? "" : ">") + time(nanos);
  }

  static String time(long nanos) {
    return nanos == 0 ? "-" : Durations.format(nanos / 1e6);
  }
}
