package io.dpsub.cli.ab;

import io.dpsub.config.Mode;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How a workload is measured.
 *
 * @param learningRuns what mode auto gets for each query before it is measured
 * @param extraTime the fixed part of the {@link TimeBudget}, or null for no limit
 * @param runs the measured runs of each side, or 0 for as many as the figure needs
 * @param cap the longest that one run may take
 */
public record AbSettings(
    Mode mode,
    boolean prepared,
    int learningRuns,
    @Nullable Duration extraTime,
    int runs,
    Duration cap) {

  public static final int USUAL_LEARNING_RUNS = 30;

  /** pgjdbc's default: the run at which it first prepares a statement on the server. */
  private static final int USUAL_THRESHOLD = 5;

  /** The server plans a prepared statement with parameters this often before it keeps a plan. */
  private static final int CUSTOM_PLANS = 5;

  /** Learning goes as in an application; other runs may as well be prepared from the first. */
  int prepareThreshold(boolean learns) {
    return learns && learningRuns > 0 ? USUAL_THRESHOLD : 1;
  }

  /** How many runs come before the first that is like all later ones. */
  int warmUps(boolean learns, boolean hasParameters) {
    return prepared ? prepareThreshold(learns) + (hasParameters ? CUSTOM_PLANS : 0) : 1;
  }
}
