package io.dpsub.cli.ab;

import io.dpsub.workbench.ab.Run;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * The runs of one query before it is timed.
 *
 * @param firstNative it also told how large the answer is
 * @param learning the runs that mode auto learned from
 * @param streamed whether the answer is too large to hold
 */
record LearningRuns(Run firstNative, Run lastDpsub, List<Run> learning, boolean streamed) {
  /** The driver tries slower plans only once it has seen a statement again. */
  private static final int LEAST_LEARNING_RUNS = 2;

  /** Each run that hits the cap earns credit, but is too dear to repeat for long. */
  private static final int MOST_CAPPED_LEARNING_RUNS = 5;

  static LearningRuns run(
      Contestant baseline,
      Contestant dpsub,
      AbSettings settings,
      TimeBudget budget,
      boolean hasParameters)
      throws SQLException, IOException {
    Run first = baseline.explore();
    budget.begin(first.millis());
    Run last = null;
    if (first.capped() && !baseline.sawLargeAnswer()) {
      last = dpsub.explore();
    }
    boolean streamed = baseline.sawLargeAnswer() || dpsub.sawLargeAnswer();
    if (streamed) {
      baseline.stream();
      dpsub.stream();
    }
    List<Run> learning = learn(dpsub, settings, budget, settings.warmUps(true, hasParameters));
    last = learning.isEmpty() ? last : learning.get(learning.size() - 1);
    // The evaluator may just have found a winner, whose own first runs are still to come.
    int missing = settings.warmUps(true, hasParameters);
    boolean slowOriginal =
        last != null
            && learning.size() >= missing
            && !last.rewritten()
            && (last.millis() > Repeats.SLOW_MILLIS || !budget.allowsLearning(last.millis()));
    for (; last == null || (missing > 0 && !last.capped() && !slowOriginal); missing--) {
      last = dpsub.run();
    }
    for (int i = 1; i < settings.warmUps(false, hasParameters) && !first.capped(); i++) {
      baseline.run();
    }
    return new LearningRuns(first, last, learning, streamed);
  }

  /**
   * Only after the warm-up is a run like the timed ones, and so tells whether those are settled.
   */
  private static List<Run> learn(
      Contestant dpsub, AbSettings settings, TimeBudget budget, int warmUps)
      throws SQLException, IOException {
    List<Run> runs = new ArrayList<>();
    int capped = 0;
    while (runs.size() < settings.learningRuns()
        && capped < MOST_CAPPED_LEARNING_RUNS
        && (runs.size() < warmUps || !dpsub.settled())
        && (runs.size() < Math.max(warmUps, LEAST_LEARNING_RUNS)
            || budget.allowsLearning(runs.get(runs.size() - 1).millis()))) {
      Run run = dpsub.run();
      runs.add(run);
      capped += run.capped() ? 1 : 0;
    }
    return runs;
  }
}
