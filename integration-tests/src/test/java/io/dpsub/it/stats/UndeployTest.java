package io.dpsub.it.stats;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The driver lets go of an application's class loader. Each case needs a JVM that is new to it. */
class UndeployTest extends StatisticsFixture {
  @ParameterizedTest(name = "in the {0}, wrapping: {1}")
  @CsvSource({"CONTAINER, false", "CONTAINER, true", "APPLICATION, false", "APPLICATION, true"})
  void theLoaderIsCollected(String place, String wraps) throws Exception {
    database.execute(ITEMS);
    Path output = database.stateDir().resolve("output");
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:SoftRefLRUPolicyMSPerMB=0",
                "-cp",
                System.getProperty("java.class.path"),
                Container.class.getName(),
                place,
                database.url(),
                database.stateDir().toString(),
                wraps)
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      assertThat(process.waitFor(2, TimeUnit.MINUTES)).isTrue();
      assertThat(process.exitValue()).as(Files.readString(output)).isZero();
    } finally {
      process.destroyForcibly();
    }
  }
}
