package io.dpsub.it.advisor;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.it.server.Learning;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Answers that pgjdbc copes with in a small heap, and that measuring must cope with too. */
class LargeAnswerTest extends WithPairs {
  private static final String MAIL = Pairs.JOINS + " JOIN mail m ON m.id = p.score";

  /** Runs a statement often enough for its answer to be read on the side connection. */
  public static void main(String[] args) throws Exception {
    try (Connection connection = DriverManager.getConnection(args[0]);
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);

      Learning.repeat(
          run -> {
            if (statement.execute(args[1])) {
              try (ResultSet rows = statement.getResultSet()) {
                while (rows.next()) {
                  rows.getBytes(1);
                }
              }
            }
            connection.rollback();
            awaitIdle(connection);
            return run >= 3 && MONITOR.getTrials() > 0;
          });
    }
    System.out.println(MONITOR.getTrials() > 0 ? "done" : "nothing was measured");
  }

  /** The values are compressed, so no plan's width tells of them. */
  @ParameterizedTest
  @CsvSource({"INSERT INTO archive SELECT m.body, 250000", "SELECT m.body, 100000"})
  void comparingHoldsNoValue(String head, int bytes) throws Exception {
    database.execute(
        "CREATE TABLE mail AS SELECT g AS id, repeat('x', %d) AS body FROM generate_series(1, 200) g; ANALYZE mail;"
                .formatted(bytes)
            + "CREATE TABLE archive (body text)");

    assertThat(
            NewJvm.run(
                LargeAnswerTest.class,
                List.of("-Xmx48m", "-XX:+ExitOnOutOfMemoryError", "-XX:TieredStopAtLevel=1"),
                database.dpsubUrl(),
                head + MAIL))
        .endsWith("done");
  }
}
