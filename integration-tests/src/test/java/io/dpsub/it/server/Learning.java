package io.dpsub.it.server;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** How a test waits for something that the driver learns from a statement's runs. */
public final class Learning {

  /** Far more than learning needs on a quiet machine. */
  private static final int QUICK_RUNS = 40;

  private static final int MOST_RUNS = 100;

  /** After a stall the driver measures nothing for some seconds, however often it is asked. */
  private static final Duration BETWEEN_LATE_RUNS = Duration.ofMillis(250);

  /** One run, numbered from 1, which says whether what the test waits for has come. */
  public interface Run<E extends Exception> {
    boolean isLast(int number) throws E;
  }

  private Learning() {}

  /** False if it never came. */
  public static <E extends Exception> boolean repeat(Run<E> run) throws E {
    for (int number = 1; number <= MOST_RUNS; number++) {
      if (run.isLast(number)) {
        return true;
      }
      LockSupport.parkNanos(number < QUICK_RUNS ? 0 : BETWEEN_LATE_RUNS.toNanos());
    }
    return false;
  }
}
