package io.dpsub.advisor.history;

import io.dpsub.rewrite.Recipe;
import io.dpsub.sql.text.Reason;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The recipes of one statement that went wrong in the application, and must not run for now. */
final class RecipeFailures {
  private static final long PAUSE_NANOS = Duration.ofMinutes(10).toNanos();
  private static final int MOST = 64;

  /** A recipe is paused once its ties would take more than this many answers to make up for. */
  private static final int MOST_OWED = 20;

  /** The SQLSTATE classes of errors that a row can cause: a cast, a division, a function. */
  private static final Set<String> FROM_A_ROW = Set.of("21", "22", "23", "2F", "38", "39", "P0");

  private final LongSupplier clock;
  private final Set<Recipe> retired = new HashSet<>();
  private final Map<Recipe, Long> pausedSince = new HashMap<>();
  private final Map<Recipe, Long> excusedInGeneration = new HashMap<>();
  private final Map<Recipe, Integer> owedForTies = new HashMap<>();

  RecipeFailures(LongSupplier clock) {
    this.clock = clock;
  }

  static boolean comesFromARow(@Nullable String sqlState) {
    return sqlState != null
        && sqlState.length() > 2
        && FROM_A_ROW.contains(sqlState.substring(0, 2));
  }

  boolean bars(Recipe recipe) {
    return barred().contains(recipe);
  }

  @Nullable Reason whyBarred(Recipe recipe) {
    if (!bars(recipe)) {
      return null;
    }
    return owedForTies.containsKey(recipe) && !retired.contains(recipe)
        ? Reason.FAILED_ROW_CHECK
        : Reason.RETIRED_AFTER_ERROR;
  }

  Set<Recipe> barred() {
    if (retired.isEmpty() && pausedSince.isEmpty()) {
      return Set.of();
    }
    pausedSince.values().removeIf(since -> clock.getAsLong() - since >= PAUSE_NANOS);
    Set<Recipe> barred = new HashSet<>(retired);
    barred.addAll(pausedSince.keySet());
    return barred;
  }

  void retire(Recipe recipe) {
    retired.add(recipe);
  }

  /**
   * The recipe raised an error that the original did not. One from a row will come again, and
   * retires it. Any other may be a stale catalog fact or a passing shortage: it is excused, and
   * pauses the recipe if it comes again after the statement was read afresh.
   *
   * @param generation that of the catalog which the statement was read against
   */
  void raised(Recipe recipe, @Nullable String sqlState, long generation) {
    if (comesFromARow(sqlState)) {
      retire(recipe);
    } else if (bounded(excusedInGeneration).computeIfAbsent(recipe, r -> generation) < generation) {
      pause(recipe);
    }
  }

  /** The recipe's row check failed, so the original had to run after it. */
  void tied(Recipe recipe, long answersOwed) {
    int owed = (int) Math.max(1, Math.min(answersOwed, MOST_OWED));
    if (bounded(owedForTies).merge(recipe, owed, Integer::sum) > MOST_OWED) {
      owedForTies.put(recipe, MOST_OWED);
      pause(recipe);
    }
  }

  void succeeded(Recipe recipe) {
    if (!excusedInGeneration.isEmpty() || !owedForTies.isEmpty()) {
      excusedInGeneration.remove(recipe);
      owedForTies.computeIfPresent(recipe, (r, owed) -> owed > 1 ? owed - 1 : null);
    }
  }

  private void pause(Recipe recipe) {
    bounded(pausedSince).put(recipe, clock.getAsLong());
  }

  private static <V> Map<Recipe, V> bounded(Map<Recipe, V> map) {
    if (map.size() >= MOST) {
      map.clear();
    }
    return map;
  }
}
