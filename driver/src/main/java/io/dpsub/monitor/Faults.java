package io.dpsub.monitor;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps our own bugs away from the application. */
public final class Faults {
  private static final Logger LOG = LoggerFactory.getLogger(Faults.class);
  private static final int MOST_WARNINGS = 20;
  private static final int FRAMES = 12;
  private static final Set<String> WARNED = ConcurrentHashMap.newKeySet();

  private Faults() {}

  /** The result of the work, or the fallback if it has a fault. */
  public static <T> T orElse(T fallback, Supplier<T> work) {
    try {
      return work.get();
    } catch (RuntimeException | StackOverflowError | LinkageError | AssertionError fault) {
      log(fault);
      return fallback;
    }
  }

  /** Does the work, and only logs a fault in it. */
  public static void contain(Runnable work) {
    orElse(
        true,
        () -> {
          work.run();
          return true;
        });
  }

  /** Leaves the message out, since it may quote a statement or a value. */
  private static void log(Throwable fault) {
    List<StackTraceElement> frames = Arrays.stream(fault.getStackTrace()).limit(FRAMES).toList();
    String kind = fault.getClass().getName();
    if (WARNED.size() < MOST_WARNINGS && WARNED.add(kind + frames.stream().findFirst())) {
      LOG.warn("A fault in dpsub, which changes no answer: {} at {}", kind, frames);
    } else {
      LOG.debug("A fault in dpsub: {} at {}", kind, frames);
    }
  }
}
