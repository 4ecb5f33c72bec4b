package io.dpsub.optimizer;

import io.dpsub.sql.text.Names;
import io.dpsub.stats.RelationName;
import io.dpsub.stats.Witness;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What must happen just before a form runs.
 *
 * @param witnesses the catalog rows that must not have changed
 * @param plainNullEquality whether transform_null_equals must be off
 * @param locks the tables in the order in which the original would lock them. In another order, a
 *     reader could deadlock with a writer that the original only waits for
 */
record Precondition(Set<Witness> witnesses, boolean plainNullEquality, List<RelationName> locks) {
  private static final String NULL_EQUALITY_CHECK =
      "CASE pg_catalog.current_setting('transform_null_equals') WHEN 'off' THEN ''"
          + " ELSE pg_catalog.current_setting('dpsub.transform_null_equals_is_on') END";

  /**
   * One expression, or nothing. The server's parser locks what a CTE names, even if none reads it.
   */
  String sql() {
    String checks =
        Stream.of(Witness.check(witnesses), plainNullEquality ? NULL_EQUALITY_CHECK : "")
            .filter(check -> !check.isEmpty())
            .collect(Collectors.joining(" OPERATOR(pg_catalog.||) "));
    if (locks.size() < 2) {
      return checks;
    }
    StringJoiner tables = new StringJoiner(", ");
    for (int i = 0; i < locks.size(); i++) {
      tables.add(Names.quote(locks.get(i)) + " t" + i);
    }
    return "(WITH dpsub_locks AS (SELECT FROM "
        + tables
        + ") SELECT "
        + (checks.isEmpty() ? "''" : checks)
        + ")";
  }
}
