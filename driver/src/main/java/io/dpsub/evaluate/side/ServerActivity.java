package io.dpsub.evaluate.side;

import io.dpsub.pin.ServerIdentity;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Locale;

/**
 * One look at the server's other sessions. It needs no privilege.
 *
 * @param waitedFor whether a session waits for a lock of the measurement's
 * @param freeSlots connections that the server, the database and the role all still allow
 * @param busySessions other clients that are running a statement. One that was a moment ago counts
 *     half, since a single thread that changes connections leaves one behind. Parallel workers and
 *     postgres_fdw's sessions work for a client, and do not count
 */
record ServerActivity(ServerIdentity server, boolean waitedFor, int freeSlots, int busySessions) {
  /**
   * The state and the waits of another role's sessions are hidden. Their locks are not, nor whether
   * they hold a snapshot, as one that runs a statement does.
   */
  @SuppressWarnings("InlineFormatString") // It is too long to read inside a call.
  private static final String QUERY =
      """
      WITH clients AS (
        SELECT * FROM pg_catalog.pg_stat_get_activity(NULL)
        WHERE datid IS NOT NULL AND usesysid IS NOT NULL AND leader_pid IS NULL)
      SELECT
        EXISTS (SELECT FROM pg_catalog.pg_locks
          WHERE CASE WHEN NOT granted THEN %1$d = ANY (pg_catalog.pg_blocking_pids(pid)) END),
        least(
          pg_catalog.current_setting('max_connections')::int
            - pg_catalog.current_setting('superuser_reserved_connections')::int
            - coalesce(pg_catalog.current_setting('reserved_connections', true)::int, 0)
            - (SELECT count(*) FROM clients),
          nullif(d.datconnlimit, -1) - (SELECT count(*) FROM clients WHERE datid = d.oid),
          CASE WHEN NOT r.rolsuper THEN
            nullif(r.rolconnlimit, -1) - (SELECT count(*) FROM clients WHERE usesysid = r.oid) END),
        (SELECT coalesce(sum(CASE WHEN state <> 'active' THEN 1 ELSE 2 END), 0) / 2 FROM clients
          WHERE pid NOT IN (%1$d, pg_catalog.pg_backend_pid())
            AND application_name NOT IN ('dpsub statistics', 'dpsub measuring', 'postgres_fdw')
            AND CASE WHEN state IS NULL THEN backend_xmin IS NOT NULL
              WHEN state = 'active' THEN coalesce(wait_event_type, '') NOT IN ('Lock', 'Timeout')
              ELSE state_change > pg_catalog.statement_timestamp() - interval '5 ms' END),
        %2$s
      FROM pg_catalog.pg_database d, pg_catalog.pg_roles r
      WHERE d.datname = pg_catalog.current_database() AND r.rolname = session_user""";

  /** The process is the one that measures, or 0. */
  static ServerActivity read(Connection connection, int process) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row =
            statement.executeQuery(
                String.format(Locale.ROOT, QUERY, process, ServerIdentity.COLUMNS))) {
      row.next();
      return new ServerActivity(
          ServerIdentity.of(row), row.getBoolean(1), row.getInt(2), row.getInt(3));
    }
  }
}
