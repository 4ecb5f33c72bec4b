package io.dpsub.evaluate;

import static io.dpsub.evaluate.SimulatedServer.MS;
import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.rewrite.Recipe;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RescueScreeningTest {
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 3})
  void aPromisingPlanOfAHundredMillisecondsAnswersWithinTwoSeconds(int rank) {
    SimulatedServer server = new SimulatedServer(20_000);
    IntStream.range(0, rank).forEach(i -> server.samePlanAsOriginal.add(server.propose(20_000)));
    Recipe fast = server.propose(100);
    IntStream.range(0, 6).forEach(i -> server.propose(20_000));

    Findings findings = rescue(server);

    assertThat(findings.standing().winner()).isEqualTo(fast);
    assertThat(findings.standing().compared()).isFalse();
    assertThat(server.now).isLessThan((2000 - 100) * MS);
    assertThat(findings.spentNanos()).isLessThanOrEqualTo(server.now / 2 + MS);
  }

  @Test
  void aPlanThatIsNotFarAheadLeavesTheOriginalToFinish() {
    SimulatedServer server = new SimulatedServer(3000);
    server.propose(900);
    server.propose(15_000);

    Findings findings = rescue(server);

    assertThat(findings.standing().winner()).isEqualTo(Recipe.NATIVE);
    assertThat(findings.spentNanos()).isLessThanOrEqualTo(server.now / 2 + MS);
  }

  @Test
  void withNothingToTryItDoesNotWaitForTheOriginal() {
    SimulatedServer server = new SimulatedServer(20_000);
    server.samePlanAsOriginal.add(server.propose(20_000));
    assertThat(rescue(server).standing().winner()).isEqualTo(Recipe.NATIVE);
    assertThat(server.now).isLessThan(1100 * MS);
  }

  private static Findings rescue(SimulatedServer server) {
    server.now = 1000 * MS;
    long end = server.times.get(Recipe.NATIVE);
    RunningOriginal original =
        new RunningOriginal() {
          @Override
          public long elapsedNanos() {
            return server.now;
          }

          @Override
          public boolean awaitEnd(long nanos) {
            server.now = Math.max(server.now, Math.min(end, server.now + nanos));
            return server.now >= end;
          }
        };
    Credit credit = new Credit(() -> server.now, Long.MAX_VALUE);
    Screening screening = new Screening(server.state, server, server, credit, false);
    return new RescueScreening(server.state, screening, credit, original).run();
  }
}
