package io.dpsub.jdbc;

import io.dpsub.advisor.Advisor;
import io.dpsub.config.Mode;
import io.dpsub.config.Options;
import io.dpsub.monitor.Faults;
import io.dpsub.monitor.Monitor;
import io.dpsub.stats.BackgroundThreads;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Loads code beside the first connection, which a slow statement would otherwise wait a second for.
 */
final class WarmUp {
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(20);
  private static volatile @Nullable Thread thread;

  private WarmUp() {}

  static void start(Options options) {
    if (thread == null) {
      startOnce(options);
    }
  }

  private static synchronized void startOnce(Options options) {
    if (thread == null) {
      Thread loader =
          BackgroundThreads.named("dpsub-warm-up")
              .newThread(() -> Faults.contain(() -> load(options)));
      loader.start();
      thread = loader;
    }
  }

  /** In the order of need: the parser serves background work, and JMX no statement at all. */
  private static void load(Options options) {
    if (options.mode() != Mode.OFF) {
      Advisor.warmUp();
    }
    Monitor.global().register();
  }

  /** Waits for the thread, so that nothing of it is left. The next connection starts another. */
  static synchronized void finish() {
    Thread loader = thread;
    if (loader == null) {
      return;
    }
    try {
      loader.join(LONGEST_WAIT.toMillis());
      thread = null;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
