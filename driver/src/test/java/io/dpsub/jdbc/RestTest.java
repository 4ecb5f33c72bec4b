package io.dpsub.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dpsub.sql.text.Reason;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToLongFunction;
import org.junit.jupiter.api.Test;

class RestTest {
  private static final long MILLI = 1_000_000;

  private final Rest rest = new Rest();

  /** Plays runs that are all left alone, and returns those for which the advisor was asked. */
  private List<Integer> advised(int runs, IntToLongFunction nanos) {
    List<Integer> advised = new ArrayList<>();
    for (int run = 0; run < runs; run++) {
      boolean resting = rest.isUnderway();
      boolean due = rest.ran(nanos.applyAsLong(run));
      if (!resting) {
        advised.add(run);
        if (due) {
          rest.begin(Reason.NOT_MEASURED_FASTER);
        }
      }
    }
    return advised;
  }

  @Test
  void aQuickStatementIsAdvisedOnceInFiftyMillisecondsAfterItsFirstRuns() {
    assertThat(advised(50, run -> 5 * MILLI))
        .containsExactly(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 22, 33, 44);
  }

  @Test
  void theQuickestStatementIsStillAdvisedNowAndThen() {
    assertThat(advised(150, run -> 1000)).endsWith(11, 76, 141);
  }

  @Test
  void aSlowStatementIsAlwaysAdvised() {
    assertThat(advised(100, run -> 30 * MILLI)).hasSize(100);
  }

  @Test
  void aRareDearValueIsMissedOnlyOnce() {
    assertThat(advised(2000, run -> run % 300 == 299 ? 80 * MILLI : MILLI / 2))
        .doesNotContain(299)
        .contains(599, 899, 1199, 1499, 1799);
  }

  @Test
  void anErrorEndsTheRest() {
    advised(12, run -> MILLI);
    assertThat(rest.isUnderway()).isTrue();
    SQLException timeout = new SQLException("canceled", "57014");

    assertThatThrownBy(
            () ->
                rest.run(
                    () -> {
                      throw timeout;
                    }))
        .isSameAs(timeout);
    assertThat(advised(12, run -> MILLI)).hasSize(12);
  }
}
