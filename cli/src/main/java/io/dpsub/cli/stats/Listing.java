package io.dpsub.cli.stats;

import io.dpsub.cli.console.Output;
import io.dpsub.cli.console.TextTable;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Prints names under a heading, or nothing if there are none. */
final class Listing {
  private static final int MAX_LINES = 50;

  private Listing() {}

  static String tables(int count) {
    return String.format(Locale.ROOT, "%,d %s", count, count == 1 ? "table" : "tables");
  }

  static void print(Output output, String heading, Map<String, String> reasons) {
    print(
        output,
        heading,
        reasons.entrySet().stream().map(each -> each.getKey() + ": " + each.getValue()).toList());
  }

  static void print(Output output, String heading, List<String> lines) {
    if (!lines.isEmpty()) {
      output.out().printf(Locale.ROOT, "%n%s (%,d):%n", heading, lines.size());
      lines.stream()
          .limit(MAX_LINES)
          .forEach(line -> output.out().println("  " + TextTable.printable(line)));
      if (lines.size() > MAX_LINES) {
        output.out().println("  ... (--json lists them all)");
      }
    }
  }
}
