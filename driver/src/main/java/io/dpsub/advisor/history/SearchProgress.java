package io.dpsub.advisor.history;

import io.dpsub.advisor.store.TriedRecipe;
import io.dpsub.evaluate.Findings;
import io.dpsub.evaluate.SearchState;
import io.dpsub.rewrite.Recipe;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** How far the search for one use has come, and what its next step costs. */
final class SearchProgress {
  /** The evaluator's thread alone looks inside. */
  final SearchState state;

  private List<TriedRecipe> tried;
  private boolean over;
  private boolean searched;
  private long wantedNanos;

  SearchProgress(List<TriedRecipe> tried, boolean over) {
    this.tried = tried;
    this.over = over;
    state = new SearchState(tried.stream().map(TriedRecipe::toTried).toList());
  }

  /** A new search, which still leaves out what failed or gave another answer. */
  SearchProgress reopened() {
    return new SearchProgress(tried.stream().filter(TriedRecipe::retired).toList(), false);
  }

  /** The same search, no longer over. */
  SearchProgress resumed() {
    return new SearchProgress(tried, false);
  }

  /** The search as it goes on once a recipe is out of it. */
  SearchProgress without(TriedRecipe out) {
    return new SearchProgress(merged(tried, List.of(out)), false);
  }

  /** Takes in a job that was given {@link #state}. */
  void advance(Findings findings, boolean searching) {
    List<TriedRecipe> retired = tried.stream().filter(TriedRecipe::retired).toList();
    tried = merged(state.tried().stream().map(TriedRecipe::of).toList(), retired);
    wantedNanos = findings.wantedNanos();
    over = searching ? findings.ending() == Findings.Ending.NOTHING_LEFT : over;
    searched |= searching && findings.ending() != Findings.Ending.INTERRUPTED;
  }

  List<TriedRecipe> tried() {
    return tried;
  }

  boolean wasSearched() {
    return searched;
  }

  boolean isOver() {
    return over;
  }

  long wantedNanos() {
    return wantedNanos;
  }

  private static List<TriedRecipe> merged(List<TriedRecipe> older, List<TriedRecipe> newer) {
    Map<Recipe, TriedRecipe> byRecipe = new LinkedHashMap<>();
    Stream.concat(older.stream(), newer.stream())
        .forEach(each -> byRecipe.put(each.recipe(), each));
    return List.copyOf(byRecipe.values());
  }
}
