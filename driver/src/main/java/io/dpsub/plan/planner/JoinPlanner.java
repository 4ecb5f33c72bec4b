package io.dpsub.plan.planner;

import io.dpsub.plan.Block;
import io.dpsub.plan.JoinTree;
import io.dpsub.plan.condition.KnownValues;
import io.dpsub.plan.cost.InputCost;
import io.dpsub.plan.estimate.BlockEstimate;
import io.dpsub.plan.estimate.StatementEstimate;
import io.dpsub.plan.grouping.GroupedPlan;
import io.dpsub.plan.grouping.GroupingProblem;
import io.dpsub.plan.planner.BlockPlanner.Choice;
import io.dpsub.plan.sampling.SampledSizes;
import io.dpsub.plan.search.JoinOrder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiFunction;

/** Plans one statement for one set of parameter values. Not safe to share between threads. */
public final class JoinPlanner {
  /** More seldom hold a better plan, and each costs time to measure. */
  private static final int MOST_CANDIDATES = 8;

  private final List<BlockPlanner> planners = new ArrayList<>();
  private final Strategy strategy;
  private final StatementEstimate statement;

  /** The blocks are all of a statement's, each after those that it reads from. */
  public JoinPlanner(List<Block> blocks, PlanInputs inputs) {
    strategy = inputs.strategy();
    long large =
        blocks.stream().filter(b -> b.relations().size() > inputs.exhaustiveLimit()).count();
    Duration budget = inputs.budget().dividedBy(Math.max(1, large));
    long joined = blocks.stream().mapToLong(b -> b.relations().size()).sum();
    KnownValues constants = new KnownValues(inputs.parameters());
    statement =
        new StatementEstimate(
            blocks, constants, block -> knownSizes(block, inputs, constants, joined));
    for (BlockEstimate estimate : statement.blocks()) {
      JoinTree written = estimate.block().written();
      if (written != null) {
        planners.add(new BlockPlanner(estimate, written, inputs, budget));
      }
    }
  }

  /**
   * What samples show, with the block's share of the budget, and over that what real runs showed.
   */
  private static Map<Long, Double> knownSizes(
      BlockEstimate block, PlanInputs inputs, KnownValues constants, long allRelations) {
    Map<Long, Double> known = new HashMap<>();
    if (inputs.strategy() == Strategy.AUTOMATIC && block.inputs().size() > 1) {
      Duration share = inputs.budget().dividedBy(allRelations).multipliedBy(block.inputs().size());
      known.putAll(SampledSizes.measure(block, inputs.samples(), constants, share));
    }
    known.putAll(inputs.observed().getOrDefault(block.block().id(), Map.of()));
    return known;
  }

  /** The plan to run when there is only one try. */
  public Plan best() {
    return plan(SearchVariant.BEST);
  }

  /** A few plans that really differ, most promising first. The first is {@link #best}. */
  public List<Plan> candidates() {
    Map<Object, Plan> plans = new LinkedHashMap<>();
    for (SearchVariant variant : SearchVariant.CANDIDATES) {
      Plan plan = plan(variant);
      List<Set<Long>> joined = plan.orders().values().stream().map(JoinOrder::joinedSets).toList();
      plans.putIfAbsent(List.of(plan.nestedLoops(), joined), plan);
      if (plans.size() == MOST_CANDIDATES) {
        break;
      }
    }
    return List.copyOf(plans.values());
  }

  /** In how many ways {@link #groupings} can search. The first rests on the likeliest estimates. */
  public static int groupingSearches() {
    return GroupingVariant.CANDIDATES.size();
  }

  /** How to group those of the given blocks that gain by it, the largest saving first. */
  public List<GroupedPlan> groupings(
      Map<Integer, GroupingProblem> problems, Plan ungrouped, int search) {
    List<GroupedPlan> plans = new ArrayList<>();
    for (BlockPlanner planner : planners) {
      int block = planner.estimate.block().id();
      GroupingProblem problem = problems.get(block);
      if (problem != null && strategy == Strategy.AUTOMATIC) {
        planner
            .group(problem, GroupingVariant.CANDIDATES.get(search), ungrouped.joins().get(block))
            .ifPresent(plans::add);
      }
    }
    plans.sort(Comparator.comparingDouble(plan -> -plan.saving()));
    return plans;
  }

  /** The plan with stored orders; empty unless they fit the blocks and the detector allows them. */
  public Optional<Plan> replay(Map<Integer, JoinOrder> orders, boolean nestedLoops) {
    if (orders.size() != planners.stream().filter(BlockPlanner::isOrderable).count()) {
      return Optional.empty();
    }
    SearchVariant asWritten = SearchVariant.pricing(nestedLoops);
    return assemble(
        nestedLoops,
        (planner, nestedCosts) ->
            planner.isOrderable()
                ? Optional.ofNullable(orders.get(planner.estimate.block().id()))
                    .flatMap(order -> planner.replay(order, nestedLoops, nestedCosts))
                : Optional.of(planner.choose(asWritten, nestedCosts)));
  }

  private Plan plan(SearchVariant variant) {
    return assemble(
            variant.nestedLoops(),
            (planner, nestedCosts) -> Optional.of(planner.choose(variant, nestedCosts)))
        .orElseThrow();
  }

  private Optional<Plan> assemble(
      boolean nestedLoops, BiFunction<BlockPlanner, List<InputCost>, Optional<Choice>> chooser) {
    Map<Integer, JoinTree> joins = new TreeMap<>();
    Map<Integer, Map<Long, Double>> sizes = new TreeMap<>();
    Map<Integer, String> algorithms = new TreeMap<>();
    Set<String> unanalyzed = new TreeSet<>();
    StatementCost cost = new StatementCost(statement, nestedLoops);
    PinLoss frozen = new PinLoss();
    for (BlockPlanner planner : planners) {
      Block block = planner.estimate.block();
      List<InputCost> nestedCosts = cost.ofInputs(planner.estimate);
      Choice choice = chooser.apply(planner, nestedCosts).orElse(null);
      if (choice == null) {
        return Optional.empty();
      }
      cost.add(planner.estimate, choice.tree(), nestedCosts, choice.cost());
      frozen.add(planner, choice, nestedCosts);
      sizes.put(block.id(), planner.sizes(choice.tree()));
      if (planner.isOrderable()) {
        joins.put(block.id(), choice.tree());
        algorithms.put(block.id(), choice.algorithm());
        unanalyzed.addAll(strategy == Strategy.AUTOMATIC ? planner.unanalyzed() : List.of());
      }
    }
    double total = cost.total();
    return Optional.of(
        new Plan(
            joins,
            nestedLoops,
            total,
            sizes,
            algorithms,
            List.copyOf(unanalyzed),
            frozen.muchWorseThanMerged(total)));
  }
}
