package io.dpsub.cli.ab;

import io.dpsub.cli.report.Learning;
import io.dpsub.cli.report.QueryResult;
import io.dpsub.cli.report.Timing;
import io.dpsub.cli.report.Verdict;
import io.dpsub.evaluate.answer.Comparison;
import io.dpsub.workbench.ab.Run;
import io.dpsub.workbench.workload.WorkloadQuery;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Turns the runs of one query into its part of the report.
 *
 * @param comparison null if a side was capped before it had an answer
 * @param settled whether the driver has nothing left to try
 */
record QueryObservations(
    Contestant baseline,
    Contestant dpsub,
    LearningRuns warmUp,
    @Nullable Comparison comparison,
    Planning.Found planning,
    boolean settled) {

  QueryResult result(WorkloadQuery query, AbSettings settings, Verdict verdict) {

    boolean bothCapped = baseline.sample.capped() && dpsub.sample.capped();
    return new QueryResult(
        query.name(),
        query.plainSql(),
        verdict,
        null,
        comparison == null ? "unchecked" : comparison.verdict().name().toLowerCase(Locale.ROOT),
        note(),
        baseline.answerRows(),
        dpsub.sample.rewritten(),
        timing(baseline.sample, planning.nativeMs()),
        timing(dpsub.sample, planning.dpsubMs()),
        bothCapped ? null : dpsub.sample.speedupOver(baseline.sample),
        learning(settings.warmUps(true, !query.values().isEmpty())),
        planning.plan(),
        planning.repair(),
        planning.sqlToKeep(),
        planning.joins());
  }

  private String note() {
    List<String> notes = new ArrayList<>();
    if (comparison != null && !comparison.detail().isEmpty()) {
      notes.add(comparison.detail());
    }
    if (!dpsub.sample.mostlyRewritten()) {
      notes.add(
          "left alone: "
              + dpsub.whyLeftAlone(planning.leftAlone(), settled, dpsub.sample.median()));
    }
    if (warmUp.streamed()) {
      notes.add("a large answer, read through a cursor");
    }
    return String.join("; ", notes);
  }

  private static Timing timing(RunTimes sample, @Nullable Double planningMs) {
    double median = sample.median();
    if (planningMs == null || sample.capped()) {
      return new Timing(sample.size(), median, null, null, sample.capped());
    }
    double share = Math.min(planningMs, median);
    return new Timing(sample.size(), median, share, median - share, false);
  }

  /** Natively too, the first few runs of a prepared statement pay for planning. */
  private @Nullable Learning learning(int plannedRuns) {
    double[] millis = warmUp.learning().stream().mapToDouble(Run::millis).toArray();
    double[] usual = new double[millis.length];
    Arrays.setAll(
        usual, i -> baseline.sample.median() + (i < plannedRuns ? planning.savedByCachingMs() : 0));
    return millis.length == 0 ? null : Learning.of(millis, usual);
  }
}
