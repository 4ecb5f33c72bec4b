package io.dpsub.evaluate.side;

import io.dpsub.stats.Table;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;

/** When the server's one table of locks is full, it fails whoever asks next. */
final class LockTable {
  /** It takes no lock on what it counts. Pruning may spare some, but only a plan would tell. */
  private static final String QUERY =
      """
      WITH RECURSIVE reached (id) AS (
        SELECT c.oid FROM ROWS FROM (pg_catalog.unnest(?::pg_catalog.name[]),
            pg_catalog.unnest(?::pg_catalog.name[])) AS named (schema, name)
          JOIN pg_catalog.pg_namespace n ON n.nspname = named.schema
          JOIN pg_catalog.pg_class c ON c.relname = named.name AND c.relnamespace = n.oid
        UNION SELECT inhrelid FROM pg_catalog.pg_inherits JOIN reached ON inhparent = id)
      SELECT count(*) + (SELECT count(*) FROM pg_catalog.pg_index JOIN reached ON indrelid = id)
        <= pg_catalog.current_setting('max_locks_per_transaction')::bigint
          * (pg_catalog.current_setting('max_connections')::int
            + pg_catalog.current_setting('max_prepared_transactions')::int) / 4
      FROM reached""";

  private LockTable() {}

  /** Whether these tables, their partitions and their indexes fit in a quarter of it. */
  static boolean hasRoomFor(Collection<Table> tables, Connection connection) throws SQLException {
    try (PreparedStatement query = connection.prepareStatement(QUERY)) {
      query.setObject(1, tables.stream().map(Table::schema).toArray(String[]::new));
      query.setObject(2, tables.stream().map(Table::name).toArray(String[]::new));
      ResultSet row = query.executeQuery();
      return row.next() && row.getBoolean(1);
    }
  }
}
