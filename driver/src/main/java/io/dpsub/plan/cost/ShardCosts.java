package io.dpsub.plan.cost;

import io.dpsub.plan.Operand;
import io.dpsub.plan.Operand.ColumnRef;
import io.dpsub.plan.condition.BlockInput;
import io.dpsub.plan.condition.Equality;
import io.dpsub.plan.condition.Equivalences;
import io.dpsub.plan.estimate.BlockEstimate;
import io.dpsub.stats.Sharding;
import io.dpsub.stats.Table;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The time to move rows between the nodes of Citus. A reference table is everywhere already. */
final class ShardCosts {
  private final BlockEstimate estimate;

  /** The distributed tables among the block's relations. */
  private long spread;

  /** For each of those, the co-located ones that it is joined to by their distribution columns. */
  private final long[] colocated;

  ShardCosts(BlockEstimate estimate) {
    this.estimate = estimate;
    colocated = new long[estimate.inputs().size()];
    for (int relation = 0; relation < colocated.length; relation++) {
      BlockInput input = estimate.inputs().get(relation);
      spread |= input.stored() && input.table().distributionColumn() != null ? 1L << relation : 0;
    }
    if (Long.bitCount(spread) < 2) {
      return;
    }
    Equivalences classes = estimate.conditions().equivalences();
    for (int a = 0; a < colocated.length; a++) {
      for (int b = 0; b < a; b++) {
        for (long rest = classes.classesOf(a) & classes.classesOf(b); rest != 0; rest &= rest - 1) {
          int number = Long.numberOfTrailingZeros(rest);
          link(
              new Equality(
                  new ColumnRef(a, classes.column(a, number)),
                  new ColumnRef(b, classes.column(b, number))));
        }
      }
    }
    estimate.conditions().directed().stream()
        .flatMap(join -> join.conditions().stream())
        .map(Equality::of)
        .filter(Objects::nonNull)
        .forEach(this::link);
  }

  private void link(Equality equality) {
    Sharding left = spreadBy(equality.left());
    Sharding right = spreadBy(equality.right());
    if (left != null && right != null && left.colocation() == right.colocation()) {
      colocated[equality.left().relation()] |= 1L << equality.right().relation();
      colocated[equality.right().relation()] |= 1L << equality.left().relation();
    }
  }

  /** Null unless it is a distribution column. */
  private @Nullable Sharding spreadBy(Operand operand) {
    if (operand instanceof ColumnRef column && (spread & 1L << column.relation()) != 0) {
      Table table = estimate.inputs().get(column.relation()).table();
      return column.column().equals(table.distributionColumn()) ? table.sharding() : null;
    }
    return null;
  }

  /** Both inputs of a join are repartitioned, unless their partners are in the same shards. */
  double joining(long left, double leftRows, long right, double rightRows) {
    if ((left & spread) == 0 || (right & spread) == 0) {
      return 0;
    }
    for (long rest = left & spread; rest != 0; rest &= rest - 1) {
      if ((colocated[Long.numberOfTrailingZeros(rest)] & right) != 0) {
        return 0;
      }
    }
    return StepTimes.NETWORK_REQUEST + (leftRows + rightRows) * StepTimes.NETWORK_ROW;
  }

  /** Each shard sends its part of each group, unless the keys keep a group within one shard. */
  double grouping(List<Operand> keys) {
    if (spread == 0
        || keys.stream().anyMatch(key -> spreadBy(estimate.conditions().resolve(key)) != null)) {
      return 0;
    }
    Table first = estimate.inputs().get(Long.numberOfTrailingZeros(spread)).table();
    double parts = estimate.groupedRows() * Objects.requireNonNull(first.sharding()).shards();
    return Math.min(estimate.joinedRows(), parts) * StepTimes.NETWORK_ROW;
  }
}
