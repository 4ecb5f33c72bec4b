package io.dpsub.plan.sampling;

import io.dpsub.plan.Condition;
import io.dpsub.plan.Operand.ColumnRef;
import io.dpsub.plan.condition.Conditions;
import io.dpsub.plan.condition.Equivalences;
import io.dpsub.plan.condition.KnownValues;
import io.dpsub.plan.estimate.BlockEstimate;
import io.dpsub.stats.Table;
import io.dpsub.stats.sample.RowSample;
import io.dpsub.stats.sample.TableSample;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * A sample under the filters of one relation.
 *
 * @param passing the rows that pass those filters that can be evaluated
 * @param weight the rows that each of them stands for, apart from the rate of sampling: more if the
 *     table has grown, and fewer by the selectivity of the other filters
 */
record FilteredSample(RowSample sample, BitSet passing, double weight) {
  /** None if a join column equals an unknown constant, which would count once for each table. */
  static List<FilteredSample> of(
      BlockEstimate estimate, int relation, TableSample samples, KnownValues constants) {
    Table table = estimate.inputs().get(relation).table();
    Equivalences equivalences = estimate.conditions().equivalences();
    List<String> joined = equivalences.columns(relation, equivalences.classesOf(relation));
    List<FilteredSample> filtered = new ArrayList<>();
    for (RowSample sample : samples.samples()) {
      SampleFilter evaluator = new SampleFilter(table, sample, constants);
      BitSet passing = new BitSet();
      passing.set(0, sample.rows());
      List<Condition> others = new ArrayList<>();
      for (Condition filter : estimate.conditions().filters().get(relation)) {
        BitSet rows = evaluator.rows(filter, true);
        ColumnRef fixed = Conditions.fixedColumn(filter);
        if (rows != null) {
          passing.and(rows);
        } else if (fixed != null && joined.contains(fixed.column())) {
          return List.of();
        } else {
          others.add(filter);
        }
      }
      double growth = Math.max(1, table.rows()) / Math.max(1, samples.tableRows());
      filtered.add(
          new FilteredSample(sample, passing, growth * estimate.selectivity().ofAll(others)));
    }
    return filtered;
  }

  /** The estimated rows of the relation. */
  double rows() {
    return passing.cardinality() * weight / sample.rate();
  }
}
