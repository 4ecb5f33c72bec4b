package io.dpsub.plan.planner;

import io.dpsub.plan.Block;
import io.dpsub.plan.Condition;
import io.dpsub.plan.JoinTree;
import io.dpsub.plan.Operand;
import io.dpsub.plan.Query;
import io.dpsub.plan.Source;
import io.dpsub.plan.Subquery;
import io.dpsub.plan.cost.InputCost;
import io.dpsub.plan.cost.OutputCosts;
import io.dpsub.plan.estimate.Bindings;
import io.dpsub.plan.estimate.BlockEstimate;
import io.dpsub.plan.estimate.StatementEstimate;
import io.dpsub.stats.Column;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Adds up the costs of blocks, each after those that it reads. A materialized CTE is paid for once
 * by the statement. Any other query is paid for by each reader, and a subquery on each call.
 */
final class StatementCost {
  /** Keeps a chain of CTEs that each read the one before many times finite. */
  private static final double MOST = 1e100;

  /** Of a wide key, the first columns tell enough. */
  private static final int MOST_LOOKUPS = 4;

  private record Planned(JoinTree tree, List<InputCost> inputs, double cost) {}

  private final StatementEstimate statement;
  private final boolean nestedLoops;
  private final Map<Integer, Planned> planned = new HashMap<>();
  private final Set<Integer> read = new HashSet<>();
  private final Set<Query> materialized = Collections.newSetFromMap(new IdentityHashMap<>());
  private double ofMaterialized;

  StatementCost(StatementEstimate statement, boolean nestedLoops) {
    this.statement = statement;
    this.nestedLoops = nestedLoops;
  }

  /** The cost of the query behind each of the block's relations, which the block takes over. */
  List<InputCost> ofInputs(BlockEstimate reader) {
    List<InputCost> costs = new ArrayList<>();
    for (int relation = 0; relation < reader.inputs().size(); relation++) {
      costs.add(
          reader.block().relations().get(relation).source() instanceof Source.Nested nested
              ? ofInput(reader, relation, nested)
              : InputCost.NONE);
    }
    return costs;
  }

  /** Adds a block, given the cost of its joins with their inputs and its sort. */
  void add(BlockEstimate estimate, JoinTree tree, List<InputCost> inputs, double joins) {
    planned.put(
        estimate.block().id(), new Planned(tree, inputs, withOutput(estimate, tree, joins)));
  }

  double total() {
    double total = ofMaterialized;
    for (Map.Entry<Integer, Planned> block : planned.entrySet()) {
      total += read.contains(block.getKey()) ? 0 : block.getValue().cost();
    }
    return total;
  }

  private double withOutput(BlockEstimate estimate, JoinTree tree, double joins) {
    double cost = joins + OutputCosts.grouping(estimate);
    for (Subquery subquery : estimate.block().subqueries()) {
      Query query = subquery.query();
      cost += OutputCosts.subquery(estimate, tree, subquery, take(query), statement.rows(query));
    }
    return Math.min(MOST, cost);
  }

  private InputCost ofInput(BlockEstimate reader, int relation, Source.Nested nested) {
    double whole = take(nested.query());
    if (nested.materialized()) {
      double cost = whole + OutputCosts.keeping(statement.rows(nested.query()), false);
      ofMaterialized += materialized.add(nested.query()) ? cost : 0;
      return InputCost.NONE;
    }
    if (reader.inputs().get(relation).stored() || !statement.isShared(nested.query())) {
      return InputCost.of(whole); // Its own estimate has the one reader's filters.
    }
    List<Condition> filters = reader.conditions().filters().get(relation);
    Map<String, Double> lookups = nested.mergeable() ? lookups(reader, relation, nested) : Map.of();
    if (filters.isEmpty()) {
      return new InputCost(whole, Double.POSITIVE_INFINITY, lookups);
    }
    double rows =
        statement.under(nested, filters).stream().mapToDouble(BlockEstimate::resultRows).sum();
    return new InputCost(Math.min(whole, under(nested, filters)), rows, lookups);
  }

  /** For each column that the reader joins on, the cost of the rows with one value in it. */
  private Map<String, Double> lookups(BlockEstimate reader, int relation, Source.Nested nested) {
    Map<String, Double> lookups = new TreeMap<>();
    Bindings bindings = reader.bindings(relation);
    for (Column column : reader.inputs().get(relation).table().columns()) {
      if (bindings.suppliers(column.name()) != 0 && lookups.size() < MOST_LOOKUPS) {
        List<Condition> keyed = new ArrayList<>(reader.conditions().filters().get(relation));
        Operand key = new Operand.ColumnRef(relation, column.name());
        keyed.add(new Condition.Comparison(key, Condition.Operator.EQUAL, new Operand.Computed(0)));
        lookups.put(column.name(), under(nested, keyed));
      }
    }
    return lookups;
  }

  /** One reader's copy of a shared query: the same text, so the same orders, under its filters. */
  private double under(Source.Nested nested, List<Condition> filters) {
    double cost = 0;
    for (BlockEstimate arm : statement.under(nested, filters)) {
      Planned shared = planned.get(arm.block().id());
      if (shared != null) {
        double joins = BlockPlanner.cost(arm, shared.tree(), nestedLoops, shared.inputs());
        cost += withOutput(arm, shared.tree(), joins);
      }
    }
    return cost;
  }

  private double take(Query query) {
    if (query instanceof Query.SetOperation operation) {
      double cost = 0;
      for (Query arm : operation.arms()) {
        boolean distinct = operation.operator() != Query.SetOperator.UNION_ALL;
        cost += take(arm) + (distinct ? OutputCosts.keeping(statement.rows(arm), true) : 0);
      }
      return cost;
    }
    if (!(query instanceof Block block)) {
      return 0;
    }
    read.add(block.id());
    Planned known = planned.get(block.id());
    return known == null ? 0 : known.cost();
  }
}
