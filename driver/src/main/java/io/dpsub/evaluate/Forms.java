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
            .map(Recipe::effect)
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
        && !rejected.contains(recipe.effect())
        && !job.barred().test(recipe)
        && of(recipe).isPresent();
  }

  @Override
  public List<Recipe> known() {
    List<Recipe> known = new ArrayList<>(List.of(job.standing().winner()));
    known.addAll(fitted(job.known()));
    return known;
  }

  @Override
  public List<Recipe> proposed() {
    return fitted(job.statement().propose(inputs(Recipe.NATIVE)));
  }

  @Override
  public List<Recipe> corrected() {
    SeenPlans seen = job.state().plans;
    List<Recipe> recipes = new ArrayList<>(seen.takeServerOrder().stream().toList());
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
    return fitted(job.statement().near(recipe, inputs(recipe)));
  }

  private PlanInputs inputs(Recipe recipe) {
    return job.inputs().withObserved(job.state().plans.sizes(recipe));
  }

  /** A statement that is planned for each run has nothing to gain from being told so. */
  private List<Recipe> fitted(List<Recipe> recipes) {
    return job.call().serverPrepared()
        ? recipes
        : recipes.stream().map(recipe -> recipe.without(Setting.CUSTOM_PLAN)).toList();
  }
}
