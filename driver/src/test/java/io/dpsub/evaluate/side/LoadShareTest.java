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
        load.worked(STEP);
        measured++;
      }
    }
    return (double) measured / steps;
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 8, 32})
  void twoProcessesTakeAFiftiethOfABusyServer(int busy) {
    assertThat(timeMeasuring(busy) * 2 / (2 + busy)).isBetween(0.014, 0.021);
  }

  @Test
  void aServerOnWhichNothingWaitsHasNoLimit() {
    timeMeasuring(8);
    assertThat(timeMeasuring(0)).isGreaterThan(0.999);
  }

  @Test
  void aNewJvmSavesUpBeforeItsFirstJob() {
    assertThat(load.admits(8)).isFalse();
    clock.addAndGet(TimeUnit.SECONDS.toNanos(30));
    assertThat(load.admits(8)).isTrue();
  }

  @Test
  void oneQuietMomentDoesNotEndThePause() {
    load.admits(8);
    clock.addAndGet(TimeUnit.SECONDS.toNanos(5));
    load.worked(TimeUnit.SECONDS.toNanos(5));
    load.admits(8);
    clock.addAndGet(STEP);
    assertThat(load.admits(0)).isFalse();
    clock.addAndGet(TimeUnit.SECONDS.toNanos(3));
    assertThat(load.admits(0)).isTrue();
  }
}
