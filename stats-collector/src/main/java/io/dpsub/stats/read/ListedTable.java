package io.dpsub.stats.read;

import io.dpsub.stats.RelationName;
import io.dpsub.stats.Table;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A table or view in the list of all, with what tells whether its statistics are any good.
 *
 * @param builtIn whether it is PostgreSQL's own, or a sequence, which has no statistics
 * @param hidden whether the role's rights or row security keep its statistics from the role
 * @param countedRows the rows at the last ANALYZE or VACUUM, or -1 if there was none or the count
 *     leaves out inheritance children
 * @param changedRows the rows updated, deleted or replaced since the last ANALYZE
 */
public record ListedTable(
    RelationName name, boolean builtIn, boolean hidden, double countedRows, double changedRows) {
  /** The defaults at which autovacuum analyzes a table. */
  private static final double STALE_ROWS = 50;

  private static final double STALE_SHARE = 0.1;

  /**
   * The server's count of changes can include the very load that ANALYZE followed, so it is only
   * believed as far as updates and replaced rows explain it. Plain growth shows in the size.
   */
  private static final String ALL =
      """
      SELECT {{nspname}} AS schema, {{relname}} AS name,
        nspname IN ('pg_catalog', 'information_schema') OR relkind = 'S' AS built_in,
        NOT has_any_column_privilege(c.oid, 'SELECT') OR row_security_active(c.oid)
          OR NOT has_table_privilege('pg_stats', 'SELECT') AS hidden,
        CASE WHEN relhassubclass AND relkind <> 'p' THEN -1 ELSE reltuples END AS counted,
        least(pg_stat_get_mod_since_analyze(c.oid),
          pg_stat_get_tuples_updated(c.oid) + 2 * pg_stat_get_tuples_deleted(c.oid)) AS changed
      FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
      WHERE relkind IN ('r', 'p', 'v', 'm', 'f', 'S') AND relpersistence <> 't'
        AND has_schema_privilege(n.oid, 'USAGE') AND (? OR relname = ?::name)
      ORDER BY nspname, relname""";

  /** How much the statistics of a table are worth. */
  public enum Health {
    GOOD,
    MISSING,
    STALE,
    HIDDEN
  }

  /** The tables of this name, or all if it is null, in the schemas that the role may use. */
  public static List<ListedTable> list(CatalogTransaction transaction, @Nullable String name)
      throws SQLException {
    List<ListedTable> tables = new ArrayList<>();
    transaction.query(
        ALL,
        row ->
            tables.add(
                new ListedTable(
                    new RelationName(ServerText.text(row, "schema"), ServerText.text(row, "name")),
                    row.getBoolean("built_in"),
                    row.getBoolean("hidden"),
                    row.getDouble("counted"),
                    row.getDouble("changed"))),
        name == null,
        Objects.requireNonNullElse(name, ""));
    return tables;
  }

  /** Judges the table that was read under this name. Views need no statistics. */
  public Health health(Table table) {
    if (table.viewDefinition() != null) {
      return Health.GOOD;
    } else if (table.sharding() != null && table.analyzed()) {
      return Health.GOOD; // The counts here are not those of its shards.
    }
    // What its partitions' statistics tell does not reach the server's own planner.
    if (!table.analyzed()
        || (countedRows < 0 && table.rows() > 0 && !table.partitionKey().isEmpty())) {
      return hidden ? Health.HIDDEN : Health.MISSING;
    }
    // The server counts no changes for a partitioned table, and none across a crash.
    double before = countedRows < 0 ? table.rows() : countedRows;
    double changed = Math.max(changedRows, Math.abs(table.rows() - before));
    return changed > STALE_ROWS + STALE_SHARE * before ? Health.STALE : Health.GOOD;
  }
}
