package io.dpsub.cli.advise.report;

import io.dpsub.cli.console.Durations;
import io.dpsub.cli.report.Speedup;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One run of the command. This is also the shape of its JSON.
 *
 * @param stopped why the run ended early, or null if it did not
 * @param beforeMs all calls of the statements that were timed, as they are
 * @param afterMs the same with all of the advice
 * @param advice by the time saved
 */
public record AdviceReport(
    String database,
    @Nullable String stopped,
    boolean valuesDrawn,
    int statements,
    double beforeMs,
    double afterMs,
    List<Recommendation> advice) {
  public AdviceReport {
    advice =
        advice.stream()
            .sorted(
                Comparator.comparingDouble((Recommendation each) -> -each.savedMs())
                    .thenComparing(Recommendation::kind))
            .toList();
  }

  String verdict() {
    return afterMs < beforeMs
        ? "With this advice the workload takes %s in place of %s (%s)."
            .formatted(
                Durations.format(afterMs),
                Durations.format(beforeMs),
                Speedup.format(beforeMs / afterMs))
        : "Nothing was measured to make the workload faster.";
  }

  List<String> details() {
    List<String> lines = new ArrayList<>();
    if (stopped != null) {
      lines.add("Stopped early: " + stopped + ". These are the results so far.");
    }
    lines.add(
        "Timed %d statement%s in database %s. Nothing was changed."
            .formatted(statements, statements == 1 ? "" : "s", database));
    if (valuesDrawn) {
      lines.add(
          "The statements are from pg_stat_statements, with values drawn from the tables. The application's own values may give other times.");
    }
    return lines;
  }
}
