package io.dpsub.plan.sampling;

import io.dpsub.plan.JoinKind;
import io.dpsub.plan.Operand.ColumnRef;
import io.dpsub.plan.condition.BlockInput;
import io.dpsub.plan.condition.Equality;
import io.dpsub.plan.condition.Equivalences;
import io.dpsub.plan.condition.KnownValues;
import io.dpsub.plan.estimate.BlockEstimate;
import io.dpsub.plan.estimate.DirectedJoin;
import io.dpsub.stats.sample.KeyIndex;
import io.dpsub.stats.sample.RowSample;
import io.dpsub.stats.sample.SampleColumn;
import io.dpsub.stats.sample.Samples;
import io.dpsub.stats.sample.TableSample;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * How the samples of a block's relations join. A variable is a value that joins compare: an
 * equivalence class, or a column that an outer, semi or anti join reads from its left input.
 */
final class SampleGraph {
  private record StepKey(int relation, long bound) {}

  private final BlockEstimate estimate;
  private final List<List<FilteredSample>> samples = new ArrayList<>();

  /** For each relation, its column for each variable that it gives a value. */
  private final List<Map<Integer, String>> gives = new ArrayList<>();

  /** For the right input of a directed join, that join and its columns by variable. */
  private final Map<Integer, DirectedJoin> directed = new HashMap<>();

  private final Map<Integer, Map<Integer, String>> compares = new HashMap<>();
  private final long[] variablesOf;
  private final Map<StepKey, Optional<SampleStep>> steps = new HashMap<>();
  private int variables;

  SampleGraph(BlockEstimate estimate, Samples all, KnownValues constants) {
    this.estimate = estimate;
    Equivalences equivalences = estimate.conditions().equivalences();
    variablesOf = new long[estimate.inputs().size()];
    for (int relation = 0; relation < variablesOf.length; relation++) {
      BlockInput input = estimate.inputs().get(relation);
      TableSample table = input.stored() ? all.of(input.table()) : null;
      samples.add(
          table == null ? List.of() : FilteredSample.of(estimate, relation, table, constants));
      gives.add(new TreeMap<>());
      variablesOf[relation] = equivalences.classesOf(relation);
      for (long rest = variablesOf[relation]; rest != 0; rest &= rest - 1) {
        int number = Long.numberOfTrailingZeros(rest);
        gives.get(relation).put(number, equivalences.column(relation, number));
        variables = Math.max(variables, number + 1);
      }
    }
    estimate.directed().forEach(this::addDirected);
  }

  /** Samples by key first, and random rows last; none for a relation that was not sampled. */
  List<FilteredSample> samples(int relation) {
    return samples.get(relation);
  }

  /** The variables that the relations outside a set still need. */
  long neededAfter(long set) {
    long needed = 0;
    for (long rest = estimate.all() & ~set; rest != 0; rest &= rest - 1) {
      needed |= variablesOf[Long.numberOfTrailingZeros(rest)];
    }
    return needed;
  }

  /** A relation's columns in one of its samples, by variable; null where it has none. */
  @Nullable SampleColumn[] columns(int relation, RowSample sample) {
    @Nullable SampleColumn[] columns = new SampleColumn[variables];
    gives.get(relation).forEach((variable, name) -> columns[variable] = sample.column(name));
    return columns;
  }

  /** How to join a relation to the sampled rows of a set, or null if samples cannot show it. */
  @Nullable SampleStep step(long set, long variablesKnown, int relation) {
    DirectedJoin join = directed.get(relation);
    if (join != null && !join.appliesTo(set | 1L << relation)) {
      return null;
    }
    long bound = 0;
    if (join == null) {
      for (long rest = set; rest != 0; rest &= rest - 1) {
        bound |= estimate.conditions().equivalences().classesOf(Long.numberOfTrailingZeros(rest));
      }
      bound &= estimate.conditions().equivalences().classesOf(relation);
    } else {
      for (int variable : compares.getOrDefault(relation, Map.of()).keySet()) {
        bound |= 1L << variable;
      }
    }
    return bound == 0 || (bound & ~variablesKnown) != 0
        ? null
        : steps.computeIfAbsent(new StepKey(relation, bound), this::plan).orElse(null);
  }

  private Optional<SampleStep> plan(StepKey key) {
    int relation = key.relation();
    DirectedJoin join = directed.get(relation);
    Map<String, Integer> variableOf = new LinkedHashMap<>();
    compares
        .getOrDefault(relation, gives.get(relation))
        .forEach(
            (variable, name) -> {
              if ((key.bound() & 1L << variable) != 0) {
                variableOf.put(name, variable);
              }
            });
    JoinKind kind = join == null ? JoinKind.INNER : join.join.kind();
    for (FilteredSample filtered : samples(relation)) {
      RowSample sample = filtered.sample();
      // Random rows show how many partners there are on average, but not whether a row has none.
      boolean complete = sample.rate() >= 1 || !sample.drawnBy().isEmpty();
      Optional<KeyIndex> index =
          sample.indexes().stream()
              .filter(candidate -> variableOf.keySet().containsAll(candidate.columns()))
              .max(Comparator.comparingInt(candidate -> candidate.columns().size()));
      if (index.isPresent()
          && (complete || kind == JoinKind.INNER)
          && variableOf.keySet().stream().allMatch(name -> sample.column(name) != null)) {
        return Optional.of(
            new SampleStep(kind, filtered, index.get(), variableOf, columns(relation, sample)));
      }
    }
    return Optional.empty();
  }

  private void addDirected(DirectedJoin join) {
    long right = join.join.right();
    if (Long.bitCount(right) != 1
        || !join.isPlain()
        || join.join.kind() == JoinKind.FULL
        || variables + join.equalities.size() > Long.SIZE) {
      return;
    }
    int relation = Long.numberOfTrailingZeros(right);
    Map<Integer, String> compared = new TreeMap<>();
    for (Equality equality : join.equalities) {
      int variable = variableOf(equality.left());
      compared.put(variable, equality.right().column());
      variablesOf[relation] |= 1L << variable;
    }
    directed.put(relation, join);
    compares.put(relation, compared);
  }

  private int variableOf(ColumnRef column) {
    Map<Integer, String> columns = gives.get(column.relation());
    for (Map.Entry<Integer, String> given : columns.entrySet()) {
      if (given.getValue().equals(column.column())) {
        return given.getKey();
      }
    }
    columns.put(variables, column.column());
    return variables++;
  }
}
