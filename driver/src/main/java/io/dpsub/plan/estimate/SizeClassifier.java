package io.dpsub.plan.estimate;

import io.dpsub.plan.Block;
import io.dpsub.plan.Condition;
import io.dpsub.plan.Operand.ColumnRef;
import io.dpsub.plan.Source;
import io.dpsub.plan.condition.BlockConditions;
import io.dpsub.plan.condition.Conditions;
import io.dpsub.plan.condition.ConstantArms;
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

  /** What constant arms leave is told in these bits, so that a class can be matched without it. */
  private static final long ARM_BITS = 0x3FFFL << 48;

  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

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
  private final List<Filtered> optionalFilters = new ArrayList<>();
  private final List<Condition> optionalJoins = new ArrayList<>();

  private SizeClassifier(List<Block> blocks) {
    Pushdown pushdown = Pushdown.toTables(blocks);
    for (Block block : blocks) {
      BlockConditions conditions =
          new BlockConditions(block, pushdown.into(block), List.of(), List::of);
      conditions.residuals().stream()
          .map(BlockConditions.Residual::condition)
          .filter(ConstantArms::occurIn)
          .forEach(optionalJoins::add);
      for (int relation = 0; relation < block.relations().size(); relation++) {
        Source source = block.relations().get(relation).source();
        if (source instanceof Source.Nested nested && Pushdown.onlyFilters(nested)) {
          source = ((Block) nested.query()).relations().get(0).source();
        }
        List<Condition> filters = conditions.filters().get(relation);
        if (source instanceof Source.Stored stored && !filters.isEmpty()) {
          tables.add(Filtered.of(stored.table(), filters));
          if (filters.stream().anyMatch(ConstantArms::occurIn)) {
            optionalFilters.add(new Filtered(stored.table(), stored.table().rows(), filters));
          }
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
      sizeClass = sizeClass * 31 + classOf(filtered.rows(constants));
    }
    return sizeClass ^ (armsClass(constants) * GOLDEN_RATIO & ARM_BITS);
  }

  /** Whether two classes are equal when constant arms are left unfolded. */
  public static boolean sameButForArms(long one, long other) {
    return ((one ^ other) & ~ARM_BITS) == 0;
  }

  /** Tells an optional filter that is in use from one that is not. 0 if there are none. */
  private long armsClass(KnownValues constants) {
    ConstantArms arms = new ConstantArms(constants);
    long armsClass = 0;
    for (Filtered filtered : optionalFilters) {
      List<Condition> left =
          Conditions.conjuncts(arms.fold(new Condition.And(filtered.changing())));
      armsClass =
          armsClass * 31
              + classOf(new Filtered(filtered.table(), filtered.rows(), left).rows(constants));
    }
    for (Condition condition : optionalJoins) {
      armsClass = armsClass * 31 + (arms.fold(condition).equals(ConstantArms.TRUE) ? 1 : 0);
    }
    return armsClass;
  }

  private static long classOf(double rows) {
    return (long) (Math.log(Math.max(1, rows)) / CLASS_WIDTH);
  }
}
