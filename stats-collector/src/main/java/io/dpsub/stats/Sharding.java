package io.dpsub.stats;

import java.util.Collection;
import org.jspecify.annotations.Nullable;

/**
 * How Citus keeps a table.
 *
 * @param column the distribution column; null if one shard has all rows, as of a reference table
 * @param colocation equal for tables whose rows of one value are in the same place
 * @param here whether it has several shards, and some are on the node that we are connected to
 */
public record Sharding(@Nullable String column, int colocation, int shards, boolean here) {
  /** Whether Citus plans a statement that reads these. */
  public static boolean isAmong(Collection<Table> tables) {
    return tables.stream().anyMatch(table -> table.sharding() != null);
  }
}
