package io.dpsub.it.answers;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.it.outcome.Outcome;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A statement that pgjdbc can send from a small heap fits there with the driver too. */
class LargeTextTest extends BesidePgjdbc {
  private static final String URL = "DPSUB_TEST_URL";
  private static final int LENGTH = 1_980_000;

  @ParameterizedTest
  @ValueSource(strings = {"always", "auto"})
  void aValuesListOfTwoMegabytesNeedsUnder64(String mode) throws Exception {
    ProcessBuilder builder =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+ExitOnOutOfMemoryError",
                "-Xmx64m",
                "-cp",
                System.getProperty("java.class.path"),
                LargeTextTest.class.getName())
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    builder.environment().put(URL, database.dpsubUrl("dpsub.mode=" + mode));
    Process jvm = builder.start();
    try {
      assertThat(jvm.inputReader().lines()).containsExactly("[200]", "[200]", "[200]");
      assertThat(jvm.waitFor()).isZero();
    } finally {
      jvm.destroyForcibly();
    }
  }

  /** Many short rows pass the limit on tokens; fewer and longer ones are parsed. */
  public static void main(String[] args) throws Exception {
    try (Connection connection = DriverManager.getConnection(System.getenv(URL))) {
      for (String rest : List.of("", ", '" + "x".repeat(33) + "'", ", '" + "x".repeat(400) + "'")) {
        StringBuilder sql =
            new StringBuilder("SELECT count(*)" + JOINS + "JOIN (VALUES (0" + rest + ")");
        for (int id = 1; sql.length() < LENGTH; id++) {
          sql.append(",(").append(id).append(rest).append(')');
        }
        Outcome outcome = Outcome.of(connection, sql + ") v (id) ON v.id = l.id");
        awaitLearning(connection);
        System.out.println(outcome.failed() ? outcome.error() : outcome.rows());
      }
    }
  }
}
