package io.dpsub.it.projections;

import static io.dpsub.it.jdbc.Queries.column;
import static io.dpsub.it.jdbc.Queries.execute;
import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.advisor.Advisor;
import io.dpsub.config.Options;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestRole;
import io.dpsub.it.server.TestServer;
import io.dpsub.monitor.Monitor;
import io.dpsub.optimizer.Optimizable;
import io.dpsub.optimizer.Optimizer;
import io.dpsub.sql.text.StatementText;
import io.dpsub.stats.SessionContext;
import io.dpsub.stats.collect.StatisticsCollector;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Statements are answered from projections as they are written, and from the table otherwise. */
class ThroughTheDriverTest {
  private static final Monitor MONITOR = Monitor.global();
  private static final String TOTAL = "SELECT sum(qty) + count(*) FROM sale";
  private static final String ALWAYS = "dpsub.mode=always";

  private static TestDatabase database;

  /** May read and write the table, and not maintain its projection. */
  private TestRole application;

  private Connection admin;

  @BeforeAll
  static void load() throws SQLException {
    database = TestServer.shared().createDatabase();
    database.execute(
        "CREATE TABLE sale "
            + Sales.COLUMNS
            + "; INSERT INTO sale "
            + Sales.rows(1, 200_000)
            + "; CREATE TABLE shop AS SELECT i AS id, i % 2 AS region FROM generate_series(0, 2) i; ANALYZE; GRANT ALL ON sale, shop TO PUBLIC");
    Sales.create(database, "sales", "SELECT sum(qty), sum(price) FROM sale GROUP BY shop, kind");
  }

  @AfterAll
  static void drop() {
    database.close();
  }

  @BeforeEach
  void connect() throws SQLException {
    application = database.createRole();
    admin = database.connect();
  }

  @AfterEach
  void disconnect() throws SQLException {
    Sales.maintain(admin);
    admin.close();
  }

  /** Checks the answer too. */
  private boolean isProjected(Connection connection, String sql) throws SQLException {
    long before = MONITOR.getAnsweredByProjection();
    assertThat(column(connection, sql)).isEqualTo(column(admin, sql));
    return MONITOR.getAnsweredByProjection() > before;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT count(*) FROM sale",
        "SELECT avg(price) FROM sale JOIN shop p ON p.id = shop GROUP BY region ORDER BY region",
        "SELECT count(*) + sum(amount) FROM (SELECT kind, qty AS amount FROM sale WHERE shop = 1) s GROUP BY kind ORDER BY 1",
        "WITH s AS (SELECT * FROM sale) SELECT count(*) + sum(qty) FROM s",
        "WITH totals AS (SELECT shop, sum(price) AS total FROM sale GROUP BY 1) SELECT max(total) FROM totals",
        "SELECT sum(price) FROM (SELECT price FROM sale WHERE shop = 1 UNION ALL SELECT price FROM sale) s"
      })
  void statementsAreAnsweredAsTheyAreWritten(String sql) throws SQLException {
    try (Connection connection = application.connectDpsub(ALWAYS)) {
      assertThat(isProjected(connection, sql)).isTrue();
    }
  }

  @Test
  void aTransactionSeesItsOwnWritesAndASerializableOneReadsTheTable() throws SQLException {
    long fallbacks = MONITOR.getFallbacks();
    try (Connection connection = application.connectDpsub(ALWAYS)) {
      long total = Long.parseLong(column(connection, TOTAL).get(0));
      long answered = MONITOR.getAnsweredByProjection();
      connection.setAutoCommit(false);
      execute(connection, "INSERT INTO sale (qty) VALUES (9)");
      assertThat(column(connection, TOTAL)).containsExactly("" + (total + 10));
      assertThat(MONITOR.getAnsweredByProjection()).isEqualTo(answered + 1);
      connection.rollback();
      execute(connection, "SET TRANSACTION ISOLATION LEVEL SERIALIZABLE");
      assertThat(isProjected(connection, TOTAL)).isFalse();
      connection.rollback();
      assertThat(isProjected(connection, TOTAL)).isTrue();
    }
    assertThat(MONITOR.getFallbacks()).isEqualTo(fallbacks);
  }

  @Test
  void aStaleOneCostsOneErrorAndIsCounted() throws SQLException {
    try (Connection connection = application.connectDpsub(ALWAYS)) {
      assertThat(isProjected(connection, TOTAL)).isTrue();
      long fallbacks = MONITOR.getFallbacks();
      long stale = MONITOR.getStaleProjections();
      execute(admin, "ALTER TABLE sale DISABLE TRIGGER USER; INSERT INTO sale (qty) VALUES (1)");
      for (int run = 0; run < 3; run++) {
        assertThat(isProjected(connection, TOTAL)).isFalse();
      }
      assertThat(MONITOR.getFallbacks()).isLessThanOrEqualTo(fallbacks + 1);
      assertThat(MONITOR.getStaleProjections()).isEqualTo(stale + 1);
    }
  }

  @Test
  void aNewOneReopensTheSearchAndADroppedOneCostsOneError() throws Exception {
    String sql = "SELECT count(*) FROM sale WHERE md5(md5(note)) > ''";
    try (Connection connection = application.connectDpsub()) {
      Advisor advisor = connection.unwrap(Advisor.class);
      for (int run = 0; run < 3; run++) {
        assertThat(isProjected(connection, sql)).isFalse();
        advisor.awaitIdle(Duration.ofMinutes(1));
      }
      Sales.create(database, "notes", "SELECT count(*) FROM sale GROUP BY note");
      advisor.invalidate();
      for (int run = 0; !isProjected(connection, sql); run++) {
        assertThat(run).isLessThan(200);
        advisor.awaitIdle(Duration.ofMinutes(1));
      }
      long fallbacks = MONITOR.getFallbacks();
      Sales.command(database, "drop", "notes");
      for (int run = 0; run < 3; run++) {
        assertThat(isProjected(connection, sql)).isFalse();
      }
      assertThat(MONITOR.getFallbacks()).isLessThanOrEqualTo(fallbacks + 1);
    }
  }

  @Test
  void aTableThatHasMovedIsNotAnsweredByTheOneThatTookItsPlace() throws SQLException {
    execute(admin, "CREATE SCHEMA moved; GRANT USAGE ON SCHEMA moved TO PUBLIC");
    try (Connection connection = application.connectDpsub(ALWAYS, "currentSchema=moved,public")) {
      assertThat(isProjected(connection, TOTAL)).isTrue();
      List<String> total = column(admin, TOTAL);
      execute(
          admin,
          "ALTER TABLE sale SET SCHEMA moved; CREATE TABLE sale AS TABLE moved.sale LIMIT 5; GRANT ALL ON sale TO PUBLIC");
      Sales.maintain(admin);
      assertThat(column(connection, TOTAL)).isEqualTo(total);
    } finally {
      execute(admin, "DROP TABLE sale; ALTER TABLE moved.sale SET SCHEMA public");
    }
  }

  @Test
  void aLoginThatWasGrantedItMergesInTheBackground() throws Exception {
    String unmerged = "SELECT count(*) FROM dpsub.sales__changes";
    execute(admin, "GRANT EXECUTE ON FUNCTION dpsub.sales__maintain TO " + application.name());
    try (Connection connection = application.connectDpsub(ALWAYS)) {
      execute(connection, "INSERT INTO sale (qty) VALUES (1)");
      while (!column(admin, unmerged).contains("0")) {
        column(connection, TOTAL);
        Thread.sleep(20);
      }
      assertThat(isProjected(connection, TOTAL)).isTrue();
    }
  }

  @Test
  void itsTriggerLeavesTheTableAPlainTarget() {
    try (StatisticsCollector statistics = Sales.statistics(application)) {
      StatementText insert =
          StatementText.of(
              "INSERT INTO sale (id) SELECT a.id FROM shop a JOIN shop b USING (id)", false, true);
      assertThat(
              Optimizer.read(
                  insert,
                  statistics.catalog(SessionContext.LOGIN, Duration.ofSeconds(30)),
                  Options.of(Map.of())))
          .isInstanceOf(Optimizable.class);
    }
  }
}
