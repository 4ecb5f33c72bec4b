package io.dpsub.stats.collect;

import io.dpsub.stats.BackgroundThreads;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** Makes the collector's threads, and can wait for all of them to end. */
final class DaemonThreads {
  private static final Set<Thread> THREADS = ConcurrentHashMap.newKeySet();

  private DaemonThreads() {}

  static Thread create(Runnable task) {
    Thread thread = BackgroundThreads.named("dpsub-statistics").newThread(task);
    THREADS.removeIf(old -> old.getState() == Thread.State.TERMINATED);
    THREADS.add(thread);
    return thread;
  }

  static void awaitAll(Duration limit) {
    long deadline = System.nanoTime() + limit.toNanos();
    try {
      // A thread that is ending may still start another.
      while (THREADS.stream().anyMatch(Thread::isAlive) && deadline - System.nanoTime() > 0) {
        for (Thread thread : THREADS) {
          TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    THREADS.removeIf(thread -> !thread.isAlive());
  }
}
