package io.dpsub.advisor.history;

import io.dpsub.sql.text.Reason;
import org.jspecify.annotations.Nullable;

/** What the evidence says of one use's winner, and so whether it may serve. */
sealed interface UseState {
  /** Nothing has been measured, and there is no winner. */
  record Unmeasured() implements UseState {}

  /** No plan has won. */
  record NoWinner() implements UseState {}

  /**
   * The winner gave the original's answer.
   *
   * @param recheckDue whether it is to be measured again, on other values or tables
   */
  record Equal(boolean recheckDue) implements UseState {}

  /** The winner gave another answer, and is gone. */
  record Different(Reason reason) implements UseState {}

  /**
   * The winner's answer was empty, or the original has not finished, or another version or store
   * compared it.
   *
   * @param attempts the comparisons that have left it so
   * @param callsToWait how many calls that could show a difference must come before the next
   */
  record Unknown(int attempts, long callsToWait) implements UseState {
    static final Unknown NEW = new Unknown(0, 1);
    private static final int MOST_DOUBLINGS = 10;

    /** A call does not show whether a count is 0, or no rows are too few. So the waits double. */
    Unknown again() {
      return new Unknown(attempts + 1, 1L << Math.min(attempts, MOST_DOUBLINGS));
    }
  }

  /**
   * The winner is known only to find nothing, and the original now takes far longer than it did.
   */
  record Suspect() implements UseState {}

  /** The winner is another use's, and its answer here is unknown. */
  record Borrowed(boolean recheckDue) implements UseState {}

  /**
   * The winner passed its guard or met a timeout. It waits for the evaluator, or if nothing is
   * measured, until the original has run so many more times.
   */
  record HeldBack(UseState before, long runsLeft) implements UseState {}

  /** The winner kept losing to the original's last known time, which may be out of date. */
  record Outrun(UseState before) implements UseState {}

  /**
   * Why the original must run, or null if the winner may.
   *
   * @param needsEqualAnswer false for a query whose answer SQL determines
   */
  default @Nullable Reason objection(boolean needsEqualAnswer) {
    if (this instanceof Equal) {
      return null;
    } else if (this instanceof Unknown || this instanceof Borrowed) {
      return needsEqualAnswer ? Reason.ANSWER_NOT_COMPARED : null;
    } else if (this instanceof Suspect) {
      return Reason.ANSWER_NOT_COMPARED;
    } else if (this instanceof HeldBack || this instanceof Outrun) {
      return Reason.WINNER_HELD_BACK;
    }
    return this instanceof Different different ? different.reason() : Reason.NOT_MEASURED_FASTER;
  }

  /** Whether the winner is to be run against the original. */
  default boolean recheckDue() {
    return this instanceof HeldBack
        || this instanceof Suspect
        || (this instanceof Unknown unknown && unknown.callsToWait() == 0);
  }

  /** The same, but that the winner is to be measured again. */
  default UseState doubted() {
    if (this instanceof Equal) {
      return new Equal(true);
    } else if (this instanceof Unknown unknown) {
      return new Unknown(unknown.attempts(), 0);
    }
    return this instanceof Borrowed ? new Borrowed(true) : this;
  }

  /** Whether the use has a verdict of its own. */
  default boolean isMeasured() {
    if (this instanceof HeldBack held) {
      return held.before().isMeasured();
    } else if (this instanceof Outrun outrun) {
      return outrun.before().isMeasured();
    }
    return !(this instanceof Unmeasured || this instanceof Borrowed);
  }
}
