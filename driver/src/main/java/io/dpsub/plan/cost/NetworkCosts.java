package io.dpsub.plan.cost;

import io.dpsub.plan.Condition;
import io.dpsub.plan.JoinKind;
import io.dpsub.plan.Operand;
import io.dpsub.plan.Operand.ColumnRef;
import io.dpsub.plan.condition.BlockConditions;
import io.dpsub.plan.condition.BlockInput;
import io.dpsub.plan.condition.Equivalences;
import io.dpsub.plan.estimate.BlockEstimate;
import io.dpsub.plan.selectivity.KeyStatistics;
import io.dpsub.stats.Table;
import java.util.List;
import java.util.function.LongToDoubleFunction;

/**
 * The time to fetch a block's foreign tables. Their own filters are taken to run on the remote
 * side, and joins here.
 */
record NetworkCosts(BlockEstimate estimate, LongToDoubleFunction sizes) {
  static boolean isRemote(BlockInput input) {
    return input.stored() && input.table().foreign() != Table.Foreign.NONE;
  }

  /** 0 for a local relation. */
  double fetching(int relation) {
    return isRemote(estimate.inputs().get(relation))
        ? StepTimes.NETWORK_REQUEST + rowsSent(relation) * StepTimes.NETWORK_ROW
        : 0;
  }

  private double rowsSent(int relation) {
    double rows = sizes.applyAsDouble(1L << relation);
    for (Condition filter : estimate.conditions().filters().get(relation)) {
      if (filter instanceof Condition.AmongJoinKeys keys
          && keys.operand() instanceof ColumnRef key) {
        rows *= shareWithKeys(relation, key.column());
      }
    }
    return groupsRemotely() ? Math.min(rows, estimate.groupedRows()) : rows;
  }

  /** The server sends a grouping only if each group is wholly in one foreign table. */
  private boolean groupsRemotely() {
    List<Operand> keys = estimate.block().output().groupBy();
    if (keys == null || estimate.inputs().size() != 1) {
      return false;
    }
    Table table = estimate.inputs().get(0).table();
    List<Operand> columns = keys.stream().map(estimate.conditions()::resolve).toList();
    return !table.foreignPartitions()
        || (!table.partitionKey().isEmpty()
            && table.partitionKey().stream()
                .allMatch(key -> columns.contains(new ColumnRef(0, key))));
  }

  private double shareWithKeys(int relation, String column) {
    long local = localRelations();
    double keys = Double.POSITIVE_INFINITY;
    for (long rest = estimate.bindings(relation).suppliers(column) & local;
        rest != 0;
        rest &= rest - 1) {
      long supplier = Long.lowestOneBit(rest);
      keys = Math.min(keys, sizes.applyAsDouble(supplier));
      keys = Math.min(keys, sizes.applyAsDouble(joinedTo(supplier, local)));
    }
    Table table = estimate.inputs().get(relation).table();
    return keys > Condition.AmongJoinKeys.MOST
        ? 1
        : Math.min(1, keys / new KeyStatistics(table, List.of(column)).distinct());
  }

  /** Those that can supply keys: stored here, and joined by inner or semi joins. */
  private long localRelations() {
    long local = estimate.all();
    for (int relation = 0; relation < estimate.inputs().size(); relation++) {
      local &= isRemote(estimate.inputs().get(relation)) ? ~(1L << relation) : -1L;
    }
    for (BlockConditions.Directed join : estimate.conditions().directed()) {
      local &= join.kind() == JoinKind.SEMI ? -1L : ~join.right();
    }
    return local;
  }

  /** A set with all that equalities connect to it, within the given relations. */
  private long joinedTo(long set, long within) {
    Equivalences equivalences = estimate.conditions().equivalences();
    long grown = set;
    for (long rest = set; rest != 0; rest &= rest - 1) {
      long classes = equivalences.classesOf(Long.numberOfTrailingZeros(rest));
      for (; classes != 0; classes &= classes - 1) {
        grown |= equivalences.members(Long.numberOfTrailingZeros(classes)) & within;
      }
    }
    return grown == set ? set : joinedTo(grown, within);
  }
}
