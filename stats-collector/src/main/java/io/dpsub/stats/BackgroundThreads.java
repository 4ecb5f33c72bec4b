package io.dpsub.stats;

import java.security.PrivilegedAction;
import java.util.concurrent.ThreadFactory;

/**
 * Makes every thread that the driver starts. A plain new thread keeps its creator's thread-locals,
 * context class loader, thread group and, before JDK 24, the protection domain of each class on the
 * creator's stack. Any of them would keep an undeployed application's class loader alive.
 */
public final class BackgroundThreads {
  private static final int FIRST_JDK_WITHOUT_ACCESS_CONTROL = 24;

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

  private static Thread create(String name, Runnable task) {
    ThreadGroup root = Thread.currentThread().getThreadGroup();
    while (root.getParent() != null) {
      root = root.getParent();
    }
    Thread thread = new Thread(root, task, name, 0, false);
    thread.setContextClassLoader(BackgroundThreads.class.getClassLoader());
    thread.setDaemon(true);
    return thread;
  }
}
