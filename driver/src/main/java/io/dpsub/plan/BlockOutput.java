package io.dpsub.plan;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a block does with its joined rows.
 *
 * @param columns the select list, with stars expanded
 * @param groupBy the keys of GROUP BY or DISTINCT; empty for one row of aggregates; null otherwise
 * @param orderBy the sort keys, when no grouping or window lies between the joins and the sort
 * @param limit the LIMIT or FETCH FIRST count, or null
 * @param sorts whether it has an ORDER BY or a window
 */
public record BlockOutput(
    List<Named> columns,
    @Nullable List<Operand> groupBy,
    List<Operand> orderBy,
    @Nullable Operand limit,
    boolean sorts) {

  /** An output column. */
  public record Named(String name, Operand value) {}
}
