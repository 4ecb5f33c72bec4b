package io.dpsub.cli.advise.report;

import io.dpsub.cli.console.Durations;
import io.dpsub.cli.console.TextTable;
import io.dpsub.cli.report.HtmlReport;
import io.dpsub.cli.report.Speedup;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes the advice for a terminal, as a script, and as a page. */
public final class AdviceWriter {
  private AdviceWriter() {}

  public static void print(AdviceReport report, PrintWriter out) {
    TextTable table = new TextTable(">#", ">saves", "kind", "advice");
    int number = 0;
    for (Recommendation entry : report.advice()) {
      table.row(++number, saving(entry), entry.kind().label, entry.title());
    }
    if (number > 0) {
      table.print(out);
    }
    number = 0;
    for (Recommendation entry : report.advice()) {
      out.println();
      out.println(TextTable.printable(++number + ". " + entry.kind().label + ": " + entry.title()));
      Stream.concat(facts(entry), showsSql(entry) ? entry.sql().lines() : Stream.empty())
          .forEach(line -> out.println("   " + TextTable.printable(line)));
    }
    out.println();
    out.println(report.verdict());
    report.details().forEach(line -> out.println(TextTable.printable(line)));
  }

  /** Only what was measured, or is routine, is SQL. All else is a comment. */
  public static void script(AdviceReport report, Writer out) throws IOException {
    comment(Stream.concat(Stream.of(report.verdict()), report.details().stream()), out);
    comment(
        Stream.of(
            "Run this outside a transaction, as the owner of the tables.",
            "With new indexes the driver may find plans that are faster still."),
        out);
    // psql would take the file to be in the encoding of the terminal or the database.
    if (report.advice().stream()
        .anyMatch(entry -> entry.kind().applied && entry.sql().chars().anyMatch(c -> c > 127))) {
      out.write("SET client_encoding = 'UTF8';\n");
    }
    for (Recommendation entry : report.advice()) {
      if (entry.kind().applied) {
        out.write('\n');
        comment(
            Stream.concat(
                Stream.of(saving(entry))
                    .filter(saves -> !saves.isEmpty())
                    .map(saves -> "Saves " + saves + "."),
                facts(entry)),
            out);
        out.write(entry.sql() + '\n');
      } else if (entry.kind() == Recommendation.Kind.NOT_MEASURED) {
        out.write('\n');
        comment(Stream.concat(facts(entry), entry.sql().lines()), out);
      }
    }
  }

  public static void page(AdviceReport report, boolean showLiterals, Writer out)
      throws IOException {
    List<Map<String, Object>> entries = new ArrayList<>();
    for (Recommendation each : report.advice()) {
      Recommendation entry = showLiterals ? each : each.masked();
      entries.add(
          Map.of(
              "kind",
              entry.kind().label,
              "tone",
              entry.savedMs() > 0
                  ? "faster"
                  : entry.kind() == Recommendation.Kind.NOT_IMPROVED ? "even" : "capped",
              "title",
              entry.title(),
              "saves",
              saving(entry),
              "share",
              Math.round(100 * entry.savedMs() / Math.max(1e-9, report.advice().get(0).savedMs())),
              "facts",
              facts(entry).toList(),
              "sql",
              entry.sql()));
    }
    HtmlReport.fill(
        "advice",
        Map.of(
            "title",
            "dpsub's advice",
            "verdict",
            report.verdict(),
            "details",
            report.details(),
            "tone",
            report.afterMs() < report.beforeMs() ? "faster" : "even",
            "entries",
            entries),
        out);
  }

  /** A statement that the reader gave need not be repeated, unless only a number names it. */
  private static boolean showsSql(Recommendation entry) {
    return switch (entry.kind()) {
      case DRIVER, NOT_IMPROVED, FAILED -> entry.title().matches("top-\\d+\\b.*");
      case PROJECTION -> false;
      default -> true;
    };
  }

  private static String saving(Recommendation entry) {
    return entry.savedMs() > 0 ? Durations.format(entry.savedMs()) : "";
  }

  private static Stream<String> facts(Recommendation entry) {
    return Stream.of(
            entry.statements().stream().map(AdviceWriter::times),
            entry.notes().stream(),
            Stream.of(entry.error()))
        .flatMap(lines -> lines)
        .filter(line -> !line.isEmpty());
  }

  private static String times(Recommendation.Gain gain) {
    String before =
        gain.statement()
            + ": "
            + (gain.capped() ? "over " : "")
            + Durations.format(gain.beforeMs());
    String after =
        gain.afterMs() == gain.beforeMs()
            ? ""
            : " -> %s (%s)"
                .formatted(
                    Durations.format(gain.afterMs()),
                    Speedup.format(gain.beforeMs() / gain.afterMs()));
    return before
        + after
        + (Math.round(gain.calls()) > 1
            ? String.format(Locale.ROOT, ", %,.0f calls", gain.calls())
            : "");
  }

  /** A line break in a name must not end the comment. */
  private static void comment(Stream<String> lines, Writer out) throws IOException {
    out.write(
        lines.map(line -> "-- " + TextTable.printable(line) + '\n').collect(Collectors.joining()));
  }
}
