package io.dpsub.plan.grouping;

import io.dpsub.plan.Operand;
import io.dpsub.plan.cost.JoinCosts;
import io.dpsub.plan.estimate.Bindings;
import io.dpsub.plan.estimate.BlockEstimate;
import io.dpsub.plan.selectivity.KeyStatistics;
import io.dpsub.stats.Table;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Estimates the rows of joins, and how many groups they form. Not safe to share between threads.
 */
final class GroupSizes {
  /** The columns of one relation that stand for some of the keys. */
  private record Cover(int relation, long keys) {}

  final List<SemiJoin> probes;

  private final List<GroupingProblem.Key> keys;
  private final BlockEstimate estimate;
  private final JoinCosts costs;
  private final long[] keysOf = new long[Long.SIZE];
  private final Map<Long, Double> joined = new HashMap<>();
  private final Map<Long, Double> combinations = new HashMap<>();
  private final Map<Cover, Double> values = new HashMap<>();

  GroupSizes(GroupingProblem problem, BlockEstimate estimate, JoinCosts costs) {
    this.estimate = estimate;
    this.costs = costs;
    keys = problem.keys().subList(0, Math.min(Long.SIZE, problem.keys().size()));
    for (int key = 0; key < keys.size(); key++) {
      for (Operand.ColumnRef column : keys.get(key).columns()) {
        keysOf[column.relation()] |= 1L << key;
      }
    }
    probes = SemiJoin.of(estimate.block()).stream().filter(probe -> probe.needs() != 0).toList();
  }

  /** The rows of a set's joins with no grouping. */
  double joined(long set) {
    return joined.computeIfAbsent(set, costs::rows);
  }

  /** The set with the semi and anti joins that apply to it. */
  long withProbes(long set) {
    long all = set;
    for (SemiJoin probe : probes) {
      all |= (probe.needs() & ~set) == 0 ? probe.relation() : 0;
    }
    return all;
  }

  /** The keys that a group of these relations has, as bits. */
  long keys(long set) {
    long found = 0;
    for (long rest = set; rest != 0; rest &= rest - 1) {
      found |= keysOf[Long.numberOfTrailingZeros(rest)];
    }
    for (long rest = found; rest != 0; rest &= rest - 1) {
      GroupingProblem.Key key = keys.get(Long.numberOfTrailingZeros(rest));
      found &= key.shown() || (key.usedWith() & ~set) != 0 ? -1 : ~Long.lowestOneBit(rest);
    }
    return found;
  }

  /** Whether a lookup of a set can give several rows, since it has keys that are no join's. */
  boolean showsKeys(long set) {
    for (long rest = keys(set); rest != 0; rest &= rest - 1) {
      GroupingProblem.Key key = keys.get(Long.numberOfTrailingZeros(rest));
      if (key.shown() && (key.usedWith() & ~set) == 0) {
        return true;
      }
    }
    return false;
  }

  /** The most groups that a set can form; infinite if it cannot be grouped. */
  double mostGroups(long set) {
    return combinations.computeIfAbsent(set, this::combinations);
  }

  /** Whether a group of this set is computed on other servers, which then send only its rows. */
  boolean isGroupedRemotely(long set) {
    Table table = estimate.inputs().get(Long.numberOfTrailingZeros(set)).table();
    return Long.bitCount(set) == 1
        && table.foreign() == Table.Foreign.POSTGRES_FDW
        && !(table.foreignPartitions() && ShardKeys.added(table).isEmpty());
  }

  /** Takes each key from the relation that has most of them, as a row's columns go together. */
  private double combinations(long set) {
    Table first = estimate.inputs().get(Long.numberOfTrailingZeros(set)).table();
    if (Long.bitCount(set) == 1 && first.foreignPartitions()) {
      return distinct(
          new Cover(Long.numberOfTrailingZeros(set), keys(set)), ShardKeys.added(first));
    }
    double groups = 1;
    for (long open = keys(set); open != 0; ) {
      long best = 0;
      double fewest = Double.POSITIVE_INFINITY;
      for (long rest = set; rest != 0; rest &= rest - 1) {
        int relation = Long.numberOfTrailingZeros(rest);
        long covered = keysOf[relation] & open;
        int more = Long.bitCount(covered) - Long.bitCount(best);
        if (covered != 0 && more >= 0) {
          double distinct =
              values.computeIfAbsent(
                  new Cover(relation, covered), cover -> distinct(cover, List.of()));
          if (more > 0 || distinct < fewest) {
            best = covered;
            fewest = distinct;
          }
        }
      }
      groups *= fewest;
      open &= ~best;
    }
    return groups;
  }

  /** A value is left if it passes its column's filters, and any of its rows the others. */
  private double distinct(Cover cover, List<String> besides) {
    Table table = estimate.inputs().get(cover.relation).table();
    Set<String> columns = new LinkedHashSet<>(besides);
    double limited = 1;
    for (long rest = cover.keys; rest != 0; rest &= rest - 1) {
      GroupingProblem.Key key = keys.get(Long.numberOfTrailingZeros(rest));
      String column =
          key.columns().stream()
              .filter(each -> each.relation() == cover.relation)
              .findFirst()
              .orElseThrow()
              .column();
      if (Double.isNaN(key.mostValues())) {
        return Double.POSITIVE_INFINITY;
      } else if (new KeyStatistics(table, List.of(column)).distinct() > key.mostValues()) {
        limited *= key.mostValues();
      } else {
        columns.add(column);
      }
    }
    double rows = Math.max(1, table.rows());
    double distinct =
        Math.min(rows, limited * new KeyStatistics(table, List.copyOf(columns)).distinct());
    Bindings bindings = estimate.bindings(cover.relation);
    double allowed = columns.stream().mapToDouble(bindings::fraction).reduce(1, (a, b) -> a * b);
    double kept = Math.min(1, joined(1L << cover.relation) / Math.max(1, rows * allowed));
    return Math.max(1, distinct * allowed * (1 - Math.pow(1 - kept, rows / distinct)));
  }
}
