package io.dpsub.plan.planner;

import io.dpsub.plan.JoinTree;
import io.dpsub.plan.condition.BlockInput;
import io.dpsub.plan.cost.InputCost;
import io.dpsub.plan.cost.JoinCosts;
import io.dpsub.plan.cost.OutputCosts;
import io.dpsub.plan.cost.TopCosts;
import io.dpsub.plan.estimate.Assumptions;
import io.dpsub.plan.estimate.BlockEstimate;
import io.dpsub.plan.estimate.ImpliedLinks;
import io.dpsub.plan.grouping.GroupedPlan;
import io.dpsub.plan.grouping.GroupingProblem;
import io.dpsub.plan.grouping.GroupingSearch;
import io.dpsub.plan.search.CostModel;
import io.dpsub.plan.search.CrossJoinElimination;
import io.dpsub.plan.search.JoinGraph;
import io.dpsub.plan.search.JoinOrder;
import io.dpsub.plan.search.JoinSearch;
import io.dpsub.plan.search.SearchLimits;
import io.dpsub.plan.search.SearchResult;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Chooses the joins of one block that has a FROM clause. */
final class BlockPlanner {
  /** A tree with its cost, the sort included, and how it was found. */
  record Choice(JoinTree tree, double cost, String algorithm) {}

  final BlockEstimate estimate;
  private final JoinTree written;
  private final JoinGraph graph;
  private final PlanInputs inputs;
  private final Duration budget;

  BlockPlanner(BlockEstimate estimate, JoinTree written, PlanInputs inputs, Duration budget) {
    this.estimate = estimate;
    this.written = written;
    this.inputs = inputs;
    this.budget = budget;
    graph = JoinGraph.of(written, estimate.block().groups(), ImpliedLinks.of(estimate));
  }

  /** Whether the statement's text says in which order the block is joined. */
  boolean isOrderable() {
    return !estimate.block().frozen() && written instanceof JoinTree.Join;
  }

  /** Row security hides statistics too, but there ANALYZE would not help. */
  List<String> unanalyzed() {
    return estimate.inputs().stream()
        .map(BlockInput::table)
        .filter(table -> !table.analyzed() && !table.rowSecurity())
        .map(table -> table.schema() + "." + table.name())
        .toList();
  }

  Choice choose(SearchVariant variant, List<InputCost> nestedCosts) {
    if (!isOrderable() || inputs.strategy() == Strategy.NONE) {
      return priced(written, "as written", variant.nestedLoops(), nestedCosts);
    }
    if (inputs.strategy() == Strategy.ELIMINATE_CROSS_JOINS
        || !estimate.inputs().stream().allMatch(input -> input.table().analyzed())) {
      JoinTree tree = CrossJoinElimination.order(graph);
      return priced(tree, "cross joins eliminated", variant.nestedLoops(), nestedCosts);
    }
    return search(variant, nestedCosts);
  }

  /** The cheapest tree, whether or not it can be pinned. */
  Choice search(SearchVariant variant, List<InputCost> nestedCosts) {
    SearchLimits limits = new SearchLimits(inputs.exhaustiveLimit(), budget, variant.bushy());
    JoinCosts costs = costs(estimate, variant, nestedCosts);
    SearchResult best = JoinSearch.best(graph, costs, limits);
    Optional<CostModel> top = variant.nestedLoops() ? topCosts(estimate, costs) : Optional.empty();
    if (top.isPresent()) {
      SearchResult early = JoinSearch.best(graph, top.get(), limits);
      best = early.cost() < best.cost() ? early : best;
    }
    String algorithm =
        switch (best.algorithm()) {
          case DPSUB -> "DPsub";
          case DPCCP -> "DPccp";
          case HEURISTIC -> "heuristic search";
        };
    return priced(best.tree(), algorithm, variant.nestedLoops(), nestedCosts);
  }

  /** The cheapest way to group the block, if that beats joining all its rows. */
  Optional<GroupedPlan> group(
      GroupingProblem problem, GroupingVariant variant, @Nullable JoinTree best) {
    // A nested query is computed once wherever it is joined.
    List<InputCost> nestedCosts = Collections.nCopies(estimate.inputs().size(), InputCost.NONE);
    JoinCosts costs = costs(estimate, variant.search(), nestedCosts);
    double ungrouped =
        JoinSearch.cost(best == null ? written : best, costs) + OutputCosts.grouping(estimate);
    return GroupingSearch.best(problem, estimate, costs, variant.forms(), ungrouped);
  }

  /** Empty unless the detector allows the order. */
  Optional<Choice> replay(JoinOrder order, boolean nestedLoops, List<InputCost> nestedCosts) {
    return graph.place(order).map(tree -> priced(tree, "stored order", nestedLoops, nestedCosts));
  }

  /** The estimated rows of each node of a tree and of the written one. */
  Map<Long, Double> sizes(JoinTree tree) {
    LongToDoubleFunction estimates = estimate.sizes(Assumptions.LIKELY);
    Map<Long, Double> sizes = new HashMap<>();
    Deque<JoinTree> pending = new ArrayDeque<>(List.of(tree, written));
    while (!pending.isEmpty()) {
      JoinTree node = pending.pop();
      sizes.put(node.relations(), Math.max(1, estimates.applyAsDouble(node.relations())));
      if (node instanceof JoinTree.Join join) {
        pending.push(join.left());
        pending.push(join.right());
      }
    }
    return sizes;
  }

  private Choice priced(
      JoinTree tree, String algorithm, boolean nestedLoops, List<InputCost> nestedCosts) {
    return new Choice(tree, cost(estimate, tree, nestedLoops, nestedCosts), algorithm);
  }

  /** Joining all rows and sorting them, or reading the first ones in the order of an index. */
  static double cost(
      BlockEstimate estimate, JoinTree tree, boolean nestedLoops, List<InputCost> nestedCosts) {
    JoinCosts costs = costs(estimate, SearchVariant.pricing(nestedLoops), nestedCosts);
    double sorted = JoinSearch.cost(tree, costs) + OutputCosts.sorting(estimate);
    return topCosts(estimate, costs)
        .filter(top -> nestedLoops)
        .map(top -> Math.min(sorted, JoinSearch.cost(tree, top)))
        .orElse(sorted);
  }

  private static JoinCosts costs(
      BlockEstimate estimate, SearchVariant variant, List<InputCost> nestedCosts) {
    return new JoinCosts(estimate, variant.sizes(estimate), nestedCosts, variant.methods());
  }

  private static Optional<CostModel> topCosts(BlockEstimate estimate, JoinCosts costs) {
    // A limit that is not known is most often a page of results.
    return estimate.block().output().limit() == null
        ? Optional.empty()
        : TopCosts.of(estimate, costs, Math.max(1, estimate.limit(100)));
  }
}
