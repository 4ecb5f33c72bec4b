package io.dpsub.plan.grouping;

import io.dpsub.plan.selectivity.KeyStatistics;
import io.dpsub.stats.Table;
import java.util.List;

/** The server lets shards group their rows only if no group can span two of them. */
public final class ShardKeys {
  private static final double LEAST_ROWS_EACH = 4;

  private ShardKeys() {}

  /** The keys that a group of this table alone gets besides; none where they would undo it. */
  public static List<String> added(Table table) {
    List<String> key = table.foreignPartitions() ? table.partitionKey() : List.of();
    return new KeyStatistics(table, key).distinct() * LEAST_ROWS_EACH <= table.rows()
        ? key
        : List.of();
  }
}
