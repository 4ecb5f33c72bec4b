package io.dpsub.optimizer;

import io.dpsub.sql.text.Names;
import io.dpsub.stats.RelationName;
import io.dpsub.stats.Witness;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.StringJoiner;

/**
 * What must be true just before any form of a statement runs.
 *
 * @param witnesses the catalog rows that must not have changed
 * @param relations by quoted name, the number of the table that it must find
 * @param createsTable whether it is a CREATE TABLE AS, whose settings an event trigger would share
 * @param sharded whether Citus plans the statement, so that its {@link WorkerPin} takes the locks
 */
record Precondition(
    Set<Witness> witnesses,
    SortedMap<String, String> relations,
    boolean createsTable,
    boolean sharded) {
  private static final String EXACT_GIN = requirement("gin_fuzzy_search_limit", "0");
  private static final String PLAIN_NULL_EQUALITY = requirement("transform_null_equals", "off");

  /** Under other values Citus gives answers that depend on how the query is written. */
  private static final List<String> EXACT_CITUS =
      List.of(
          requirement("citus.count_distinct_error_rate", "0"),
          requirement("citus.limit_clause_row_fetch_count", "-1"),
          requirement("citus.subquery_pushdown", "off"));

  private static final String NO_EVENT_TRIGGER =
      """
      CASE WHEN EXISTS (SELECT FROM pg_catalog.pg_event_trigger WHERE evtenabled <> 'D' \
      AND evtevent IN ('ddl_command_start', 'ddl_command_end') \
      AND (evttags IS NULL OR 'CREATE TABLE AS' = ANY (evttags))) \
      THEN pg_catalog.current_setting('dpsub.event_trigger_is_on') ELSE '' END""";

  /** Its error is not that of a stale catalog, which reading again would mend. */
  private static String requirement(String setting, String value) {
    return "CASE pg_catalog.current_setting('%1$s') WHEN '%2$s' THEN '' ELSE pg_catalog.current_setting('dpsub.%1$s_is_on') END"
        .formatted(setting, value);
  }

  Precondition with(Collection<Witness> more) {
    Set<Witness> all = new HashSet<>(witnesses);
    all.addAll(more);
    return new Precondition(all, relations, createsTable, sharded);
  }

  /**
   * One expression. The server's parser locks what a CTE names, even if none reads it.
   *
   * @param plainNullEquality whether transform_null_equals must be off
   * @param locks the tables in the order in which the original would lock them. In another order, a
   *     reader could deadlock with a writer that the original only waits for. And the catalog must
   *     be checked after the wait for a change, not before
   * @param more expressions that raise an error or give a text
   */
  String sql(boolean plainNullEquality, List<RelationName> locks, List<String> more) {
    List<String> current = new ArrayList<>();
    if (!relations.isEmpty()) {
      current.add(Witness.finds(relations));
    }
    if (!witnesses.isEmpty()) {
      current.add(Witness.holds(witnesses));
    }
    StringJoiner checks = new StringJoiner(" OPERATOR(pg_catalog.||) ").add(EXACT_GIN);
    if (!current.isEmpty()) {
      checks.add(Witness.require(String.join(" AND ", current)));
    }
    if (createsTable) {
      checks.add(NO_EVENT_TRIGGER);
    }
    if (plainNullEquality) {
      checks.add(PLAIN_NULL_EQUALITY);
    }
    more.forEach(checks::add);
    if (sharded) {
      EXACT_CITUS.forEach(checks::add);
    }
    return locks.isEmpty() || sharded
        ? checks.toString()
        : "(" + locking(locks) + " " + checks + ")";
  }

  /** A query without its select list. */
  static String locking(List<RelationName> locks) {
    StringJoiner tables = new StringJoiner(", ", " FROM ", "").setEmptyValue("");
    for (int i = 0; i < locks.size(); i++) {
      tables.add(Names.quote(locks.get(i)) + " t" + i);
    }
    return "WITH dpsub_locks AS (SELECT" + tables + ") SELECT";
  }
}
