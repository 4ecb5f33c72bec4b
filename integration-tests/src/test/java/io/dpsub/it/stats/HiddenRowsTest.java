package io.dpsub.it.stats;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.it.server.DatabaseAccess;
import io.dpsub.it.server.TestRole;
import io.dpsub.stats.collect.StatisticsCollector;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An estimate that is shown must not tell of rows that row security has since hidden. */
class HiddenRowsTest extends StatisticsFixture {
  /** The columns agree, so 1,370 rows match where their statistics alone suggest 188. */
  private static final String JOIN =
      "SELECT a.id FROM people a, people b, people c, people d WHERE a.id = b.id AND b.id = c.id AND c.id = d.id AND a.ill AND a.treated";

  @ParameterizedTest(name = "{0}, in a new JVM: {1}")
  @CsvSource({"'', false", "'', true", "CREATE POLICY own ON people USING (id = 1), true"})
  void samplesStopFeedingEstimates(String policy, boolean newJvm) throws Exception {
    TestRole role = database.createRole();
    database.execute(
        """
        CREATE TABLE people AS SELECT id, id <= 1370 AS ill, id <= 1370 AS treated FROM generate_series(1, 10000) id;
        ANALYZE people; GRANT SELECT ON people TO\s"""
            + role.name());
    Path query = Files.writeString(database.stateDir().resolve("query.sql"), JOIN);
    assertThat(run(role, "warm", "--sample", query.toString()).exitCode()).isZero();
    assertThat(explained(role)).containsPattern("1,?370");
    assertThat(run(role, "explain", "--sql", JOIN).out()).containsPattern("1,?370");

    database.execute("ALTER TABLE people ENABLE ROW LEVEL SECURITY; " + policy);
    if (newJvm) {
      StatisticsCollector.shutDownAll();
    }
    assertThat(explained(role)).doesNotContainPattern("1,?370");
    StatisticsCollector.shutDownAll();
    assertThat(run(role, "explain", "--sql", JOIN).out())
        .isNotEmpty()
        .doesNotContainPattern("1,?370");
    assertThat(run(role, "warm", "--sample", query.toString()).out())
        .contains("it has row security");
  }

  private static String explained(DatabaseAccess access) throws SQLException {
    StringBuilder text = new StringBuilder();
    try (Connection connection = access.connectDpsub("dpsub.mode=always");
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery("EXPLAIN DPSUB " + JOIN)) {
      while (rows.next()) {
        text.append(rows.getString(1)).append('\n');
      }
    }
    return text.toString();
  }
}
