package io.dpsub.it.guest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import com.zaxxer.hikari.HikariDataSource;
import io.dpsub.it.clients.PgBouncer;
import io.dpsub.it.jdbc.Wire;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestRole;
import io.dpsub.it.server.TestServer;
import io.dpsub.jdbc.DpsubDataSource;
import io.dpsub.monitor.Monitor;
import io.dpsub.sql.text.Reason;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The promises as an application sees them, through the driver in its default mode. */
class LearningAsAGuestTest extends GuestFixture {
  private static final Monitor MONITOR = Monitor.global();

  /** In the written order, which the database keeps, it makes over half a million rows. */
  private static final String SLOW =
      """
      SELECT count(*) FROM book a JOIN book b ON b.shelf = a.shelf
      JOIN pair p ON p.first = a.id AND p.second = b.id""";

  /** No plan is quick for it. */
  private static final String HOPELESS =
      "SELECT sum(a.id # b.id # c.id) FROM book a, book b, book c";

  private TestDatabase library(TestServer server) throws SQLException {
    TestDatabase database = database(server);
    database.execute(
        """
        CREATE TABLE book AS SELECT id, id %% 10 AS shelf FROM generate_series(1, 2500) id;
        CREATE TABLE pair AS SELECT id AS first, id + 10 AS second
          FROM generate_series(1, 200) id;
        GRANT SELECT ON book, pair TO PUBLIC;
        ANALYZE book, pair;
        ALTER DATABASE %1$s SET join_collapse_limit = 1;
        ALTER DATABASE %1$s SET max_parallel_workers_per_gather = 0"""
            .formatted(database.name()));
    return database;
  }

  private static boolean answersByWinner(Connection connection) throws SQLException {
    return answersByWinner(connection, SLOW, "200");
  }

  private static boolean answersByWinner(Connection connection, String sql, String expected)
      throws SQLException {
    long before = MONITOR.getAnsweredByRewrite();
    assertThat(ask(connection, sql)).isEqualTo(expected);
    return MONITOR.getAnsweredByRewrite() > before;
  }

  /** Repeats the run, whose answers are pgjdbc's, until the MBean counts this reason. */
  private static void assertShows(Reason reason, Connection connection) throws Exception {
    Callable<Long> shown =
        () ->
            MONITOR.getNotMeasuredByReason().getOrDefault(reason.name(), 0L)
                + MONITOR.getLeftAloneByReason().getOrDefault(reason.name(), 0L);
    long before = shown.call();
    eventually(
        () -> {
          assertThat(answersByWinner(connection)).isFalse();
          return shown.call() > before;
        });
  }

  @Test
  void learnsWithTheTenantThatAPolicysFunctionReads() throws Exception {
    TestDatabase database = library(TestServer.shared());
    database.execute(
        """
        CREATE FUNCTION tenant() RETURNS text STABLE LANGUAGE sql
          AS $$ SELECT current_setting('app.tenant') $$;
        ALTER TABLE items ENABLE ROW LEVEL SECURITY;
        CREATE POLICY own ON items USING ((id % 2)::text = tenant())""");
    Connection connection = closing(database.createRole().connectDpsub());
    connection.setAutoCommit(false);
    PreparedStatement enter =
        connection.prepareStatement("SELECT set_config('app.tenant', ?, true)");
    eventually(
        () -> {
          enter.setString(1, "1");
          enter.execute();
          boolean learned =
              answersByWinner(
                  connection, SLOW + " WHERE p.first <= (SELECT count(*) FROM items)", "50");
          connection.commit();
          return learned;
        });
  }

  @Test
  void theServerIsAskedOnceHoweverManyTenantsThereAre() throws Exception {
    TestServer server = closing(TestServer.own("log_statement=all"));
    Connection connection = closing(database(server).connectDpsub());
    connection.setAutoCommit(false);
    // Only a run that is slow has the server asked.
    ask(connection, "SELECT id, pg_sleep(0.002) FROM items LIMIT 1");
    for (int tenant = 0; tenant < 20; tenant++) {
      ask(connection, "SET LOCAL search_path = t" + tenant + ", public");
      ask(connection, "SELECT set_config('app.tenant', '" + tenant + "', true)");
      ask(connection, "SELECT id FROM items");
      connection.commit();
    }
    assertThat(server.process().log()).containsOnlyOnce("pg_my_temp_schema() <> 0");
  }

  @Test
  void learnsOnAHotStandby() throws Exception {
    TestServer primary = closing(TestServer.own());
    TestDatabase database = library(primary);
    String standby = closing(primary.startStandby()).url(database.name());
    Connection connection =
        closing(
            DriverManager.getConnection(
                standby.replace("jdbc:", "jdbc:dpsub:")
                    + "&dpsub.stateDir="
                    + database.stateDir()));
    eventually(() -> answersByWinner(connection));
  }

  private Connection throughPgBouncer(TestDatabase database, Path directory, int size)
      throws Exception {
    PgBouncer bouncer = closing(new PgBouncer(database, directory, size));
    String address = database.host() + ":" + database.port();
    return closing(
        DriverManager.getConnection(
            database.dpsubUrl("prepareThreshold=0").replace(address, bouncer.address())));
  }

  @Test
  void learnsThroughPgBouncerAndLeavesNothingBehind(@TempDir Path directory) throws Exception {
    TestDatabase database = library(TestServer.shared());
    Connection connection = throughPgBouncer(database, directory, 4);
    eventually(() -> answersByWinner(connection));
    Connection observer = closing(database.connect());
    eventually(() -> count(observer, "application_name = 'dpsub measuring'") == 0);
    // The last run may have paid for one more measurement.
    String locks =
        "SELECT count(*) FROM pg_locks JOIN pg_database d ON d.oid = database"
            + " WHERE locktype = 'advisory' AND datname = current_database()";
    eventually(() -> ask(observer, locks).equals("0"));
    assertThat(ask(connection, "SHOW lock_timeout")).isEqualTo("0");
  }

  @Test
  void aPgBouncerWithOneServerConnectionKeepsItForTheApplication(@TempDir Path directory)
      throws Exception {
    assertShows(Reason.NOT_WATCHED, throughPgBouncer(library(TestServer.shared()), directory, 1));
  }

  @Test
  void aRoleWithOneConnectionRunsAsWithPgjdbc() throws Exception {
    TestServer server = closing(TestServer.own());
    TestDatabase database = library(server);
    TestRole user = database.createRole();
    database.execute("ALTER ROLE " + user.name() + " CONNECTION LIMIT 1");
    assertShows(Reason.FEW_CONNECTION_SLOTS, closing(user.connectDpsub()));
    assertThat(errorsInLog(server)).isEmpty();
  }

  @Test
  void theApplicationGetsTheLastSlot() throws Exception {
    TestServer server =
        closing(TestServer.own("max_connections=12", "superuser_reserved_connections=0"));
    TestDatabase database = library(server);
    Connection observer = closing(database.connect());
    Connection first = closing(database.connectDpsub(Wire.with()));
    eventually(() -> answersByWinner(first));
    for (int i = 2; i < 12; i++) {
      AtomicInteger attempts = new AtomicInteger();
      // A closed connection keeps its slot until its process ends, which may take any time.
      Runnable awaitSlot =
          () -> {
            if (attempts.incrementAndGet() > 1) {
              assertThatNoException()
                  .isThrownBy(() -> eventually(() -> count(observer, "true") == 0));
            }
          };
      Connection next =
          closing(Wire.beforeEachSocket(awaitSlot, () -> database.connectDpsub(Wire.with())));
      assertThat(ask(next, "SELECT 1")).isEqualTo("1");
    }
  }

  @Test
  void learnsThroughAWrappedPoolBetweenBorrows() throws Exception {
    TestDatabase database = library(TestServer.shared());
    HikariDataSource pool = closing(new HikariDataSource());
    pool.setJdbcUrl(database.url());
    pool.setMaximumPoolSize(4);
    DataSource wrapped =
        DpsubDataSource.wrap(pool, Map.of("dpsub.stateDir", database.stateDir().toString()));
    eventually(
        () -> {
          try (Connection connection = wrapped.getConnection()) {
            connection.setSchema("public");
            return answersByWinner(connection);
          }
        });
    eventually(() -> pool.getHikariPoolMXBean().getActiveConnections() == 0);
  }

  /** Returns once the application's statement has been cancelled in the middle of a measurement. */
  private void startMeasuring(Connection connection, Connection observer) throws Exception {
    Statement statement = connection.createStatement();
    FutureTask<Boolean> run = new FutureTask<>(() -> statement.execute(HOPELESS));
    new Thread(run).start();
    try {
      eventually(() -> count(observer, "application_name = 'dpsub measuring'") > 0);
    } finally {
      statement.cancel();
    }
    eventually(run::isDone);
  }

  @Test
  void theDatabaseCanBeDroppedRightAfterTheLastClose() throws Exception {
    TestDatabase database = library(TestServer.shared());
    try (Connection observer = database.connect();
        Connection connection = database.connectDpsub()) {
      startMeasuring(connection, observer);
    }
    ask(closing(TestServer.shared().connect()), "DROP DATABASE " + database.name());
  }

  @Test
  void theKillSwitchEndsMeasuring() throws Exception {
    TestDatabase database = library(TestServer.shared());
    Connection observer = closing(database.connect());
    startMeasuring(closing(database.connectDpsub()), observer);
    closing(() -> MONITOR.setEnabled(true));
    MONITOR.setEnabled(false);
    eventually(() -> count(observer, "true") == 0);
  }
}
