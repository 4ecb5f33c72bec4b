package io.dpsub.evaluate.side;

import io.dpsub.pin.ServerIdentity;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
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
   * JVM was killed; on Windows it cannot.
   */
  private static final String BEGIN =
      """
      SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY;
      SET LOCAL application_name = 'dpsub measuring';
      SET LOCAL statement_timeout = 0;
      SET LOCAL lock_timeout = 100;
      SET LOCAL idle_in_transaction_session_timeout = '5min';
      SELECT pg_catalog.pg_try_advisory_xact_lock(431383344482), pg_catalog.pg_backend_pid(),
        CASE WHEN pg_catalog.current_setting('transaction_timeout', true) <> '0'
          THEN pg_catalog.set_config('transaction_timeout', '0', true) END,
        CASE WHEN pg_catalog.version() ~ 'linux|darwin|bsd'
          THEN pg_catalog.set_config('client_connection_check_interval', '100', true) END,
      """
          + ServerIdentity.COLUMNS;

  /** Turns autocommit off, since only then does pgjdbc fetch in batches. */
  static TransactionStart on(Connection connection) throws SQLException {
    connection.setAutoCommit(false);
    try (Statement statement = connection.createStatement()) {
      statement.setFetchSize(0);
      boolean rows = statement.execute(BEGIN);
      while (!rows) {
        rows = statement.getMoreResults();
      }
      try (ResultSet row = statement.getResultSet()) {
        row.next();
        return new TransactionStart(
            row.getBoolean(1),
            row.getInt(2),
            row.getInt(2) != connection.unwrap(PGConnection.class).getBackendPID(),
            ServerIdentity.of(row));
      }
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
