package io.dpsub.workbench.tables;

import io.dpsub.sql.text.Names;
import io.dpsub.stats.Column;
import io.dpsub.stats.ColumnStatistics;
import io.dpsub.stats.RelationName;
import io.dpsub.stats.Table;
import io.dpsub.workbench.Rows;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The lowest and highest value that ANALYZE saw in a column, in the column's own order. */
record ValueRange(@Nullable String low, @Nullable String high) {
  static final ValueRange UNKNOWN = new ValueRange(null, null);

  /** No ordering operator for the type; no right to name the type's schema; a renamed label. */
  private static final Pattern CANNOT_SORT = Pattern.compile("42883|42501|22...");

  /** Only base types and enums, since a cast to a domain would run its owner's checks as us. */
  private static final String SORT_KEY =
      """
      SELECT format_type(t.oid, -1)
        || CASE WHEN attcollation = 0 THEN '' ELSE ' COLLATE ' || attcollation::regcollation END
      FROM pg_attribute, pg_type t
      WHERE attrelid = ?::regclass AND attname = ? AND typname = ? AND typtype IN ('b', 'e')
        AND (typnamespace = 'pg_catalog'::regnamespace OR t.oid = atttypid AND typelem = 0)
      ORDER BY t.oid = atttypid DESC LIMIT 1""";

  /** Asks the server to sort the values from the statistics. The table itself is not read. */
  static ValueRange of(Connection connection, Table table, Column column) throws SQLException {
    ColumnStatistics statistics = column.statistics();
    List<String> values = new ArrayList<>();
    if (statistics != null) {
      values.addAll(statistics.commonValues());
      values.addAll(statistics.histogram());
    }
    if (values.isEmpty()) {
      return UNKNOWN;
    }
    String name = Names.quote(new RelationName(table.schema(), table.name()));
    try {
      List<String> key =
          Rows.of(
              connection, SORT_KEY, row -> row.getString(1), name, column.name(), column.type());
      if (key.isEmpty()) {
        return UNKNOWN;
      }
      List<String> sorted =
          Rows.of(
              connection,
              "SELECT v FROM pg_catalog.unnest(?::text[]) v ORDER BY v::" + key.get(0),
              row -> row.getString(1),
              (Object) values.toArray(String[]::new));
      return new ValueRange(sorted.get(0), sorted.get(sorted.size() - 1));
    } catch (SQLException e) {
      if (CANNOT_SORT.matcher(String.valueOf(e.getSQLState())).matches()) {
        return UNKNOWN;
      }
      throw e;
    }
  }
}
