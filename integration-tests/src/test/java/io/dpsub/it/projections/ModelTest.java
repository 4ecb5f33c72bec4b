package io.dpsub.it.projections;

import static io.dpsub.it.jdbc.Queries.column;
import static io.dpsub.it.jdbc.Queries.execute;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The table is the model. {@code -Ddpsub.long} runs 30 times as many rounds, from {@code
 * -Ddpsub.seed}.
 */
class ModelTest {
  private static final int ROUNDS = System.getProperty("dpsub.long") == null ? 80 : 2400;
  private static final long SEED = Long.getLong("dpsub.seed", 1);
  private static final int CONNECTIONS = 4;
  private static final List<String> LEAVES = List.of("sale_a", "sale_b0", "sale_b1", "sale_c");

  private static TestServer server;
  private static ExecutorService threads;

  @BeforeAll
  static void start() {
    server = TestServer.own("max_prepared_transactions=10");
    threads = Executors.newCachedThreadPool();
  }

  @AfterAll
  static void stop() throws IOException {
    if (server != null) {
      threads.shutdownNow();
      server.close();
    }
  }

  private static TestDatabase sales(boolean partitioned) throws SQLException {
    TestDatabase database = server.createDatabase();
    database.execute(
        (partitioned ? Sales.PARTITIONED : "CREATE TABLE sale " + Sales.COLUMNS + ";")
            + """
        CREATE TABLE shop (id int PRIMARY KEY); INSERT INTO shop VALUES (0), (1), (2);
        ALTER TABLE sale ADD FOREIGN KEY (shop) REFERENCES shop ON UPDATE CASCADE ON DELETE CASCADE;
        INSERT INTO sale\s"""
            + Sales.rows(1, 299));
    Sales.create(database, "sales", Sales.QUERY);
    return database;
  }

  private static List<Future<Integer>> begin(
      TestDatabase database, int rounds, List<String> leaves) {
    return IntStream.range(0, CONNECTIONS)
        .mapToObj(
            i ->
                threads.submit(
                    new RandomActivity(database, SEED * CONNECTIONS + i, rounds, leaves)))
        .toList();
  }

  private static void assertExactOrStale(Connection connection) {
    try {
      Sales.assertExact(connection);
    } catch (SQLException e) {
      assertThat(e.getMessage()).contains("projection sales is stale");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void everySnapshotSeesTheTablesAnswer(boolean partitioned) throws Exception {
    try (TestDatabase database = sales(partitioned);
        Connection connection = database.connect()) {
      int compared = 0;
      for (Future<Integer> activity :
          begin(database, ROUNDS, partitioned ? LEAVES : List.of("sale"))) {
        compared += activity.get();
      }
      assertThat(compared).isPositive();
      assertExactOrStale(connection);
      assertThat(Sales.command(database, "maintain").exitCode()).isZero();
      Sales.assertExact(connection);
    }
  }

  @Test
  void aKilledServerRecoversItExact() throws Exception {
    try (TestDatabase database = sales(true)) {
      List<Future<Integer>> running = begin(database, Integer.MAX_VALUE, LEAVES);
      Path pidFile;
      try (Connection connection = database.connect()) {
        pidFile = Path.of(column(connection, "SHOW data_directory").get(0), "postmaster.pid");
        String now = "SELECT pg_snapshot_xmax(pg_current_snapshot())";
        long first = Long.parseLong(column(connection, now).get(0));
        while (Long.parseLong(column(connection, now).get(0)) < first + 300
            && running.stream().noneMatch(Future::isDone)) {
          Thread.sleep(10);
        }
      }
      assertThat(running).noneMatch(Future::isDone);
      kill(pidFile);
      running.forEach(
          activity -> assertThatThrownBy(activity::get).hasCauseInstanceOf(SQLException.class));
      server.process().resume();
      try (Connection connection = database.connect()) {
        for (String prepared : column(connection, "SELECT gid FROM pg_prepared_xacts")) {
          execute(connection, "COMMIT PREPARED '" + prepared + "'");
        }
        assertExactOrStale(connection);
        assertThat(Sales.command(database, "maintain").exitCode()).isZero();
        Sales.assertExact(connection);
      }
    }
  }

  /** A killed process stays a zombie where nothing reaps it, and would keep the lock file valid. */
  private static void kill(Path pidFile) throws Exception {
    ProcessHandle postmaster =
        ProcessHandle.of(Long.parseLong(Files.readAllLines(pidFile).get(0))).orElseThrow();
    List<ProcessHandle> all = Stream.concat(Stream.of(postmaster), postmaster.children()).toList();
    all.forEach(ProcessHandle::destroyForcibly);
    while (all.stream()
        .anyMatch(process -> process.isAlive() && process.info().command().isPresent())) {
      Thread.sleep(10);
    }
    Files.delete(pidFile);
  }

  @Test
  void aStandbyReadsIt() throws Exception {
    try (TestDatabase database = sales(false);
        TestServer standby = server.startStandby();
        Connection writer = database.connect();
        Connection reader = DriverManager.getConnection(standby.url(database.name()))) {
      execute(writer, "UPDATE sale SET qty = 9 WHERE id < 50");
      awaitReplay(writer, reader);
      Sales.assertExact(reader);
      execute(writer, "ALTER TABLE sale DISABLE TRIGGER USER; DELETE FROM sale WHERE id < 9");
      awaitReplay(writer, reader);
      Sales.assertStale(reader);
      Sales.maintain(writer);
      awaitReplay(writer, reader);
      Sales.assertExact(reader);
    }
  }

  private static void awaitReplay(Connection primary, Connection standby) throws Exception {
    String position = column(primary, "SELECT pg_current_wal_lsn()").get(0);
    while (column(standby, "SELECT pg_last_wal_replay_lsn() >= '" + position + "'").contains("f")) {
      Thread.sleep(10);
    }
  }

  @Test
  void aRestoredDumpIsStaleAndWorks() throws Exception {
    try (TestDatabase database = sales(true);
        TestDatabase restored = server.createDatabase();
        Connection connection = restored.connect()) {
      database.execute("UPDATE sale SET qty = 9 WHERE id < 50");
      restored.execute(dump(database).replaceAll("(?m)^\\\\(un)?restrict .*", ""));
      execute(connection, "INSERT INTO sale " + Sales.rows(1, 9));
      Sales.assertStale(connection);
      Sales.maintain(connection);
      Sales.assertExact(connection);
    }
  }

  private static String dump(TestDatabase database) throws Exception {
    Path beside = Path.of(System.getProperty("dpsub.test.postgres", ""), "pg_dump");
    ProcessBuilder builder =
        new ProcessBuilder(
            Files.exists(beside) ? beside.toString() : "pg_dump",
            "--inserts",
            "--host=" + database.host(),
            "--port=" + database.port(),
            "--username=" + database.user(),
            database.name());
    builder.environment().put("PGPASSWORD", database.password());
    Process process;
    try {
      process = builder.redirectErrorStream(true).start();
    } catch (IOException e) {
      return Assumptions.abort("needs pg_dump");
    }
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    Assumptions.assumeFalse(output.contains("server version mismatch"), "needs a newer pg_dump");
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }
}
