package io.dpsub.evaluate;

import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.Setting;
import java.sql.SQLException;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Chooses which recipe to run next and for how long, and climbs from the fastest so far. */
final class Screening {
  private static final int MOST_RECIPES = 100;
  private static final int MOST_WITHOUT_GAIN = 24;
  private static final int NEIGHBOURS_AT_ONCE = 6;
  private static final int RUN_AGAIN_AT_FIRST_SIGHT = 8;

  private static final int AHEAD_FOR_CURING_LOOPS = 8;

  /** Behind a plan that is this much faster, the original has little left to show. */
  private static final int FAR_AHEAD = 10;

  private static final int VERY_FAR_AHEAD = 50;

  /** From this many times its planning, a run is worth sparing by a look at its plan. */
  private static final int WORTH_A_LOOK = 8;

  /** Under this time, planning is often most of it, which only the original's own run shows. */
  private static final long QUICK_NANOS = 250_000_000;

  /** A screening that took longer than this many real runs was disturbed. */
  private static final double MOST_OVERHEAD = 1.25;

  private static final long LONGEST_WARM_UP = 100_000_000;

  /** One run, and what it is expected to cost at most. */
  record Run(Recipe recipe, long deadlineNanos, long costNanos) {}

  private final SearchState state;
  private final Candidates candidates;
  private final Measurements server;
  private final Credit credit;
  private final boolean serverPrepared;
  private boolean heldBack;

  Screening(
      SearchState state,
      Candidates candidates,
      Measurements server,
      Credit credit,
      boolean serverPrepared) {
    this.state = state;
    this.candidates = candidates;
    this.server = server;
    this.credit = credit;
    this.serverPrepared = serverPrepared;
  }

  /** Queues the first recipes. A rescue cannot wait for all of them to be written out. */
  void start() {
    state.finished().stream()
        .map(Tried::recipe)
        .filter(recipe -> !allows(recipe))
        .forEach(state::ruleOut);
    enqueue(candidates::known, recipe -> !recipe.isNative(), MOST_RECIPES, true);
    if (state.start()) {
      enqueue(candidates::proposed, recipe -> !recipe.isNative(), MOST_RECIPES, false);
    }
  }

  /** Since it was measured, a recipe may have been rejected or barred, or have ceased to apply. */
  boolean allows(Recipe recipe) {
    return recipe.isNative() || credit.uncharged(() -> candidates.allows(recipe));
  }

  /** Whether the last {@link #next} left a run for when the statement is seen again. */
  boolean heldBack() {
    return heldBack;
  }

  /** The cheapest run that could still show something; null if there is none. */
  @Nullable Run next(Standing standing, boolean seenAgain) {
    long fastest = state.finished().stream().mapToLong(Tried::nanos).min().orElse(Long.MAX_VALUE);
    long bar = Math.min(fastest, incumbentNanos(standing));
    long nanos = standing.originalNanos();
    boolean led = fastest < nanos || !standing.winner().isNative();
    Deadlines deadlines = new Deadlines(nanos, bar, led);
    enqueueSuggested(candidates::corrected);
    Run run = cheapest(deadlines, seenAgain);
    boolean quick = nanos < QUICK_NANOS;
    boolean farAhead = bar * FAR_AHEAD < nanos;
    Run original = quick || !farAhead ? original(standing) : null;
    if (original != null
        && seenAgain
        && !farAhead
        && (run == null || quick || isLong(run, deadlines))) {
      return original;
    }
    if ((run == null || run.costNanos() > 2 * neighbourCost(deadlines))
        && climb(bar * VERY_FAR_AHEAD < nanos)) {
      run = cheapest(deadlines, seenAgain);
    }
    heldBack |= original != null && !seenAgain;
    return run == null && seenAgain ? original : run;
  }

  /** The incumbent's time in the terms of screening, which sends no rows, if that is known. */
  long incumbentNanos(Standing standing) {
    Tried screened = state.of(standing.winner());
    if (screened == null || !screened.finished()) {
      return standing.winnerNanos();
    }
    double overhead = standing.winner().isNative() ? 1 : MOST_OVERHEAD;
    return Math.min(screened.nanos(), (long) (overhead * standing.winnerNanos()));
  }

  /**
   * Once a statement recurs, the recipes that the estimates and the original's plan favour go ahead
   * to longer deadlines.
   */
  private @Nullable Run cheapest(Deadlines deadlines, boolean seenAgain) {
    heldBack = false;
    Run cheapest = null;
    double least = Double.MAX_VALUE;
    int rank = 0;
    for (Tried open : state.open()) {
      OptionalLong deadline =
          deadlines.after(open.nanos(), state.plans.planningNanos(open.recipe()), !serverPrepared);
      if (deadline.isPresent()) {
        Run run = run(open.recipe(), deadline.getAsLong());
        int place = curesLoops(open.recipe()) ? rank / AHEAD_FOR_CURING_LOOPS : rank;
        double weight =
            (seenAgain ? 1 + place : 1 + 0.05 * place) / state.plans.promise(open.recipe());
        boolean again = open.nanos() > 0 && place >= RUN_AGAIN_AT_FIRST_SIGHT;
        if (!seenAgain && (again || isLong(run, deadlines))) {
          heldBack = true;
        } else if (weight * run.costNanos() < least) {
          cheapest = run;
          least = weight * run.costNanos();
        }
        rank++;
      }
    }
    return cheapest;
  }

  private boolean curesLoops(Recipe recipe) {
    return recipe.settings().contains(Setting.NO_NESTED_LOOPS) && state.plans.suspectsLoops();
  }

  private boolean isLong(Run run, Deadlines deadlines) {
    return run.deadlineNanos() > deadlines.atFirstSight(planningWithin(run.recipe()));
  }

  /** The original's own run shows the server's order, and the sizes that it got wrong. */
  private @Nullable Run original(Standing standing) {
    if (state.of(Recipe.NATIVE) != null || !standing.originalFinished()) {
      return null;
    }
    long nanos = standing.originalNanos();
    return new Run(
        Recipe.NATIVE,
        Math.max(Deadlines.SHORTEST, 2 * nanos),
        run(Recipe.NATIVE, nanos).costNanos());
  }

  private long neighbourCost(Deadlines deadlines) {
    return state.finished().stream()
        .findFirst()
        .map(best -> run(best.recipe(), deadlines.longest()).costNanos())
        .orElse(deadlines.longest());
  }

  private Run run(Recipe recipe, long deadline) {
    return new Run(
        recipe, deadline, deadline + (serverPrepared ? state.plans.planningNanos(recipe) : 0));
  }

  /** A prepared statement is planned before its deadline starts. */
  private long planningWithin(Recipe recipe) {
    return serverPrepared ? 0 : state.plans.planningNanos(recipe);
  }

  private boolean climb(boolean littleToGain) {
    if (littleToGain && state.triedSinceGain() >= MOST_WITHOUT_GAIN / 2) {
      return false;
    }
    Tried best = state.finished().stream().findFirst().orElse(null);
    return best != null && enqueueSuggested(() -> candidates.near(best.recipe()));
  }

  /** What real runs suggest goes ahead of what the estimates did. */
  private boolean enqueueSuggested(Supplier<List<Recipe>> source) {
    return state.triedSinceGain() < MOST_WITHOUT_GAIN
        && enqueue(source, candidates::allows, NEIGHBOURS_AT_ONCE, true);
  }

  private boolean enqueue(
      Supplier<List<Recipe>> source, Predicate<Recipe> wanted, int most, boolean ahead) {
    int room = Math.min(most, MOST_RECIPES - state.size());
    if (room <= 0) {
      return false;
    }
    List<Recipe> recipes =
        credit.uncharged(
            () -> source.get().stream().filter(state::isNew).filter(wanted).limit(room).toList());
    state.enqueue(recipes, ahead);
    return !recipes.isEmpty();
  }

  /**
   * Runs a recipe, unless its plan is one that is measured already or it needs a longer deadline.
   */
  void screen(Recipe recipe, long deadlineNanos) throws SQLException {
    if (!allows(recipe)) {
      state.drop(recipe);
      return;
    }
    long planning = planningWithin(recipe);
    server.warmUp(recipe, LONGEST_WARM_UP);
    boolean looks =
        !recipe.isNative() && (server.plansInWarmUp() || isWorthALook(recipe, deadlineNanos));
    if (looks && state.plans.needsOutline(Recipe.NATIVE)) {
      server.plan(Recipe.NATIVE, deadlineNanos);
    }
    if (planningWithin(recipe) > planning && !recipe.isNative()) {
      return;
    }
    if (looks
        && state.plans.needsOutline(recipe)
        && !server.plan(recipe, deadlineNanos)
        && !serverPrepared) {
      state.record(Tried.overran(recipe, deadlineNanos));
    } else if (looks && repeatsAnother(recipe, deadlineNanos)) {
      state.ruleOut(recipe);
    } else {
      state.record(server.screen(recipe, deadlineNanos));
    }
  }

  private boolean isWorthALook(Recipe recipe, long deadlineNanos) {
    long planning = Math.max(state.plans.planningNanos(recipe), Deadlines.SHORTEST / 2);
    return deadlineNanos >= WORTH_A_LOOK * planning;
  }

  /** Many a setting or order changes nothing for a given statement. */
  private boolean repeatsAnother(Recipe recipe, long deadlineNanos) {

    return state.plans.twins(recipe, deadlineNanos / WORTH_A_LOOK).stream()
        .anyMatch(twin -> twin.isNative() || isStillIn(twin));
  }

  private boolean isStillIn(Recipe recipe) {
    Tried tried = state.of(recipe);
    return tried != null && tried.result() != Tried.Result.OUT;
  }
}
