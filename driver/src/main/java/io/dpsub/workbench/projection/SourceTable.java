package io.dpsub.workbench.projection;

import io.dpsub.sql.text.Names;
import io.dpsub.stats.RelationName;
import io.dpsub.workbench.Rows;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A table that can have a projection, with its columns by name. */
public record SourceTable(String schema, String name, Map<String, SourceColumn> columns) {
  /** Why the table {@code c} of pg_class can have none, or NULL. */
  public static final String UNFIT =
      """
      CASE WHEN c.relkind = 'f' THEN 'is a foreign table'
        WHEN c.relkind NOT IN ('r', 'p') THEN 'is not a table'
        WHEN c.relpersistence <> 'p' THEN 'is unlogged or temporary'
        WHEN c.relrowsecurity THEN 'has row security'
        WHEN c.relkind = 'r' AND c.relhassubclass THEN 'is an inheritance parent'
        WHEN c.relkind = 'r' AND c.relam <> 2 THEN 'is not stored as a heap'
        WHEN c.oid < 16384 THEN 'is a system table' END""";

  private static final String TABLE =
      "SELECT c.oid, nspname, relname, "
          + UNFIT
          + " FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE c.oid = ?::oid";

  private static final String COLUMNS =
      """
      SELECT attname, typname, format_type(atttypid, atttypmod), atttypmod >= 0, typtype = 'e',
        attcollation::regcollation::text,
        CASE WHEN attgenerated = 'v' THEN 'is a virtual column'
          WHEN typtype <> 'e' AND (atttypid >= 10000 OR typtype = 'c') THEN 'has a type that is not built in'
          WHEN collnamespace <> 'pg_catalog'::regnamespace OR NOT collisdeterministic
          THEN 'has a collation that is not built in' END
      FROM pg_attribute JOIN pg_type t ON t.oid = atttypid LEFT JOIN pg_collation c ON c.oid = attcollation
      WHERE attrelid = ?::oid AND attnum > 0 AND NOT attisdropped""";

  /**
   * A column as it is declared.
   *
   * @param type its name in pg_type
   * @param declared as SQL, with any modifier
   * @param collation as SQL, or a hyphen
   * @param problem why no projection can read it
   */
  public record SourceColumn(
      String name,
      String type,
      String declared,
      boolean modified,
      boolean enumerated,
      String collation,
      @Nullable String problem) {
    public boolean collatable() {
      return !collation.equals("-");
    }
  }

  /** Finds the table as the session would. The connection must not be in a transaction. */
  static SourceTable read(Connection connection, RelationName name) throws SQLException {
    String oid =
        Rows.of(
                connection,
                "SELECT pg_catalog.to_regclass(?)::pg_catalog.oid",
                row -> "" + row.getLong(1),
                Names.quote(name))
            .get(0);
    connection.setAutoCommit(false);
    try {
      Rows.execute(
          connection,
          "SET LOCAL search_path = pg_catalog, pg_temp; SET LOCAL quote_all_identifiers = off");
      Map<String, SourceColumn> columns = new HashMap<>();
      Rows.of(connection, COLUMNS, SourceTable::column, oid)
          .forEach(column -> columns.put(column.name, column));
      if (Rows.holds(connection, "SELECT to_regclass('pg_dist_partition') IS NOT NULL")
          && Rows.holds(
              connection,
              "SELECT count(*) > 0 FROM pg_dist_partition WHERE logicalrelid = ?::oid",
              oid)) {
        throw ProjectionQuery.refusal(name, "is distributed by Citus");
      }
      return Rows.of(
              connection,
              TABLE,
              row -> {
                if (row.getString(4) != null) {
                  throw ProjectionQuery.refusal(name, row.getString(4));
                }
                return new SourceTable(row.getString(2), row.getString(3), columns);
              },
              oid)
          .stream()
          .findFirst()
          .orElseThrow(() -> ProjectionQuery.refusal(name, "does not exist"));
    } finally {
      connection.rollback();
      connection.setAutoCommit(true);
    }
  }

  private static SourceColumn column(ResultSet row) throws SQLException {
    return new SourceColumn(
        row.getString(1),
        row.getString(2),
        row.getString(3),
        row.getBoolean(4),
        row.getBoolean(5),
        row.getString(6),
        row.getString(7));
  }
}
