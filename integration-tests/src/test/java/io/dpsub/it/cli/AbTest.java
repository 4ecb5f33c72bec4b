package io.dpsub.it.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.gson.JsonObject;
import io.dpsub.cli.console.ExitCode;
import io.dpsub.cli.server.ThrowawayServer;
import io.dpsub.it.evaluate.Shelves;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AbTest {
  private static final String FROM = " FROM a JOIN b ON b.k = a.k JOIN c ON c.k = b.k";
  private static final String JOIN = "SELECT a.id, c.id" + FROM + " WHERE a.note <> 'private'";

  /** Tells a pinned run from a native one, so that a test can make dpsub's side misbehave. */
  private static final String PINNED = "public.pinned()";

  @AutoClose private static TestDatabase database;

  @TempDir Path folder;

  @BeforeAll
  static void createTables() throws Exception {
    database = TestServer.shared().createDatabase();
    database.execute(
        """
        CREATE TABLE a AS SELECT id, id % 50 AS k, 'n' || id AS note, date '2020-01-01' + id AS day
          FROM generate_series(1, 100) id;
        CREATE TABLE b AS SELECT id, id AS k FROM generate_series(1, 50) id;
        CREATE TABLE c AS TABLE b;
        CREATE SCHEMA tenant;
        CREATE TABLE tenant.a AS SELECT * FROM a WHERE id <= 10;
        CREATE SEQUENCE numbers;
        CREATE FUNCTION pinned() RETURNS boolean LANGUAGE sql STABLE
          AS 'SELECT current_setting(''join_collapse_limit'') = ''1''';
        CREATE VIEW lottery AS SELECT random() AS draw;
        ANALYZE
        """);
  }

  @Test
  void reportsARewrittenQueryInEveryForm() throws IOException {
    Path html = folder.resolve("r.html");
    Path csv = folder.resolve("r.csv");
    Invocation run =
        ab(JOIN, "--mode=always", "--runs=3", "--json", "--html=" + html, "--csv=" + csv);

    assertThat(run.exitCode()).isEqualTo(ExitCode.OK);
    JsonObject query = run.query(0);
    assertThat(query.get("answer").getAsString()).isEqualTo("same");
    assertThat(query.get("rows").getAsLong()).isEqualTo(98);
    assertThat(query.get("rewrittenRuns").getAsInt()).isGreaterThanOrEqualTo(3);
    assertThat(planning(query, "nativeTime")).isPositive();
    assertThat(planning(query, "dpsubTime")).isPositive();
    assertThat(Files.readString(html)).contains("<svg", "inner join").doesNotContain("private");
    assertThat(Files.readAllLines(csv)).hasSize(2).last().asString().contains(",same,true,98,");
  }

  @Test
  void saysWhyAQueryWasLeftAloneAndGoesOnAfterAFailure() throws IOException {
    Invocation run = ab("SELECT nothing FROM a; " + JOIN + " LIMIT 3", "--mode=always", "--runs=1");

    assertThat(run.exitCode()).isEqualTo(ExitCode.FAILED);
    assertThat(run.out())
        .containsPattern("q#1 +failed \\(native: column \"nothing\" does not exist\\)\n")
        .containsPattern("q#2 .*left alone: the answer shows the row order")
        .contains("0 of 2 rewritten");
  }

  @Test
  void aDifferentAnswerIsAFailingExitCode() throws IOException {
    Invocation run = ab("SELECT a.id, " + PINNED + FROM, "--mode=always", "--runs=1");

    assertThat(run.exitCode()).isEqualTo(ExitCode.DIFFERENT_ANSWER);
    assertThat(run.out()).contains("different (as many rows, but other values");
  }

  @Test
  void bothAnswersComeFromOneSnapshot() throws Exception {
    String sql = "SELECT pg_current_snapshot()::text, count(*)" + FROM;
    try (Connection writer = database.connect();
        Statement statement = writer.createStatement()) {
      var run = new FutureTask<>(() -> ab((sql + ";").repeat(5), "--mode=always", "--runs=1"));
      new Thread(run).start();
      while (!run.isDone()) {
        statement.execute("SELECT pg_current_xact_id(), pg_sleep(0.0005)");
      }
      assertThat(run.get().out()).contains("Answers: 5 the same, 0 different.");
    }
  }

  @Test
  void cappedRunsAreShownAsBounds() throws IOException {
    String endless =
        " AND (SELECT count(*) FROM (SELECT generate_series(1, 1 + 2000000000 * %s::int)) g) > 0;";
    Invocation run =
        ab(
            JOIN
                + endless.formatted("true")
                + JOIN
                + endless.formatted("(NOT " + PINNED + ")")
                + JOIN
                + endless.formatted(PINNED),
            "--mode=always",
            "--cap=900ms",
            "--runs=1",
            "--fail-if-slower");

    assertThat(run.out())
        .containsPattern("q#1 +>900 ms +>900 ms +capped")
        .containsPattern("q#2 +>900 ms .* >[\\d.]+x +capped")
        .containsPattern("q#3 .* >900 ms +<[\\d.]+x +slower")
        .contains("3 unchecked");
    assertThat(run.exitCode()).isEqualTo(ExitCode.SLOWER);
  }

  @ParameterizedTest
  @ValueSource(strings = {"--mode=always", "--learn=7"})
  void plainRunsArePlannedEachTimeAndPreparedOnesAreNot(String mode) throws IOException {
    String prepared = "SELECT count(*) FROM pg_prepared_statements WHERE statement LIKE '%JOIN%'";
    String failsOncePrepared =
        "SELECT 1 / (least((" + prepared + "), 1) - 1) FROM a WHERE a.id = ?";

    assertThat(ab(failsOncePrepared, mode, "--runs=8", "--param=1").exitCode())
        .isEqualTo(ExitCode.OK);
    assertThat(ab(failsOncePrepared, mode, "--prepared", "--param=1").out())
        .contains("division by zero");
    JsonObject query =
        ab(JOIN + " AND a.id <> ?", mode, "--prepared", "--runs=2", "--param=1", "--json").query(0);
    assertThat(planning(query, "nativeTime")).isZero();
  }

  @Test
  void learningIsReportedAndLeavesTheStateDirectoryAlone() throws IOException {
    Invocation run = ab(JOIN, "--learn=6", "--runs=1", "--json");

    JsonObject learning = run.query(0).getAsJsonObject("learning");
    assertThat(learning.get("runs").getAsInt()).isBetween(1, 6);
    assertThat(learning.get("totalMs").getAsDouble())
        .isGreaterThanOrEqualTo(learning.get("worstMs").getAsDouble());
    assertThat(folder.resolve("state")).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theDriverLearnsBetweenReadOnlyRunsUntilNothingIsLeftToTry(boolean prepared)
      throws Exception {
    Path file = Files.writeString(folder.resolve("q.sql"), Shelves.COUNT + "100");
    try (TestDatabase shelves = Shelves.create(TestServer.shared())) {
      Invocation run =
          Invocation.on(
              shelves.url(),
              folder,
              "ab",
              file.toString(),
              "--learn=5000",
              "--runs=3",
              "--json",
              "--prepared=" + prepared);

      JsonObject query = run.query(0);
      assertThat(query.get("rewrittenRuns").getAsInt()).isGreaterThanOrEqualTo(3);
      assertThat(query.get("plan").getAsString()).contains("join_collapse_limit");
      assertThat(query.get("answer").getAsString()).isEqualTo("same");
      assertThat(query.getAsJsonObject("learning").get("runs").getAsInt()).isLessThan(5000);
    }
  }

  @Test
  void aLargeAnswerIsStreamed() throws IOException {
    Invocation run =
        ab("SELECT generate_series(1, 1100)" + FROM, "--mode=always", "--runs=1", "--json");

    assertThat(run.query(0).get("rows").getAsLong()).isEqualTo(107_800);
    assertThat(run.query(0).get("answer").getAsString()).isEqualTo("same");
    assertThat(run.query(0).get("note").getAsString()).contains("through a cursor");
  }

  @Test
  void quotedValuesTakeTheTypeOfTheirPlace() throws IOException {
    String sql =
        "-- parameters: '2020-01-11' '{1,2,3,20}' 'x'\n"
            + JOIN
            + " AND a.day <= $1 AND a.id = ANY ($2) AND concat($3, '') = 'x'";

    Invocation run = ab(sql, "--mode=always", "--runs=1", "--json");

    assertThat(run.query(0).get("rows").getAsLong()).isEqualTo(3);
  }

  @Test
  void aCapturedWorkloadRunsWithItsValuesAndSearchPath() throws Exception {
    Path capture = folder.resolve("app.jsonl");
    try (Connection app =
            database.connectDpsub("dpsub.capture=" + capture, "currentSchema=tenant,public");
        PreparedStatement statement = app.prepareStatement(JOIN + " AND a.day > ?")) {
      statement.setObject(1, LocalDate.of(2020, 1, 5));
      statement.executeQuery().close();
      app.createStatement().execute("SELECT random() FROM a");
      app.createStatement().execute("INSERT INTO a SELECT * FROM a WHERE false");
    }

    Invocation run =
        Invocation.of(
            "ab",
            "--url",
            database.dpsubUrl(),
            "--mode=always",
            "--runs=1",
            "--json",
            capture.toString());

    assertThat(run.err()).contains("query 2: left out", "query 3: left out: INSERT");
    assertThat(run.query(0).get("rows").getAsLong()).isEqualTo(6);
    assertThat(run.query(0).get("rewrittenRuns").getAsInt()).isPositive();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
          """
          DELETE FROM a # DELETE does not start a query
          COMMIT # COMMIT does not start a query
          WITH gone AS (DELETE FROM a RETURNING 1) SELECT * FROM gone # a data-modifying CTE
          WITH one AS (SELECT 1) DELETE FROM a # not a query
          SELECT * INTO copy FROM a # SELECT INTO
          SELECT * FROM a FOR UPDATE # a locking clause
          SELECT nextval('numbers') # a volatile function
          SELECT pg_catalog."pg_advisory_lock"(1) # a volatile function
          TABLE lottery # a volatile function
          """)
  void anythingButAHarmlessQueryIsRefusedBeforeAnyRuns(String sql, String why) throws IOException {
    Invocation run = ab(JOIN + ";\n" + sql);

    assertThat(run.exitCode()).isEqualTo(ExitCode.BAD_INPUT);
    assertThat(run.err()).contains("q.sql:2: refused: " + why).hasLineCount(1);
    assertThat(run.out()).isEmpty();
  }

  @Test
  void everyRunIsReadOnly() throws IOException {
    String sql = "SELECT 1 / (current_setting('transaction_read_only') = 'on')::int" + FROM;

    assertThat(ab(sql, "--mode=always", "--runs=2").out()).contains("1 the same");
  }

  @Test
  void badStartsGetOneLineAndTheirOwnExitCode() throws IOException {
    Path file = Files.writeString(folder.resolve("q.sql"), JOIN);
    String closed = "postgresql://ann:hunter2@127.0.0.1:" + ThrowawayServer.freePort() + "/db";

    assertFails(
        Invocation.of("ab", "--url", closed, file.toString()), ExitCode.NO_SERVER, "refused");
    assertFails(
        Invocation.of("ab", "--url", closed, "gone.sql"),
        ExitCode.BAD_INPUT,
        "gone.sql: no such file");
    assertFails(Invocation.of("ab", "--url", closed, closed), ExitCode.BAD_INPUT, "no such file");
    assertFails(
        Invocation.of("ab", "--url", closed, "--ulr=" + closed),
        ExitCode.BAD_INPUT,
        "Unknown option");
    assertFails(
        Invocation.of("ab", "--url", closed + "?dpsub.mood=x"), ExitCode.BAD_INPUT, "dpsub.mode");
    assertFails(ab(JOIN, "--html", file.toString()), ExitCode.BAD_INPUT, "not overwritten");
    assertFails(
        ab(JOIN, "--csv", folder + "/no/r.csv"), ExitCode.BAD_INPUT, "folder does not exist");
  }

  @Test
  void topListsJoinsAsAFileThatAbReads() throws Exception {
    assertFails(
        Invocation.of("ab", "--url", database.url(), "--top"), ExitCode.FAILED, "CREATE EXTENSION");
    assumeTrue(preloadsStatementStatistics(), "pg_stat_statements is not preloaded");
    database.execute("CREATE EXTENSION pg_stat_statements SCHEMA tenant");
    database.execute("SELECT tenant.pg_stat_statements_reset()");
    database.execute("SELECT a.day AS listed" + FROM + " WHERE a.id = 5");
    database.execute(
        "SELECT a.id, a.k, a.day AS unlisted FROM a WHERE k IN (1, 2, 3) ORDER BY 1, 2");

    String top = Invocation.of("ab", "--url", database.url(), "--top", "1000").out();

    assertThat(top).contains("AS listed").doesNotContain("unlisted", "pg_class");
    String listed =
        Stream.of(top.split("\n\n"))
            .filter(sql -> sql.contains("listed"))
            .findFirst()
            .orElseThrow();
    assertThat(ab(listed, "--param=5", "--mode=always", "--runs=1").out())
        .contains("top-", "1 the same");
  }

  private static boolean preloadsStatementStatistics() throws SQLException {
    try (Connection connection = database.connect();
        ResultSet row =
            connection.createStatement().executeQuery("SHOW shared_preload_libraries")) {
      return row.next() && row.getString(1).contains("pg_stat_statements");
    }
  }

  private static void assertFails(Invocation run, int exitCode, String cause) {
    assertThat(run.err())
        .startsWith("dpsub: ")
        .contains(cause)
        .doesNotContain("hunter2")
        .hasLineCount(1);
    assertThat(run.exitCode()).isEqualTo(exitCode);
  }

  private static double planning(JsonObject query, String side) {
    return query.getAsJsonObject(side).get("planningMs").getAsDouble();
  }

  private Invocation ab(String sql, String... options) throws IOException {
    Path file = Files.writeString(folder.resolve("q.sql"), sql);
    List<String> args =
        new ArrayList<>(List.of("ab", "--url", database.url("autosave=always"), file.toString()));
    args.add("--state-dir=" + folder.resolve("state"));
    args.addAll(List.of(options));
    return Invocation.of(args.toArray(String[]::new));
  }
}
