package io.dpsub.cli.tune;

import io.dpsub.cli.console.Durations;
import io.dpsub.cli.console.TextTable;
import io.dpsub.cli.keep.KeepOptions;
import io.dpsub.evaluate.Standing;
import java.io.PrintWriter;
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
   * @param sqlToKeep the winner as a script; empty if native won
   */
  record Times(
      boolean rewritten,
      double nativeMillis,
      double winnerMillis,
      boolean nativeCapped,
      boolean compared,
      String sqlToKeep) {
    static Times of(Standing standing, String sqlToKeep) {
      return new Times(
          !standing.winner().isNative(),
          standing.originalNanos() / 1e6,
          standing.winnerNanos() / 1e6,
          !standing.originalFinished(),
          standing.compared(),
          sqlToKeep);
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

  void printSqlToKeep(PrintWriter out) {
    String forPlain = plain == null ? "" : plain.sqlToKeep();
    String forPrepared = prepared == null ? forPlain : prepared.sqlToKeep();
    String heading = "SQL to keep for " + name;
    if (forPlain.equals(forPrepared)) {
      KeepOptions.print(heading, forPlain, out);
    } else {
      KeepOptions.print(heading + ", plain", forPlain, out);
      KeepOptions.print(heading + ", prepared", forPrepared, out);
    }
  }

  String line(int nameWidth) {
    String outcome =
        switch (status) {
          case TUNED ->
              (plain == null ? "" : "plain " + plain.describe())
                  + (prepared == null ? "" : "   prepared " + prepared.describe())
                  + (isCompared(plain) && isCompared(prepared)
                      ? ""
                      : "   answer not compared: it was empty, or the original passed the cap or the budget");
          case LEFT_ALONE -> "unchanged: " + detail;
          case OUT_OF_TIME -> "not tuned: " + detail;
          case FAILED -> "failed: " + detail;
          case DIFFERENT_ANSWER -> "DIFFERENT ANSWER, no plan stored:  " + detail;
        };
    return TextTable.printable(name + " ".repeat(nameWidth - name.length() + 2) + outcome)
        .stripTrailing();
  }
}
