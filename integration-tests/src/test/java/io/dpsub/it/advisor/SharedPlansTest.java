package io.dpsub.it.advisor;

import static io.dpsub.it.advisor.Pairs.COUNT;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.dpsub.advisor.Advisor;
import io.dpsub.advisor.LastRun;
import io.dpsub.advisor.store.StatementId;
import io.dpsub.advisor.store.StoredStatement;
import io.dpsub.advisor.store.StoredVerdict;
import io.dpsub.it.plans.PlansRun;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import io.dpsub.jdbc.DpsubDataSource;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A driver whose plans are in a table. Each state directory stands for another JVM. */
class SharedPlansTest extends WithPairs {
  private static final String STORE = "dpsub.store=" + PlansRun.TABLE;
  private static final String QUERY = COUNT + 100;

  @TempDir Path directory;
  private final PrintStream standardError = System.err;
  private final ByteArrayOutputStream log = new ByteArrayOutputStream();
  private PlansRun table;
  private int jvms;

  @BeforeEach
  void watchTheLog() {
    // What earlier tests left at work may warn of a login that has been dropped.
    Advisor.shutDownAll();
    table = PlansRun.onTable(database);
    System.setErr(new PrintStream(log, true, StandardCharsets.UTF_8));
  }

  @AfterEach
  void restoreTheLog() {
    System.setErr(standardError);
  }

  @Test
  void whatOneLearnsServesAnotherAndLeavesNoPlanFile() throws Exception {
    table.plans("init");
    try (Connection first = connect();
        Statement statement = first.createStatement()) {
      learn(statement, n -> answers(statement));
    }
    try (Connection second = connect("dpsub.learn=false");
        Statement statement = second.createStatement()) {
      runsNow(second, QUERY);
      assertThat(answers(statement)).isTrue();
    }
    try (Stream<Path> files = Files.walk(directory)) {
      assertThat(files).noneMatch(file -> file.toString().contains("plans"));
    }
    assertThat(table.plans("export")).as("no value is stored").doesNotContain("< 100");
    assertThat(warnings()).isEmpty();
  }

  @Test
  void whatTuneFindsServesAWrappedPool() throws Exception {
    table.plans("init");
    Path query = Files.writeString(directory.resolve("query.sql"), QUERY);
    assertThat(table.run(0, "tune", query.toString())).contains("Stored in table dpsub.plans");

    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setJdbcUrl(database.url());
      pool.setAutoCommit(false);
      pool.setReadOnly(true);
      DataSource wrapped =
          DpsubDataSource.wrap(
              pool, Map.of("dpsub.store", PlansRun.TABLE, "dpsub.stateDir", directory.toString()));
      try (Connection connection = wrapped.getConnection();
          Statement statement = connection.createStatement()) {
        await(() -> answers(statement));
        assertThat(statement.unwrap(LastRun.class).recipe()).isIn(stored().recipes());
        awaitIdle(connection);
      }
    }
    assertThat(warnings()).isEmpty();
  }

  @Test
  void editsReachARunningDriver() throws Exception {
    String id = shareWinner();
    try (Connection connection = connect("dpsub.learn=false");
        Statement statement = connection.createStatement()) {
      await(() -> answers(statement));
      String winner = statement.unwrap(LastRun.class).recipe().name();

      table.plans("pin", id, "native");
      await(() -> !answers(statement));
      table.plans("pin", id, winner);
      await(() -> answers(statement));
      table.plans("forget", id);
      await(() -> !answers(statement));
    }
  }

  @Test
  void anImportedWinnerIsComparedOnceItRuns() throws Exception {
    shareWinner();
    assertThat(table.plans()).contains("not compared");

    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      await(
          () -> {
            answers(statement);
            awaitIdle(connection);
            return stored().hasWinner()
                && stored().verdicts().stream().allMatch(StoredVerdict::compared);
          });
    }
  }

  @Test
  void withoutTheTableItLearnsInMemoryAndSharesLater() throws Exception {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      learn(statement, n -> answers(statement));
      assertThat(column(connection, "SELECT count(*) FROM pg_namespace WHERE nspname = 'dpsub'"))
          .containsExactly(0);

      table.plans("init");
      awaitIdle(connection);
      assertThat(stored().hasWinner()).isTrue();
    }
    assertThat(warnings()).singleElement().asString().contains("does not exist");
  }

  @Test
  void aLockedTableHoldsNoStatementUp() throws Exception {
    table.plans("init");
    try (Connection locker = database.connect();
        Statement lock = locker.createStatement()) {
      lock.execute("BEGIN; LOCK dpsub.plans");
      try (Connection connection = connect();
          Statement statement = connection.createStatement()) {
        learn(statement, n -> answers(statement));

        lock.execute("COMMIT");
        awaitIdle(connection);
        assertThat(stored().hasWinner()).isTrue();
      }
    }
    assertThat(warnings()).singleElement().asString().contains("is locked");
  }

  @Test
  void aStandbyReadsWhatThePrimaryStores() throws Exception {
    try (TestServer primary = TestServer.own()) {
      TestDatabase shared = database;
      database = Pairs.create(primary);
      try (TestDatabase own = database) {
        table = PlansRun.onTable(own);
        shareWinner();
        try (TestServer standby = primary.startStandby();
            Connection connection =
                DriverManager.getConnection(
                    standby.url(own.name()).replace("jdbc:", "jdbc:dpsub:")
                        + "&"
                        + STORE
                        + "&"
                        + emptyDisk());
            Statement statement = connection.createStatement()) {
          await(() -> answers(statement));
          learn(
              statement,
              n ->
                  assertThat(column(statement.executeQuery(COUNT + "100 AND p.first > 0")))
                      .containsExactly(99));
          awaitIdle(connection);
        }
      } finally {
        database = shared;
      }
    }
    assertThat(warnings()).singleElement().asString().contains("read-only");
  }

  /** Each edit is made to a pinned winner, which no guard or measurement would take back. */
  @Test
  void aRowThatWasEditedOrIsGarbageChangesNoAnswer() throws Exception {
    table.plans("pin", shareWinner());
    database.execute(
        """
        CREATE TABLE intact AS SELECT plans::jsonb AS good FROM dpsub.plans;
        INSERT INTO dpsub.plans (id, format, plans) VALUES ('', 2, ''), ('../x', 2, '{}'),
          ('deep', 2, repeat('[', 500000)), ('large', 2, repeat('x', 3000000)), ('old', -1, 'null')""");
    String winner = "{verdicts,0,winner,";
    List<String> edits =
        List.of(
            "'garbage'",
            "substr(good::text, 1, 200)",
            set("{shape}", "\"''\\\" /* $$ ?? (( \\\\\""),
            set("{verdicts}", "[null, 1, {}]"),
            set("{notes}", "7"),
            set("{creditNanos}", "9223372036854775807"),
            set("{verdicts,0,slowestNativeNanos}", "9223372036854775807"),
            set(winner + "orders}", "\"0=((0 2) 1)\""),
            set(winner + "orders}", "\"0=(0 2)\""),
            set(winner + "orders}", "\"0=((0 0) (2 63)); 9=(0 1); -1=0\""),
            set(winner + "orders}", "\"0=(0 1); DELETE FROM pair\""),
            set(winner + "settings}", "[\"role=nobody\"]"),
            set(winner + "steps}", "[{\"rule\": \"join-to-exists\", \"site\": 0}]"),
            set(
                winner + "steps}",
                "[{\"rule\": \"*/ 1; DELETE FROM pair /*\", \"site\": 2147483647}]"));

    for (String edit : edits) {
      database.execute("UPDATE dpsub.plans SET plans = " + edit + " FROM intact WHERE decided");
      try (Connection connection = connect("dpsub.learn=false");
          Statement statement = connection.createStatement()) {
        runsNow(connection, QUERY);
        answers(statement);
        table.plans();

        database.execute(
            "UPDATE dpsub.plans SET plans = jsonb_set(good, '{revision}', '1') FROM intact WHERE decided");
        awaitIdle(connection);
        assertThat(answers(statement)).as("once %s is undone", edit).isTrue();
      }
    }
    assertThat(log.toString(StandardCharsets.UTF_8)).doesNotContain("WARN", "Exception");
  }

  private static String set(String path, String json) {
    return "jsonb_set(good, '" + path + "', '" + json + "')";
  }

  /** Brings a winner into a new table, and returns its statement's id. */
  private String shareWinner() throws Exception {
    StatementId id = storeWinner(QUERY, Duration.ofMillis(200));
    String file = directory.resolve("export.json").toString();
    PlansRun.onFiles(database).plans("export", file);
    table.plans("init");
    table.plans("import", file);
    return id.toString();
  }

  private StoredStatement stored() throws IOException {
    return table.open().list().get(0);
  }

  private Connection connect(String... options) throws SQLException {
    return database.connectDpsub(
        Stream.concat(Stream.of(STORE, emptyDisk()), Stream.of(options)).toArray(String[]::new));
  }

  private String emptyDisk() {
    return "dpsub.stateDir=" + directory.resolve("disk" + jvms++);
  }

  /** Checks the answer, and says whether a rewrite gave it. */
  private static boolean answers(Statement statement) throws SQLException {
    assertThat(column(statement.executeQuery(QUERY))).containsExactly(99);
    return wasRewritten(statement);
  }

  private List<String> warnings() {
    return log.toString(StandardCharsets.UTF_8)
        .lines()
        .filter(line -> line.contains("WARN"))
        .toList();
  }
}
