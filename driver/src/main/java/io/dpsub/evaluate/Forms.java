package io.dpsub.evaluate;

import io.dpsub.optimizer.Form;
import io.dpsub.pin.Pin;
import io.dpsub.plan.planner.PlanInputs;
import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.Setting;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One job's recipes: where they come from, and each written out with its pin. */
final class Forms implements Candidates {

  record Pinned(Form form, Pin pin) {}

  /** Under this time, planning each run anew can cost a prepared statement what a rewrite gains. */
  private static final long PLANNING_MATTERS_NANOS = 20_000_000;

  private final Job job;
  private final Set<Object> rejected;
  private final Map<Recipe, Optional<Pinned>> written = new HashMap<>();

  Forms(Job job) {
    this.job = job;
    // An older store has ordinals where today's recipes name their places.
    rejected =
        job.rejected().stream()
            .flatMap(
                recipe ->
                    Stream.concat(Stream.of(recipe), job.statement().current(recipe).stream()))
            .map(Recipe::effectHoweverPlanned)
            .collect(Collectors.toSet());
  }

  Optional<Pinned> of(Recipe recipe) {
    return written.computeIfAbsent(
        recipe,
        it ->
            job.statement()
                .apply(it, job.call().values(), job.call().maxRows())
                .filter(
                    form ->
                        it.isNative() || !(form.canRaise() && job.statement().traits().writes()))
                .map(form -> new Pinned(form, Pin.of(job.pin(), form))));
  }

  @Override
  public boolean allows(Recipe recipe) {
    return !recipe.isNative()
        && !rejected.contains(recipe.effectHoweverPlanned())
        && !job.barred().test(recipe)
        && of(recipe).isPresent();
  }

  @Override
  public List<Recipe> known() {
    List<Recipe> known = new ArrayList<>(List.of(job.standing().winner()));
    known.addAll(fitted(job.known()));
    known.addAll(withKeptPlan(job.standing().winner()));
    return known;
  }

  @Override
  public List<Recipe> proposed() {
    return fitted(job.statement().propose(inputs(Recipe.NATIVE)));
  }

  @Override
  public List<Recipe> corrected() {
    SeenPlans seen = job.state().plans;
    List<Recipe> recipes = new ArrayList<>(fitted(seen.takeServerOrder().stream().toList()));
    if (seen.takeNewSizes()) {
      // The settings-only recipes are the same whatever the sizes.
      proposed().stream()
          .filter(recipe -> !recipe.orders().isEmpty())
          .limit(2)
          .forEach(recipes::add);
    }
    return recipes;
  }

  @Override
  public List<Recipe> near(Recipe recipe) {
    List<Recipe> near = new ArrayList<>(withKeptPlan(recipe));
    boolean custom = recipe.settings().contains(Setting.CUSTOM_PLAN);
    job.statement()
        .near(recipe, inputs(recipe))
        .forEach(each -> near.add(custom ? each.with(Setting.CUSTOM_PLAN) : each));
    return near;
  }

  private PlanInputs inputs(Recipe recipe) {
    return job.inputs().withObserved(job.state().plans.sizes(recipe));
  }

  /**
   * A plan that was measured for its values must not turn generic once the statement is prepared,
   * which the server decides by estimates. A kept plan has to win as a recipe of its own.
   */
  private List<Recipe> fitted(List<Recipe> recipes) {
    boolean hasValues = !job.call().values().isEmpty();
    boolean prepared = job.call().serverPrepared();
    boolean planningMatters = prepared && job.standing().originalNanos() < PLANNING_MATTERS_NANOS;
    // Under the setting, a write would plan each check of a foreign key anew.
    if (hasValues && !planningMatters && !job.statement().traits().writes()) {
      return recipes.stream()
          .map(recipe -> recipe.isNative() ? recipe : recipe.with(Setting.CUSTOM_PLAN))
          .toList();
    }
    return hasValues && prepared
        ? recipes
        : recipes.stream().map(recipe -> recipe.without(Setting.CUSTOM_PLAN)).toList();
  }

  /** The recipe without the cost of planning, if the server could keep its plan. */
  private List<Recipe> withKeptPlan(Recipe recipe) {
    return job.call().serverPrepared() ? List.of(recipe.without(Setting.CUSTOM_PLAN)) : List.of();
  }
}
