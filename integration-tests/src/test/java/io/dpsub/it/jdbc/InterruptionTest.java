package io.dpsub.it.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.postgresql.PGConnection;
import org.postgresql.jdbc.PgStatement;

/** The caller's cancels and timeouts end a rewritten join as they end any other, and only once. */
class InterruptionTest {
  private static final String JOIN = Shop.join("r.id = 3");
  @AutoClose private static TestDatabase database;

  private interface Interruption {
    void arrange(Statement statement, Connection admin) throws SQLException;
  }

  @BeforeAll
  static void create() throws SQLException {
    database = Shop.create(TestServer.shared());
  }

  /** The join waits for a lock that is never given up, so a retry would hang. */
  private static void play(String settings, boolean autoCommit, Interruption interruption)
      throws Exception {
    Differential.Activity activity =
        new Differential(database)
            .assertSame(
                "always",
                settings,
                (connection, seen) -> {
                  Statement statement = connection.createStatement();
                  seen.see("unhindered", () -> statement.executeQuery(JOIN));
                  connection.setAutoCommit(autoCommit);
                  statement.execute("INSERT INTO note (body) VALUES ('pending')");
                  try (Connection admin = database.connect();
                      Statement locker = admin.createStatement()) {
                    locker.execute("BEGIN; LOCK region");
                    interruption.arrange(statement, admin);
                    seen.see("hindered", () -> stateOf(statement));
                    locker.execute("ROLLBACK");
                  }
                  seen.session(connection);
                  seen.act("commit", connection::commit);
                  connection.createStatement().execute("RESET ALL");
                  seen.see("afterwards", () -> connection.createStatement().executeQuery(JOIN));
                });
    assertThat(activity.rewrites()).isGreaterThanOrEqualTo(2);
    assertThat(activity.fallbacks()).isZero();
  }

  private static String stateOf(Statement statement) {
    try {
      statement.executeQuery(JOIN);
      return "no error";
    } catch (SQLException e) {
      return e.getSQLState()
          + " "
          + e.getMessage().lines().findFirst()
          + " "
          + e.getNextException();
    }
  }

  private static Interruption whenBlocked(Interruption action) {
    return (statement, admin) -> {
      var unused =
          CompletableFuture.runAsync(
              () -> {
                try (Statement watch = admin.createStatement()) {
                  while (!watch
                      .executeQuery(
                          "SELECT FROM pg_locks WHERE NOT granted AND relation = 'region'::regclass AND mode = 'AccessShareLock'")
                      .next()) {
                    watch.execute("SELECT pg_sleep(0.01)");
                  }
                  action.arrange(statement, admin);
                } catch (SQLException e) {
                  throw new IllegalStateException(e);
                }
              });
    };
  }

  @ParameterizedTest
  @CsvSource({
    "true, prepareThreshold=5",
    "false, prepareThreshold=5",
    "false, autosave=always",
    "false, preferQueryMode=simple"
  })
  void cancelFromAnotherThread(boolean autoCommit, String settings) throws Exception {
    play(settings, autoCommit, whenBlocked((statement, admin) -> statement.cancel()));
  }

  @Test
  void closeFromAnotherThread() throws Exception {
    play("prepareThreshold=5", true, whenBlocked((statement, admin) -> statement.close()));
  }

  @Test
  void cancelThroughTheConnection() throws Exception {
    play(
        "prepareThreshold=5",
        false,
        whenBlocked(
            (statement, admin) ->
                statement.getConnection().unwrap(PGConnection.class).cancelQuery()));
  }

  @ParameterizedTest
  @CsvSource({
    "true, prepareThreshold=5",
    "false, prepareThreshold=5",
    "false, preferQueryMode=simple"
  })
  void timeouts(boolean autoCommit, String settings) throws Exception {
    play(
        settings,
        autoCommit,
        (statement, admin) -> statement.unwrap(PgStatement.class).setQueryTimeoutMs(200));
    play(
        settings,
        autoCommit,
        (statement, admin) -> statement.execute("SET statement_timeout = 200"));
    play(settings, autoCommit, (statement, admin) -> statement.execute("SET lock_timeout = 20"));
  }
}
