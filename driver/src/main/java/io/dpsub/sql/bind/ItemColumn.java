package io.dpsub.sql.bind;

import io.dpsub.stats.Column;
import org.jspecify.annotations.Nullable;

/** A column of one FROM item. */
public record ItemColumn(FromItem item, String name) {
  /** Its entry in the catalog, if its item is a table or view. */
  public @Nullable Column entry() {
    return item.origin() instanceof Origin.Stored stored && item.columnAliases().isEmpty()
        ? stored.table().column(name)
        : null;
  }

  /** The output column behind it, if its item reads one SELECT and the position is certain. */
  public @Nullable OutputColumn output() {
    int position = item.columns().open() ? -1 : item.columns().names().indexOf(name);
    return position >= 0
            && item.query() instanceof BoundSelect select
            && !select.columns().open()
            && position < select.outputs().size()
        ? select.outputs().get(position)
        : null;
  }

  /** The column of a table or view whose values it passes on, through any derived tables. */
  public @Nullable ItemColumn source() {
    ItemColumn column = this;
    while (column != null && column.entry() == null) {
      OutputColumn output = column.output();
      column = output == null ? null : output.column();
    }
    return column;
  }

  /** The catalog's entry for its {@link #source}. */
  public @Nullable Column sourceEntry() {
    ItemColumn source = source();
    return source == null ? null : source.entry();
  }
}
