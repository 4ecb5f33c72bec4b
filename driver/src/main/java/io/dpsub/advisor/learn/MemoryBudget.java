package io.dpsub.advisor.learn;

import java.util.concurrent.atomic.AtomicLong;

/** The bytes of texts and values that may wait to be measured, in all databases together. */
final class MemoryBudget {
  private static final long MOST_BYTES = 16L << 20;

  private final AtomicLong free;

  MemoryBudget() {
    this(Math.min(MOST_BYTES, Runtime.getRuntime().maxMemory() / 16));
  }

  MemoryBudget(long bytes) {
    free = new AtomicLong(bytes);
  }

  /** False, and nothing is taken, if there is not that much. */
  boolean take(long bytes) {
    return free.getAndUpdate(left -> left >= bytes ? left - bytes : left) >= bytes;
  }

  void giveBack(long bytes) {
    free.addAndGet(bytes);
  }
}
