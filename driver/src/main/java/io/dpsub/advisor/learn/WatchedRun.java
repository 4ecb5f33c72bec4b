package io.dpsub.advisor.learn;

import io.dpsub.advisor.statement.Execution;
import io.dpsub.evaluate.RunningOriginal;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A run of the original on the application's connection, which a rescue may overtake. */
public final class WatchedRun implements RunningOriginal {
  /** Its recipes are sought from then on, so that screening can start on time. */
  private static final long FIRST_LOOK_NANOS = 15_000_000;

  private static final long NO_FURTHER_LOOK = Long.MAX_VALUE;

  /** The caller's side of it. */
  public interface Caller {
    /** Null if it cannot be measured. Called from our thread, and only while the caller waits. */
    @Nullable Execution describe();

    /** Cancels the original. False if it has ended. */
    boolean stop();
  }

  final Caller caller;
  private final Learner learner;
  private final RunSlot slot;
  private final long start;
  private volatile long nextLookNanos = FIRST_LOOK_NANOS;
  private boolean ended;
  private boolean awaited;

  WatchedRun(Learner learner, RunSlot slot, Caller caller, long start) {
    this.learner = learner;
    this.slot = slot;
    this.caller = caller;
    this.start = start;
  }

  /** The caller has its rows, or its error. */
  public synchronized void end() {
    slot.clear();
    ended = true;
    if (awaited) {
      notifyAll();
    }
  }

  /** Called at each tick. */
  void look() {
    if (elapsedNanos() >= nextLookNanos) {
      nextLookNanos = NO_FURTHER_LOOK;
      learner.offerRescue(this);
    }
  }

  void lookAgainAt(long elapsedNanos) {
    nextLookNanos = elapsedNanos;
  }

  synchronized boolean hasEnded() {
    return ended;
  }

  synchronized @Nullable Execution describe() {
    return ended ? null : caller.describe();
  }

  @Override
  public long elapsedNanos() {
    return System.nanoTime() - start;
  }

  @Override
  public synchronized boolean awaitEnd(long nanos) throws InterruptedException {
    awaited = true;
    long end = System.nanoTime() + nanos;
    for (long left = nanos; !ended && left > 0; left = end - System.nanoTime()) {
      TimeUnit.NANOSECONDS.timedWait(this, left);
    }
    return ended;
  }
}
