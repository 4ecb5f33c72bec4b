package io.dpsub.advisor.learn;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.advisor.history.ObservedRun;
import io.dpsub.advisor.statement.Execution;
import io.dpsub.advisor.store.Use;
import io.dpsub.evaluate.Call;
import io.dpsub.rewrite.Recipe;
import io.dpsub.sql.text.StatementText;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WaitingSamplesTest {
  private static final int MEGABYTE = 1 << 20;

  private final AtomicLong clock = new AtomicLong();
  private final MemoryBudget budget = new MemoryBudget(3 * MEGABYTE);
  private final WaitingSamples samples = new WaitingSamples(budget, clock::get);

  @Test
  void theDearestRunOfAUseIsKeptAndTheDearestUseGoesFirst() {
    samples.offer(sample(1, 10, 0));
    samples.offer(sample(1, 30, 0));
    samples.offer(sample(1, 20, 0));
    samples.offer(sample(2, 40, 0));

    assertThat(takeAll()).containsExactly(40L, 30L);
  }

  @Test
  void valuesWaitOnlyWithinTheBudgetWhichTakingThemFrees() {
    IntStream.range(0, 10).forEach(use -> samples.offer(sample(use, use, MEGABYTE)));

    assertThat(takeAll()).hasSize(2);
    assertThat(budget.take(3 * MEGABYTE)).isTrue();
  }

  @Test
  void aDeferredSampleWaitsForItsTimeAndAnOldOneGoes() {
    samples.offer(sample(1, 10, MEGABYTE).deferredUntil(5));
    assertThat(samples.hasReady()).isFalse();
    clock.set(5);
    assertThat(samples.hasReady()).isTrue();

    samples.dropOlderThan(Duration.ofNanos(5));
    assertThat(samples.isEmpty()).isTrue();
    assertThat(budget.take(3 * MEGABYTE)).isTrue();
  }

  @Test
  void aSampleThatIsRefusedAgainAndAgainIsTriedEverMoreSeldom() {
    Sample sample = sample(1, 10, 0);
    int tries = 0;

    for (; sample.notBefore() < Duration.ofMinutes(2).toNanos(); tries++) {
      sample = sample.deferredAt(sample.notBefore());
    }

    assertThat(tries).isBetween(15, 25);
  }

  private List<Long> takeAll() {
    return Stream.generate(samples::take)
        .takeWhile(Objects::nonNull)
        .map(each -> each.run().nanos())
        .toList();
  }

  /** Its session, options and history are never looked at. */
  private static Sample sample(long sizeClass, long nanos, int valueBytes) {
    Call call = Call.of(List.of(new byte[valueBytes]), false);
    Execution execution = new Execution(StatementText.of("SELECT ?", true, true), call, null, null);
    return new Sample(
        execution,
        ObservedRun.cutShort(Recipe.NATIVE, nanos),
        null,
        new Use(sizeClass, false, false),
        0,
        0);
  }
}
