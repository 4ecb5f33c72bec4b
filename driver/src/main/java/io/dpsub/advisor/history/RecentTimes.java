package io.dpsub.advisor.history;

import io.dpsub.evaluate.Standing;
import java.util.ArrayDeque;
import java.util.Deque;

/** The latest times of one use's original. A stall only adds, and seldom comes twice. */
final class RecentTimes {
  static final int KEPT = 20;
  private static final int FOR_THE_LEAST = 3;

  /** The latest first. */
  private final Deque<Long> times = new ArrayDeque<>();

  void add(long nanos) {
    times.addFirst(nanos);
    if (times.size() > KEPT) {
      times.removeLast();
    }
  }

  /** Our own measurement replaces what was observed. */
  void reset(long nanos) {
    times.clear();
    add(nanos);
  }

  /** The time to beat. */
  long least() {
    return times.stream().limit(FOR_THE_LEAST).min(Long::compare).orElse(0L);
  }

  long most() {
    return times.stream().max(Long::compare).orElse(0L);
  }

  /** Whether far dearer runs than this one recur. */
  boolean isFarBelowOthers(long nanos) {
    return times.stream().filter(other -> Standing.isFarAbove(other, nanos)).count() > 1;
  }
}
