package io.dpsub.advisor.learn;

import io.dpsub.advisor.statement.Execution;
import io.dpsub.evaluate.RunningOriginal;
import io.dpsub.pin.StoppableOriginal;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A run of the original on the application's connection, which a rescue may overtake. */
public final class WatchedRun implements RunningOriginal {
  /** Any sooner nobody would notice the gain, and the search would slow the run it is to save. */
  static final long FIRST_LOOK_NANOS = 1_000_000_000;

  private static final long NO_FURTHER_LOOK = Long.MAX_VALUE;

  /**
   * All that other threads get of the caller's.
   *
   * @param execution works on a snapshot, and gives null if the run cannot be measured
   */
  public record Caller(Supplier<@Nullable Execution> execution, StoppableOriginal original) {}

  final Caller caller;
  private final Learner learner;
  private final RunSlot slot;
  private final long start;
  private volatile long nextLookNanos = FIRST_LOOK_NANOS;
  private volatile @Nullable Thread waiting;

  WatchedRun(Learner learner, RunSlot slot, Caller caller, long start) {
    this.learner = learner;
    this.slot = slot;
    this.caller = caller;
    this.start = start;
  }

  /** The caller has its rows, or its error. */
  public void end() {
    slot.clear();
    Thread rescuer = waiting;
    if (rescuer != null) {
      LockSupport.unpark(rescuer);
    }
  }

  /** Offers it for a rescue if that is due, and says how long it is until the next look. */
  long look() {
    long left = nextLookNanos - elapsedNanos();
    if (left > 0) {
      return left;
    }
    nextLookNanos = NO_FURTHER_LOOK;
    learner.offerRescue(this);
    return NO_FURTHER_LOOK;
  }

  void lookAgainAt(long elapsedNanos) {
    nextLookNanos = elapsedNanos;
  }

  /** For when nothing could be done now. The looks get rarer as the run goes on. */
  void lookAgainLater() {
    lookAgainAt(2 * elapsedNanos());
  }

  @Nullable Execution describe() {
    return hasEnded() ? null : caller.execution().get();
  }

  boolean hasEnded() {
    return !slot.shows(this);
  }

  @Override
  public long elapsedNanos() {
    return System.nanoTime() - start;
  }

  @Override
  public boolean awaitEnd(long nanos) throws InterruptedException {
    waiting = Thread.currentThread();
    long end = System.nanoTime() + nanos;
    for (long left = nanos; !hasEnded() && left > 0; left = end - System.nanoTime()) {
      LockSupport.parkNanos(left);
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
    }
    return hasEnded();
  }
}
