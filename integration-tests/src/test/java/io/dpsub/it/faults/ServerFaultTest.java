package io.dpsub.it.faults;

import static io.dpsub.it.faults.Shop.QUERY;
import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.it.outcome.Outcome;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import java.sql.SQLException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ServerFaultTest {
  @AutoClose private static TestServer server;

  @BeforeAll
  static void start() {
    server = TestServer.own();
  }

  /** Only a later connection gets the setting that makes the query slow to plan. */
  private static TestDatabase withShop() throws SQLException {
    TestDatabase database = server.createDatabase();
    database.execute(Shop.TABLES);
    return database;
  }

  @ParameterizedTest
  @ValueSource(strings = {"always", "auto"})
  void rewritingResumesAfterARestart(String mode) throws Exception {
    try (TestDatabase database = withShop();
        Twins old = new Twins(database, mode)) {
      Outcome before = old.learn(QUERY);
      server.restart();

      // Whether the server's last word or the closed socket is noticed first is a race.
      assertThat(Outcome.of(old.dpsub, QUERY).error()).matches("(?s)(57P01|08006) .*");
      assertThat(Outcome.of(old.plain, QUERY).error()).matches("(?s)(57P01|08006) .*");
      assertThat(old.dpsub.isValid(1)).isFalse();
      database.execute("CREATE TABLE later AS TABLE label");
      try (Twins fresh = new Twins(database, mode)) {
        assertThat(fresh.agreeAfterWrite(QUERY)).isEqualTo(before);
        assertThat(fresh.learn(QUERY + " JOIN later ON later.id = floor")).isEqualTo(before);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"always", "auto"})
  void aHotStandbyGetsRewritesToo(String mode) throws Exception {
    try (TestDatabase database = withShop()) {
      try (TestServer standby = server.startStandby()) {
        String url = standby.url(database.name());
        String dpsubUrl =
            database
                .dpsubUrl("dpsub.mode=" + mode)
                .replace(":" + database.port() + "/", ":" + standby.process().port() + "/");
        try (Twins twins = new Twins(url, dpsubUrl)) {
          assertThat(twins.agree("SELECT pg_is_in_recovery()").rows()).containsExactly("t");
          Outcome expected = twins.learn(QUERY);
          twins.both(connection -> connection.setAutoCommit(false));
          assertThat(twins.agree(QUERY)).isEqualTo(expected);
        }
      }
    }
  }
}
