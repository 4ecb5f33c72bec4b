package io.dpsub.it.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.gson.Gson;
import io.dpsub.cli.advise.report.AdviceReport;
import io.dpsub.cli.advise.report.Recommendation;
import io.dpsub.cli.advise.report.Recommendation.Kind;
import io.dpsub.cli.console.ExitCode;
import io.dpsub.evaluate.side.MeasuringTransaction;
import io.dpsub.evaluate.side.SideConnection;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestRole;
import io.dpsub.it.server.TestServer;
import io.dpsub.sql.text.Script;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An index spares each statement here a scan of 100,000 rows, so no advice depends on noise. */
class AdviseTest {
  private static final String LOOKUP = "SELECT id, note FROM app.event WHERE device = 4711";
  private static final String ORPHANS =
      " FROM app.device WHERE id BETWEEN 1 AND 30 AND id + 200000 NOT IN (SELECT id FROM app.event)";

  @AutoClose private static TestDatabase database;
  private static TestRole reader;

  @TempDir Path folder;

  @BeforeAll
  static void createTables() throws Exception {
    database = TestServer.shared().createDatabase();
    reader = database.createRole();
    database.execute(
        """
        CREATE SCHEMA app;
        SET search_path = app;
        CREATE TABLE device AS SELECT i AS id FROM generate_series(0, 9999) i;
        CREATE TABLE event AS
        SELECT i AS id, i % 10000 AS device, ('Note ' || i)::varchar(20) AS note, i < 99990 AS done,
          i AS at, ARRAY[i] AS tags FROM generate_series(1, 100000) i;
        ALTER TABLE device ADD PRIMARY KEY (id);
        ALTER TABLE event ADD PRIMARY KEY (id), ADD FOREIGN KEY (device) REFERENCES device;
        CREATE VIEW recent AS SELECT id, at FROM event;
        CREATE VIEW newest AS SELECT * FROM recent ORDER BY at DESC LIMIT 5;
        CREATE TABLE "<b>;
        x" (k int, "it's" text) PARTITION BY RANGE (k);
        CREATE TABLE low PARTITION OF "<b>;
        x" FOR VALUES FROM (0) TO (50000);
        CREATE TABLE high PARTITION OF "<b>;
        x" DEFAULT;
        INSERT INTO "<b>;
        x" SELECT id, 'v' || id FROM event;
        ANALYZE;
        GRANT USAGE ON SCHEMA app TO %1$s;
        GRANT SELECT ON ALL TABLES IN SCHEMA app TO %1$s;
        ALTER ROLE %1$s SET max_parallel_workers_per_gather = 0;
        ALTER ROLE %1$s SET default_transaction_read_only = on;
        """
            .replace("%1$s", reader.name()));
  }

  @Test
  void aRoleThatCanOnlyReadGetsEachKindOfIndexAndNothingChanges() throws Exception {
    String before = state();
    Invocation run =
        advise(
            """
            -- name: expression
            SELECT id FROM app.event WHERE lower(note) = 'note 7';
            -- name: prefix
            UPDATE app.event SET done = true WHERE note LIKE 'Note 7777%';
            -- name: array
            SELECT id FROM app.event WHERE tags @> ARRAY[5];
            -- name: queue
            SELECT note FROM app.event WHERE done IS NOT TRUE ORDER BY id LIMIT 5 FOR UPDATE SKIP LOCKED;
            -- name: view
            SELECT * FROM app.newest;
            -- name: parent
            DELETE FROM app.device WHERE id = 3;
            -- name: sum
            SELECT sum(length(note || tags::text)) FROM app.event;
            TRUNCATE app.event;
            SELECT * INTO app.kept FROM app.device;
            WITH gone AS (DELETE FROM app.event RETURNING id) UPDATE app.device SET id = 0;
            """,
            "--json");

    assertThat(run.exitCode()).as(run.err()).isEqualTo(ExitCode.OK);
    assertThat(run.err()).contains("left out: TRUNCATE", "(and 1 more)");
    // For so few rows, any key does as well as another.
    assertThat(titles(run, Kind.INDEX))
        .map(title -> title.replaceFirst("\\(\\w+\\) WHERE", "WHERE"))
        .containsExactlyInAnyOrder(
            "app.event ((lower((note)::text)))",
            "app.event (note text_pattern_ops)",
            "app.event USING gin (tags)",
            "app.event WHERE done IS NOT TRUE",
            "app.event (at)",
            "app.event (device)");
    assertThat(entries(run, Kind.INDEX))
        .allMatch(index -> index.bytes() > 0 && index.savedMs() > 0)
        .flatMap(Recommendation::statements)
        .map(Recommendation.Gain::statement)
        .contains("view", "parent, foreign key of app.event");
    assertThat(entries(run, Kind.NOT_IMPROVED))
        .filteredOn(entry -> entry.title().equals("sum"))
        .singleElement()
        .matches(entry -> entry.notes().get(0).contains("The time goes to"));
    assertThat(state()).isEqualTo(before);
  }

  @Test
  void aWriteIsNotExecutedWhereTheUrlAsksForTheSimpleProtocol() throws Exception {
    create("doomed", "SELECT 'a'::text AS v");
    String write =
        "WITH gone AS (DELETE FROM app.doomed WHERE v IS DISTINCT FROM ? RETURNING v) TABLE gone";
    Path file = Files.writeString(folder.resolve("write.sql"), "-- parameters: 'b'\n" + write);
    for (String command : List.of("advise", "tune", "ab", "explain")) {
      Invocation.on(database.url("preferQueryMode=simple"), folder, command, file.toString());

      assertThat(value("SELECT count(*) FROM app.doomed")).as(command).isEqualTo("1");
    }
  }

  @Test
  void aValueThatIsBoundNeverBecomesAPredicate() throws Exception {
    Invocation run =
        advise(
            "-- parameters: false\nSELECT note FROM app.event WHERE done = ? ORDER BY at LIMIT 5",
            "--json");

    assertThat(titles(run, Kind.INDEX)).containsExactly("app.event (done)");
  }

  @Test
  void anExpressionThatHoldsAValueSaysSo() throws Exception {
    assertThat(advise("-- parameters: 50000\nSELECT id FROM app.event WHERE at % ? = 7").out())
        .contains("((at % 50000))", "holds a value from the workload");
  }

  @Test
  void oneIndexServesStatementsThatShareItsStartAndTheirNumberIsLimited() throws Exception {
    String queries = LOOKUP + "; SELECT note FROM app.event WHERE device = 9 ORDER BY at LIMIT 1";

    assertThat(entries(advise(queries, "--json"), Kind.INDEX))
        .singleElement()
        .matches(index -> index.statements().size() == 2);
    assertThat(advise(LOOKUP, "--max-indexes=0").out())
        .contains("not improved", "--max-indexes")
        .doesNotContain("CREATE INDEX");
  }

  @Test
  void indexesThatShareAPrefixAreMerged() throws Exception {
    create(
        "wide",
        "SELECT i % 10 AS k, i AS x, -i AS y, repeat('.', 200) AS rest FROM generate_series(1, 200000) i");
    // Each alone gets an index that includes just its own column.
    String both =
        "SELECT sum(x) FROM app.wide WHERE k = 7; SELECT sum(y) FROM app.wide WHERE k = 7";

    assertThat(entries(advise(both, "--json"), Kind.INDEX))
        .singleElement()
        .satisfies(
            index ->
                assertThat(index.title()).matches("app.wide \\(k\\) INCLUDE \\((x, y|y, x)\\)"))
        .matches(index -> index.statements().size() == 2);
  }

  @Test
  void theLimitDoesNotPartAnIndexFromOneThatKeepsItHarmless() throws Exception {
    create(
        "late",
        "SELECT i AS at, i > 99900 AS due, (i - 1) / 10000 AS k FROM generate_series(1, 100000) i ORDER BY md5(i::text)");
    // With only an index on the order, the last one walks all of it, from page to page.
    String queries =
        "SELECT due FROM app.late ORDER BY at LIMIT 1;".repeat(4)
            + "SELECT due FROM app.late WHERE k = 9 ORDER BY at LIMIT 1";
    Invocation run = advise(queries, "--json", "--max-indexes=1");

    assertThat(titles(run, Kind.INDEX)).doesNotContain("app.late (at)");
    assertThat(run.out()).contains("An index would help");
  }

  @Test
  void theDearestStepIsFoundByTheClock() throws Exception {
    // One row costs far more than the thousands of the other table.
    String query =
        "WITH few AS MATERIALIZED (SELECT id FROM app.event WHERE id = 1 AND md5(repeat(note, 4000000)) <> '') SELECT count(*) FROM few, app.device";

    assertThat(advise(query, "--max-indexes=0").out())
        .contains("The time goes to an index scan of event");
  }

  @Test
  void aCapturesSearchPathHoldsForItsIndexesAndTheScriptNeedsNone() throws Exception {
    database.execute(
        "CREATE FUNCTION app.größe(int) RETURNS int IMMUTABLE LANGUAGE plpgsql AS 'BEGIN RETURN $1; END'");
    Path capture = folder.resolve("app.jsonl");
    try (Connection app =
        database.connectDpsub("dpsub.mode=off", "dpsub.capture=" + capture, "currentSchema=app")) {
      app.createStatement().execute("SELECT id FROM device WHERE größe(id) = 7 FOR UPDATE");
    }
    Path script = folder.resolve("indexes.sql");
    Invocation.on(reader.url(), folder, "advise", "--script=" + script, capture.toString());

    assertThat(Files.readString(script))
        .contains(
            "SET client_encoding = 'UTF8';",
            "-- app#1 (device: größe, id): ",
            "ON app.device (app.\"größe\"(id));");
  }

  @Test
  void anIndexThatSlowsAnotherStatementIsNotAdvised() throws Exception {
    // The planner expects the second one's rows all along the order, and they come last.
    String oldest = "SELECT note FROM app.event ORDER BY at LIMIT 1;";
    String late = "SELECT id FROM app.event WHERE id > 99000 ORDER BY at LIMIT 1";

    assertThat(titles(advise(oldest, "--json"), Kind.INDEX)).contains("app.event (at)");
    assertThat(titles(advise(oldest + late, "--json"), Kind.INDEX))
        .doesNotContain("app.event (at)");
  }

  @Test
  void theScriptBuildsAPartitionedTablesIndexAndNamesStayText() throws Exception {
    Path script = folder.resolve("indexes.sql");
    Path page = folder.resolve("advice.html");
    String query = "SELECT k FROM app.\"<b>;\nx\" WHERE \"it's\" = 'v77777'";
    advise(
        "-- name: <i>\n" + query + "; SELECT 'secret'::int FROM app.device",
        "--script=" + script,
        "--html=" + page);

    assertThat(Files.readString(page))
        .contains("&lt;b&gt;", "&lt;i&gt;", "--show-literals")
        .doesNotContain("<b>;", "<i>", "v77777", "secret");
    List<String> steps = Script.statements(Files.readString(script));
    assertThat(steps).hasSize(5).filteredOn(step -> step.contains("CONCURRENTLY")).hasSize(2);
    for (String step : steps) {
      database.execute(step);
    }
    String built =
        value(
            "SELECT indexrelid::regclass FROM pg_index JOIN pg_partitioned_table ON partrelid = indrelid WHERE indisvalid");
    assertThat(titles(advise(query, "--json"), Kind.INDEX)).isEmpty();
    database.execute("DROP INDEX " + built);
  }

  @Test
  void aTableOverTheLimitIsSampled() throws Exception {
    assertThat(advise(LOOKUP, "--max-copy=1MB").out())
        .contains("ON app.event (device);", "Scaled from a sample");
  }

  @Test
  void withoutACopyCandidatesAreListedAsNotMeasured() throws Exception {
    Path script = folder.resolve("indexes.sql");
    database.execute("REVOKE TEMPORARY ON DATABASE " + database.name() + " FROM PUBLIC");
    try {
      assertThat(advise(LOOKUP, "--script=" + script).out())
          .contains("not measured: app.event (device)", "TEMPORARY");
      assertThat(Script.statements(Files.readString(script))).isEmpty();
    } finally {
      database.execute("GRANT TEMPORARY ON DATABASE " + database.name() + " TO PUBLIC");
    }
    database.execute(
        "CREATE POLICY everyone ON app.event USING (true); ALTER TABLE app.event ENABLE ROW LEVEL SECURITY");
    try {
      assertThat(advise(LOOKUP).out()).contains("not measured: app.event (device)", "row security");
    } finally {
      database.execute(
          "DROP POLICY everyone ON app.event; ALTER TABLE app.event DISABLE ROW LEVEL SECURITY");
    }
  }

  @Test
  void theDriverRepairsAQueryAndADeleteIsLeftToAPerson() throws Exception {
    Invocation run =
        withLittleMemory(
            "-- name: query\nSELECT id" + ORPHANS + ";\n-- name: delete\nDELETE" + ORPHANS);

    assertThat(titles(run, Kind.DRIVER)).singleElement().asString().startsWith("query, by not-in");
    assertThat(entries(run, Kind.BY_HAND))
        .singleElement()
        .satisfies(change -> assertThat(change.sql()).contains("DELETE", "NOT EXISTS"));
  }

  @Test
  void noChangeByHandLosesALockingClause() throws Exception {
    String claim =
        "DELETE FROM app.device WHERE id IN (SELECT id" + ORPHANS + " FOR UPDATE SKIP LOCKED)";

    assertThat(withLittleMemory(claim).out()).contains("not-improved").doesNotContain("by-hand");
  }

  @Test
  void theDriverIsNotCreditedWithAnInsertThatItLeavesAlone() throws Exception {
    database.execute(
        """
        CREATE TABLE app.plain (id int);
        CREATE TABLE app.ruled (id int);
        CREATE RULE tell AS ON INSERT TO app.ruled DO ALSO NOTIFY ruled""");
    String insert = "-- name: %1$s\nINSERT INTO app.%1$s SELECT id" + ORPHANS + ";\n";
    Invocation run = withLittleMemory(insert.formatted("plain") + insert.formatted("ruled"));

    assertThat(titles(run, Kind.DRIVER)).singleElement().asString().startsWith("plain, by not-in");
    assertThat(run.out()).doesNotContain("dpsub tune");
  }

  @Test
  void anAggregateThatNeedsAnOrderIsToldSo() throws Exception {
    Invocation run =
        advise(
            """
            SELECT d.id, (SELECT array_agg(e.note) FROM app.event e WHERE e.id = d.id) FROM app.device d
            WHERE d.id <= 30 AND d.id + 200000 NOT IN (SELECT id FROM app.event, generate_series(1, 10))
            """,
            "--json",
            "--max-indexes=0");

    assertThat(entries(run, Kind.BY_HAND))
        .singleElement()
        .satisfies(
            change -> assertThat(change.sql()).contains("array_agg(e.note ORDER BY e.note)"));
  }

  @Test
  void missingStatisticsAreNamed() throws Exception {
    database.execute(
        "CREATE TABLE app.fresh WITH (autovacuum_enabled = off) AS TABLE app.device; GRANT SELECT ON app.fresh TO PUBLIC");

    assertThat(advise("SELECT count(*) FROM app.fresh").out())
        .contains("app.fresh has no statistics", "ANALYZE app.fresh;");
  }

  @Test
  void aCaptureHasSlowWritesAndCountsCalls() throws Exception {
    Path capture = folder.resolve("app.jsonl");
    database.execute(
        """
        CREATE FUNCTION app.dawdle() RETURNS trigger LANGUAGE plpgsql
        AS 'BEGIN PERFORM pg_sleep(0.01); RETURN NULL; END';
        CREATE TRIGGER dawdle AFTER UPDATE ON app.event EXECUTE FUNCTION app.dawdle()""");
    try (Connection app =
            database.connectDpsub(
                "dpsub.mode=off", "dpsub.capture=" + capture, "currentSchema=app");
        PreparedStatement update =
            app.prepareStatement("UPDATE event SET done = done WHERE device = ? ")) {
      update.setInt(1, -1);
      for (int call = 0; call < 4; call++) {
        assertThat(update.executeUpdate()).isZero();
      }
      app.createStatement().execute("SELECT count(*) FROM device");
    }

    Invocation run = Invocation.on(reader.url(), folder, "advise", "--json", capture.toString());
    assertThat(entries(run, Kind.INDEX))
        .singleElement()
        .matches(index -> index.statements().get(0).calls() == 4);
    assertThat(Invocation.on(reader.url(), folder, "tune", capture.toString()).err())
        .contains("left out: UPDATE");
  }

  @Test
  void withoutFilesTheServersCostliestStatementsGetValuesFromTheTables() throws Exception {
    assumeTrue(value("SHOW shared_preload_libraries").contains("pg_stat_statements"));
    database.execute(
        """
        CREATE EXTENSION pg_stat_statements;
        CREATE FUNCTION public.next(int) RETURNS int IMMUTABLE LANGUAGE plpgsql AS 'BEGIN RETURN $1 + 1; END'""");
    try (Connection connection = reader.connect();
        Statement statement = connection.createStatement()) {
      database.execute(
          "SELECT pg_stat_statements_reset(0, oid, 0) FROM pg_database WHERE datname = current_database()");
      statement.execute(
          "SELECT id FROM app.event WHERE note = 'Note 1' AND now() - interval '1 day' < now() LIMIT 3");
      statement.execute("SELECT id FROM app.event WHERE next(at) = 7");
    }

    assertThat(Invocation.on(reader.url(), folder, "advise").out())
        .contains(
            "ON app.event (note)",
            "ON app.event (public.next(at))",
            "values drawn from the tables");
  }

  @Test
  void itGivesWayToALockThatWritersWouldQueueBehind() throws Exception {
    FutureTask<Invocation> run =
        new FutureTask<>(() -> advise("SELECT count(*) FROM app.event a, app.event b, app.device"));
    new Thread(run).start();
    String held =
        "SELECT count(*) FROM pg_locks JOIN pg_stat_activity USING (pid) WHERE relation = 'app.event'::regclass AND application_name = 'dpsub measuring'";
    while (value(held).equals("0") && !run.isDone()) {
      Thread.sleep(20);
    }
    try (Connection migration = database.connect()) {
      migration.setAutoCommit(false);
      migration.createStatement().execute("SET lock_timeout = '60s'; LOCK app.event");

      assertThat(run.get().out()).contains("not timed", "gave way");
    }
  }

  @Test
  void whatAnEventTriggerWritesIsNeverCommitted() throws Exception {
    database.execute(
        """
        CREATE TABLE app.audit (tag text);
        CREATE FUNCTION app.audit() RETURNS event_trigger LANGUAGE plpgsql SECURITY DEFINER
          AS 'BEGIN INSERT INTO app.audit VALUES (tg_tag); END';
        CREATE EVENT TRIGGER audit ON ddl_command_end EXECUTE FUNCTION app.audit()""");
    try {
      String out = advise(LOOKUP).out();
      assertThat(value("SELECT count(*) FROM app.audit")).isEqualTo("0");
      assertThat(out).contains("not measured: app.event (device)", "write to app.audit");
    } finally {
      database.execute("DROP EVENT TRIGGER audit; DROP TABLE app.audit");
    }
  }

  @Test
  void noIndexIsPromisedThatASecurityBarrierKeepsOut() throws Exception {
    database.execute(
        "CREATE VIEW app.guarded WITH (security_barrier) AS SELECT id, note FROM app.event WHERE note <> '';"
            + "GRANT SELECT ON app.guarded TO "
            + reader.name());
    // The first proposes the index. Behind the barrier, lower() may not see the table's rows.
    String both =
        "SELECT id FROM app.event WHERE lower(note) = 'note 7'; SELECT id FROM app.guarded WHERE lower(note) = 'note 7'";

    assertThat(entries(advise(both, "--json"), Kind.INDEX))
        .flatExtracting(Recommendation::statements)
        .extracting(Recommendation.Gain::statement)
        .containsOnly("queries#1");
  }

  @Test
  void aFailedCopyShowsNoValueOnThePage() throws Exception {
    // A sample runs the conditions on rows that the statement never gets to.
    create(
        "mixed",
        "SELECT i % 10000 AS k, CASE WHEN i < 90000 THEN '1' ELSE 'secret' END AS v FROM generate_series(1, 100000) i");
    Path page = folder.resolve("advice.html");
    advise(
        "SELECT k FROM app.mixed WHERE k = 4711 AND v::int = 1 LIMIT 8",
        "--max-copy=1MB",
        "--html=" + page);

    assertThat(Files.readString(page)).contains("SQLSTATE 22P02").doesNotContain("secret");
  }

  @Test
  void theBudgetEndsAWaitForALockWhileTheWorkloadIsRead() throws Exception {
    try (Connection migration = database.connect()) {
      migration.setAutoCommit(false);
      migration.createStatement().execute("LOCK app.event");
      String typed = "-- parameters: 'x'\nSELECT id FROM app.event WHERE note = ?;\n";
      Invocation run = advise(typed + typed, "--json", "--budget=1s");
      assertThat(entries(run, Kind.FAILED)).hasSize(2);
      assertThat(run.exitCode()).isEqualTo(ExitCode.FAILED);
    }
  }

  @Test
  void theBudgetEndsAWaitForAnotherMeasurement() throws Exception {
    try (Connection other = database.connect();
        MeasuringTransaction held = SideConnection.beginOn(other, null, List.of())) {
      assertThat(advise(LOOKUP, "--budget=1s").out()).contains("Stopped early: the budget ran out");
      String join = "SELECT count(*) FROM app.event e JOIN app.device d ON d.id = e.device";
      Path file = Files.writeString(folder.resolve("join.sql"), join);
      assertThat(Invocation.on(reader.url(), folder, "tune", "--budget=2s", file.toString()).out())
          .contains("not tuned: the budget ran out");
      assertThat(held.stopped()).isNull();
    }
  }

  @Test
  void theBudgetEndsTheRunAndBadOptionsAreRefused() throws Exception {
    Invocation run = advise(LOOKUP, "--budget=1ms");

    assertThat(run.out()).contains("Stopped early: the budget ran out");
    assertThat(run.exitCode()).isEqualTo(ExitCode.FAILED);
    assertThat(advise(LOOKUP, "--max-copy=lots").exitCode()).isEqualTo(ExitCode.BAD_INPUT);
    assertThat(advise(LOOKUP, "--script=" + folder.resolve("queries.sql")).err())
        .contains("not written among the queries");
  }

  private static void create(String table, String rows) throws SQLException {
    database.execute(
        "CREATE TABLE app.%1$s AS %2$s; ANALYZE app.%1$s; GRANT SELECT ON app.%1$s TO PUBLIC"
            .formatted(table, rows));
  }

  private Invocation advise(String queries, String... options) throws IOException {
    Path file = Files.writeString(folder.resolve("queries.sql"), queries);
    return Invocation.on(
        reader.url(),
        folder,
        "advise",
        Stream.concat(Stream.of(options), Stream.of(file.toString())).toArray(String[]::new));
  }

  /** So that the server cannot hash a NOT IN. */
  private Invocation withLittleMemory(String queries) throws IOException, SQLException {
    database.execute("ALTER ROLE " + reader.name() + " SET work_mem = '64kB'");
    try {
      return advise(queries, "--json", "--max-indexes=0");
    } finally {
      database.execute("ALTER ROLE " + reader.name() + " RESET work_mem");
    }
  }

  private static List<Recommendation> entries(Invocation run, Kind kind) {
    assertThat(run.out()).as(run.err()).isNotEmpty();
    return new Gson()
        .fromJson(run.out(), AdviceReport.class).advice().stream()
            .filter(entry -> entry.kind() == kind)
            .toList();
  }

  private static List<String> titles(Invocation run, Kind kind) {
    return entries(run, kind).stream().map(Recommendation::title).toList();
  }

  private static String state() throws SQLException {
    return value(
        "SELECT (SELECT (count(*), sum(xmax::text::bigint)) FROM app.event)::text || (SELECT count(*) FROM app.device) || (SELECT count(*) FROM pg_class WHERE relpersistence <> 't')");
  }

  private static String value(String sql) throws SQLException {
    try (Connection connection = database.connect();
        ResultSet row = connection.createStatement().executeQuery(sql)) {
      assertThat(row.next()).isTrue();
      return row.getString(1);
    }
  }
}
