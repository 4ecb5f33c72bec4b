package io.dpsub.plan.estimate;

import io.dpsub.plan.Condition;
import io.dpsub.plan.Condition.Comparison;
import io.dpsub.plan.Operand.ColumnRef;
import io.dpsub.plan.condition.BlockConditions;
import io.dpsub.plan.condition.Conditions;
import io.dpsub.plan.condition.Equivalences;
import io.dpsub.plan.selectivity.Selectivity;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The conditions on one relation's columns that an index could be searched by. */
public final class Bindings {
  private final Map<String, Long> suppliers = new HashMap<>();
  private final Map<String, List<Condition>> filters = new HashMap<>();
  private final Set<String> listed = new HashSet<>();
  private final Selectivity selectivity;
  private final int filterCount;

  Bindings(BlockEstimate estimate, int relation) {
    selectivity = estimate.selectivity();
    BlockConditions conditions = estimate.conditions();
    Equivalences equivalences = conditions.equivalences();
    for (long rest = equivalences.classesOf(relation); rest != 0; rest &= rest - 1) {
      int number = Long.numberOfTrailingZeros(rest);
      supply(
          equivalences.column(relation, number), equivalences.members(number) & ~(1L << relation));
    }
    conditions.residuals().forEach(residual -> addJoin(residual.condition(), relation));
    conditions.directed().forEach(join -> join.conditions().forEach(on -> addJoin(on, relation)));
    conditions.filters().get(relation).forEach(this::addFilter);
    filterCount = conditions.filters().get(relation).size();
  }

  /** The relations of which any one gives a value that the column must equal. */
  public long suppliers(String column) {
    return suppliers.getOrDefault(column, 0L);
  }

  /** Whether the column must equal a constant, or one of a list. */
  public boolean isListed(String column) {
    return listed.contains(column);
  }

  /** The fraction of rows that the column's lists and bounds keep. */
  public double fraction(String column) {
    return selectivity.ofAll(filters.getOrDefault(column, List.of()));
  }

  /** How many filters each row of the relation is tested by. */
  public int filterCount() {
    return filterCount;
  }

  private void addJoin(Condition condition, int relation) {
    if (condition instanceof Comparison test && test.operator() == Condition.Operator.EQUAL) {
      if (test.left() instanceof ColumnRef column && column.relation() == relation) {
        supply(column.column(), Conditions.relations(test.right()));
      } else if (test.right() instanceof ColumnRef column && column.relation() == relation) {
        supply(column.column(), Conditions.relations(test.left()));
      }
    }
  }

  private void supply(String column, long relations) {
    suppliers.merge(column, relations, (a, b) -> a | b);
  }

  private void addFilter(Condition filter) {
    ColumnRef column = Conditions.fixedColumn(filter);
    if (filter instanceof Condition.In in && in.operand() instanceof ColumnRef tested) {
      column = tested;
    }
    if (column != null) {
      listed.add(column.column());
    } else {
      column = Conditions.boundedColumn(filter);
    }
    if (column != null) {
      filters.computeIfAbsent(column.column(), key -> new ArrayList<>()).add(filter);
    }
  }
}
