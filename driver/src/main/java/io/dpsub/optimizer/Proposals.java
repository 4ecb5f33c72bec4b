package io.dpsub.optimizer;

import io.dpsub.plan.planner.JoinPlanner;
import io.dpsub.plan.planner.Plan;
import io.dpsub.plan.planner.PlanInputs;
import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.Rule;
import io.dpsub.rewrite.Setting;
import io.dpsub.rewrite.Step;
import io.dpsub.stats.Table;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Chooses the few recipes that are worth measuring. The estimates only decide which go first. */
final class Proposals {
  /** By default the server searches no larger joins than this. */
  private static final int COLLAPSE_LIMIT = 8;

  private static final int MOST_REWRITES = 4;

  /** Unmeasured, a rule must promise this factor. */
  private static final double LARGE_GAIN = 4;

  private final Understanding understood;

  /** A text with the best plan that the estimates find for it. */
  private record Priced(Stage stage, Plan plan) {
    Recipe bestRecipe() {
      return stage.hasOrderToChoose() && !plan.freezesWorseShape()
          ? stage.recipe(plan)
          : stage.recipe();
    }
  }

  Proposals(Understanding understood) {
    this.understood = understood;
  }

  List<Recipe> ranked(PlanInputs inputs) {
    if (!(understood instanceof Understanding.Whole whole)) {
      return settingsOnly();
    }
    Stage written = whole.written();
    JoinPlanner planner = written.planner(inputs);
    List<Plan> plans = written.hasOrderToChoose() ? planner.candidates() : List.of(planner.best());
    List<Recipe> orders =
        written.hasOrderToChoose() ? plans.stream().map(written::recipe).toList() : List.of();
    List<Recipe> gainful = new ArrayList<>();
    List<Recipe> doubtful = new ArrayList<>();
    for (Priced rewrite : rewrites(whole, inputs)) {
      (rewrite.plan().cost() < plans.get(0).cost() ? gainful : doubtful)
          .addAll(List.of(rewrite.stage().recipe(), rewrite.bestRecipe()));
    }
    return distinct(
        Stream.concat(
            gainful.stream(),
            inTurns(orders, Stream.concat(settingsOnly().stream(), doubtful.stream()).toList())));
  }

  Optional<Recipe> best(PlanInputs inputs) {
    if (!(understood instanceof Understanding.Whole whole)) {
      return Optional.empty();
    }
    List<Priced> rewrites = rewrites(whole, inputs);
    if (rewrites.isEmpty() && !whole.written().hasOrderToChoose()) {
      return Optional.empty();
    }
    Priced written = new Priced(whole.written(), whole.written().planner(inputs).best());
    return rewrites.stream()
        .filter(rewrite -> rewrite.plan().cost() * LARGE_GAIN < written.plan().cost())
        .findFirst()
        .map(Priced::bestRecipe)
        .or(() -> Optional.of(written.bestRecipe()).filter(recipe -> !recipe.orders().isEmpty()));
  }

  List<Recipe> all(PlanInputs inputs) {
    List<Recipe> alone = new ArrayList<>();
    if (understood instanceof Understanding.Whole whole) {
      for (Rule rule : whole.rules()) {
        int sites = whole.written().derivation().sites(rule).size();
        IntStream.range(0, sites)
            .forEach(
                site ->
                    alone.add(
                        whole.written().recipe().withSteps(List.of(new Step(rule.name(), site)))));
      }
    }
    return distinct(Stream.concat(alone.stream(), ranked(inputs).stream()));
  }

  /** The cheapest first. What real runs showed holds only for the blocks as written. */
  private static List<Priced> rewrites(Understanding.Whole whole, PlanInputs inputs) {
    PlanInputs unobserved = inputs.withObserved(Map.of());
    return new RuleSearch(whole.rules())
        .from(whole.written().derivation()).stream()
            .flatMap(derivation -> Stage.of(derivation).stream())
            .map(stage -> new Priced(stage, stage.planner(unobserved).best()))
            .sorted(Comparator.comparingDouble(priced -> priced.plan().cost()))
            .limit(MOST_REWRITES)
            .toList();
  }

  private List<Recipe> settingsOnly() {
    int tables = understood.tables();
    List<Setting> settings = new ArrayList<>();
    if (understood.catalog().tables().stream().anyMatch(Table::foreignPartitions)) {
      settings.add(Setting.PARTITIONWISE);
    }
    if (tables > COLLAPSE_LIMIT) {
      settings.add(Setting.WIDE_JOIN_SEARCH);
    }
    if (tables > 1) {
      settings.add(Setting.NO_NESTED_LOOPS);
    }
    if (understood.query().markers().length > 0) {
      settings.add(Setting.CUSTOM_PLAN);
    }
    settings.addAll(List.of(Setting.NO_JIT, Setting.CHEAP_LOOKUPS));
    if (tables > 2) {
      settings.add(Setting.NO_MERGE_JOINS);
    }
    return settings.stream().map(setting -> Recipe.NATIVE.with(setting, Setting.NO_JIT)).toList();
  }

  private static Stream<Recipe> inTurns(List<Recipe> first, List<Recipe> second) {
    return IntStream.range(0, Math.max(first.size(), second.size()))
        .boxed()
        .flatMap(
            i -> Stream.concat(first.stream().skip(i).limit(1), second.stream().skip(i).limit(1)));
  }

  static List<Recipe> distinct(Stream<Recipe> recipes) {
    Set<Object> effects = new HashSet<>();
    return recipes.filter(recipe -> effects.add(recipe.effect())).toList();
  }
}
