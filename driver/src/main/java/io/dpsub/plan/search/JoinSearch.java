package io.dpsub.plan.search;

import io.dpsub.plan.JoinTree;
import io.dpsub.plan.search.SearchResult.Algorithm;

/** Finds the cheapest order that the detector allows. The same input gives the same plan. */
public final class JoinSearch {
  /** Tables start with room for every subset of this many relations. */
  private static final int PRESIZED_RELATIONS = 12;

  private JoinSearch() {}

  public static SearchResult best(JoinGraph graph, CostModel model, SearchLimits limits) {
    int expectedSets = (1 << Math.min(graph.size(), PRESIZED_RELATIONS)) - 1;
    PlanTable plans = new PlanTable(graph, model, limits.bushy(), expectedSets);
    Algorithm algorithm = search(plans, limits);
    int root = plans.root();
    return new SearchResult(graph.placeValid(plans.order(root)), plans.cost(root), algorithm);
  }

  /** What the model charges for a given tree. */
  public static double cost(JoinTree tree, CostModel model) {
    if (!(tree instanceof JoinTree.Join join)) {
      return model.scanCost(((JoinTree.Leaf) tree).relation());
    }
    long left = join.left().relations();
    long right = join.right().relations();
    return model.joinCost(
        join.kind(),
        left,
        model.rows(left),
        cost(join.left(), model),
        right,
        model.rows(right),
        cost(join.right(), model),
        model.rows(join.relations()));
  }

  private static Algorithm search(PlanTable plans, SearchLimits limits) {
    if (plans.graph.size() <= Math.min(limits.exhaustiveLimit(), SearchLimits.MAX_EXHAUSTIVE)) {
      DpSub.enumerate(plans.graph, plans.sets, plans.leaves(), plans);
      return Algorithm.DPSUB;
    }
    if (SparseSearch.run(plans, new SearchAllowance(limits.budget()))) {
      return Algorithm.DPCCP;
    }
    // Counting took a share of the budget, and the heuristic spends more on each pair.
    new HeuristicSearch(plans, new SearchAllowance(limits.budget().dividedBy(2))).run();
    return Algorithm.HEURISTIC;
  }
}
