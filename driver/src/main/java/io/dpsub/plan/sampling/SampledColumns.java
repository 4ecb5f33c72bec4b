package io.dpsub.plan.sampling;

import io.dpsub.plan.Block;
import io.dpsub.plan.Condition;
import io.dpsub.plan.Operand.ColumnRef;
import io.dpsub.plan.condition.Conditions;
import io.dpsub.plan.condition.Equality;
import io.dpsub.plan.condition.KnownValues;
import io.dpsub.plan.estimate.BlockEstimate;
import io.dpsub.plan.estimate.StatementEstimate;
import io.dpsub.stats.RelationName;
import io.dpsub.stats.Table;
import io.dpsub.stats.sample.SampleRequest;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Lists the columns that blocks join and filter on, by table. */
public final class SampledColumns {
  private record Uses(Table table, Set<String> filtered, Map<Set<String>, Integer> keys) {}

  private final Map<RelationName, Uses> tables = new LinkedHashMap<>();

  /** Adds the blocks of one statement. */
  public void add(List<Block> blocks) {
    new StatementEstimate(blocks, new KnownValues(List.of()), block -> Map.of())
        .blocks()
        .forEach(this::add);
  }

  public List<SampleRequest> requests() {
    List<SampleRequest> requests = new ArrayList<>();
    for (Uses uses : tables.values()) {
      List<Set<String>> keys = new ArrayList<>(uses.keys().keySet());
      keys.sort(Comparator.comparing((Set<String> key) -> -uses.keys().getOrDefault(key, 0)));
      requests.add(new SampleRequest(uses.table(), uses.filtered(), keys));
    }
    return requests;
  }

  private void add(BlockEstimate estimate) {
    List<Equality> equalities = new ArrayList<>(estimate.conditions().equalities());
    estimate.directed().forEach(join -> equalities.addAll(join.equalities));
    for (int relation = 0; relation < estimate.inputs().size(); relation++) {
      Table table = estimate.inputs().get(relation).table();
      if (!estimate.inputs().get(relation).stored()) {
        continue;
      }
      Uses uses =
          tables.computeIfAbsent(
              new RelationName(table.schema(), table.name()),
              name -> new Uses(table, new TreeSet<>(), new LinkedHashMap<>()));
      for (Condition filter : estimate.conditions().filters().get(relation)) {
        Conditions.columns(filter).forEach(column -> uses.filtered().add(column.column()));
      }
      keys(relation, equalities).forEach(key -> uses.keys().merge(key, 1, Integer::sum));
    }
  }

  /** A relation's columns that are compared with each other relation. */
  private static Collection<Set<String>> keys(int relation, List<Equality> equalities) {
    Map<Integer, Set<String>> keys = new TreeMap<>();
    for (Equality written : equalities) {
      Equality equality = written.towards(1L << relation);
      ColumnRef own = equality.right();
      if (own.relation() == relation) {
        keys.computeIfAbsent(equality.left().relation(), other -> new TreeSet<>())
            .add(own.column());
      }
    }
    return keys.values();
  }
}
