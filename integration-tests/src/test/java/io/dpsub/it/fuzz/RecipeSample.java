package io.dpsub.it.fuzz;

import io.dpsub.optimizer.Optimizable;
import io.dpsub.plan.planner.PlanInputs;
import io.dpsub.rewrite.Derivation;
import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.Rule;
import io.dpsub.rewrite.Setting;
import io.dpsub.rewrite.Step;
import io.dpsub.rewrite.rules.Rules;
import io.dpsub.sql.bind.BoundStatement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Chooses the recipes that one query is tried in. */
record RecipeSample(
    FormTrial.Setup setup, Optimizable statement, List<@Nullable Object> values, Dice dice) {
  /** Of a thin run's queries, those that get combinations of steps, orders and settings too. */
  private static final int PERCENT_COMBINED = 5;

  /** Of their recipes without steps, those that are run. */
  private static final int PERCENT_SAMPLED = 30;

  /** Of one rule, in a thin run: another query shows more than another site of the same. */
  private static final int MOST_SITES = 2;

  private static final int MOST_RANDOM_STEPS = 3;

  List<Recipe> recipes() {
    Campaign campaign = setup.campaign();
    boolean combines = !campaign.thin() || dice.percent(PERCENT_COMBINED);
    Dice steps = new Dice(dice.between(0, Integer.MAX_VALUE - 1));
    if (!combines) {
      return singleSteps(rules(), MOST_SITES);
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
    return singleSteps(
        rules().stream().filter(each -> each.name().equals(rule)).toList(), Integer.MAX_VALUE);
  }

  /** The first part of all that is listed, without the search for the rest. */
  private List<Recipe> singleSteps(List<Rule> rules, int mostOfEach) {
    if (statement.blocks().isEmpty()) {
      return List.of();
    }
    Derivation written = written();
    List<Recipe> recipes = new ArrayList<>();
    for (Rule rule : rules) {
      dice.shuffled(IntStream.range(0, written.sites(rule).size()).boxed().toList()).stream()
          .limit(mostOfEach)
          .forEach(site -> recipes.add(by(List.of(new Step(rule.name(), site)))));
    }
    return recipes;
  }

  /** Measuring can climb to combinations that the optimizer never proposes. */
  private List<Step> randomSteps(Dice steps) {
    Derivation derivation = written();
    for (int i = 0; i < MOST_RANDOM_STEPS; i++) {
      for (Rule rule : steps.shuffled(rules())) {
        int sites = derivation.sites(rule).size();
        if (sites > 0) {
          derivation = derivation.after(rule, steps.between(0, sites - 1)).orElse(derivation);
          break;
        }
      }
    }
    return derivation.steps();
  }

  private Derivation written() {
    return Derivation.of(BoundStatement.of(statement.text(), setup.catalog()));
  }

  private List<Rule> rules() {
    return Rules.ALL.stream()
        .filter(rule -> setup.options().rules().contains(rule.name()))
        .toList();
  }

  private static Recipe by(List<Step> steps) {
    return Recipe.NATIVE.with(Setting.NO_JIT).withSteps(steps);
  }
}
