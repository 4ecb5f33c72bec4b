package io.dpsub.evaluate.side;

import io.dpsub.pin.ServerIdentity;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * One look at the server's other sessions. It needs no privilege.
 *
 * @param waitedFor whether a session waits for a lock of the measurement's
 * @param measuring whether the measurement is running a statement
 * @param freeSlots connections that the server, the database and the role all still allow
 * @param running other clients that may be running a statement. One that was a moment ago counts
 *     half, since a single thread that changes connections leaves one behind
 * @param waiting those of them that are seen to wait for a disk or for shared memory
 */
record ServerActivity(
    ServerIdentity server,
    boolean waitedFor,
    boolean measuring,
    int freeSlots,
    int running,
    int waiting) {
  /** The slow statement itself and one other session are no load on any server. */
  private static final int FEWEST_COMPETING = 3;

  /**
   * The state and the waits of another role's sessions are hidden. Their locks are not, nor whether
   * they hold a snapshot, as one that runs a statement does.
   */
  @SuppressWarnings("InlineFormatString") // It is too long to read inside a call.
  private static final String QUERY =
      """
      WITH clients AS (
        SELECT * FROM pg_catalog.pg_stat_get_activity(NULL)
        WHERE datid IS NOT NULL AND usesysid IS NOT NULL AND leader_pid IS NULL),
      running AS (
        SELECT * FROM clients WHERE pid NOT IN (%1$s, pg_catalog.pg_backend_pid())
          AND application_name NOT IN ('dpsub statistics', 'dpsub measuring', 'postgres_fdw')
          AND CASE WHEN state IS NULL THEN backend_xmin IS NOT NULL
            WHEN state = 'active' THEN backend_type = 'client backend'
              AND coalesce(wait_event_type, '') NOT IN ('Lock', 'Timeout')
            ELSE state_change > pg_catalog.statement_timestamp() - interval '20 ms' END)
      SELECT
        EXISTS (SELECT FROM pg_catalog.pg_locks
          WHERE CASE WHEN NOT granted THEN %1$s = ANY (pg_catalog.pg_blocking_pids(pid)) END),
        EXISTS (SELECT FROM clients WHERE pid = %1$s AND state NOT LIKE 'idle%%'),
        least(
          pg_catalog.current_setting('max_connections')::int
            - pg_catalog.current_setting('superuser_reserved_connections')::int
            - coalesce(pg_catalog.current_setting('reserved_connections', true)::int, 0)
            - (SELECT count(*) FROM clients),
          nullif(d.datconnlimit, -1) - (SELECT count(*) FROM clients WHERE datid = d.oid),
          CASE WHEN NOT r.rolsuper THEN
            nullif(r.rolconnlimit, -1) - (SELECT count(*) FROM clients WHERE usesysid = r.oid) END),
        (SELECT sum(CASE WHEN state <> 'active' THEN 1 ELSE 2 END) / 2 FROM running),
        (SELECT count(*) FROM running WHERE wait_event_type IN ('IO', 'LWLock')),
        %2$s
      FROM pg_catalog.pg_database d, pg_catalog.pg_roles r
      WHERE d.datname = pg_catalog.current_database() AND r.rolname = session_user""";

  /**
   * Computes for 20 ms in steps of some microseconds, and says whether a quarter of that went by in
   * long gaps, when others had the processors. That needs neither their number nor their speed.
   */
  private static final String HAS_TO_WAIT =
      """
      WITH RECURSIVE steps (began, ended, took) AS (
        SELECT began, began, interval '0' FROM pg_catalog.clock_timestamp() AS began
        UNION ALL
        SELECT began, step.ended, step.ended - steps.ended FROM steps, LATERAL (
          SELECT max(greatest(steps.ended, pg_catalog.clock_timestamp()) + n * interval '0') AS ended
          FROM pg_catalog.generate_series(1, 100) n) step
        WHERE steps.ended < began + interval '20 ms')
      SELECT 4 * sum(took) FILTER (WHERE took > interval '0.5 ms') > sum(took) FROM steps""";

  /** {@link #freeSlots} and {@link #competing} as one array, for a server that takes one query. */
  static final String SLOTS_AND_COMPETING =
      """
      SELECT ARRAY[free, CASE WHEN coalesce(running, 0) < %1$d THEN 0
          WHEN waiting >= %1$d AND 2 * waiting > running THEN running
          WHEN (%2$s) THEN running ELSE 0 END]::int[]
      FROM (%3$s) seen (waited_for, measuring, free, running, waiting)"""
          .formatted(FEWEST_COMPETING, HAS_TO_WAIT, QUERY.formatted(0, "NULL"));

  /** The process is the one that measures, or 0. */
  static ServerActivity read(Connection connection, int process) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      ResultSet row = statement.executeQuery(QUERY.formatted(process, ServerIdentity.COLUMNS));
      row.next();
      return new ServerActivity(
          ServerIdentity.of(row),
          row.getBoolean(1),
          row.getBoolean(2),
          row.getInt(3),
          row.getInt(4),
          row.getInt(5));
    }
  }

  /** The same, with the waits on the workers of Citus. */
  ServerActivity withWorkers(Connection connection, int process) throws SQLException {
    return new ServerActivity(
        server,
        waitedFor || CitusWorkers.waitFor(connection, process),
        measuring,
        freeSlots,
        running,
        waiting);
  }

  /** The running sessions if work has to wait among them, and otherwise 0. */
  int competing(Connection connection) throws SQLException {
    if (running < FEWEST_COMPETING) {
      return 0;
    } else if (waiting >= FEWEST_COMPETING && 2 * waiting > running) {
      return running;
    }
    try (Statement statement = connection.createStatement()) {
      ResultSet row = statement.executeQuery(HAS_TO_WAIT);
      return row.next() && row.getBoolean(1) ? running : 0;
    }
  }
}
