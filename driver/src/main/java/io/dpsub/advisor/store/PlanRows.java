package io.dpsub.advisor.store;

import java.sql.Array;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/**
 * The login's rows, on a connection in autocommit mode. Each call is one round trip and a whole
 * transaction, so a process that hangs or dies holds no lock, and a pooler may sit in between.
 */
record PlanRows(SharedTable table, Connection connection) {
  private static final String BEGIN =
      "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL search_path = pg_catalog, pg_temp;"
          + " SET LOCAL lock_timeout = 250; SET LOCAL statement_timeout = 3000; ";

  private static final String OWN = " WHERE login = session_user";

  /** An operator's decisions come first, so that they are the last to be left out. */
  private static final String RANKED =
      """
      SELECT id, xmin::text AS version, format, decided, row_number() OVER newest AS place,
        sum(least(octet_length(plans), %d)) OVER newest AS bytes
      FROM %s WHERE login = session_user AND octet_length(id) <= 100%s
      WINDOW newest AS (ORDER BY decided DESC, written DESC, id)""";

  /** What the login can do with the table. */
  enum Access {
    MISSING,
    DENIED,
    READ_ONLY,
    WRITABLE
  }

  private interface Reader<T> {
    T read(ResultSet row) throws SQLException;
  }

  /** Asked of the catalog, so that trying again and again fills no server log with errors. */
  Access access() throws SQLException {
    String sql =
        """
        SELECT CASE
          WHEN NOT (has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT'))
            THEN 'DENIED'
          WHEN NOT current_setting('transaction_read_only')::boolean
            AND has_table_privilege(c.oid, 'INSERT') AND has_table_privilege(c.oid, 'UPDATE')
            AND has_table_privilege(c.oid, 'DELETE') THEN 'WRITABLE'
          ELSE 'READ_ONLY' END
        FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
        WHERE n.nspname = ?::name AND c.relname = ?::name""";
    String schema = Objects.requireNonNull(table.name().schema());
    return run(sql, row -> Access.valueOf(row.getString(1)), schema, table.name().name()).stream()
        .findFirst()
        .orElse(Access.MISSING);
  }

  /** Changes whenever a row does. */
  String summary() throws SQLException {
    String sql = "SELECT count(*) || ' ' || coalesce(sum(hashtext(id || xmin::text)), 0) FROM ";
    return run(sql + table + OWN, row -> row.getString(1)).get(0);
  }

  /** By id. Rows that others have added far past the limits are left out. */
  Map<String, String> versions() throws SQLException {
    String sql =
        "SELECT id, version FROM (%s) ranked WHERE place <= %d AND bytes <= %d"
            .formatted(ranked(""), 3 * PlanStore.MOST_STATEMENTS, 2 * PlanStore.MOST_BYTES);
    Map<String, String> versions = new TreeMap<>();
    run(sql, row -> Map.entry(row.getString(1), row.getString(2)))
        .forEach(entry -> versions.put(entry.getKey(), entry.getValue()));
    return versions;
  }

  List<PlanRow> read(Collection<String> ids) throws SQLException {
    String sql =
        """
        SELECT id, xmin::text, format, CASE WHEN octet_length(plans) <= %d THEN plans ELSE '' END
        FROM %s WHERE login = session_user AND id = ANY (?) ORDER BY id COLLATE "C"
        """
            .formatted(PlanFormat.LARGEST, table);
    Array wanted = connection.createArrayOf("text", ids.toArray(String[]::new));
    return run(
        sql,
        row -> new PlanRow(row.getString(1), row.getString(2), row.getInt(3), row.getString(4)),
        wanted);
  }

  /** False if another writer came first, as for the next two. */
  boolean insert(String id, String text, boolean decided) throws SQLException {
    return changes(
        "INSERT INTO "
            + table
            + " (login, id, format, decided, plans) VALUES (session_user, ?, ?, ?, ?)"
            + " ON CONFLICT DO NOTHING",
        id,
        PlanFormat.NUMBER,
        decided,
        text);
  }

  boolean replace(PlanRow old, String text, boolean decided) throws SQLException {
    return changes(
        "UPDATE "
            + table
            + " SET format = ?, decided = ?, plans = ?, written = now()"
            + OWN
            + " AND id = ? AND xmin::text = ?",
        PlanFormat.NUMBER,
        decided,
        text,
        old.id(),
        old.version());
  }

  boolean delete(PlanRow old) throws SQLException {
    return changes(
        "DELETE FROM " + table + OWN + " AND id = ? AND xmin::text = ?", old.id(), old.version());
  }

  /** Deletes our format's rows past the limits. By version, so a row that was just pinned stays. */
  void trim(String written) throws SQLException {
    changes(
        """
        DELETE FROM %s WHERE login = session_user AND id <> ? AND (id, xmin::text) IN (
          SELECT id, version FROM (%s) ranked
          WHERE (place > %d OR bytes > %d) AND NOT decided)"""
            .formatted(
                table,
                ranked(" AND format = " + PlanFormat.NUMBER),
                PlanStore.MOST_STATEMENTS,
                PlanStore.MOST_BYTES),
        written);
  }

  private String ranked(String condition) {
    return RANKED.formatted(PlanFormat.LARGEST, table, condition);
  }

  private boolean changes(String sql, Object... values) throws SQLException {
    return !run(sql + " RETURNING 1", row -> true, values).isEmpty();
  }

  private <T> List<T> run(String sql, Reader<T> reader, Object... values) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(BEGIN + sql + "; COMMIT")) {
      for (int i = 0; i < values.length; i++) {
        statement.setObject(i + 1, values[i]);
      }
      boolean hasRows = statement.execute();
      while (!hasRows && statement.getUpdateCount() >= 0) {
        hasRows = statement.getMoreResults();
      }
      List<T> read = new ArrayList<>();
      for (ResultSet rows = statement.getResultSet(); rows.next(); ) {
        read.add(reader.read(rows));
      }
      return read;
    } catch (SQLException e) {
      try (Statement statement = connection.createStatement()) {
        statement.execute("ROLLBACK");
      } catch (SQLException lost) {
        e.addSuppressed(lost);
      }
      throw e;
    }
  }
}
