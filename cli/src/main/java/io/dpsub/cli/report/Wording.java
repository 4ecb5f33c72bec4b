package io.dpsub.cli.report;

import io.dpsub.cli.console.Durations;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The sentences that the terminal and the page have in common. */
final class Wording {
  private Wording() {}

  static String setup(Report.Setup setup) {
    return "Database %s on PostgreSQL %s; mode %s%s; %s statements; time cap %s."
        .formatted(
            setup.database(),
            setup.serverVersion(),
            setup.mode(),
            setup.learningRuns() > 0
                ? " after up to " + setup.learningRuns() + " learning runs"
                : "",
            setup.prepared() ? "prepared" : "plain",
            Durations.format((double) setup.capMs()));
  }

  static String verdict(Summary summary) {
    Double mean = summary.geometricMean();
    if (summary.different() > 0) {
      return queries(summary.different()) + " gave a different answer through dpsub.";
    }
    if (mean == null) {
      return "No query could be timed.";
    }
    if (summary.rewritten() == 0 && summary.slower() == 0) {
      return "dpsub left every query alone.";
    }
    String speed =
        mean >= 1.05
            ? "dpsub was " + Speedup.format(mean) + " as fast"
            : mean > 1 / 1.05
                ? "dpsub made no difference overall"
                : "dpsub took " + Speedup.format(1 / mean) + " as long";
    return speed
        + (summary.slower() == 0
            ? ", and no query was slower"
            : "; " + queries(summary.slower()) + " got slower")
        + (summary.failed() == 0 ? "." : "; " + queries(summary.failed()) + " failed.");
  }

  static List<String> details(Report report) {
    Summary summary = report.summary();
    List<String> lines = new ArrayList<>();
    if (report.stopped() != null) {
      lines.add(
          "Stopped after %d of %d queries: %s."
              .formatted(summary.queries(), report.setup().queries(), report.stopped()));
    }
    if (summary.geometricMean() != null && summary.totalSpeedup() != null) {
      lines.add(
          "Geometric mean %s. One run of each takes %s natively and %s through dpsub (%s)."
              .formatted(
                  Speedup.format(summary.geometricMean()),
                  Durations.format(summary.nativeTotalMs()),
                  Durations.format(summary.dpsubTotalMs()),
                  Speedup.format(summary.totalSpeedup())));
    }
    lines.add(
        "%d of %d rewritten. %d faster, %d even, %d slower%s%s."
            .formatted(
                summary.rewritten(),
                summary.queries(),
                summary.faster(),
                summary.even(),
                summary.slower(),
                ifAny(summary.capped(), "capped (counted at the cap)"),
                ifAny(summary.failed(), "failed")));
    int unchecked =
        summary.queries() - summary.sameAnswer() - summary.different() - summary.undecidedAnswer();
    lines.add(
        "Answers: %d the same, %d different%s%s."
            .formatted(
                summary.sameAnswer(),
                summary.different(),
                ifAny(summary.undecidedAnswer(), "undecided"),
                ifAny(unchecked, "unchecked")));
    Summary.WhileLearning learning = summary.learning();
    if (learning != null) {
      lines.add("Learning took " + cost(learning.totalMs(), learning.nativeTotalMs()) + ".");
      lines.add(
          "Worst call while learning: %s (%s). %s went over 2.2x plus 5 ms."
              .formatted(
                  worst(learning.worstMs(), learning.worstUsualMs()),
                  learning.worstQuery(),
                  learning.overBound() == 0 ? "None" : queries(learning.overBound())));
    }
    return lines;
  }

  static String cost(double totalMs, double nativeTotalMs) {
    return "%s, where as many native runs take %s"
        .formatted(Durations.format(totalMs), Durations.format(nativeTotalMs));
  }

  static String worst(double worstMs, double usualMs) {
    return "%s against a usual %s".formatted(Durations.format(worstMs), Durations.format(usualMs));
  }

  static String time(@Nullable Timing timing) {
    return timing == null ? "" : (timing.capped() ? ">" : "") + Durations.format(timing.medianMs());
  }

  static String planning(@Nullable Timing timing) {
    return timing == null || timing.planningMs() == null
        ? ""
        : timing.planningMs() == 0 ? "cached" : Durations.format(timing.planningMs());
  }

  static String execution(@Nullable Timing timing) {
    return timing == null || timing.executionMs() == null
        ? ""
        : Durations.format(timing.executionMs());
  }

  static String speedup(QueryResult result) {
    if (result.speedup() == null) {
      return "";
    }
    String bound = capped(result.nativeTime()) ? ">" : capped(result.dpsubTime()) ? "<" : "";
    return bound + Speedup.format(result.speedup().ratio());
  }

  static String interval(QueryResult result) {
    return result.speedup() == null ? "" : result.speedup().interval();
  }

  static String note(QueryResult result) {
    if (result.error() != null) {
      return result.error().toString();
    }
    if (result.repair().isEmpty() || result.verdict() != Verdict.FASTER) {
      return result.note();
    }
    return "by " + result.repair() + (result.note().isEmpty() ? "" : "; " + result.note());
  }

  private static boolean capped(@Nullable Timing timing) {
    return timing != null && timing.capped();
  }

  private static String ifAny(int count, String what) {
    return count == 0 ? "" : ", " + count + " " + what;
  }

  private static String queries(int count) {
    return count + (count == 1 ? " query" : " queries");
  }
}
