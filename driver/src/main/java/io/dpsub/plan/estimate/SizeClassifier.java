package io.dpsub.plan.estimate;

import io.dpsub.plan.Block;
import io.dpsub.plan.Condition;
import io.dpsub.plan.Operand.ColumnRef;
import io.dpsub.plan.Source;
import io.dpsub.plan.condition.BlockConditions;
import io.dpsub.plan.condition.Conditions;
import io.dpsub.plan.condition.KnownValues;
import io.dpsub.plan.condition.Pushdown;
import io.dpsub.plan.selectivity.Selectivity;
import io.dpsub.stats.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Tells apart the runs of a statement whose constants keep very different shares of some table. It
 * reads only the filters that hold a parameter, so it takes microseconds. Safe to share between
 * threads.
 */
public final class SizeClassifier {
  /** Sizes fall into classes that are this factor apart, starting with 1 to 30 rows. */
  private static final double CLASS_WIDTH = Math.log(30);

  /** The rows are those left by the filters that no parameter can change. */
  private record Filtered(Table table, double rows, List<Condition> changing) {
    static Filtered of(Table table, List<Condition> filters) {
      Set<ColumnRef> bound = new HashSet<>();
      filters.stream()
          .filter(Conditions::hasParameter)
          .forEach(filter -> bound.addAll(Conditions.columns(filter)));
      // A literal bound forms one range with a parameter on the same column.
      Map<Boolean, List<Condition>> changes =
          filters.stream()
              .collect(
                  Collectors.partitioningBy(
                      filter -> !Collections.disjoint(bound, Conditions.columns(filter))));
      Selectivity selectivity = new Selectivity(relation -> table, new KnownValues(List.of()));
      double rows = table.rows() * selectivity.ofAll(changes.getOrDefault(false, List.of()));
      return new Filtered(table, rows, changes.getOrDefault(true, List.of()));
    }

    double rows(KnownValues constants) {
      return changing.isEmpty()
          ? rows
          : rows * new Selectivity(relation -> table, constants).ofAll(changing);
    }
  }

  private final List<Filtered> tables = new ArrayList<>();

  private SizeClassifier(List<Block> blocks) {
    Pushdown pushdown = new Pushdown(blocks);
    for (Block block : blocks) {
      BlockConditions conditions = new BlockConditions(block, pushdown.into(block), List.of());
      for (int relation = 0; relation < block.relations().size(); relation++) {
        Source source = block.relations().get(relation).source();
        if (source instanceof Source.Nested nested && Pushdown.onlyFilters(nested)) {
          source = ((Block) nested.query()).relations().get(0).source();
        }
        List<Condition> filters = conditions.filters().get(relation);
        if (source instanceof Source.Stored stored && !filters.isEmpty()) {
          tables.add(Filtered.of(stored.table(), filters));
        }
      }
    }
  }

  public static SizeClassifier of(List<Block> blocks) {
    return new SizeClassifier(blocks);
  }

  /** Equal for constants that leave each table in the same class of size. It reveals no value. */
  public long sizeClass(List<@Nullable Object> parameters) {
    KnownValues constants = new KnownValues(parameters);
    long sizeClass = 0;
    for (Filtered filtered : tables) {
      double rows = filtered.rows(constants);
      sizeClass = sizeClass * 31 + (long) (Math.log(Math.max(1, rows)) / CLASS_WIDTH);
    }
    return sizeClass;
  }
}
