package io.dpsub.optimizer;

import io.dpsub.plan.planner.JoinPlanner;
import io.dpsub.plan.planner.Plan;
import io.dpsub.plan.planner.PlanInputs;
import io.dpsub.plan.search.JoinOrder;
import io.dpsub.rewrite.Derivation;
import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.Rule;
import io.dpsub.rewrite.Setting;
import io.dpsub.rewrite.Step;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** The recipes that are one step, one setting or one join away from a recipe that has done well. */
record Neighbours(Understanding understood, PlanInputs inputs) {
  private static final int MOST_MOVES = 600;
  private static final int MOST_VARIATIONS = 8;
  private static final double NOTABLE_SHARE = 0.1;

  /** These many joins are moved before the settings that seldom help are tried. */
  private static final int FIRST_MOVES = 4;

  List<Recipe> of(Recipe recipe) {
    List<Recipe> near = new ArrayList<>();
    List<Recipe> last = new ArrayList<>();
    List<Recipe> moves = List.of();
    if (understood instanceof Understanding.Whole whole) {
      Stage stage = whole.after(recipe.steps()).orElse(null);
      if (stage == null) {
        return List.of();
      }
      Groupings groupings = new Groupings(whole, inputs);
      // Further steps mostly act on what the last one wrote, which is better changed directly.
      List<Recipe> varied = variations(whole, recipe, groupings);
      (varied.isEmpty() ? near : last).addAll(furtherSteps(recipe, stage, whole.rules()));
      near.addAll(varied);
      near.addAll(groupings.addedTo(recipe, stage));
      moves =
          recipe.orders().isEmpty()
              ? ordered(recipe, stage, inputs).stream().toList()
              : moves(recipe, stage);
    }
    if (Proposals.takesFirstRows(understood)) {
      near.add(switched(recipe, Setting.NO_SORT));
    }
    if (understood.tables() > 1) {
      near.add(switched(recipe, Setting.NO_NESTED_LOOPS));
    }
    near.addAll(moves.subList(0, Math.min(FIRST_MOVES, moves.size())));
    near.add(switched(recipe, Setting.CHEAP_LOOKUPS));
    if (understood.tables() > 2) {
      near.add(switched(recipe, Setting.NO_MERGE_JOINS));
    }
    if (Proposals.mayGetWorkers(understood)) {
      near.add(switched(recipe, Setting.NO_WORKERS));
    }
    near.addAll(last);
    near.addAll(moves);
    return Proposals.distinct(near.stream().map(each -> each.with(Setting.NO_JIT)));
  }

  /** The recipe with each step that its last one's rule has to offer instead. */
  private static List<Recipe> variations(
      Understanding.Whole whole, Recipe recipe, Groupings groupings) {
    List<Step> steps = recipe.steps();
    Stage before =
        steps.isEmpty() ? null : whole.after(steps.subList(0, steps.size() - 1)).orElse(null);
    List<Recipe> varied = new ArrayList<>();
    for (Rule rule : whole.rules()) {
      if (before != null && rule.name().equals(steps.get(steps.size() - 1).rule())) {
        Derivation start = before.derivation();
        rule.variations(start.resolved(), steps.get(steps.size() - 1)).stream()
            .limit(MOST_VARIATIONS)
            .flatMap(step -> start.after(rule, step).flatMap(Stage::of).stream())
            .forEach(
                stage ->
                    varied.add(
                        groupings.ordered(
                            stage,
                            looksUp(stage) ? recipe.without(Setting.NO_NESTED_LOOPS) : recipe)));
      }
    }
    return varied;
  }

  private static boolean looksUp(Stage stage) {
    return stage.statement().fromItems().stream().anyMatch(item -> item.dependencies() != 0);
  }

  /** A step renumbers the blocks, so the orders are chosen again. */
  private List<Recipe> furtherSteps(Recipe recipe, Stage stage, List<Rule> rules) {
    List<Recipe> longer = new ArrayList<>();
    for (Derivation derivation : new RuleSearch(rules, inputs).oneStepFrom(stage.derivation())) {
      Recipe unordered = recipe.withSteps(derivation.steps()).withOrders(Map.of());
      longer.add(
          Stage.of(derivation)
              .filter(next -> !recipe.orders().isEmpty())
              .flatMap(next -> ordered(unordered, next, inputs.withObserved(Map.of())))
              .orElse(unordered));
    }
    return longer;
  }

  private static Optional<Recipe> ordered(Recipe recipe, Stage stage, PlanInputs inputs) {
    return stage.hasOrderToChoose()
        ? Optional.of(
            recipe
                .withOrders(stage.planner(inputs).best().orders())
                .without(Setting.WIDE_JOIN_SEARCH))
        : Optional.empty();
  }

  /** The allowed orders that join one relation elsewhere and could gain, the cheapest first. */
  private List<Recipe> moves(Recipe recipe, Stage stage) {
    JoinPlanner planner = stage.planner(inputs);
    Plan start = stage.replay(recipe, planner).orElse(null);
    if (start == null) {
      return List.of();
    }
    Map<Integer, JoinOrder> orders = start.orders();
    boolean nestedLoops = !recipe.settings().contains(Setting.NO_NESTED_LOOPS);
    List<Plan> allowed = new ArrayList<>();
    orders.forEach(
        (block, order) -> {
          List<JoinOrder> moves =
              new Rearrangements(stage.joins().blocks().get(block)).moves(order);
          int step = 1 + moves.size() * orders.size() / MOST_MOVES;
          for (int i = 0; i < moves.size(); i += step) {
            Map<Integer, JoinOrder> moved = new HashMap<>(orders);
            moved.put(block, moves.get(i));
            planner.replay(moved, nestedLoops).ifPresent(allowed::add);
          }
        });
    Object unmoved = recipe.effect();
    return Proposals.distinct(
        allowed.stream()
            .filter(plan -> couldGain(start, plan))
            .sorted(Comparator.comparingDouble(Plan::cost))
            .map(plan -> recipe.withOrders(plan.orders()))
            .filter(moved -> !moved.effect().equals(unmoved)));
  }

  /** Most moves only swap two joins of few rows, and would cost a whole run to tell apart. */
  private static boolean couldGain(Plan start, Plan moved) {
    double all = 0;
    double avoided = 0;
    for (Map.Entry<Integer, JoinOrder> block : start.orders().entrySet()) {
      Set<Long> kept = Objects.requireNonNull(moved.orders().get(block.getKey())).joinedSets();
      for (long set : block.getValue().joinedSets()) {
        double rows = start.rows(block.getKey(), set);
        all += rows;
        avoided += kept.contains(set) ? 0 : rows;
      }
    }
    return avoided > NOTABLE_SHARE * all || moved.cost() < (1 - NOTABLE_SHARE) * start.cost();
  }

  private static Recipe switched(Recipe recipe, Setting setting) {
    return recipe.settings().contains(setting) ? recipe.without(setting) : recipe.with(setting);
  }
}
