package io.dpsub.pin;

import java.util.OptionalInt;

/**
 * What a form's deadline is made from, in milliseconds.
 *
 * @param wanted the deadline where no timeout is near; 0 for none
 * @param form the form's usual time
 * @param slowestOriginal the longest that the original is known to have run
 * @param usualOriginal {@link #NEVER} if it has not been seen to finish
 */
public record Guard(long wanted, long form, long slowestOriginal, long usualOriginal) {
  public static final Guard NONE = new Guard(0, 0, 0, 0);
  public static final long NEVER = Long.MAX_VALUE;

  /** For a round trip and some planning. */
  private static final long SLACK = 20;

  /**
   * The deadline that leaves the original time to answer, or 0 to run without one. Nothing if the
   * original has to run instead.
   *
   * @param limit the call's shortest timeout, or 0
   * @param spent how much of it is gone
   */
  OptionalInt deadline(long limit, long spent) {
    long room = limit == 0 ? wanted : limit - spent - (slowestOriginal * 5 / 4 + SLACK);
    if (wanted == 0 || room >= Math.min(wanted, 2 * form + SLACK)) {
      return OptionalInt.of((int) Math.max(0, Math.min(Math.min(wanted, room), Integer.MAX_VALUE)));
    }
    // An original that would time out anyway has no use for the time.
    return usualOriginal >= limit ? OptionalInt.of(0) : OptionalInt.empty();
  }

  /** Whether the form could start this late, and finish. */
  boolean fits(long limit, long spent) {
    return limit == 0 || (limit - spent >= 2 * form + SLACK && deadline(limit, spent).isPresent());
  }
}
