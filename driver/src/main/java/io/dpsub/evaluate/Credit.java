package io.dpsub.evaluate;

import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** The time that a job may keep the server busy. */
final class Credit {
  private final LongSupplier clock;
  private final long nanos;
  private long start;

  Credit(LongSupplier clock, long nanos) {
    this.clock = clock;
    this.nanos = nanos;
    start = clock.getAsLong();
  }

  LongSupplier clock() {
    return clock;
  }

  long spent() {
    return clock.getAsLong() - start;
  }

  long left() {
    return nanos - spent();
  }

  /** For our own computing, during which the server does nothing for us. */
  <T> T uncharged(Supplier<T> work) {
    long before = clock.getAsLong();
    T result = work.get();
    refund(clock.getAsLong() - before);
    return result;
  }

  void refund(long idleNanos) {
    start += idleNanos;
  }
}
