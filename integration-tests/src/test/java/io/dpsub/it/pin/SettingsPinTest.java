package io.dpsub.it.pin;

import static io.dpsub.it.jdbc.Queries.column;
import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.it.jdbc.Shop;
import io.dpsub.it.jdbc.Wire;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import io.dpsub.monitor.Monitor;
import io.dpsub.sql.text.Fingerprint;
import io.dpsub.sql.text.StatementText;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsPinTest {
  @AutoClose private static TestDatabase database;

  @BeforeAll
  static void create() throws SQLException {
    database = Shop.create(TestServer.shared());
  }

  private static Connection asWritten(String setting) throws SQLException {
    return database.connectDpsub(
        "dpsub.mode=always", "dpsub.pin=settings", "dpsub.strategy=none", setting);
  }

  @ParameterizedTest
  @CsvSource({
    "true, prepareThreshold=5",
    "false, prepareThreshold=5",
    "true, prepareThreshold=-1",
    "false, prepareThreshold=-1",
    "false, preferQueryMode=simple",
    "false, autosave=always"
  })
  void theServerRunsTheChosenNesting(boolean autoCommit, String setting) throws SQLException {
    try (Connection connection = asWritten(setting)) {
      PinnedOrders.assertHolds(connection, autoCommit);
    }
  }

  @Test
  void everyBlockKeepsItsOrderWhateverItsAliases() throws SQLException {
    try (Connection connection = asWritten("prepareThreshold=5")) {
      PinnedOrders.assertEveryBlockKeepsItsOrder(connection);
      PinnedOrders.assertAliasesStayText(connection);
    }
  }

  @Test
  void aSelectiveSemiJoinGoesBelowALargeInnerJoin() throws SQLException {
    database.execute(
        """
        CREATE TABLE big AS SELECT i AS id, i % 100 AS k FROM generate_series(1, 20000) i;
        CREATE TABLE mid AS SELECT i % 100 AS k FROM generate_series(1, 3000) i;
        CREATE TABLE tiny AS SELECT i AS id FROM generate_series(1, 3) i;
        ANALYZE big, mid, tiny
        """);
    try (Connection connection = database.connectDpsub("dpsub.mode=always");
        Statement statement = connection.createStatement()) {
      ServerPlans.watch(connection);
      String sql =
          "SELECT count(*) FROM big JOIN mid ON mid.k = big.k WHERE EXISTS (SELECT FROM tiny WHERE tiny.id = big.id)";
      assertThat(column(statement.executeQuery(sql))).containsExactly("90");
      assertThat(ServerPlans.joins(statement)).containsExactly("big mid tiny", "big tiny");
      assertThat(
              ServerPlans.of(statement)
                  .getAsJsonObject("Settings")
                  .get("join_collapse_limit")
                  .getAsInt())
          .isOne();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aRewriteTakesOneRoundTrip(boolean autoCommit) throws SQLException {
    try (Connection connection = database.connectDpsub(Wire.with("dpsub.mode=always"));
        PreparedStatement prepared = connection.prepareStatement(Shop.join("r.name = ?"))) {
      connection.setAutoCommit(autoCommit);
      prepared.setString(1, "region 3");
      prepared.execute();
      long rewrites = Monitor.global().getRewritten();
      int trips = Wire.roundTrips();
      for (int run = 0; run < 10; run++) {
        prepared.execute();
        column(connection, Shop.join("r.id = 3"));
      }
      assertThat(Wire.roundTrips() - trips).isEqualTo(20);
      assertThat(Monitor.global().getRewritten() - rewrites).isEqualTo(20);
    }
  }

  @Test
  void theCallersCommentsAndATagReachTheServer() throws SQLException {
    String sql = Shop.join("r.id = 3");
    try (Connection connection = asWritten("prepareThreshold=5");
        Statement statement = connection.createStatement()) {
      ServerPlans.watch(connection);
      statement.execute("/* route='/a' */ " + sql + " -- trace 17");
      assertThat(ServerPlans.of(statement).get("Query Text").getAsString())
          .contains(
              "/* route='/a' */",
              "-- trace 17",
              Fingerprint.of(StatementText.of(sql, false, true)).tag());
    }
  }
}
