package io.dpsub.advisor.history;

import io.dpsub.rewrite.Recipe;

/**
 * One run on the application's connection.
 *
 * @param finished false if a timeout or a cancel made its time a lower bound
 * @param rows the rows that it gave, or {@link #UNKNOWN_ROWS}
 * @param warmingUp whether it paid for planning that later prepared runs are spared
 */
public record ObservedRun(
    Recipe recipe, long nanos, boolean finished, long rows, boolean warmingUp) {
  public static final long UNKNOWN_ROWS = -1;

  /** A statement that takes less than this has too little to gain. */
  public static final long SLOW_NANOS = 1_000_000;

  /** A run that a timeout or a cancel ended, or that is still going on. */
  public static ObservedRun cutShort(Recipe recipe, long nanos) {
    return new ObservedRun(recipe, nanos, false, UNKNOWN_ROWS, false);
  }
}
