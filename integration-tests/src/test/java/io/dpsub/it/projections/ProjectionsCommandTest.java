package io.dpsub.it.projections;

import static io.dpsub.it.jdbc.Queries.column;
import static io.dpsub.it.jdbc.Queries.execute;
import static io.dpsub.it.projections.Sales.command;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dpsub.cli.Dpsub;
import io.dpsub.it.cli.Invocation;
import io.dpsub.it.clients.PgBouncer;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import io.dpsub.stats.RelationName;
import io.dpsub.stats.SessionContext;
import io.dpsub.stats.TableProjection;
import io.dpsub.stats.collect.StatisticsCollector;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.io.IOUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProjectionsCommandTest extends WithSales {
  private void assertNoTrace() throws SQLException {
    assertThat(
            column(
                connection,
                "SELECT nspname FROM pg_namespace WHERE nspname = 'dpsub' UNION ALL SELECT tgname FROM pg_trigger WHERE NOT tgisinternal"))
        .isEmpty();
  }

  @Test
  void createListMaintainAndDrop() throws SQLException {
    partitioned();
    Sales.create(owner, "ORDER", "\uFEFF/* all */ select COUNT(*)\r\nfrom Sale;");
    run("INSERT INTO sale " + Sales.rows(1, 7));
    assertThat(command(owner, "list", "sales").out()).containsPattern("sales +\\d+ KB +7 +fresh");
    assertThat(command(owner, "maintain").out()).containsPattern("order +\\d+ KB +0 +fresh");
    assertThat(command(owner, "create", "sales", Sales.QUERY).err()).contains("exists already");
    assertThat(command(owner, "drop", "sales").exitCode()).isZero();
    assertThat(value("SELECT sum(weight) FROM dpsub.order")).isEqualTo("257");
    assertThat(command(owner, "drop", "sales").err()).contains("there is no projection sales");
    assertThat(command(owner, "drop", "order").out()).contains("There are no projections");
    assertNoTrace();
  }

  @Test
  void thePrintedScriptInstallsAStaleProjection() throws SQLException {
    run("CREATE TABLE sale " + Sales.COLUMNS);
    String script = command(owner, "create", "sales", Sales.QUERY, "--print").out();
    assertNoTrace();
    run(
        """
        CREATE FUNCTION wrong(int, numeric) RETURNS numeric LANGUAGE sql AS 'SELECT 0.0';
        CREATE OPERATOR * (FUNCTION = wrong, LEFTARG = int, RIGHTARG = numeric)""");
    run(script + "DROP FUNCTION wrong CASCADE; INSERT INTO sale " + Sales.rows(1, 50));
    Sales.assertStale(connection);
    assertExactOnceMaintained();
    run("INSERT INTO sale " + Sales.rows(1, 50));
    assertExact();
  }

  @Test
  void oneInFormat1KeepsWorkingBesideANewOne() throws Exception {
    run("CREATE TABLE sale " + Sales.COLUMNS);
    run(IOUtils.toString(getClass().getResource("format-1.sql"), StandardCharsets.UTF_8));
    Sales.create(owner, "newer", "SELECT count(*) FROM sale GROUP BY note");
    Sales.maintain(connection);
    run("INSERT INTO sale " + Sales.rows(1, 50));
    Invocation listed = command(owner, "list");
    assertThat(listed.out())
        .containsPattern("(?s)newer +\\d+ KB +50 +fresh.*sales +\\d+ KB +50 +fresh");
    assertThat(listed.err()).contains("sales is in format 1").doesNotContain("newer");
    assertExactOnceMaintained();
    try (StatisticsCollector statistics = Sales.statistics(owner)) {
      RelationName sale = new RelationName("public", "sale");
      assertThat(
              statistics
                  .catalog(SessionContext.LOGIN, Duration.ofSeconds(30))
                  .tables(Set.of(sale))
                  .get(sale)
                  .projections())
          .hasSize(2)
          .allMatch(TableProjection::fresh)
          .allSatisfy(
              each -> run("SELECT " + each.definition().version() + " FROM dpsub." + each.name()));
    }
    command(owner, "drop", "sales");
    command(owner, "drop", "newer");
    assertNoTrace();
  }

  @Test
  void maintainFollowsAColumnToItsNewType() throws SQLException {
    plain();
    run(
        "ALTER TABLE sale ALTER qty TYPE bigint, ALTER kind TYPE varchar(30); INSERT INTO sale (kind) VALUES (repeat('k', 30))");
    assertThat(command(database, "maintain").exitCode()).isZero();
    assertExact();
    assertThat(value("SELECT viewowner FROM pg_views WHERE viewname = 'sales'"))
        .isEqualTo(owner.name());
    run("ALTER TABLE sale ALTER qty TYPE float8");
    assertThat(command(owner, "maintain").exitCode()).isEqualTo(1);
  }

  @Test
  void aPartitionThatIsReadRawDoesNotHideANewType() throws SQLException {
    partitioned();
    run("ALTER TABLE sale_a SET UNLOGGED; ALTER TABLE sale ALTER qty TYPE bigint");
    assertThat(command(owner, "maintain").out()).contains("covers 3 of 4 partitions");
    assertExact();
  }

  @Test
  void oneThatCannotBeMaintainedHoldsUpNoOther() throws SQLException {
    plain();
    Sales.create(owner, "damaged", "SELECT count(*) FROM sale");
    run("DROP TABLE dpsub.damaged__changes CASCADE; TRUNCATE sale");
    Invocation maintained = command(owner, "maintain");
    assertThat(maintained.exitCode()).isEqualTo(1);
    assertThat(maintained.err()).contains("damaged__changes");
    assertExact();
  }

  @Test
  void expressionsAndOddNamesStayWhatTheyAre() throws SQLException {
    run(
        """
        CREATE SCHEMA other;
        CREATE TABLE other."It's %s {{name}}" ("a""\\b" char(3) COLLATE "POSIX", leaf timestamptz, "user" int, n numeric(4, 1));
        INSERT INTO other."It's %s {{name}}" VALUES ('x', '2020-03-04 05:06Z', 2147483647, 1)""");
    String table = "other.\"It's %s {{name}}\" t";
    Sales.create(
        owner,
        "odd",
        """
        SELECT t."a""\\b", date_trunc('month', leaf AT TIME ZONE 'UTC') AS month, extract(year FROM leaf AT TIME ZONE 'UTC'), n, max(n),
          sum("user"::bigint * "user"), sum(CASE WHEN "a""\\b" IN ('x', '100%') THEN n ELSE 0 END), count(leaf)
        FROM\s"""
            + table
            + " GROUP BY 1, month, 3, n");
    run("INSERT INTO other.\"It's %s {{name}}\" SELECT * FROM " + table);
    assertThat(
            value(
                "SELECT concat_ws('|', key1, pg_collation_for(key1), key2, key3, key4, sum(sum1), sum(sum2), sum(count3)) FROM dpsub.odd GROUP BY key1, key2, key3, key4"))
        .isEqualTo("x  |\"POSIX\"|2020-03-01 00:00:00|2020|1.0|9223372028264841218|2.0|2");
  }

  @Test
  void refusalsNameThePartAndTheReason() throws SQLException {
    run(
        """
        CREATE DOMAIN cents AS int; CREATE COLLATION own FROM "C";
        CREATE TABLE t (a int, f float8, n numeric, z timestamptz, c cents, s text COLLATE own, "$dpsub$" int);
        CREATE UNLOGGED TABLE u (a int); CREATE VIEW v AS TABLE t;
        CREATE TABLE p (a int); CREATE TABLE child () INHERITS (p);
        CREATE TABLE r (a int); ALTER TABLE r ENABLE ROW LEVEL SECURITY""");
    for (String each :
        """
        SELECT min(a) FROM t | min(a) cannot be taken back
        SELECT sum(f) FROM t | sum(f) would drift
        SELECT sum(a * a) FROM t | a * a can overflow
        SELECT sum(n * 2) FROM t | n * 2 can overflow
        SELECT sum(1 / a) FROM t | 1 / a is not known to be immutable
        SELECT sum(a::numeric(2)) FROM t | a::numeric(2) is not known
        SELECT count(DISTINCT a) FROM t | count(DISTINCT a) has DISTINCT
        SELECT public.sum(a) FROM t | public.sum(a) is not a key, or
        SELECT count(*) FROM t GROUP BY n | n is no key
        SELECT count(*) FROM t GROUP BY f | f is no key
        SELECT count(*) FROM t GROUP BY z::date | z::date is not known
        SELECT count(*) FROM t GROUP BY date_trunc('day', z) | date_trunc('day', z) is not known
        SELECT count(*) FROM t GROUP BY c | c has a type that is not built in
        SELECT count(*) FROM t GROUP BY s | s has a collation
        SELECT count("$dpsub$") FROM t | $dpsub is how
        SELECT count(x) FROM t | x is not a column
        SELECT count(*) FROM t WHERE a = 1 | WHERE belongs in the queries
        SELECT count(*) FROM t, u | must read one table
        DELETE FROM t | is not one SELECT
        SELECT count(*) FROM u | u is unlogged
        SELECT count(*) FROM v | v is not a table
        SELECT count(*) FROM p | p is an inheritance parent
        SELECT count(*) FROM r | r has row security
        SELECT count(*) FROM gone | gone does not exist"""
            .lines()
            .toList()) {
      String[] sides = each.split(" \\| ");
      Invocation refused = command(owner, "create", "x", sides[0]);
      assertThat(refused.err()).contains(sides[1]);
      assertThat(refused.exitCode()).isEqualTo(2);
    }
    List<String> wide = IntStream.range(0, 201).mapToObj(i -> "c" + i).toList();
    run("CREATE TABLE w (" + String.join(" numeric(9), ", wide) + " numeric(9))");
    String sums =
        wide.stream()
            .map(each -> each + (each.endsWith("9") ? "), sum(" : " + "))
            .collect(Collectors.joining("", "SELECT sum(", "1) FROM w"));
    assertThat(command(owner, "create", "x", sums).err()).contains("reads over 200 columns");
    assertThat(command(owner, "create", "x", "SELECT count(other.a) FROM t -- no alias").err())
        .contains("missing FROM-clause entry");
    assertThat(command(owner, "create", "a__b", "SELECT count(*) FROM t").err())
        .contains("single underscores");
    assertNoTrace();
  }

  @Test
  void aFailedCreateLeavesNothing() throws SQLException {
    database.execute("CREATE TABLE sale " + Sales.COLUMNS + "; GRANT SELECT ON sale TO PUBLIC");
    assertThat(command(owner, "create", "sales", Sales.QUERY).err())
        .contains("sale has another owner");
    assertNoTrace();

    database.execute("CREATE PUBLICATION everything FOR ALL TABLES");
    String refusal = command(database, "create", "sales", Sales.QUERY).err();
    database.execute("DROP PUBLICATION everything");
    assertThat(refusal).contains("a publication would include");
    assertNoTrace();

    // The sum passes the greatest numeric, after the trigger has been committed.
    database.execute("INSERT INTO sale (loose) VALUES (9e131071), (9e131071)");
    assertThat(command(database, "create", "sales", Sales.QUERY).err()).contains("overflows");
    assertNoTrace();
  }

  @Test
  void aCreateThatLosesItsConnectionLeavesNothingThoughAReaderIsInTheWay() throws Exception {
    run("CREATE TABLE sale " + Sales.COLUMNS);
    // The build's last DDL comes after the trigger has been committed.
    database.execute(
        """
      CREATE FUNCTION die() RETURNS event_trigger LANGUAGE plpgsql AS 'BEGIN
        IF EXISTS (SELECT FROM pg_event_trigger_ddl_commands() WHERE object_identity = ''dpsub.sales__state'')
            AND EXISTS (SELECT FROM pg_trigger WHERE NOT tgisinternal) THEN
          PERFORM pg_terminate_backend(pg_backend_pid()), pg_sleep(60);
        END IF;
      END';
      CREATE EVENT TRIGGER die ON ddl_command_end WHEN TAG IN ('ALTER TABLE') EXECUTE FUNCTION die()""");
    try (Connection reader = snapshot(owner)) {
      execute(reader, "TABLE sale");
      CompletableFuture<Invocation> create =
          CompletableFuture.supplyAsync(() -> command(owner, "create", "sales", Sales.QUERY));
      awaitWaitFor(reader, create);
      reader.commit();
      assertThat(create.get().exitCode()).isNotZero();
    }
    assertNoTrace();
  }

  @Test
  void aKilledCreateLeavesNothing() throws Exception {
    run("CREATE TABLE sale " + Sales.COLUMNS);
    // The build's last DDL waits for this test, after the trigger has been committed.
    database.execute(
        """
        CREATE FUNCTION held() RETURNS event_trigger LANGUAGE plpgsql SET lock_timeout = 0 AS 'BEGIN
          IF EXISTS (SELECT FROM pg_event_trigger_ddl_commands() WHERE object_identity = ''dpsub.sales__state'')
              AND EXISTS (SELECT FROM pg_trigger WHERE NOT tgisinternal) THEN
            PERFORM pg_advisory_xact_lock(1);
          END IF;
        END';
        CREATE EVENT TRIGGER held ON ddl_command_end WHEN TAG IN ('ALTER TABLE') EXECUTE FUNCTION held()""");
    try (Connection holder = snapshot(owner)) {
      execute(holder, "SELECT pg_advisory_xact_lock(1)");
      Process create =
          new ProcessBuilder(
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                  "-cp",
                  System.getProperty("java.class.path"),
                  Dpsub.class.getName(),
                  "projections",
                  "--url",
                  owner.url(),
                  "create",
                  "sales",
                  Sales.QUERY)
              .start();
      try {
        awaitWaitFor(holder, create.onExit());
        assertThat(value("SELECT count(*) FROM pg_trigger WHERE NOT tgisinternal")).isEqualTo("1");
      } finally {
        create.destroyForcibly().waitFor();
      }
    }
    while (!value(
            "SELECT count(*) FROM pg_stat_activity WHERE usename = user AND application_name = 'dpsub'")
        .equals("0")) {
      run("SELECT pg_sleep(0.01)");
    }
    assertNoTrace();
  }

  @Test
  void noSettingStaysWithAPoolersConnections(@TempDir Path directory) throws Exception {
    try (TestDatabase own = TestServer.shared().createDatabase();
        PgBouncer bouncer = new PgBouncer(own, directory, 3)) {
      own.execute(
          "ALTER DATABASE %s SET statement_timeout = '1h'; CREATE TABLE sale %s"
              .formatted(own.name(), Sales.COLUMNS));
      String url =
          own.url().replace(own.host() + ":" + own.port(), bouncer.address())
              + "&prepareThreshold=0";
      Invocation created =
          Invocation.on(url, own.stateDir(), "projections", "create", "sales", Sales.QUERY);
      assertThat(created.out()).as(created.err()).contains("fresh");
      try (Connection first = DriverManager.getConnection(url);
          Connection second = DriverManager.getConnection(url);
          Connection third = DriverManager.getConnection(url)) {
        for (Connection each : List.of(first, second, third)) {
          each.setAutoCommit(false);
          assertThat(column(each, "SHOW statement_timeout")).containsExactly("1h");
          assertThat(column(each, "SHOW client_connection_check_interval")).containsExactly("0");
        }
      }
    }
  }

  private void awaitWaitFor(Connection holder, Future<?> command) throws SQLException {
    String waiting =
        "SELECT pid FROM pg_locks WHERE NOT granted AND "
            + column(holder, "SELECT pg_backend_pid()").get(0)
            + " = ANY (pg_blocking_pids(pid))";
    while (!command.isDone() && column(connection, waiting).isEmpty()) {
      run("SELECT pg_sleep(0.01)");
    }
  }

  @Test
  void dropLeavesNoTriggerThatMaintenanceWasJustInstalling() throws Exception {
    plain();
    run("DROP TRIGGER dpsub_projection_sales ON sale");
    // However slow this test is, the drop is still in its first try when the step commits.
    database.execute(
        """
        CREATE FUNCTION patient() RETURNS event_trigger LANGUAGE plpgsql AS 'BEGIN SET LOCAL lock_timeout = 0; END';
        CREATE EVENT TRIGGER patient ON ddl_command_start WHEN TAG IN ('DROP VIEW') EXECUTE FUNCTION patient()""");
    try (Connection step = owner.connect()) {
      execute(step, "BEGIN; SELECT dpsub.sales__maintain('arm ' || 'sale'::regclass::oid)");
      CompletableFuture<Invocation> drop =
          CompletableFuture.supplyAsync(() -> command(owner, "drop", "sales"));
      awaitWaitFor(step, drop);
      execute(step, "COMMIT");
      assertThat(drop.get().exitCode()).isZero();
    }
    run("INSERT INTO sale " + Sales.rows(1, 1));
    assertNoTrace();
  }

  @Test
  void itsSchemaDoesNotBecomeARolesDefault() throws SQLException {
    run("CREATE TABLE sale " + Sales.COLUMNS);
    String script = command(owner, "create", "sales", Sales.QUERY, "--print").out();
    assertThatThrownBy(() -> database.execute("BEGIN; CREATE ROLE dpsub;" + script + "ROLLBACK"))
        .hasMessageContaining("the role dpsub");
  }

  @Test
  void aTableThatCitusDistributesIsRefused() throws SQLException {
    plain();
    String catalog = "SET allow_system_table_mods = on; ";
    database.execute(
        catalog
            + "CREATE TABLE pg_catalog.pg_dist_partition AS SELECT 'sale'::regclass AS logicalrelid; GRANT SELECT ON pg_dist_partition TO PUBLIC");
    try {
      assertThat(command(owner, "create", "more", Sales.QUERY).err())
          .contains("distributed by Citus");
      Sales.assertStale(connection);
    } finally {
      database.execute(catalog + "DROP TABLE pg_dist_partition");
    }
  }

  @Test
  void aBuildGivesWayToAnOpenWriter() throws SQLException {
    plain();
    run("ALTER TABLE sale DISABLE TRIGGER USER");
    try (Connection writer = snapshot(owner);
        Statement call = connection.createStatement()) {
      execute(writer, "INSERT INTO sale " + Sales.rows(1, 5));
      call.execute("CALL dpsub.maintain()");
      assertThat((Throwable) call.getWarnings()).hasMessageContaining("gave way to a lock");
      writer.commit();
    }
    assertExactOnceMaintained();
  }
}
