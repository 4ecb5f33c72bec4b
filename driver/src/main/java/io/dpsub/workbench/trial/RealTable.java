package io.dpsub.workbench.trial;

import io.dpsub.stats.RelationName;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What advice needs to know of a table. A partitioned one counts with all its partitions.
 *
 * @param tree itself and its partitions, each after its parent
 * @param bytes without its indexes
 * @param rowSecurity whether policies apply to this role
 * @param trigrams the schema of pg_trgm, or null
 */
public record RealTable(
    List<Part> tree,
    double rows,
    double bytes,
    boolean rowSecurity,
    List<Field> columns,
    List<Existing> indexes,
    Activity activity,
    @Nullable String trigrams) {
  /** The parent is a place in the tree, or -1. */
  public record Part(String schema, String name, int parent, boolean leaf) {
    public RelationName relation() {
      return new RelationName(schema, name);
    }
  }

  /**
   * A column.
   *
   * @param name quoted as the server does
   * @param unbounded whether a value could be too long for an entry of a B-tree
   * @param distinct the number of its values; the planner's guess if it has no statistics
   */
  public record Field(
      String name,
      String type,
      boolean granted,
      boolean notNull,
      boolean unbounded,
      double distinct,
      double width) {}

  /** An index that it has. The definition is all that follows USING. */
  public record Existing(
      String name, String definition, boolean unique, boolean primary, double bytes) {
    public boolean isPartial() {
      return PlanExpression.of(definition).split("WHERE").size() > 1;
    }

    public String method() {
      return definition.substring(0, definition.indexOf(' '));
    }

    public List<String> keys() {
      PlanExpression rest = PlanExpression.of(definition.substring(method().length()));
      for (String word : List.of("INCLUDE", "NULLS", "WITH", "WHERE")) {
        rest = rest.split(word).get(0);
      }
      return rest.bare().split(",").stream().map(PlanExpression::unqualified).toList();
    }
  }

  /** The server's counts since they were last reset. */
  public record Activity(double scans, double inserts, double updates, double hotUpdates) {}

  /** Index definitions and sizes take locks, and only those that a query takes too. */
  private static final String QUERY =
      """
      WITH root AS (
        SELECT r.oid, r.relname, r.relnamespace, r.relkind FROM pg_class c
        JOIN pg_namespace n ON n.oid = c.relnamespace
        JOIN pg_class r ON r.oid = coalesce(pg_partition_root(c.oid), c.oid)
        WHERE nspname = ?::name AND c.relname = ?::name AND r.relkind IN ('r', 'p', 'm')
          AND nspname NOT IN ('pg_catalog', 'information_schema')),
      parts AS (
        SELECT c.oid, nspname, c.relname, c.relkind, c.reltuples, parentrelid,
          row_number() OVER (ORDER BY level, c.relname) - 1 AS place
        FROM root LEFT JOIN pg_partition_tree(root.oid) ON true
        JOIN pg_class c ON c.oid = coalesce(relid, root.oid)
        JOIN pg_namespace n ON n.oid = c.relnamespace),
      total AS (
        SELECT sum(CASE WHEN reltuples > 0 THEN reltuples ELSE pg_relation_size(oid) / 100 END) AS rows,
          sum(pg_table_size(oid)) AS bytes, sum(seq_scan + coalesce(idx_scan, 0)) AS scans,
          sum(n_tup_ins) AS inserts, sum(n_tup_upd) AS updates, sum(n_tup_hot_upd) AS hot
        FROM parts LEFT JOIN pg_stat_user_tables ON relid = oid WHERE relkind <> 'p')
      SELECT rows, bytes, row_security_active(root.oid) AS "rowSecurity",
        json_build_object('scans', coalesce(scans, 0), 'inserts', coalesce(inserts, 0),
          'updates', coalesce(updates, 0), 'hotUpdates', coalesce(hot, 0)) AS activity,
        (SELECT extnamespace::regnamespace FROM pg_extension WHERE extname = 'pg_trgm') AS trigrams,
        ARRAY(SELECT json_build_object('schema', p.nspname, 'name', p.relname,
            'parent', coalesce(up.place, -1), 'leaf', p.relkind <> 'p')
          FROM parts p LEFT JOIN parts up ON up.oid = p.parentrelid ORDER BY p.place) AS tree,
        ARRAY(SELECT json_build_object('name', quote_ident(a.attname),
            'type', format_type(atttypid, NULL), 'notNull', attnotnull,
            'unbounded', attlen < 0 AND atttypid <> 'numeric'::regtype AND atttypmod NOT BETWEEN 0 AND 680,
            'granted', has_column_privilege(root.oid, a.attnum, 'SELECT'), 'width', coalesce(avg_width, 16),
            'distinct', coalesce(CASE WHEN n_distinct < 0 THEN -n_distinct * rows ELSE n_distinct END, 200))
          FROM pg_attribute a JOIN parts p ON p.oid = attrelid
          LEFT JOIN pg_stats s ON (schemaname, tablename, s.attname) = (nspname, p.relname, a.attname)
            AND inherited = (root.relkind = 'p')
          WHERE attrelid = root.oid AND a.attnum > 0 AND NOT attisdropped ORDER BY a.attnum) AS columns,
        ARRAY(SELECT json_build_object('name', i.relname, 'unique', indisunique, 'primary', indisprimary,
            'definition', substr(pg_get_indexdef(i.oid), 1 + length(format('CREATE %sINDEX %I ON %s%s USING ',
              CASE WHEN indisunique THEN 'UNIQUE ' END, i.relname,
              CASE WHEN root.relkind = 'p' THEN 'ONLY ' END, root.oid::regclass))),
            'bytes', coalesce((SELECT sum(pg_relation_size(relid)) FROM pg_partition_tree(i.oid)),
              pg_relation_size(i.oid)))
          FROM pg_index JOIN pg_class i ON i.oid = indexrelid
          WHERE indrelid = root.oid AND indisvalid ORDER BY i.oid) AS indexes
      FROM root, total WHERE NOT EXISTS (SELECT FROM parts WHERE relkind = 'f')""";

  /** Nothing for a table of the catalog, or one with foreign rows, whose size nobody knows. */
  static Optional<RealTable> read(TrialSession session, RelationName name) throws SQLException {
    return session
        .query(RealTable.class, QUERY, Objects.requireNonNull(name.schema()), name.name())
        .stream()
        .findFirst();
  }

  public RelationName name() {
    return tree.get(0).relation();
  }

  public Optional<Field> column(String quoted) {
    return columns.stream().filter(column -> column.name.equals(quoted)).findFirst();
  }

  /** The columns of its primary key, if it has one. */
  public List<String> key() {
    return indexes.stream()
        .filter(Existing::primary)
        .flatMap(index -> index.keys().stream())
        .toList();
  }
}
