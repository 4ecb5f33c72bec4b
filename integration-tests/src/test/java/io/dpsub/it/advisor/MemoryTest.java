package io.dpsub.it.advisor;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.advisor.Advisor;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Large values and texts in a JVM with 64 MB of heap. */
class MemoryTest extends WithPairs {
  private static final int RUNS = 80;
  private static final int VALUE_BYTES = 1 << 20;
  private static final int LARGE_TEXT = 1_980_000;
  private static final String SMALL_JOIN =
      " FROM pair p JOIN item a ON a.id = p.first JOIN item b ON b.id = p.second";

  public static void main(String[] args) throws Exception {
    try (Connection connection = DriverManager.getConnection(args[0])) {
      for (int run = 0; run < RUNS; run++) {
        // Each is a statement of its own, so that none replaces another in a queue.
        String sql = "SELECT count(*) AS n" + run + SMALL_JOIN + " WHERE p.score < length(?)";
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
          statement.setBytes(1, new byte[VALUE_BYTES]);
          check(column(statement.executeQuery()), 200);
        }
        check(column(connection, sql.replace("?", "'" + "x".repeat(VALUE_BYTES / 4) + "'")), 200);
      }
      StringBuilder sql = new StringBuilder("SELECT count(*)" + SMALL_JOIN + " JOIN (VALUES (1)");
      for (int row = 1_000_000; sql.length() < LARGE_TEXT; row++) {
        sql.append(",(").append(row).append(')');
      }
      check(column(connection, sql + ") v(id) ON v.id = p.first"), 1);
      Advisor.awaitBackgroundWork(Duration.ofSeconds(10));
    }
    System.out.println("done");
  }

  private static void check(List<Integer> rows, int expected) {
    if (!rows.equals(List.of(expected))) {
      throw new AssertionError(rows);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"auto", "always", "off"})
  void nothingPilesUp(String mode) throws Exception {
    assertThat(
            NewJvm.run(
                MemoryTest.class,
                List.of("-Xmx64m", "-XX:+ExitOnOutOfMemoryError", "-XX:TieredStopAtLevel=1"),
                database.dpsubUrl("dpsub.mode=" + mode)))
        .endsWith("done");
  }
}
