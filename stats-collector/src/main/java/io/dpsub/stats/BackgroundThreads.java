package io.dpsub.stats;

import java.security.PrivilegedAction;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Makes every thread that the driver starts. A plain new thread keeps its creator's thread-locals,
 * context class loader, thread group and, before JDK 24, the protection domain of each class on the
 * creator's stack. Any of them would keep an undeployed application's class loader alive.
 */
public final class BackgroundThreads {
  private static final int FIRST_JDK_WITHOUT_ACCESS_CONTROL = 24;

  /** The name of the threads that read the catalog. */
  public static final String STATISTICS = "dpsub-statistics";

  private static final Set<Thread> THREADS = ConcurrentHashMap.newKeySet();

  private BackgroundThreads() {}

  /**
   * A factory of daemon threads with this name. They must end when idle: while one runs, the
   * driver's own classes cannot be unloaded.
   */
  @SuppressWarnings("removal") // It is called only on the JDKs that need it.
  public static ThreadFactory named(String name) {
    return task ->
        Runtime.version().feature() >= FIRST_JDK_WITHOUT_ACCESS_CONTROL
            ? create(name, task)
            : java.security.AccessController.doPrivileged(
                (PrivilegedAction<Thread>) () -> create(name, task));
  }

  /** A thread that reads the catalog, or serves those that do. */
  public static Thread forStatistics(Runnable task) {
    return named(STATISTICS).newThread(task);
  }

  private static Thread create(String name, Runnable task) {
    ThreadGroup root = Thread.currentThread().getThreadGroup();
    while (root.getParent() != null) {
      root = root.getParent();
    }
    Thread thread = new Thread(root, task, name, 0, false);
    thread.setContextClassLoader(BackgroundThreads.class.getClassLoader());
    thread.setDaemon(true);
    forgetEnded();
    THREADS.add(thread);
    return thread;
  }

  /**
   * Waits for the threads whose names start so. A pool counts as terminated while its last thread
   * still lives.
   */
  public static void awaitEnd(String namePrefix, Duration limit) {
    long deadline = System.nanoTime() + limit.toNanos();
    try {
      // A thread that is ending may still start another.
      for (Thread next;
          (next = anyAlive(namePrefix)) != null && deadline - System.nanoTime() > 0; ) {
        TimeUnit.NANOSECONDS.timedJoin(next, deadline - System.nanoTime());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    forgetEnded();
  }

  private static @Nullable Thread anyAlive(String namePrefix) {
    return THREADS.stream()
        .filter(thread -> thread.isAlive() && thread.getName().startsWith(namePrefix))
        .findAny()
        .orElse(null);
  }

  private static void forgetEnded() {
    THREADS.removeIf(old -> old.getState() == Thread.State.TERMINATED && !old.isAlive());
  }
}
