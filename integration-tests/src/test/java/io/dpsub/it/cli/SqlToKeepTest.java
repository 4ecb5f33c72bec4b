package io.dpsub.it.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import io.dpsub.it.evaluate.Shelves;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each script runs on plain pgjdbc, and must give the rows of the query as written. */
class SqlToKeepTest {
  private static final String WITH_MARKERS =
      "SELECT a.id, '{\"k\": 1}'::jsonb ?? 'k' FROM item a JOIN item b ON b.shelf = a.shelf AND b.label <> ?"
          + " LEFT JOIN item c ON c.id = b.id + ? JOIN pair p ON p.first = a.id AND p.second = b.id"
          + " WHERE p.score < ? ORDER BY 1";

  @AutoClose private static TestDatabase database;
  @TempDir Path folder;

  @BeforeAll
  static void createTables() throws Exception {
    database = Shelves.create(TestServer.shared());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT a.label" + Shelves.JOINS + " WHERE score BETWEEN 3 AND 9 ORDER BY 1",
        "SELECT a.id, 'x  from\n y', left(b.label, 2) -- note\n"
            + Shelves.JOINS
            + " ORDER BY a.id LIMIT 7",
        "SELECT a.id, '{\"k\": 1}'::jsonb ? 'k'" + Shelves.JOINS + " ORDER BY 1",
        "WITH w AS (SELECT * FROM pair) SELECT count(*) FROM item a JOIN item b ON b.shelf = a.shelf JOIN w ON w.first = a.id AND w.second = b.id"
            + " WHERE a.id NOT IN (SELECT second FROM pair) AND a.shelf IS DISTINCT FROM 2"
      })
  void explainsScriptGivesTheSameAnswer(String query) throws Exception {
    String script = explained("--sql", query);
    assertThat(script).contains("BEGIN;\nSET LOCAL ", "\nFROM ").endsWith(";\nCOMMIT;");
    assertSameAnswer(script, query);
  }

  @Test
  void markersAreBoundInTheOrderThatTheScriptStates() throws Exception {
    List<Object> values = List.of("n1'2", -5, 30);
    String path = file("-- parameters: 'n1''2' -5 30\n" + WITH_MARKERS);
    String script = explained(path);
    String order = script.lines().findFirst().orElseThrow();
    assertThat(order).startsWith("-- Bind the original's parameters in this order: ");
    List<Object> moved =
        Stream.of(order.split(": ")[1].split(", "))
            .map(number -> values.get(Integer.parseInt(number) - 1))
            .toList();
    List<String> expected = prepared(WITH_MARKERS, values);
    assertThat(prepared(script, moved)).isNotEmpty().isEqualTo(expected);
    assertThat(plain(explained(path, "--psql"))).isEqualTo(expected);
  }

  @Test
  void tunePrintsTheScriptOfARuleWithoutItsChecks() throws Exception {
    String query =
        "SELECT a.id, (SELECT count(*) FROM item b WHERE b.shelf = a.id) FROM item a ORDER BY 1";
    String out = Invocation.on(database.url(), folder, "tune", file(query), "--budget=1m").out();
    String script = out.substring(out.indexOf("-- SQL to keep"), out.indexOf("COMMIT;") + 7);
    assertThat(script).contains("GROUP BY");
    assertSameAnswer(script, query);
  }

  @Test
  void abReportsTheScriptOfTheRewriteThatRan() throws Exception {
    String query = Shelves.COUNT + "100";
    Path page = folder.resolve("report.html");
    Invocation run =
        Invocation.on(
            database.url(),
            folder,
            "ab",
            file(query),
            "--mode=always",
            "--runs=1",
            "--json",
            "--html=" + page);
    assertSameAnswer(run.query(0).get("sqlToKeep").getAsString(), query);
    assertThat(Files.readString(page)).containsSubsequence("SQL to keep", "&lt; ?", "COMMIT;");
  }

  private String file(String sql) throws Exception {
    return Files.writeString(folder.resolve("q.sql"), sql).toString();
  }

  private String explained(String... options) {
    String[] all = Stream.concat(Stream.of("--json"), Stream.of(options)).toArray(String[]::new);
    Invocation run = Invocation.on(database.url(), folder, "explain", all);
    assertThat(run.exitCode()).as(run.err()).isZero();
    var query = JsonParser.parseString(run.out()).getAsJsonArray().get(0).getAsJsonObject();
    return query.get("sqlToKeep").getAsString();
  }

  private static void assertSameAnswer(String script, String query) throws SQLException {
    assertThat(script).doesNotContain("dpsub_check", "/*");
    assertThat(plain(script)).isNotEmpty().isEqualTo(plain(query));
  }

  private static List<String> plain(String sql) throws SQLException {
    try (Connection connection = database.connect();
        Statement statement = connection.createStatement()) {
      return rows(statement, statement.execute(sql));
    }
  }

  private static List<String> prepared(String sql, List<Object> values) throws SQLException {
    try (Connection connection = database.connect();
        PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < values.size(); i++) {
        statement.setObject(i + 1, values.get(i));
      }
      return rows(statement, statement.execute());
    }
  }

  private static List<String> rows(Statement statement, boolean firstHasRows) throws SQLException {
    for (boolean found = firstHasRows; !found; found = statement.getMoreResults()) {
      assertThat(statement.getUpdateCount()).isNotNegative();
    }
    List<String> cells = new ArrayList<>();
    ResultSet rows = statement.getResultSet();
    while (rows.next()) {
      for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
        cells.add(rows.getMetaData().getColumnLabel(i) + "=" + rows.getString(i));
      }
    }
    return cells;
  }
}
