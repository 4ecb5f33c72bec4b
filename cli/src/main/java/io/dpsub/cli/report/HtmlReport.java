package io.dpsub.cli.report;

import com.samskivert.mustache.Mustache;
import java.io.IOException;
import java.io.StringReader;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** The report as one page that loads nothing and runs no script. */
public final class HtmlReport {
  private HtmlReport() {}

  public static void write(Report report, Writer out) throws IOException {

    List<QueryResult> results = report.queries();
    Summary summary = report.summary();
    Plot plot = Plot.of(results);
    Map<String, Object> page =
        Map.of(
            "title",
            "dpsub against PostgreSQL's planner",
            "verdict",
            Wording.verdict(summary),
            "tone",
            summary.different() > 0
                ? "different"
                : summary.slower() + summary.failed() > 0
                    ? "capped"
                    : summary.faster() > 0 ? "faster" : "even",
            "details",
            Wording.details(report),
            "setup",
            Wording.setup(report.setup()),
            "startedAt",
            report.setup().startedAt(),
            "plotted",
            !plot.bars().isEmpty(),
            "ticks",
            plot.ticks(),
            "bars",
            plot.bars(),
            "queries",
            IntStream.range(0, results.size()).mapToObj(i -> query(i, results.get(i))).toList());
    fill("page", page, out);
  }

  /** Fills one of the templates, with every value escaped. */
  public static void fill(String template, Object values, Writer out) throws IOException {
    Mustache.compiler()
        .emptyStringIsFalse(true)
        .withLoader(HtmlReport::template)
        .compile(template(template))
        .execute(values, out);
  }

  private static StringReader template(String name) throws IOException {
    return new StringReader(
        IOUtils.resourceToString("/io/dpsub/cli/report/" + name + ".html", StandardCharsets.UTF_8));
  }

  private static Map<String, Object> query(int id, QueryResult result) {
    Map<String, Object> query = new HashMap<>();
    query.put("id", id);
    query.put("name", result.name());
    query.put("sql", result.sql());
    query.put("sqlToKeep", result.verdict() == Verdict.DIFFERENT ? "" : result.sqlToKeep());
    query.put("verdict", result.verdict().label());
    query.put("answer", result.answer());
    query.put("rewritten", result.rewritten() ? "yes" : "no");
    query.put("note", Wording.note(result));
    query.put("speedup", Wording.speedup(result));
    query.put("interval", Wording.interval(result));
    query.put(
        "times", List.of(Wording.time(result.nativeTime()), Wording.time(result.dpsubTime())));
    query.put(
        "chosenHeading",
        result.rewritten() ? "Joins as dpsub ran them" : "Joins under mode always (not used here)");
    query.put("facts", facts(result));
    query.put(
        "joins",
        result.joins().stream()
            .map(trees -> Map.of("written", trees.written(), "chosen", trees.chosen()))
            .toList());
    return query;
  }

  private static List<String> facts(QueryResult result) {
    List<String> facts = new ArrayList<>();
    side("Native", result.nativeTime()).ifPresent(facts::add);
    side("dpsub", result.dpsubTime()).ifPresent(facts::add);
    Learning learning = result.learning();
    if (learning != null) {
      facts.add(
          "Learning: %d runs took %s. Worst call: %s."
              .formatted(
                  learning.runs(),
                  Wording.cost(learning.totalMs(), learning.nativeTotalMs()),
                  Wording.worst(learning.worstMs(), learning.worstUsualMs())));
    }
    return facts;
  }

  private static Optional<String> side(String name, @Nullable Timing timing) {
    return timing == null || timing.planningMs() == null
        ? Optional.empty()
        : Optional.of(
            "%s, median of %d runs: planning %s, execution %s."
                .formatted(
                    name, timing.runs(), Wording.planning(timing), Wording.execution(timing)));
  }
}
