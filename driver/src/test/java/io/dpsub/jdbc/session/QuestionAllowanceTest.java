package io.dpsub.jdbc.session;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class QuestionAllowanceTest {
  private final AtomicLong clock = new AtomicLong();
  private final QuestionAllowance allowance = new QuestionAllowance(clock::get);

  private long askedOf(int connections) {
    return IntStream.range(0, connections).filter(i -> allowance.take()).count();
  }

  @Test
  void aPoolsWorthAtOnceAndThenTwoASecond() {
    assertThat(askedOf(1000)).isEqualTo(32);
    clock.addAndGet(TimeUnit.SECONDS.toNanos(3));
    assertThat(askedOf(1000)).isEqualTo(6);
    clock.addAndGet(TimeUnit.HOURS.toNanos(1));
    assertThat(askedOf(1000)).isEqualTo(32);
  }
}
