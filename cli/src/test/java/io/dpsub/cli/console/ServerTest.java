package io.dpsub.cli.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ServerTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "jdbc:postgresql://127.0.0.1:6432/shop?user=ann&password=p%40ss%2B1",
        "jdbc:dpsub:postgresql://127.0.0.1:6432/shop?password=p%40ss%2B1&user=ann",
        "postgresql://ann:p%40ss+1@127.0.0.1:6432/shop",
        " postgres://ann:p@ss+1@127.0.0.1:6432/shop?sslmode=disable "
      })
  void everySpellingGivesTheSameLoginAndAUrlWithoutThePassword(String url) {
    Server server = Server.of(url, Map.of("PGUSER", "bob", "PGPASSWORD", "other"));

    assertThat(server.url()).isEqualTo("jdbc:postgresql://127.0.0.1:6432/shop");
    assertThat(server.properties())
        .containsEntry("user", "ann")
        .containsEntry("password", "p@ss+1");
  }

  @Test
  void theEnvironmentFillsWhatTheUrlLeavesOut() {
    Server server = Server.of("jdbc:postgresql:shop", Map.of("PGUSER", "bob", "PGPASSWORD", "pw"));

    assertThat(server.properties()).containsEntry("user", "bob").containsEntry("password", "pw");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "jdbc:mysql://localhost/db?password=hunter2",
        "host=localhost password=hunter2",
        "jdbc:postgresql://localhost:port/db?password=hunter2",
        "jdbc:postgresql://localhost/db?password=hunter2%",
        "jdbc:postgresql://localhost/db&password=hunter2",
        "jdbc:postgresql://localhost/db;password=hunter2",
        "postgres://ann:a/hunter2@localhost/db"
      })
  void aMalformedUrlIsRefusedWithoutBeingRepeated(String url) {
    assertThatThrownBy(() -> Server.of(url, Map.of()))
        .hasMessageStartingWith("--url must look like")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void messagesAreOneLineWithoutPasswords() {
    String text = "bad 'x://ann:hunter2@h/db?sslpassword=hunter2&a=b'\n  Detail: \033[0m";

    assertThat(Messages.of(new IllegalStateException(text)))
        .isEqualTo("bad 'x://ann:***@h/db?sslpassword=***&a=b' Detail: [0m");
  }

  @Test
  void timesAreReadWithTheirUnits() {
    assertThat(Stream.of("250ms", "1.5s", "2", "2M", "1h").map(Durations::parse))
        .extracting(Duration::toMillis)
        .containsExactly(250L, 1_500L, 2_000L, 120_000L, 3_600_000L);
    assertThatThrownBy(() -> Durations.parse("0s")).hasMessageContaining("such as 500ms");
  }
}
