package io.dpsub.workbench.plans;

import io.dpsub.advisor.store.SharedTable;
import io.dpsub.stats.RelationName;
import io.dpsub.workbench.Rows;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/**
 * The table for shared plans.
 *
 * @param secured whether row security keeps a login from the rows of others
 */
public record CreatedTable(String table, boolean created, boolean secured, List<String> grants) {
  private static final String COLUMNS =
      """
      SELECT array_agg(attname::text) @> '{login,id,format,decided,written,plans}'
      FROM pg_attribute WHERE attrelid = to_regclass(?)""";

  /** Creates it if need be. It changes nothing that exists, and only writes the grants out. */
  public static CreatedTable init(Connection connection, RelationName name, String grantee)
      throws SQLException {
    SharedTable table = new SharedTable(name);
    connection.setAutoCommit(false);
    boolean created =
        !Rows.holds(connection, "SELECT to_regclass(?) IS NOT NULL", table.toString());
    if (created) {
      create(connection, table);
    } else if (!Rows.holds(connection, COLUMNS, table.toString())) {
      throw new SQLException(table + " exists, and is not a table of plans");
    }
    boolean secured =
        Rows.holds(
            connection,
            "SELECT relrowsecurity FROM pg_class WHERE oid = to_regclass(?)",
            table.toString());
    connection.commit();
    return new CreatedTable(
        table.toString(),
        created,
        secured,
        table.grants(grantee).stream().map(grant -> grant + ";").toList());
  }

  private static void create(Connection connection, SharedTable table) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      // IF NOT EXISTS would ask for the right to create schemas even if it exists.
      if (!Rows.holds(connection, "SELECT to_regnamespace(?) IS NOT NULL", table.schema())) {
        statement.execute("CREATE SCHEMA " + table.schema());
      }
      for (String sql : table.definition()) {
        statement.execute(sql);
      }
    }
  }
}
