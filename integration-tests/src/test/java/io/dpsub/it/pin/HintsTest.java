package io.dpsub.it.pin;

import static io.dpsub.it.jdbc.Queries.column;
import static io.dpsub.it.jdbc.Queries.execute;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.dpsub.it.jdbc.Shop;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import io.dpsub.pin.ServerSession;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each extension's tests are skipped on a server that cannot load it. */
class HintsTest {
  private static final String JOIN = Shop.join("r.name = 'region 3'");
  @AutoClose private static TestDatabase database;

  @BeforeAll
  static void create() throws SQLException {
    database = Shop.create(TestServer.shared());
  }

  private static Connection with(String extension, String... options) throws SQLException {
    Connection connection =
        database.connectDpsub(
            Stream.concat(Stream.of("dpsub.mode=always"), Stream.of(options))
                .toArray(String[]::new));
    try {
      execute(connection, "LOAD '" + extension + "'");
    } catch (SQLException e) {
      connection.close();
      assumeTrue(!"58P01".equals(e.getSQLState()), "the server does not have " + extension);
      throw e;
    }
    return connection;
  }

  private static String explain(Connection connection, String sql) throws SQLException {
    return String.join("\n", column(connection, "EXPLAIN DPSUB " + sql));
  }

  @ParameterizedTest
  @CsvSource({
    "pg_hint_plan, true",
    "pg_hint_plan, false",
    "pg_plan_advice, true",
    "pg_plan_advice, false"
  })
  void theServerRunsTheChosenNesting(String extension, boolean autoCommit) throws SQLException {
    try (Connection connection = with(extension, "dpsub.strategy=none")) {
      assertThat(explain(connection, JOIN)).contains("held by " + extension);
      PinnedOrders.assertHolds(connection, autoCommit);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"pg_hint_plan", "pg_plan_advice"})
  void everyBlockKeepsItsOrderWhateverItsAliases(String extension) throws SQLException {
    try (Connection connection = with(extension, "dpsub.strategy=none")) {
      assertThat(explain(connection, JOIN + " OFFSET (SELECT count(*) FROM note c)"))
          .contains("held by settings");
      PinnedOrders.assertEveryBlockKeepsItsOrder(connection);
      PinnedOrders.assertAliasesStayText(connection);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"extended", "simple"})
  void pgHintPlanUsesEveryHint(String queryMode) throws SQLException {
    try (Connection connection = with("pg_hint_plan", "preferQueryMode=" + queryMode);
        Statement statement = connection.createStatement()) {
      statement.execute(
          "SET pg_hint_plan.debug_print = on; SET pg_hint_plan.message_level = notice");
      statement.execute(JOIN);
      assertThat(statement.getWarnings().getMessage())
          .containsPattern(
              "(?s)used hint:.*Leading\\(.*not used hint:\\s*duplication hint:\\s*error hint:\\s*$")
          .contains("Rows(c r #5)", "Rows(c p r #10)");
      assertThat(explain(connection, "/*+ SeqScan(p) */ " + JOIN))
          .startsWith("unchanged: it has planner hints");
    }
  }

  @Test
  void pgPlanAdviceMatchesTheOrderAndTheCallersOwnAdviceStays() throws SQLException {
    try (Connection connection = with("pg_plan_advice")) {
      assertThat(explain(connection, JOIN)).containsPattern("JOIN_ORDER\\(.*\\) /\\* matched \\*/");
      execute(connection, "SET pg_plan_advice.advice = 'SEQ_SCAN(p)'");
      assertThat(explain(connection, JOIN))
          .contains("SEQ_SCAN(p) /* matched */")
          .doesNotContain("JOIN_ORDER");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"pg_hint_plan", "pg_plan_advice"})
  void settingsCanBeChosenInstead(String extension) throws SQLException {
    try (Connection connection = with(extension, "dpsub.pin=settings")) {
      assertThat(explain(connection, JOIN)).contains("held by settings");
    }
  }

  @Test
  void aMissingExtensionLeavesSettings() throws SQLException {
    try (Connection connection = database.connectDpsub("dpsub.pin=pg_plan_advice")) {
      assumeTrue(
          ServerSession.read(connection).extensions().isEmpty(), "an extension is preloaded");
      assertThat(explain(connection, JOIN)).startsWith("rewritten").contains("held by settings");
    }
  }
}
