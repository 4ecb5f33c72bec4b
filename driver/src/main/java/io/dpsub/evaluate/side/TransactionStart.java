package io.dpsub.evaluate.side;

import io.dpsub.pin.ServerIdentity;
import io.dpsub.stats.StatementTimeout;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import org.postgresql.PGConnection;

/**
 * What the server says as a measuring transaction begins.
 *
 * @param locked whether the transaction holds the database's one right to measure
 * @param process its server process, which behind PgBouncer is known only now
 * @param proxied whether the connection goes through such a proxy
 */
record TransactionStart(boolean locked, int process, boolean proxied, ServerIdentity server) {
  /**
   * The lock's key is "dpsub" in ASCII. The server checks the client so that it ends a query whose
   * JVM was killed. Whether it can depends on its version and its system.
   */
  private static final String BEGIN =
      """
      SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ %s;
      SET LOCAL application_name = 'dpsub measuring';
      SET LOCAL lock_timeout = 100;
      SET LOCAL idle_in_transaction_session_timeout = '5min';
      DO $$ BEGIN PERFORM pg_catalog.set_config('client_connection_check_interval', '100', true);
        EXCEPTION WHEN invalid_parameter_value THEN END $$;
      SELECT pg_catalog.pg_try_advisory_xact_lock(431383344482), pg_catalog.pg_backend_pid(),
      """
          + ServerIdentity.COLUMNS;

  /** The administrator's limits. One that is not set is {@link #UNLIMITED}. */
  record Timeouts(Duration statement, Duration transaction) {
    static final Duration UNLIMITED = Duration.ofDays(365);

    private static final String QUERY =
        "SELECT "
            + StatementTimeout.IN_FORCE
            + ", "
            + StatementTimeout.millisOf("transaction_timeout");

    static Timeouts read(Connection connection) throws SQLException {
      try (Statement statement = connection.createStatement()) {
        ResultSet row = statement.executeQuery(QUERY);
        row.next();
        return new Timeouts(limit(row.getLong(1)), limit(row.getLong(2)));
      }
    }

    private static Duration limit(long millis) {
      return millis == 0 ? UNLIMITED : Duration.ofMillis(millis);
    }
  }

  /** Turns autocommit off, since only then does pgjdbc fetch in batches. */
  static TransactionStart on(Connection connection, boolean writable) throws SQLException {
    connection.setAutoCommit(false);
    try (Statement statement = connection.createStatement()) {
      statement.setFetchSize(0);
      boolean rows = statement.execute(BEGIN.replaceFirst("%s", writable ? "WRITE" : "ONLY"));
      while (!rows) {
        rows = statement.getMoreResults();
      }
      ResultSet row = statement.getResultSet();
      row.next();
      return new TransactionStart(
          row.getBoolean(1),
          row.getInt(2),
          row.getInt(2) != connection.unwrap(PGConnection.class).getBackendPID(),
          ServerIdentity.of(row));
    }
  }

  /** Rolls back what {@link #on} began, if anything. */
  static void undo(Connection connection, boolean autoCommit) throws SQLException {
    if (!connection.getAutoCommit()) {
      connection.rollback();
      connection.setAutoCommit(autoCommit);
    }
  }
}
