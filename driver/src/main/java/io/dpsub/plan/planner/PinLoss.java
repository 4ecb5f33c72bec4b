package io.dpsub.plan.planner;

import io.dpsub.plan.Block;
import io.dpsub.plan.JoinKind;
import io.dpsub.plan.JoinTree;
import io.dpsub.plan.Source;
import io.dpsub.plan.cost.InputCost;
import io.dpsub.plan.estimate.Bindings;
import io.dpsub.plan.estimate.BlockEstimate;
import io.dpsub.plan.planner.BlockPlanner.Choice;
import io.dpsub.stats.Column;
import java.util.List;
import java.util.Map;

/**
 * Adds up what a pin loses against the unpinned server, which reorders the joins of a view and
 * merges simple derived tables into the joins around them.
 */
final class PinLoss {
  /** A smaller loss, in microseconds, is within what the estimates can tell. */
  private static final double LEAST_LOSS = 5000;

  /** The share of a plan's cost that must be loss: it then takes four times as long. */
  private static final double LEAST_SHARE = 0.75;

  /** Microseconds to find the partners of one row in one table through an index. */
  private static final double LOOKUP = 5;

  /** Microseconds to read one row of a nested query and join it. */
  private static final double READ = 0.2;

  private double loss;

  void add(BlockPlanner planner, Choice choice, List<InputCost> nestedCosts) {
    Block block = planner.estimate.block();
    if (block.frozen() && block.relations().size() > 2) {
      loss += Math.max(0, choice.cost() - planner.search(SearchVariant.BEST, nestedCosts).cost());
    }
    for (int relation = 0; relation < nestedCosts.size(); relation++) {
      if (block.relations().get(relation).source() instanceof Source.Nested nested
          && nested.mergeable()
          && (subqueryBodies(choice.tree()) & 1L << relation) == 0
          && nested.query() instanceof Block inner
          && hasOrderToLose(inner)) {
        double merged =
            fewestRowsBeside(planner, choice, relation) * inner.relations().size() * LOOKUP;
        double read = planner.estimate.inputs().get(relation).table().rows() * READ;
        loss += Math.max(0, nestedCosts.get(relation).whole() + read - merged);
      }
    }
  }

  boolean muchWorseThanMerged(double cost) {
    return loss > LEAST_LOSS && loss > LEAST_SHARE * cost;
  }

  /** Even pinned, the server can enter a join of two tables through an index of either. */
  private static boolean hasOrderToLose(Block inner) {
    return inner.relations().size() > 2
        || (inner.written() instanceof JoinTree.Join join && join.predicates().isEmpty());
  }

  /** The server does not mix the joins inside EXISTS or IN with those around them either. */
  private static long subqueryBodies(JoinTree tree) {
    if (!(tree instanceof JoinTree.Join join)) {
      return 0;
    }
    boolean tests = join.kind() == JoinKind.SEMI || join.kind() == JoinKind.ANTI;
    return subqueryBodies(join.left())
        | (tests ? join.right().relations() : subqueryBodies(join.right()));
  }

  /** Merged, the nested joins could start from the smallest input that is joined to them. */
  private static double fewestRowsBeside(BlockPlanner planner, Choice choice, int relation) {
    BlockEstimate estimate = planner.estimate;
    long suppliers = 0;
    Bindings bindings = estimate.bindings(relation);
    for (Column column : estimate.inputs().get(relation).table().columns()) {
      suppliers |= bindings.suppliers(column.name());
    }
    double fewest = Double.POSITIVE_INFINITY;
    for (Map.Entry<Long, Double> size : planner.sizes(choice.tree()).entrySet()) {
      if ((size.getKey() & suppliers) != 0 && (size.getKey() & 1L << relation) == 0) {
        fewest = Math.min(fewest, size.getValue());
      }
    }
    return fewest;
  }
}
