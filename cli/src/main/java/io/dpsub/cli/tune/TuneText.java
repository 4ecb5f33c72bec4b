package io.dpsub.cli.tune;

import io.dpsub.cli.console.Durations;
import io.dpsub.cli.console.TextTable;
import io.dpsub.cli.keep.KeepOptions;
import io.dpsub.workbench.TuneResult;
import io.dpsub.workbench.TuneResult.Times;
import java.io.PrintWriter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A result as it is printed. */
record TuneText(TuneResult result) {
  private static boolean isCompared(@Nullable Times times) {
    return times == null || times.compared();
  }

  void printSqlToKeep(PrintWriter out) {
    Times plain = result.plain();
    Times prepared = result.prepared();

    String forPlain = plain == null ? "" : plain.sqlToKeep();
    String forPrepared = prepared == null ? forPlain : prepared.sqlToKeep();
    String heading = "SQL to keep for " + result.name();
    if (forPlain.equals(forPrepared)) {
      KeepOptions.print(heading, forPlain, out);
    } else {
      KeepOptions.print(heading + ", plain", forPlain, out);
      KeepOptions.print(heading + ", prepared", forPrepared, out);
    }
  }

  String line(int nameWidth) {
    Times plain = result.plain();
    Times prepared = result.prepared();
    String name = result.name();
    String outcome =
        switch (result.status()) {
          case TUNED ->
              (plain == null ? "" : "plain " + describe(plain))
                  + (prepared == null ? "" : "   prepared " + describe(prepared))
                  + (isCompared(plain) && isCompared(prepared)
                      ? ""
                      : "   answer not compared: it was empty, or the original passed the cap or the budget");
          case LEFT_ALONE -> "unchanged: " + result.detail();
          case OUT_OF_TIME -> "not tuned: " + result.detail();
          case FAILED -> "failed: " + result.detail();
          case DIFFERENT_ANSWER -> "DIFFERENT ANSWER, no plan stored:  " + result.detail();
        };
    return TextTable.printable(name + " ".repeat(nameWidth - name.length() + 2) + outcome)
        .stripTrailing();
  }

  private static String describe(Times times) {
    String before = (times.nativeCapped() ? ">" : "") + Durations.format(times.nativeMillis());
    return times.rewritten()
        ? String.format(
            Locale.ROOT,
            "%8s -> %8s %6.1fx",
            before,
            Durations.format(times.winnerMillis()),
            times.speedUp())
        : String.format(Locale.ROOT, "%8s %-19s", before, "   native stays");
  }
}
