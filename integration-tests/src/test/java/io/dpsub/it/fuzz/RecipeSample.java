package io.dpsub.it.fuzz;

import io.dpsub.optimizer.Optimizable;
import io.dpsub.plan.planner.PlanInputs;
import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.Setting;
import io.dpsub.rewrite.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Chooses the recipes that one query is tried in. */
record RecipeSample(
    Campaign campaign, Optimizable statement, List<@Nullable Object> values, Dice dice) {
  /** Of a thin run's queries, those that get combinations of steps, orders and settings too. */
  private static final int PERCENT_COMBINED = 5;

  /** Of their recipes without steps, those that are run. */
  private static final int PERCENT_SAMPLED = 30;

  /** Of one rule, in a thin run: another query shows more than another site of the same. */
  private static final int MOST_SITES = 2;

  private static final int MOST_RANDOM_STEPS = 3;

  List<Recipe> recipes() {

    boolean combines = !campaign.thin() || dice.percent(PERCENT_COMBINED);
    Dice steps = new Dice(dice.between(0, Integer.MAX_VALUE - 1));
    if (!combines) {
      return singleSteps();
    }
    boolean whole = campaign.rules().equals("all") && !campaign.thin();
    List<Recipe> recipes = new ArrayList<>();
    for (Recipe recipe : statement.all(PlanInputs.DEFAULT.withParameters(values))) {
      if (whole || !recipe.steps().isEmpty() || dice.percent(PERCENT_SAMPLED)) {
        recipes.add(recipe);
      }
    }
    if (recipes.stream().anyMatch(recipe -> !recipe.steps().isEmpty())) {
      recipes.add(by(randomSteps(steps)));
    }
    return recipes;
  }

  List<Recipe> everySiteOf(String rule) {
    return stepsAfter(List.of()).getOrDefault(rule, List.of()).stream()
        .map(step -> by(List.of(step)))
        .toList();
  }

  /** The first part of all that is listed, without the search for the rest. */
  private List<Recipe> singleSteps() {
    return stepsAfter(List.of()).values().stream()
        .flatMap(sites -> dice.shuffled(sites).stream().limit(MOST_SITES))
        .map(step -> by(List.of(step)))
        .toList();
  }

  /** Measuring can climb to combinations that the optimizer never proposes. */
  private List<Step> randomSteps(Dice chooser) {
    List<Step> steps = new ArrayList<>();
    for (int i = 0; i < MOST_RANDOM_STEPS; i++) {
      List<List<Step>> next = List.copyOf(stepsAfter(steps).values());
      if (next.isEmpty()) {
        break;
      }
      steps.add(chooser.pick(chooser.pick(next)));
    }
    return steps;
  }

  /** By rule. */
  private Map<String, List<Step>> stepsAfter(List<Step> before) {
    return statement.next(before).stream()
        .collect(Collectors.groupingBy(Step::rule, TreeMap::new, Collectors.toList()));
  }

  private static Recipe by(List<Step> steps) {
    return Recipe.NATIVE.with(Setting.NO_JIT).withSteps(steps);
  }
}
