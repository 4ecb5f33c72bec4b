package io.dpsub.jdbc;

import io.dpsub.advisor.Advisor;
import io.dpsub.config.Mode;
import io.dpsub.config.Options;
import io.dpsub.monitor.Faults;
import io.dpsub.monitor.Monitor;
import io.dpsub.stats.BackgroundThreads;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Does beside a JVM's first connection what a slow statement would otherwise wait for. */
final class WarmUp {
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(20);
  private static final String THREAD_NAME = "dpsub-warm-up";
  private static final Set<Part> STARTED = ConcurrentHashMap.newKeySet();

  private enum Part {
    CODE,
    STORED_PLANS
  }

  private WarmUp() {}

  /** In the order of need: JMX serves no statement. */
  static void loadCode(Options options) {
    once(
        Part.CODE,
        () -> {
          if (options.mode() != Mode.OFF) {
            Advisor.warmUp();
          }
          Monitor.global().register();
        });
  }

  /** An advisor gets its stored winners ready as soon as it is opened. */
  static void loadPlans(AdvisorLease lease, Options options) {
    if (options.mode() == Mode.AUTO) {
      once(Part.STORED_PLANS, lease::advisor);
    }
  }

  private static void once(Part part, Runnable work) {
    if (STARTED.add(part)) {
      BackgroundThreads.named(THREAD_NAME).newThread(() -> Faults.contain(work)).start();
    }
  }

  /** Waits for the threads, so that nothing of them is left. The next connection starts others. */
  static void finish() {
    BackgroundThreads.awaitEnd(THREAD_NAME, LONGEST_WAIT);
    STARTED.clear();
  }
}
