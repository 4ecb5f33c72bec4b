package io.dpsub.plan.search;

import java.time.Duration;

/** Runs the heuristic even on graphs that are small enough for an exact search. */
final class Heuristic {
  private Heuristic() {}

  static SearchResult best(JoinGraph graph, CostModel costs, boolean bushy) {
    PlanTable plans = new PlanTable(graph, costs, bushy, graph.size());
    new HeuristicSearch(plans, new SearchAllowance(Duration.ofMillis(1))).run();
    return new SearchResult(
        graph.placeValid(plans.order(plans.root())),
        plans.cost(plans.root()),
        SearchResult.Algorithm.HEURISTIC);
  }
}
