package io.dpsub.plan.condition;

import io.dpsub.plan.Condition;
import io.dpsub.plan.Operand;
import io.dpsub.plan.Operand.ColumnRef;
import io.dpsub.stats.Table;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A relation as estimates see it.
 *
 * @param table a stored table, or one made up to describe the result of a nested query
 * @param stored whether the table is read directly, as under a derived table that only filters it
 * @param filters of such a derived table; their relation numbers mean nothing outside it
 * @param columns the table's column for each of such a derived table's; null where names are kept
 */
public record BlockInput(
    Table table, boolean stored, List<Condition> filters, @Nullable Map<String, String> columns) {

  public static BlockInput stored(Table table) {
    return new BlockInput(table, true, List.of(), null);
  }

  public static BlockInput derived(Table table) {
    return new BlockInput(table, false, List.of(), null);
  }

  /** The same value, named by the table's own column. */
  Operand resolve(ColumnRef column) {
    String name = columns == null ? column.column() : columns.get(column.column());
    return name == null
        ? new Operand.Computed(1L << column.relation())
        : new ColumnRef(column.relation(), name);
  }
}
