package io.dpsub.cli.report;

import io.dpsub.cli.console.TextTable;
import java.util.ArrayList;
import java.util.List;

/** The report on a terminal. Its columns have fixed widths, so that rows can print as they come. */
public final class TextReport {
  private static final int MAX_NAME_WIDTH = 40;

  private final String format;

  public TextReport(List<String> names) {
    int width = Math.min(MAX_NAME_WIDTH, names.stream().mapToInt(String::length).max().orElse(0));
    this.format = "%-" + Math.max(width, "query".length()) + "s %9s %8s %9s %8s %8s  %-15s %s";
  }

  public List<String> heading(Report.Setup setup) {
    return List.of(
        TextTable.printable(Wording.setup(setup)),
        "",
        format.formatted(
            "query",
            "native",
            "planning",
            "dpsub",
            "planning",
            "speed-up",
            "95% interval",
            "verdict"));
  }

  public String row(QueryResult result) {
    String note = Wording.note(result);
    String verdict = result.verdict().label() + (note.isEmpty() ? "" : " (" + note + ")");
    return TextTable.printable(
        format.formatted(
            result.name(),
            Wording.time(result.nativeTime()),
            Wording.planning(result.nativeTime()),
            Wording.time(result.dpsubTime()),
            Wording.planning(result.dpsubTime()),
            Wording.speedup(result),
            Wording.interval(result),
            verdict));
  }

  public static List<String> ending(Report report) {
    List<String> lines = new ArrayList<>(List.of("", Wording.verdict(report.summary())));
    Wording.details(report).forEach(line -> lines.add(TextTable.printable(line)));
    return lines;
  }
}
