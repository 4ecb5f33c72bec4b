package io.dpsub.evaluate;

/** The application's own run of a statement, which a rescue tries to overtake. */
public interface RunningOriginal {
  long elapsedNanos();

  /** Waits at most this long, and says whether the run has ended. 0 only asks. */
  boolean awaitEnd(long nanos) throws InterruptedException;
}
