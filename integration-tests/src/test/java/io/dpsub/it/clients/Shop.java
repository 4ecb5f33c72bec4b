package io.dpsub.it.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.postgresql.util.PGobject;

/** A five-table database that asks pg_stat_statements what the server really ran. */
final class Shop implements AutoCloseable {
  static final String REGION = "region 7";
  static final String LINES_OF_REGION =
      """
      SELECT l.id FROM line l
      JOIN product d ON d.id = l.product_id
      JOIN purchase p ON p.id = l.purchase_id
      JOIN customer c ON c.id = p.customer_id
      JOIN region r ON r.id = c.region_id
      WHERE r.name = ? ORDER BY l.id""";
  static final String DIVIDING_BY_ZERO =
      LINES_OF_REGION.replace("SELECT l.id", "SELECT 1 / (l.id - 7)");
  static final List<Integer> EXPECTED_LINES = List.of(7, 57, 107, 157, 207, 257, 307, 357);

  static final String NAMED_DRIVER = "io.dpsub.jdbc.PostgresDriver";

  static final String LINES_WITH_ARRAY_AND_JSONB =
      LINES_OF_REGION
          .replace("SELECT l.id", "SELECT l.id, d.sizes, d.details")
          .replace("?", "'" + REGION + "'");

  static final String DETAILS = "{\"colour\": \"red\"}";

  /** More than pgjdbc's prepareThreshold, so that server-side statements are covered. */
  static final int RUNS = 7;

  private static final String REWRITTEN =
      """
      FROM pg_stat_statements
      WHERE dbid = (SELECT oid FROM pg_database WHERE datname = current_database())
        AND query ~ 'dpsub:[0-9a-f]+' AND query ~ 'customer'""";

  private final TestDatabase database;

  Shop() throws IOException, SQLException {
    this(TestServer.shared());
  }

  Shop(TestServer server) throws IOException, SQLException {
    try (Connection connection = server.connect()) {
      assumeTrue(
          column(connection, "SHOW shared_preload_libraries").get(0).contains("pg_stat_statements"),
          "the server has not loaded pg_stat_statements");
    }
    database = server.createDatabase();
    try (InputStream script = Shop.class.getResourceAsStream("/clients/shop.sql")) {
      database.execute(new String(script.readAllBytes(), StandardCharsets.UTF_8));
    }
    // Filled by earlier tests, it would evict entries while this one counts them.
    database.execute("CREATE EXTENSION pg_stat_statements; SELECT pg_stat_statements_reset()");
  }

  TestDatabase database() {
    return database;
  }

  /** A URL under which every join is rewritten from its first run. */
  String url() {
    return database.dpsubUrl("dpsub.mode=always");
  }

  /** The same without our prefix, for {@link #NAMED_DRIVER}. */
  String plainUrl() {
    return url().replace("jdbc:dpsub:", "jdbc:");
  }

  /** The same as options, for a wrapped data source. */
  Map<String, String> options() {
    return Map.of("dpsub.mode", "always", "dpsub.stateDir", database.stateDir().toString());
  }

  /** The URL for other hosts: a proxy, or a list. */
  String urlThrough(String hosts, String parameters) {
    return url().replaceFirst("//[^/]+/", "//" + hosts + "/") + parameters;
  }

  void assertRewrittenRuns(int expected) throws SQLException {
    try (Connection connection = database.connect()) {
      assertRewrittenRuns(connection, expected);
    }
  }

  static void assertRewrittenRuns(Connection server, int expected) throws SQLException {
    assertThat(column(server, "SELECT coalesce(sum(calls), 0) " + REWRITTEN))
        .as("rewritten joins that the server ran")
        .containsExactly(String.valueOf(expected));
  }

  List<String> rewrittenTexts() throws SQLException {
    try (Connection connection = database.connect()) {
      return column(connection, "SELECT query " + REWRITTEN);
    }
  }

  /** Runs the join and checks its rows. */
  static void queryLines(Connection connection) throws SQLException {
    queryLines(connection, LINES_OF_REGION);
  }

  static void queryLines(Connection connection, String sql) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      statement.setString(1, REGION);
      assertThat(strings(statement.executeQuery())).map(Integer::valueOf).isEqualTo(EXPECTED_LINES);
    }
  }

  /** Runs the join and checks that its values have the types that pgjdbc gives them. */
  static void queryArrayAndJsonb(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(LINES_WITH_ARRAY_AND_JSONB)) {
      for (int line : EXPECTED_LINES) {
        assertThat(rows.next()).isTrue();
        assertThat(rows.getObject("id")).isEqualTo(line);
        assertThat(rows.getArray("sizes").getArray()).isEqualTo(new Integer[] {38, 40});
        assertThat((PGobject) rows.getObject("details"))
            .extracting(PGobject::getType, PGobject::getValue)
            .containsExactly("jsonb", DETAILS);
      }
      assertThat(rows.next()).isFalse();
    }
  }

  static List<String> column(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return strings(statement.executeQuery(sql));
    }
  }

  private static List<String> strings(ResultSet rows) throws SQLException {
    List<String> values = new ArrayList<>();
    while (rows.next()) {
      values.add(rows.getString(1));
    }
    return values;
  }

  @Override
  public void close() {
    database.close();
  }
}
