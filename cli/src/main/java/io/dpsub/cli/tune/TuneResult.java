package io.dpsub.cli.tune;

import io.dpsub.cli.console.Durations;
import io.dpsub.cli.console.TextTable;
import io.dpsub.evaluate.Standing;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What became of one query, or of several that share a verdict.
 *
 * @param id the statement's id for {@code dpsub plans}, once something is stored
 * @param detail why nothing was stored
 */
record TuneResult(
    String name,
    Status status,
    String detail,
    @Nullable String id,
    int plansTried,
    @Nullable Times plain,
    @Nullable Times prepared) {

  enum Status {
    TUNED,
    LEFT_ALONE,
    OUT_OF_TIME,
    FAILED,
    DIFFERENT_ANSWER
  }

  /**
   * Where native won, both times are its own.
   *
   * @param nativeCapped whether native's time is only the cap that it passed
   * @param compared whether the winner's answer was compared with native's
   */
  record Times(
      boolean rewritten,
      double nativeMillis,
      double winnerMillis,
      boolean nativeCapped,
      boolean compared) {
    static Times of(Standing standing) {
      return new Times(
          !standing.winner().isNative(),
          standing.originalNanos() / 1e6,
          standing.winnerNanos() / 1e6,
          !standing.originalFinished(),
          standing.compared());
    }

    double speedUp() {
      return nativeMillis / winnerMillis;
    }

    String describe() {
      String before = (nativeCapped ? ">" : "") + Durations.format(nativeMillis);
      return rewritten
          ? String.format(
              Locale.ROOT, "%8s -> %8s %6.1fx", before, Durations.format(winnerMillis), speedUp())
          : String.format(Locale.ROOT, "%8s %-19s", before, "   native stays");
    }
  }

  static TuneResult skipped(String name, Status status, String detail) {
    return new TuneResult(name, status, detail, null, 0, null, null);
  }

  private static boolean isCompared(@Nullable Times times) {
    return times == null || times.compared();
  }

  String line(int nameWidth) {
    String outcome =
        switch (status) {
          case TUNED ->
              (plain == null ? "" : "plain " + plain.describe())
                  + (prepared == null ? "" : "   prepared " + prepared.describe())
                  + (isCompared(plain) && isCompared(prepared)
                      ? ""
                      : "   answer not compared: the original passed the cap or the budget");
          case LEFT_ALONE -> "unchanged: " + detail;
          case OUT_OF_TIME -> "not tuned: " + detail;
          case FAILED -> "failed: " + detail;
          case DIFFERENT_ANSWER -> "DIFFERENT ANSWER, nothing stored: " + detail;
        };
    return TextTable.printable(name + " ".repeat(nameWidth - name.length() + 2) + outcome)
        .stripTrailing();
  }
}
