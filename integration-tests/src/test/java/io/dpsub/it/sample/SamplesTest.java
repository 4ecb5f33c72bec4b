package io.dpsub.it.sample;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.dpsub.it.bench.LiveCatalog;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import io.dpsub.optimizer.Optimizable;
import io.dpsub.optimizer.Optimizer;
import io.dpsub.plan.Block;
import io.dpsub.plan.planner.JoinPlanner;
import io.dpsub.plan.planner.PlanInputs;
import io.dpsub.plan.planner.SampleRequests;
import io.dpsub.sql.text.StatementText;
import io.dpsub.stats.Catalog;
import io.dpsub.stats.DatabaseIdentity;
import io.dpsub.stats.SessionContext;
import io.dpsub.stats.collect.StatisticsCollector;
import io.dpsub.stats.sample.SampleBudget;
import io.dpsub.stats.sample.SampleFile;
import io.dpsub.stats.sample.Sampler;
import io.dpsub.stats.sample.Samples;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** One customer in twenty is a trader, and traders place half of the orders, all of them large. */
class SamplesTest {
  private static final String JOIN = "customer c JOIN \"Order\" o ON o.customer = c.id";
  private static final String TRADERS = JOIN + " WHERE c.kind = 'trader' AND o.amount >= 100";
  private static final SampleBudget SMALL = new SampleBudget(9000, 1 << 20, Duration.ofMinutes(1));

  private static TestDatabase database;
  private static StatisticsCollector statistics;

  @BeforeAll
  static void createShop() throws SQLException {
    database = TestServer.shared().createDatabase();
    database.execute(
        """
        CREATE TABLE customer AS SELECT i AS id, 'secret-' || i AS card, 'key-' || i AS code,
          CASE WHEN i % 20 = 0 THEN 'trader' WHEN i % 20 < 15 THEN 'private' END AS kind
          FROM generate_series(1, 10000) i;
        CREATE TABLE "Order" AS
          SELECT (i % 500 + 1) * 20 AS customer, 100 + i % 7 AS amount, DATE '2020-01-01' + i % 300 AS placed
            FROM generate_series(1, 15000) i
          UNION ALL SELECT i % 7001, i % 90, DATE '2021-01-01' FROM generate_series(1, 15000) i;
        CREATE TABLE wide AS SELECT i AS id FROM generate_series(1, 70000) i;
        CREATE TABLE guarded AS SELECT 1 AS id;
        ALTER TABLE guarded ENABLE ROW LEVEL SECURITY;
        CREATE POLICY some_rows ON guarded USING (id > 0);
        CREATE TABLE grown WITH (autovacuum_enabled = off) AS SELECT 1 AS id;
        ANALYZE
        """);
    statistics =
        StatisticsCollector.open(
            DatabaseIdentity.of(database.url(), new Properties()),
            database::connect,
            database.stateDir());
  }

  @AfterAll
  static void dropShop() throws SQLException {
    statistics.close();
    database.close();
  }

  @Test
  void samplesSeeThatFiltersAndJoinsGoTogether() throws SQLException {
    assertThat(estimate(TRADERS, Samples.NONE)).isLessThan(count(TRADERS) / 10);
    assertEstimated(TRADERS, SampleBudget.DEFAULT, 5);
  }

  @Test
  void samplesByKeyStillJoinAndKeepToTheirRows() throws SQLException {
    assertThat(take(TRADERS, SMALL).samples().rowCount()).isLessThanOrEqualTo(2 * SMALL.rows());
    assertEstimated(TRADERS, SMALL, 25);
  }

  @Test
  void filtersFollowThreeValuedLogic() throws SQLException {
    for (String filter :
        List.of(
            "c.kind IS NULL",
            "NOT (c.kind = 'private')",
            "c.kind NOT IN ('trader') OR c.id < 100",
            "c.kind LIKE 't_a%' AND o.placed BETWEEN '2020-02-01' AND '2020-03-01'")) {
      assertEstimated(JOIN + " WHERE " + filter, SampleBudget.DEFAULT, 10);
    }
  }

  @Test
  void outerSemiAndAntiJoinsAreMeasured() throws SQLException {
    String large = "EXISTS (SELECT 1 FROM \"Order\" o WHERE o.customer = c.id AND o.amount >= 100)";
    for (SampleBudget budget : List.of(SampleBudget.DEFAULT, SMALL)) {
      assertEstimated("customer c WHERE c.kind = 'trader' AND " + large, budget, 25);
      assertEstimated("customer c WHERE c.kind = 'private' AND NOT " + large, budget, 25);
      assertEstimated(
          "customer c LEFT JOIN \"Order\" o ON o.customer = c.id WHERE c.kind = 'trader'",
          budget,
          25);
    }
  }

  @Test
  void theFileKeepsSamplesAndOnlyTheValuesThatAreFilteredOn() throws Exception {
    String from =
        "customer c JOIN customer d ON d.code = c.code JOIN wide w ON w.id = c.id + 60000"
            + " WHERE c.kind = 'trader' AND w.id > 66000";
    Samples samples = take(from, SampleBudget.DEFAULT).samples();
    byte[] file = SampleFile.encode(samples);
    assertThat(
            estimate(
                "wide w JOIN wide v ON v.id = w.id WHERE w.id > 66000", SampleFile.decode(file)))
        .isCloseTo(4000, withinPercentage(0.5));
    assertThat(SampleFile.encode(SampleFile.decode(file))).isEqualTo(file);
    assertThat(new String(file, StandardCharsets.ISO_8859_1))
        .contains("trader")
        .doesNotContain("secret-", "key-");
  }

  @Test
  void aDamagedOrForeignFileIsRefused() throws SQLException {
    byte[] file = SampleFile.encode(take(TRADERS, SMALL).samples());
    assertThatThrownBy(() -> SampleFile.decode(Arrays.copyOf(file, 500)))
        .hasMessageContaining("damaged");
    assertThatThrownBy(() -> SampleFile.decode(new byte[0]))
        .hasMessageContaining("not a file of samples");
    file[11] = 9;
    assertThatThrownBy(() -> SampleFile.decode(file)).hasMessageContaining("version 9");
  }

  @Test
  void theMemoryBudgetHolds() throws SQLException {
    Samples samples = take(TRADERS, new SampleBudget(200_000, 100_000, SMALL.time())).samples();
    assertThat(samples.tableCount()).isEqualTo(2);
    assertThat(samples.bytes()).isBetween(50_000L, 100_000L);
  }

  @Test
  void aSpentTimeBudgetSkipsTablesAndSaysSo() throws SQLException {
    Sampler.Result result = take(TRADERS, new SampleBudget(100, 1 << 20, Duration.ofNanos(1)));
    assertThat(result.samples().tableCount()).isZero();
    assertThat(result.skipped()).containsEntry("public.customer", "the time budget is used up");
  }

  @Test
  void guardedAndOutgrownTablesAreSkippedAndTheRestIsSampled() throws SQLException {
    String from = "customer c JOIN guarded g ON g.id = c.id JOIN grown n ON n.id = c.id";
    List<Block> blocks = blocks(from);
    database.execute("INSERT INTO grown SELECT generate_series(1, 10000)");
    Sampler.Result result = take(blocks, SMALL);
    assertThat(result.samples().tableCount()).isEqualTo(1);
    assertThat(result.skipped().get("public.guarded")).contains("row security");
    assertThat(result.skipped().get("public.grown")).contains("run ANALYZE");
  }

  private static void assertEstimated(String from, SampleBudget budget, int percent)
      throws SQLException {
    assertThat(estimate(from, take(from, budget).samples()))
        .as(from)
        .isCloseTo(count(from), withinPercentage(percent));
  }

  private static Sampler.Result take(String from, SampleBudget budget) throws SQLException {
    return take(blocks(from), budget);
  }

  private static Sampler.Result take(List<Block> blocks, SampleBudget budget) throws SQLException {
    try (Connection connection = database.connect()) {
      Sampler.Result result =
          Sampler.take(connection, SampleRequests.of(blocks), budget, table -> {});
      assertThat(connection.getAutoCommit()).isTrue();
      return result;
    }
  }

  private static double estimate(String from, Samples samples) {
    List<Block> blocks = blocks(from);
    Block outermost = blocks.get(blocks.size() - 1);
    return new JoinPlanner(blocks, PlanInputs.DEFAULT.withSamples(samples))
        .best()
        .rows(outermost.id(), outermost.written().relations());
  }

  private static List<Block> blocks(String from) {
    Catalog catalog = statistics.catalog(SessionContext.LOGIN, Duration.ofMinutes(1));
    StatementText text = StatementText.of("SELECT 1 FROM " + from, false, true);
    return ((Optimizable) Optimizer.read(text, catalog, LiveCatalog.OPTIONS)).blocks();
  }

  private static double count(String from) throws SQLException {
    try (Connection connection = database.connect();
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery("SELECT count(*) FROM " + from)) {
      rows.next();
      return rows.getDouble(1);
    }
  }
}
