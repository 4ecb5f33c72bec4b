package io.dpsub.evaluate;

import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.Setting;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where the search for one statement, size class and way of running stands. Each job that is given
 * it carries it on, so it belongs to one thread at a time. Only {@link #tried} need be stored.
 */
public final class SearchState {
  private static final double GAIN = 1.05;
  private static final int HANDED_ON = 4;

  /** A smaller difference between two screenings is noise. */
  static final long LEAST_GAIN_NANOS = 50_000;

  /** What the server's plans showed. It holds no values, but is not worth storing. */
  final SeenPlans plans = new SeenPlans();

  /** A confirmation that ran out of credit, by its challenger and incumbent. */
  final Map<List<Recipe>, PairedTimes> unfinished = new HashMap<>();

  /** Whether the latest comparison was of answers that said nothing. */
  boolean comparedEmpty;

  private final Map<Object, Tried> tried = new LinkedHashMap<>();

  /** The rewrites that have yet to finish, the most promising first. */
  private final List<Tried> open = new ArrayList<>();

  private final Set<Object> met = new HashSet<>();
  private boolean started;

  /** Starts afresh from an empty list, and resumes from a stored one. */
  public SearchState(List<Tried> stored) {
    stored.forEach(this::record);
  }

  /** In the order in which they were first run. About a hundred at most. */
  public List<Tried> tried() {
    return List.copyOf(tried.values());
  }

  /**
   * Lets a search that has not begun go on from that of another way of running the statement, with
   * values of the same size class: plain where this one is prepared, or read whole where this one
   * is streamed. Its fastest recipes come first, and its slowest start from their last deadline.
   */
  public void inherit(SearchState other) {
    if (started || !met.isEmpty() || other.met.isEmpty()) {
      return;
    }
    plans.inherit(other.plans);
    enqueue(other.finished().stream().limit(HANDED_ON).map(Tried::recipe).toList(), true);
    for (Tried each : other.open) {
      // A prepared statement does not pay for the planning that its deadline included.
      boolean planned = each.recipe().settings().contains(Setting.CUSTOM_PLAN);
      long ran = each.nanos() - (planned ? 0 : 2 * other.plans.planningNanos(each.recipe()));
      if (met.add(each.recipe().effect())) {
        open.add(Tried.overran(each.recipe(), Math.max(0, ran)));
      }
    }
    // It runs alike here. Settings alone might still beat an original whose plan is now kept.
    other.tried.values().stream()
        .filter(each -> each.result() == Tried.Result.OUT)
        .map(Tried::recipe)
        .filter(
            recipe -> recipe.settings().contains(Setting.CUSTOM_PLAN) && !recipe.rules().isEmpty())
        .forEach(recipe -> met.add(recipe.effect()));
    Tried original = other.of(Recipe.NATIVE);
    if (original != null && original.finished()) {
      ruleOut(Recipe.NATIVE);
    }
  }

  /** Where the original spends its time, in words, once that is known. */
  public Optional<String> dearestStep() {
    return plans.dearestStep();
  }

  /** True once only: the optimizer's first proposals are not asked for in every job. */
  boolean start() {
    boolean first = !started;
    started = true;
    return first;
  }

  @Nullable Tried of(Recipe recipe) {
    return tried.get(recipe.effect());
  }

  void record(Tried result) {
    Object effect = result.recipe().effect();
    met.add(effect);
    tried.put(effect, result);
    int at = open.stream().map(each -> each.recipe().effect()).toList().indexOf(effect);
    if (at >= 0) {
      open.remove(at);
    }
    if (result.result() == Tried.Result.OVERRAN && !result.recipe().isNative()) {
      open.add(at >= 0 ? at : open.size(), result);
    }
  }

  void ruleOut(Recipe recipe) {
    record(Tried.out(recipe));
  }

  /** Takes a recipe that cannot be run out of the queue. It does not count as tried. */
  void drop(Recipe recipe) {
    open.removeIf(each -> each.recipe().equals(recipe));
  }

  boolean isNew(Recipe recipe) {
    return !met.contains(recipe.effect());
  }

  void enqueue(List<Recipe> recipes, boolean ahead) {
    open.addAll(
        ahead ? 0 : open.size(),
        recipes.stream()
            .filter(recipe -> met.add(recipe.effect()))
            .map(recipe -> Tried.overran(recipe, 0))
            .toList());
  }

  /** The rewrites that have yet to finish; one that never ran has overrun no time at all. */
  List<Tried> open() {
    return List.copyOf(open);
  }

  /** The rewrites that finished, the fastest first. */
  List<Tried> finished() {
    return tried.values().stream()
        .filter(each -> each.finished() && !each.recipe().isNative())
        .sorted(Comparator.comparingLong(Tried::nanos))
        .toList();
  }

  int size() {
    return met.size();
  }

  /** How many recipes were tried after the last one that was clearly the fastest so far. */
  int triedSinceGain() {
    double best = Double.MAX_VALUE;
    int since = 0;
    for (Tried each : tried.values()) {
      boolean timed = each.result() != Tried.Result.OVERRAN && each.nanos() > 0;
      boolean gain = timed && each.nanos() * GAIN + LEAST_GAIN_NANOS < best;
      best = gain ? (double) each.nanos() : best;
      since = gain ? 0 : since + 1;
    }
    return since;
  }

  /** Forgets times that were measured on other rows than the application's. */
  void distrustTimes() {
    for (Tried each : finished()) {
      tried.remove(each.recipe().effect());
      open.add(Tried.overran(each.recipe(), 0));
    }
    tried.remove(Recipe.NATIVE.effect());
    unfinished.clear();
    plans.forgetSizes();
  }
}
