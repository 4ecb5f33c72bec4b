package io.dpsub.optimizer;

import io.dpsub.plan.Block;
import io.dpsub.plan.JoinTree;
import io.dpsub.plan.Relation;
import io.dpsub.plan.Source;
import io.dpsub.plan.grouping.GroupTree;
import io.dpsub.plan.grouping.GroupedPlan;
import io.dpsub.plan.grouping.GroupingProblem;
import io.dpsub.plan.grouping.ListedOrder;
import io.dpsub.plan.planner.JoinPlanner;
import io.dpsub.plan.planner.Plan;
import io.dpsub.plan.planner.PlanInputs;
import io.dpsub.plan.search.JoinOrder;
import io.dpsub.rewrite.Derivation;
import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.Resolved;
import io.dpsub.rewrite.Rule;
import io.dpsub.rewrite.Setting;
import io.dpsub.rewrite.Step;
import io.dpsub.rewrite.aggregate.GroupedBlock;
import io.dpsub.rewrite.rules.AggregateFirst;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.stats.Table;
import io.dpsub.stats.sample.Samples;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns the ways to group a text's blocks before their joins into recipes. Each has the orders that
 * its groups were chosen for.
 */
final class Groupings {
  /** Each is one more step, and so one more binding of the text. */
  private static final int MOST_BLOCKS = 4;

  private static final int MOST_SEARCHED_BLOCKS = 16;

  /** Below this a plan cannot repay what the server spends on pricing merge joins. */
  private static final double QUICK_MICROS = 10_000;

  private final Understanding.Whole whole;
  private final PlanInputs inputs;
  private final @Nullable Rule rule;

  /**
   * A recipe that groups.
   *
   * @param saving by the likeliest estimates, in microseconds; 0 if it rests on other ones
   */
  record Grouped(Recipe recipe, double saving) {}

  Groupings(Understanding.Whole whole, PlanInputs inputs) {
    this.whole = whole;
    this.inputs = inputs;
    rule = whole.rules().stream().filter(AggregateFirst.class::isInstance).findFirst().orElse(null);
  }

  /** The recipe of the likeliest estimates, if they promise to save so many microseconds. */
  Optional<Recipe> saving(double micros, Stage stage, JoinPlanner planner, Plan ungrouped) {
    List<GroupedPlan> plans =
        micros < ungrouped.cost() ? search(problems(stage), planner, ungrouped, 0) : List.of();
    return saving(plans) > micros ? recipe(stage, plans) : Optional.empty();
  }

  /** One for each of the first so many ways to search that finds a gain. */
  List<Grouped> of(Stage stage, JoinPlanner planner, Plan ungrouped, int searches) {
    Map<Integer, GroupingProblem> problems = problems(stage);
    List<Grouped> found = new ArrayList<>();
    Set<Object> seen = new HashSet<>();
    for (int search = 0; search < Math.min(searches, JoinPlanner.groupingSearches()); search++) {
      List<GroupedPlan> plans = search(problems, planner, ungrouped, search);
      double saving = search == 0 ? saving(plans) : 0;
      if (seen.add(
          plans.stream()
              .map(plan -> List.of(plan.block(), plan.tree(), plan.nestedLoops()))
              .toList())) {
        recipe(stage, plans).ifPresent(recipe -> found.add(new Grouped(recipe, saving)));
      }
    }
    return found;
  }

  private static List<GroupedPlan> search(
      Map<Integer, GroupingProblem> problems, JoinPlanner planner, Plan ungrouped, int search) {
    return planner.groupings(problems, ungrouped, search).stream()
        .limit(MOST_BLOCKS)
        .sorted(Comparator.comparingInt(GroupedPlan::block))
        .toList();
  }

  private static double saving(List<GroupedPlan> plans) {
    return plans.stream().mapToDouble(GroupedPlan::saving).sum();
  }

  private Map<Integer, GroupingProblem> problems(Stage stage) {
    Map<Integer, GroupingProblem> problems = new TreeMap<>();
    for (Block block :
        rule == null || isGrouped(stage.recipe()) ? List.<Block>of() : stage.joins().blocks()) {
      if (problems.size() < MOST_SEARCHED_BLOCKS && block.output().groupBy() != null) {
        Resolved resolved = stage.derivation().resolved();
        // Where the planner still sees USING, it must keep those joins whole.
        GroupedBlock.of(resolved.statement(), block.id())
            .filter(any -> !resolved.spellsOutJoins())
            .ifPresent(found -> problems.put(block.id(), found.problem()));
      }
    }
    return problems;
  }

  /** Groups for a recipe that has none, by what its runs showed. */
  List<Recipe> addedTo(Recipe recipe, Stage stage) {
    if (rule == null
        || isGrouped(recipe)
        || stage.statement().selects().stream().noneMatch(BoundSelect::grouped)) {
      return List.of();
    }
    JoinPlanner planner =
        stage.planner(recipe.steps().isEmpty() ? inputs : inputs.withObserved(Map.of()));
    return of(stage, planner, planner.best(), 2).stream().map(Grouped::recipe).toList();
  }

  static boolean isGrouped(Recipe recipe) {
    return recipe.rules().contains(AggregateFirst.NAME);
  }

  /** The blocks that a step adds come before the one it changes, and so before all later ones. */
  private Optional<Recipe> recipe(Stage start, List<GroupedPlan> plans) {
    Stage stage = start;
    for (GroupedPlan plan : plans) {
      int added = stage.joins().blocks().size() - start.joins().blocks().size();
      stage =
          after(stage.derivation(), plan.block() + added, plan.tree())
              .flatMap(Stage::of)
              .orElse(stage);
    }
    if (!isGrouped(stage.recipe())) {
      return Optional.empty();
    }
    Recipe settings = stage.recipe();
    if (plans.stream().noneMatch(GroupedPlan::nestedLoops)) {
      settings = settings.with(Setting.NO_NESTED_LOOPS);
    }
    if (plans.stream().allMatch(plan -> plan.cost() < QUICK_MICROS)) {
      settings = settings.with(Setting.NO_MERGE_JOINS);
    }
    // Inside a lookup the server would else prefer bitmaps and hash tables, which are slow to
    // start.
    if (plans.stream().anyMatch(plan -> plan.tree().looksUp())) {
      settings = settings.with(Setting.CHEAP_LOOKUPS);
    }
    if (whole.catalog().tables().stream().anyMatch(Table::foreignPartitions)) {
      settings = settings.with(Setting.PARTITIONWISE);
    }
    return Optional.of(ordered(stage, settings));
  }

  private Optional<Derivation> after(Derivation start, int block, GroupTree.Group tree) {
    return rule == null
        ? Optional.empty()
        : start.after(rule, Step.at(rule.name(), block, tree.shape()));
  }

  /** A group's text has its order. The estimates for the other blocks are quick ones. */
  Recipe ordered(Stage stage, Recipe settings) {
    Recipe unordered = settings.withSteps(stage.derivation().steps()).withOrders(Map.of());
    if (!stage.hasOrderToChoose()) {
      return unordered;
    }
    Map<Integer, JoinOrder> orders = new HashMap<>();
    List<Block> blocks = stage.joins().blocks();
    blocks.stream()
        .flatMap(Groupings::withGroups)
        .filter(Groupings::isOrderable)
        .forEach(block -> orders.put(block.id(), ListedOrder.of(block)));
    JoinPlanner planner = stage.planner(inputs.withSamples(Samples.NONE).withObserved(Map.of()));
    if (orders.size() < blocks.stream().filter(Groupings::isOrderable).count()) {
      planner.best().orders().forEach(orders::putIfAbsent);
    }
    Recipe pinned = unordered.withOrders(orders);
    return stage.replay(pinned, planner).isPresent() ? pinned : unordered;
  }

  /** A block with its groups; nothing if it has none. */
  private static Stream<Block> withGroups(Block block) {
    List<Block> groups = new ArrayList<>();
    for (Relation relation : block.relations()) {
      if (GroupedBlock.isGroup(relation.label())
          && relation.source() instanceof Source.Nested nested
          && nested.query() instanceof Block group) {
        groups.add(group);
      }
    }
    return groups.isEmpty() ? Stream.empty() : Stream.concat(Stream.of(block), groups.stream());
  }

  private static boolean isOrderable(Block block) {
    return !block.frozen() && block.written() instanceof JoinTree.Join;
  }
}
