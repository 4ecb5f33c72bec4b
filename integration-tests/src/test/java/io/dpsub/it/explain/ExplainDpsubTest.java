package io.dpsub.it.explain;

import static io.dpsub.it.jdbc.Queries.column;
import static io.dpsub.it.jdbc.Queries.execute;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dpsub.it.jdbc.Shop;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExplainDpsubTest extends WithShop {
  private static final String EXPLAIN = "EXPLAIN DPSUB " + Shop.join("r.id = 3");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "dpsub.mode=auto",
        "dpsub.mode=always",
        "dpsub.mode=off",
        "preferQueryMode=simple"
      })
  void givesOneTextColumnThatEndsWithTheServersPlan(String setting) throws SQLException {
    try (Connection connection = database.connectDpsub(setting, "dpsub.pin=settings");
        Statement statement = connection.createStatement()) {
      statement.closeOnCompletion();
      assertThat(statement.execute("-- why?\nexplain  dpsub " + Shop.join("r.id = 3") + ";"))
          .isTrue();
      ResultSet rows = statement.getResultSet();
      assertThat(rows.getMetaData().getColumnCount()).isOne();
      assertThat(rows.getMetaData().getColumnTypeName(1)).isEqualTo("text");
      List<String> lines = column(rows);
      assertThat(lines.get(0)).startsWith("rewritten");
      assertThat(lines)
          .contains("Server's plan, held by settings:")
          .anyMatch(line -> line.contains("Scan"));
      assertThat(statement.getMoreResults()).isFalse();
      assertThat(statement.getUpdateCount()).isEqualTo(-1);
    }
  }

  @Test
  void takesParametersInATransactionWithAFetchSize() throws SQLException {
    try (Connection connection = database.connectDpsub("defaultRowFetchSize=2");
        PreparedStatement statement =
            connection.prepareStatement("EXPLAIN DPSUB " + Shop.join("r.name = ?"))) {
      connection.setAutoCommit(false);
      assertThat(statement.getMetaData().getColumnCount()).isOne();
      assertThatThrownBy(statement::executeQuery).hasMessageContaining("No value specified");
      statement.setString(1, "region 7");
      List<String> lines = column(statement.executeQuery());
      assertThat(lines.get(0)).startsWith("rewritten");
      assertThat(lines).anyMatch(line -> line.contains("'region 7'"));
      statement.setMaxRows(1);
      assertThat(column(statement.executeQuery())).containsExactly(lines.get(0));
    }
  }

  @Test
  void namesRulesAndSettings() throws SQLException {
    try (Connection connection = database.connectDpsub()) {
      assertThat(column(connection, EXPLAIN))
          .contains("rules: none")
          .anyMatch(line -> line.matches("settings: .*jit=off, join_collapse_limit=1"));
    }
  }

  @Test
  void saysWhyAStatementIsLeftAloneAndNeverRunsIt() throws SQLException {
    try (Connection connection = database.connectDpsub()) {
      assertThat(column(connection, "EXPLAIN DPSUB SELECT 1").get(0))
          .startsWith("unchanged: it reads no table");
      assertThat(column(connection, "EXPLAIN DPSUB DELETE FROM region"))
          .contains("unchanged: not a query", "Server's plan:");
      assertThatThrownBy(() -> execute(connection, "EXPLAIN DPSUB ANALYZE DELETE FROM region"))
          .hasMessageContaining("syntax error");
      assertThatThrownBy(() -> execute(connection, "EXPLAIN DPSUB SELECT 1; DELETE FROM region"))
          .hasMessageContaining("one statement");
      assertThatThrownBy(() -> execute(connection, EXPLAIN.replace("p.day", "p.night")))
          .hasMessageContaining("p.night does not exist");
      assertThat(column(connection, "SELECT count(*) FROM region")).containsExactly("20");
    }
  }

  @Test
  void showsARoleNothingThatItMayNotRead() throws SQLException {
    String role = database.createRole().name();
    database.execute(
        "CREATE FUNCTION become(name text) RETURNS void LANGUAGE plpgsql AS $$ BEGIN EXECUTE 'SET ROLE ' || name; END $$");
    try (Connection connection = database.connectDpsub()) {
      assertThat(column(connection, EXPLAIN).get(0)).startsWith("rewritten");
      execute(connection, "SELECT become('" + role + "')");
      assertThatThrownBy(() -> execute(connection, EXPLAIN))
          .hasMessageContaining("permission denied");
    }
    database.execute(
        """
        CREATE TABLE secret AS SELECT i AS id, CASE WHEN i <= 9000 THEN 'common' END AS word FROM generate_series(1, 10000) i;
        ANALYZE secret;
        ALTER TABLE secret ENABLE ROW LEVEL SECURITY;
        CREATE POLICY few ON secret USING (id < 5);
        GRANT SELECT ON ALL TABLES IN SCHEMA public TO\s"""
            + role);
    String guess =
        EXPLAIN.replace("WHERE r.id = 3", "JOIN secret s ON s.id = p.id WHERE s.word = 'common'");
    try (Connection connection = database.connectDpsub()) {
      assertThat(masked(connection, guess))
          .isNotEqualTo(masked(connection, guess.replace("common", "absent")));
      execute(connection, "SELECT become('" + role + "')");
      assertThat(masked(connection, guess))
          .isEqualTo(masked(connection, guess.replace("common", "absent")));
    }
  }

  private static List<String> masked(Connection connection, String sql) throws SQLException {
    return column(connection, sql).stream()
        .takeWhile(line -> !line.startsWith("Server's plan"))
        .map(line -> line.replace("absent", "common"))
        .toList();
  }
}
