package io.dpsub.plan;

import io.dpsub.stats.Table;
import java.util.List;

/** Where a relation's rows come from. */
public sealed interface Source {
  /** A table, materialized view or foreign table. */
  record Stored(Table table) implements Source {}

  /**
   * A derived table, CTE, view or subquery body.
   *
   * @param columnNames replace the first output names, as in {@code AS s (x, y)}
   * @param mergeable whether the unpinned server could have merged it into the enclosing joins
   * @param materialized whether it is a CTE that is computed once, whole, and then scanned by each
   *     reader. All readers of a CTE hold the same query
   */
  record Nested(Query query, List<String> columnNames, boolean mergeable, boolean materialized)
      implements Source {}

  /** A function in FROM, or a recursive CTE's reference to itself. */
  record Unknown() implements Source {}
}
