package io.dpsub.advisor;

import io.dpsub.advisor.learn.History;
import io.dpsub.advisor.learn.Pace;
import io.dpsub.advisor.learn.PlanKey;
import io.dpsub.advisor.learn.Situation;
import io.dpsub.advisor.learn.Trial;
import io.dpsub.config.Options;
import io.dpsub.sql.text.StatementText;
import io.dpsub.stats.ConnectionSource;
import io.dpsub.stats.DatabaseIdentity;
import io.dpsub.stats.SessionContext;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/**
 * Walks the caller's path once with a made-up statement. Loading its classes and linking its
 * lambdas takes over 100 ms, which would otherwise be added to a real one.
 */
final class Rehearsal {
  private static final long SLOW_NANOS = 10 * History.TOO_FAST_NANOS;
  private static final int RUNS = 8;

  private Rehearsal() {}

  static void run(Options options) {
    ConnectionSource nowhere =
        () -> {
          throw new SQLException("A rehearsal has no server");
        };
    StatementText text = StatementText.of("SELECT 1", false, true);
    Execution execution = Execution.of(text, List.of(), new SessionContext("", null));
    try (Advisor advisor = Advisor.open(new DatabaseIdentity("", "", ""), nowhere, options)) {
      // Twice, since keys are compared only when the first is there.
      for (int i = 0; i < 2; i++) {
        if (advisor.auto(execution, options) instanceof Advice.Original run) {
          run.completed(0);
        }
      }
    }
    learn();
  }

  private static void learn() {
    History history = new History(List.of());
    history.offer(0, List.of(new PlanKey("a", true), new PlanKey("b", true)));
    for (int i = 0; i < RUNS; i++) {
      Situation situation = new Situation(0, false);
      Trial trial = history.startTrial(situation, Duration.ZERO, false, 0);
      if (trial == null) {
        history.ran(situation, history.incumbent(situation), SLOW_NANOS, Pace.STEADY);
      } else if (trial.plan().order().equals("a")) {
        trial.lost(SLOW_NANOS);
      } else {
        trial.completed(1, Pace.STEADY);
      }
    }
  }
}
