package io.dpsub.sql;

import io.dpsub.plan.Source;
import io.dpsub.sql.text.Span;
import io.dpsub.stats.Column;
import org.jspecify.annotations.Nullable;

/**
 * One relation of a block.
 *
 * @param name what qualifies its columns, if anything does
 * @param schema its schema, if a three-part name may refer to it
 * @param lateralScope the names that it took from its surroundings, if it may see its siblings
 */
record Input(
    int index,
    @Nullable String name,
    @Nullable String schema,
    Span span,
    Columns columns,
    Source source,
    @Nullable Scope lateralScope)
    implements FromNode {

  @Override
  public long relations() {
    return 1L << index;
  }

  /** The relations that must stand to its left. */
  long dependencies() {
    return lateralScope == null ? 0 : lateralScope.relations() | lateralScope.doubted();
  }

  /** The column's type, if the catalog gave it. */
  @Nullable String type(String column) {
    Column stored = source instanceof Source.Stored table ? table.table().column(column) : null;
    return stored == null ? null : stored.type();
  }
}
