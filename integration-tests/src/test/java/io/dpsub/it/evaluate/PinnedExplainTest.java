package io.dpsub.it.evaluate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.dpsub.evaluate.explain.Explained;
import io.dpsub.evaluate.explain.PinnedExplain;
import io.dpsub.evaluate.explain.ServerPlan;
import io.dpsub.it.clients.PgBouncer;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import io.dpsub.pin.BoundValues;
import io.dpsub.pin.Pin;
import io.dpsub.sql.text.RewrittenSql;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PinnedExplainTest {
  private static final long MS = 1_000_000;
  private static final long AMPLE = 60_000 * MS;
  private static final String ENDLESS = "SELECT count(*) FROM item a, item b, item c, item d";

  private static TestServer server;
  private static TestDatabase database;

  @BeforeAll
  static void start() throws Exception {
    server = TestServer.own();
    database = Shelves.create(server);
  }

  @AfterAll
  static void stop() throws Exception {
    if (server != null) {
      database.close();
      server.close();
    }
  }

  @Test
  void neitherAPassedDeadlineNorAnErrorIsLoggedOrHarmsTheTransaction() throws Exception {
    int logged = server.process().log().length();
    try (Connection connection = begin(database.connect())) {
      connection
          .createStatement()
          .execute("SET LOCAL parallel_setup_cost = 0; SET LOCAL min_parallel_table_scan_size = 0");
      RewrittenSql endless = sql(ENDLESS, 0);
      PinnedExplain explain = new PinnedExplain(connection, endless, false, BoundValues.NONE);

      assertThat(explain.analyze(Pin.NONE, sql("SELECT 1 / (id - 7) FROM item", 0), AMPLE))
          .isEqualTo(new Explained.Failed("22012", "division by zero"));
      assertThat(explain.analyze(Pin.NONE, endless, 100 * MS)).isEqualTo(new Explained.Overran());
      assertThat(explain.prepare(Pin.NONE, endless, AMPLE, 100 * MS).run())
          .isEqualTo(new Explained.Overran());
      assertThat(rows(explain.analyze(Pin.NONE, sql("TABLE pair", 0), AMPLE))).isEqualTo(200);
      assertThat(one(connection, "SHOW statement_timeout")).isEqualTo("0");
    }
    assertThat(server.process().log().substring(logged)).doesNotContain("ERROR");
  }

  @ParameterizedTest
  @ValueSource(strings = {"extended", "simple"})
  void valuesKeepTheirTypesAndAreNeverPartOfTheText(String protocol) throws Exception {
    RewrittenSql query =
        sql(
            """
            SELECT FROM pair WHERE score <= ? AND first = ANY (?) AND date '2020-01-01' + score > ?
            AND timestamp '2020-01-02' > ? AND ?::int IS NULL AND length(?) = 14 AND ? = 1.50
            AND '{"a": 1}'::jsonb ?? 'a' AND {fn abs(-1)} = 1""",
            7);
    BoundValues values =
        BoundValues.of(
            Arrays.asList(
                5L,
                new int[] {1, 2, 3, 4, 9},
                LocalDate.of(2020, 1, 2),
                Timestamp.valueOf("2020-01-01 10:00:00"),
                null,
                "'); $$ \\\"{,} ?",
                new BigDecimal("1.5")));
    try (Connection connection = begin(database.connect("preferQueryMode=" + protocol))) {
      PinnedExplain explain = new PinnedExplain(connection, query, true, values);
      assertThat(rows(explain.analyze(Pin.NONE, query, AMPLE))).isEqualTo(3);
      assertThat(rows(explain.prepare(Pin.NONE, query, AMPLE, AMPLE).run())).isEqualTo(3);

      RewrittenSql repeating =
          new RewrittenSql("SELECT FROM pair WHERE ? > score AND score > ? - 3", List.of(0, 0));
      assertThat(rows(explain.analyze(Pin.NONE, repeating, AMPLE))).isEqualTo(2);
    }
  }

  @Test
  void aPreparedStatementGetsThePlanThatTheServerSettlesOn() throws Exception {
    database.execute(
        "CREATE TABLE wide AS SELECT g AS id FROM generate_series(1, 50000) g;"
            + " CREATE UNIQUE INDEX ON wide (id); ANALYZE wide");
    try (Connection connection = begin(database.connect())) {
      RewrittenSql lookup = sql("SELECT FROM wide WHERE id = ?", 1);
      PinnedExplain explain =
          new PinnedExplain(connection, lookup, true, BoundValues.of(List.of(3)));
      assertThat(explain.prepare(Pin.NONE, lookup, AMPLE, 0).generic()).isTrue();
      RewrittenSql range = sql("SELECT FROM wide WHERE id < ?", 1);
      assertThat(explain.prepare(Pin.NONE, range, AMPLE, 0).generic()).isFalse();
    }
  }

  @Test
  void aPlansShapeIsTheSameWhetherItRanOrNot() throws Exception {
    try (Connection connection = begin(database.connect())) {
      RewrittenSql query = sql(Shelves.COUNT + "5 GROUP BY a.label ORDER BY 1", 0);
      PinnedExplain explain = new PinnedExplain(connection, query, false, BoundValues.NONE);
      int planned = ((ServerPlan) explain.plan(Pin.NONE, query, AMPLE)).shape();
      assertThat(((ServerPlan) explain.analyze(Pin.NONE, query, AMPLE)).shape()).isEqualTo(planned);
      connection.createStatement().execute("SET LOCAL enable_hashjoin = off");
      assertThat(((ServerPlan) explain.plan(Pin.NONE, query, AMPLE)).shape()).isNotEqualTo(planned);
    }
  }

  @Test
  void aCompiledPlanIsAnotherShape() throws Exception {
    try (Connection connection = begin(database.connect())) {
      assumeTrue(one(connection, "SELECT pg_jit_available()").equals("t"), "the server has no JIT");
      RewrittenSql query = sql(Shelves.COUNT + 5, 0);
      PinnedExplain explain = new PinnedExplain(connection, query, false, BoundValues.NONE);
      int interpreted = ((ServerPlan) explain.plan(Pin.NONE, query, AMPLE)).shape();
      connection.createStatement().execute("SET LOCAL jit_above_cost = 0");
      assertThat(((ServerPlan) explain.plan(Pin.NONE, query, AMPLE)).shape())
          .isNotEqualTo(interpreted);
    }
  }

  @Test
  void aWaitForALockIsNoVerdictOnThePlan() throws Exception {
    try (Connection holder = begin(database.connect());
        Connection connection = begin(database.connect())) {
      holder.createStatement().execute("LOCK pair");
      connection.createStatement().execute("SET LOCAL lock_timeout = 1");
      RewrittenSql query = sql("TABLE pair", 0);
      PinnedExplain explain = new PinnedExplain(connection, query, false, BoundValues.NONE);
      assertThatThrownBy(() -> explain.analyze(Pin.NONE, query, AMPLE))
          .isInstanceOfSatisfying(
              SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("55P03"));
    }
  }

  @Test
  void aPoolersNextClientFindsNothingLeft(@TempDir Path directory) throws Exception {
    try (PgBouncer bouncer = new PgBouncer(database, directory)) {
      String url =
          database
              .url("prepareThreshold=0")
              .replace(database.host() + ":" + database.port(), bouncer.address());
      try (Connection connection = begin(DriverManager.getConnection(url));
          Connection next = DriverManager.getConnection(url)) {
        RewrittenSql query = sql(ENDLESS + " WHERE a.label <> ?", 1);
        PinnedExplain explain =
            new PinnedExplain(connection, query, true, BoundValues.of(List.of("secret")));
        assertThat(explain.prepare(Pin.NONE, query, AMPLE, 50 * MS).run())
            .isEqualTo(new Explained.Overran());
        connection.rollback();

        String left =
            "SELECT concat((SELECT count(*) FROM pg_prepared_statements WHERE from_sql),"
                + " current_setting('dpsub.values'), current_setting('dpsub.sql'),"
                + " current_setting('dpsub.outcome'), current_setting('statement_timeout'))";
        assertThat(one(next, left)).isEqualTo("00");
      }
    }
  }

  private static Connection begin(Connection connection) throws SQLException {
    connection.setAutoCommit(false);
    return connection;
  }

  private static RewrittenSql sql(String text, int markers) {
    return new RewrittenSql(text, IntStream.range(0, markers).boxed().toList());
  }

  private static double rows(Explained explained) {
    assertThat(explained).isInstanceOf(ServerPlan.class);
    return ((ServerPlan) explained).root().rows();
  }

  private static String one(Connection connection, String sql) throws SQLException {
    try (ResultSet row = connection.createStatement().executeQuery(sql)) {
      row.next();
      return row.getString(1);
    }
  }
}
