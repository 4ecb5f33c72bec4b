package io.dpsub.cli.projections;

import io.dpsub.cli.console.Server;
import io.dpsub.workbench.Rows;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.postgresql.PGConnection;

/**
 * A statement on the server that removes a new projection unless the command finishes it. It waits
 * for a lock that the command holds, and so also runs if the command is killed.
 */
final class CreationGuard implements AutoCloseable {
  /** The first keys of two advisory locks. The second is the number of one of its functions. */
  private static final int WORKING = 0x64707331;

  private static final int FINISHED = WORKING + 1;
  private static final int PAUSE_MILLIS = 1000;
  private static final int POLL_MILLIS = 10;

  /** A removal is one statement, which waits for long and must outlive its client. */
  private static final String UNLIMITED =
      """
      SELECT set_config(name, '0', {{pooled}}) FROM pg_settings WHERE setting <> '0' AND name IN ('statement_timeout',
        'lock_timeout', 'transaction_timeout', 'idle_in_transaction_session_timeout', 'client_connection_check_interval')""";

  /** A build that its command has left would hold up the removal. Not every platform can tell. */
  private static final String NOTICE_A_LOST_CLIENT =
      """
      DO $$BEGIN PERFORM set_config('client_connection_check_interval', '200', {{pooled}});
      EXCEPTION WHEN OTHERS THEN NULL; END$$""";

  private final Server server;
  private final int created;
  private final String removal;
  private final FutureTask<Boolean> waiting = new FutureTask<>(this::remove);

  /** It stays in a transaction, which keeps its session behind a pooler. */
  private final Connection holder;

  /** For the projection that a transaction has installed, and not yet committed. */
  CreationGuard(Server server, Connection installing, String name) throws SQLException {
    this.server = server;
    created =
        Rows.of(
                installing,
                "SELECT ?::regprocedure::oid::int",
                row -> row.getInt(1),
                "dpsub." + name + "__parts()")
            .get(0);
    removal =
        SqlTemplates.fill(
            "drop",
            Map.of(
                "name",
                name,
                "created",
                created,
                "working",
                WORKING,
                "finished",
                FINISHED,
                "tries",
                Integer.MAX_VALUE,
                "pauseMillis",
                PAUSE_MILLIS));
    configure(installing, NOTICE_A_LOST_CLIENT);
    // A commit that is under way when the command dies must come before the removal.
    Rows.execute(installing, call("pg_advisory_xact_lock_shared", WORKING));
    holder = server.open();
  }

  /** Returns once the server waits. */
  void start() throws SQLException, InterruptedException {
    holder.setAutoCommit(false);
    configure(holder, UNLIMITED);
    Rows.execute(holder, call("pg_advisory_lock_shared", WORKING));
    Thread thread = new Thread(waiting, "dpsub-creation-guard");
    thread.setDaemon(true);
    thread.start();
    while (!Rows.holds(
        holder,
        "SELECT count(*) > 0 FROM pg_locks WHERE (locktype, classid::int, objid::int) = ('advisory', ?, ?) AND NOT granted",
        WORKING,
        created)) {
      if (hasEnded(POLL_MILLIS)) {
        throw new SQLException("the server did not wait for the projection to be built");
      }
    }
  }

  /** The projection stays. */
  void dismiss() throws SQLException, InterruptedException {
    Rows.execute(
        holder,
        call("pg_advisory_xact_lock", FINISHED) + ";" + call("pg_advisory_unlock_shared", WORKING));
    try {
      waiting.get();
    } catch (ExecutionException lost) {
      // Then it removes nothing either.
    }
  }

  /** Returns once the projection is gone, however long a lock is in the way. */
  void undo(Runnable ifSlow) throws SQLException, InterruptedException {
    close();
    try {
      if (!hasEnded(PAUSE_MILLIS)) {
        ifSlow.run();
        hasEnded(Long.MAX_VALUE);
      }
    } catch (SQLException lost) {
      remove();
    }
  }

  private boolean hasEnded(long millis) throws SQLException, InterruptedException {
    try {
      return waiting.get(millis, TimeUnit.MILLISECONDS);
    } catch (TimeoutException stillRunning) {
      return false;
    } catch (ExecutionException e) {
      throw e.getCause() instanceof SQLException cause ? cause : new SQLException(e);
    }
  }

  private boolean remove() throws SQLException {
    try (Connection connection = server.open()) {
      connection.setNetworkTimeout(Runnable::run, 0);
      configure(connection, UNLIMITED);
      Rows.execute(connection, removal);
      return true;
    }
  }

  /** A pooler would pass a setting on to its next client, so there it ends with the transaction. */
  private static void configure(Connection connection, String sql) throws SQLException {
    int process = connection.unwrap(PGConnection.class).getBackendPID();
    Rows.execute(connection, sql.replace("{{pooled}}", "pg_backend_pid() <> " + process));
  }

  private String call(String function, int lock) {
    return "SELECT " + function + "(" + lock + ", " + created + ")";
  }

  @Override
  public void close() throws SQLException {
    holder.close();
  }
}
