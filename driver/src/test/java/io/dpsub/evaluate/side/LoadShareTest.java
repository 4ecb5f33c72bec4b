package io.dpsub.evaluate.side;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LoadShareTest {
  private static final long STEP = TimeUnit.MILLISECONDS.toNanos(50);

  private final AtomicLong clock = new AtomicLong();
  private final LoadShare load = new LoadShare(clock::get);

  /** The part of an hour that is spent measuring, by one who always wants to. */
  private double timeMeasuring(int busySessions) {
    int steps = 72_000;
    int measured = 0;
    for (int i = 0; i < steps; i++) {
      boolean allowed = load.admits(busySessions);
      clock.addAndGet(STEP);
      if (allowed) {
        load.ran(busySessions);
        measured++;
      }
    }
    return (double) measured / steps;
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 8, 32})
  void threeProcessesTakeUnderATwentiethOfABusyServer(int busy) {
    assertThat(timeMeasuring(busy) * 3 / (3 + busy)).isBetween(0.03, 0.05);
  }

  @Test
  void oneSlowStatementIsNoLoad() {
    timeMeasuring(8);
    assertThat(timeMeasuring(1)).isGreaterThan(0.999);
  }

  @Test
  void oneQuietMomentDoesNotEndThePause() {
    load.admits(8);
    clock.addAndGet(TimeUnit.SECONDS.toNanos(5));
    load.ran(8);
    clock.addAndGet(STEP);
    assertThat(load.admits(0)).isFalse();
    clock.addAndGet(TimeUnit.SECONDS.toNanos(2));
    assertThat(load.admits(0)).isTrue();
  }
}
