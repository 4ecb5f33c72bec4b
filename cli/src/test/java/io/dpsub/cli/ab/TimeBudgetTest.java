package io.dpsub.cli.ab;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.config.Mode;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimeBudgetTest {
  private double millis;

  @ParameterizedTest
  @ValueSource(doubles = {20, 400, 5_000})
  void queriesThatNeverSettleTakeTenPassesAndHalfAMinute(double run) {
    int queries = 28;
    TimeBudget budget = budget(true, queries);
    for (int i = 0; i < queries; i++) {
      millis += run;
      budget.begin(run);
      // Two learning runs, and the measuring that they pay for.
      millis += 5 * run;
      while (budget.allowsLearning(run)) {
        millis += 2 * run;
      }
      millis += 4 * run;
      while (budget.allowsRound(run)) {
        millis += 2 * run;
      }
      budget.end(run);
    }
    assertThat(millis).isBetween(10 * queries * run + 10_000, 10 * queries * run + 30_000);
  }

  @Test
  void anOverdraftIsTakenFromTheNextQueryUnlessThereIsNoLimit() {
    TimeBudget limited = budget(true, 2);
    TimeBudget unlimited = budget(false, 2);
    millis = 60_000;
    limited.end(1_000);
    limited.begin(1_000);
    unlimited.begin(1_000);
    assertThat(limited.allowsLearning(1)).isFalse();
    assertThat(limited.allowsRound(1)).as("repeats have time of their own").isTrue();
    assertThat(unlimited.allowsLearning(1_000)).isTrue();
  }

  private TimeBudget budget(boolean limited, int queries) {
    AbSettings settings =
        new AbSettings(
            Mode.AUTO,
            false,
            30,
            limited ? Duration.ofSeconds(25) : null,
            0,
            Duration.ofSeconds(30));
    return new TimeBudget(settings, queries, () -> (long) (millis * 1e6));
  }
}
