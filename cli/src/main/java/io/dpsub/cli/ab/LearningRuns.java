package io.dpsub.cli.ab;

import io.dpsub.advisor.Advisor;
import io.dpsub.sql.text.Reason;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The runs of one query before it is timed.
 *
 * @param firstNative it also told how large the answer is
 * @param learning the runs that mode auto learned from
 * @param streamed whether the answer is too large to hold
 */
record LearningRuns(Run firstNative, Run lastDpsub, List<Run> learning, boolean streamed) {
  /** Learning that is cut short still gets native's baseline, some trials and a takeover. */
  private static final int LEAST_LEARNING_RUNS = 10;

  /** The advisor tries to rescue a query after a few timeouts; more would only repeat them. */
  private static final int MOST_CAPPED_LEARNING_RUNS = 5;

  /** A query that is left alone for any other reason has nothing to learn. */
  private static final Set<Reason> PASSING_REASONS =
      EnumSet.of(
          Reason.NOT_MEASURED_FASTER,
          Reason.CATALOG_UNAVAILABLE,
          Reason.RETIRED_AFTER_ERROR,
          Reason.STREAMED_AND_CAN_RAISE);

  private static final Duration SEARCH_PATIENCE = Duration.ofSeconds(2);

  static LearningRuns run(
      Contestant baseline, Contestant dpsub, AbSettings settings, boolean hasParameters)
      throws SQLException, IOException {
    Run first = baseline.explore();
    Run last = null;
    if (first.capped() && !baseline.sawLargeAnswer()) {
      Run explored = dpsub.explore();
      boolean hampered = dpsub.leftAlone().equals(Optional.of(Reason.STREAMED_AND_CAN_RAISE));
      last = hampered ? null : explored;
    }
    boolean streamed = baseline.sawLargeAnswer() || dpsub.sawLargeAnswer();
    if (streamed) {
      baseline.stream();
      dpsub.stream();
    }
    List<Run> learning = streamed ? List.of() : learn(dpsub, settings);
    last = learning.isEmpty() ? last : learning.get(learning.size() - 1);
    int missing = settings.warmUps(true, hasParameters) - learning.size();
    for (; last == null || (missing > 0 && !last.capped()); missing--) {
      last = dpsub.run();
      awaitSearch();
    }
    for (int i = 1; i < settings.warmUps(false, hasParameters) && !first.capped(); i++) {
      baseline.run();
    }
    return new LearningRuns(first, last, learning, streamed);
  }

  private static List<Run> learn(Contestant dpsub, AbSettings settings)
      throws SQLException, IOException {
    List<Run> runs = new ArrayList<>();
    Duration time = settings.learningTime();
    double spent = 0;
    int capped = 0;
    while (runs.size() < settings.learningRuns()
        && capped < MOST_CAPPED_LEARNING_RUNS
        && (runs.isEmpty() || dpsub.leftAlone().map(PASSING_REASONS::contains).orElse(true))
        && (time == null || spent < time.toMillis() || runs.size() < LEAST_LEARNING_RUNS)) {
      Run run = dpsub.run();
      awaitSearch();
      runs.add(run);
      spent += run.millis();
      capped += run.capped() ? 1 : 0;
    }
    return runs;
  }

  /** In an application the background search ends between calls; here they follow too closely. */
  private static void awaitSearch() throws InterruptedIOException {
    try {
      Advisor.awaitBackgroundWork(SEARCH_PATIENCE);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    }
  }
}
