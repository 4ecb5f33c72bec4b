package io.dpsub.it.search;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Runs the counter-examples of docs/internals/join-search.md, so that they cannot be wrong. */
class CounterExamplesTest {
  @Test
  void eachPairOfOrdersGivesTheRowsThatThePageSays() throws IOException, SQLException {
    List<String[]> examples =
        Files.readAllLines(Path.of("../docs/internals/join-search.md")).stream()
            .dropWhile(line -> !line.startsWith("| Conflict |"))
            .takeWhile(line -> line.startsWith("|"))
            .skip(2)
            .map(line -> line.replace("`", "").substring(2).split(" \\| ?", -1))
            .toList();
    assertThat(examples).hasSizeGreaterThan(10);
    try (TestDatabase database = TestServer.shared().createDatabase();
        Connection connection = database.connect()) {
      for (String[] example : examples) {
        String written = count(connection, example[1], example[2]);
        String reordered = count(connection, example[1], example[4]);
        assertThat(List.of(written, reordered))
            .as(example[0])
            .containsExactly(example[3], example[5])
            .doesNotHaveDuplicates();
      }
    }
  }

  private static String count(Connection connection, String values, String from)
      throws SQLException {
    Object[] tables =
        Arrays.stream(values.split(", "))
            .map(value -> value.equals("-") ? "SELECT 0 WHERE false" : "SELECT " + value)
            .toArray();
    String with = "WITH r(x) AS (%s), s(y) AS (%s), t(z) AS (%s) ".formatted(tables);
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(with + "SELECT count(*) FROM " + from)) {
      result.next();
      return result.getString(1);
    }
  }
}
