package io.dpsub.it.advisor;

import static io.dpsub.it.advisor.Pairs.COUNT;
import static io.dpsub.it.advisor.Pairs.ENDLESS;
import static io.dpsub.it.advisor.Pairs.JOINS;
import static io.dpsub.it.advisor.Pairs.SWALLOWING_FUNCTION;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.dpsub.advisor.Advisor;
import io.dpsub.it.server.Relay;
import io.dpsub.it.server.TestServer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** First runs of a statement whose native plan would take many minutes. */
class RescueTest extends WithPairs {
  /** After a rescue would have come. */
  private static final int TIMEOUT_SECONDS = 3;

  private long rescuesBefore;

  @BeforeEach
  void makeTheNativePlanEndless() throws SQLException {
    database.execute(ENDLESS);
    rescuesBefore = MONITOR.getRescues();
  }

  @Test
  void aFirstRunIsAnsweredByAnotherPlanWhichTheNextConnectionFinds() throws Exception {
    try (Connection connection = database.connectDpsub()) {
      assertThat(column(connection, COUNT + 100)).containsExactly(99);
      assertThat(rescues()).isOne();
    }
    Advisor.awaitBackgroundWork(Duration.ofMinutes(1));

    assertThat(store().list().get(0).verdicts())
        .singleElement()
        .matches(v -> !v.winner().isNative() && !v.compared());
    try (Connection connection = database.connectDpsub();
        Statement statement = connection.createStatement()) {
      assertThat(column(statement.executeQuery(COUNT + 100))).containsExactly(99);
      assertThat(wasRewritten(statement)).isTrue();
      assertThat(rescues()).isOne();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"autosave=never", "autosave=always", "preferQueryMode=simple"})
  void theFirstStatementOfATransactionIsRescuedAndLeavesItOpen(String setting) throws Exception {
    try (Connection connection = database.connectDpsub(setting);
        PreparedStatement query =
            connection.prepareStatement(
                "SELECT p.score" + JOINS + " WHERE p.score < ? ORDER BY 1");
        Statement writes = connection.createStatement()) {
      connection.setAutoCommit(false);
      connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
      query.setFetchSize(150);
      query.setInt(1, 190);

      assertThat(column(query.executeQuery())).hasSize(189).doesNotHaveDuplicates();
      assertThat(rescues()).isOne();
      database.execute("INSERT INTO note VALUES (1)");
      writes.execute("INSERT INTO note VALUES (2)");
      assertThat(column(connection, "TABLE note")).containsExactly(2);
      connection.rollback();
      assertThat(column(connection, "TABLE note")).containsExactly(1);
    }
  }

  @Test
  void aRescueThatHadToWaitForAnotherMeasurementComesLater() throws Exception {
    Object refusalsBefore = MONITOR.getNotMeasuredByReason().get("ANOTHER_MEASUREMENT");
    try (Connection connection = database.connectDpsub()) {
      Future<List<Integer>> run;
      try (Connection measuring = database.connect();
          Statement statement = measuring.createStatement()) {
        statement.execute("SELECT pg_advisory_lock(431383344482)");
        run = background.submit(() -> column(connection, COUNT + 100));
        await(
            () ->
                !Objects.equals(
                    refusalsBefore, MONITOR.getNotMeasuredByReason().get("ANOTHER_MEASUREMENT")));
      }

      assertThat(run.get()).containsExactly(99);
    }
  }

  @Test
  void nothingIsDoneBesideARunInItsFirstSecond() throws Exception {
    String ours =
        "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND application_name IN ('dpsub statistics', 'dpsub measuring')";
    try (Connection connection = database.connectDpsub();
        Connection plain = database.connect()) {
      long start = System.nanoTime();
      Future<List<Integer>> run = background.submit(() -> column(connection, COUNT + 100));

      await(() -> column(plain, ours).get(0) > 0);

      assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofSeconds(1));
      assertThat(run.get()).containsExactly(99);
    }
  }

  @Test
  void aProxyThatHoldsCancelRequestsBackDoesNoHarm() throws Exception {
    String cancelRequestCode = "\4\322\26\56";
    try (Relay relay = new Relay(database.host(), database.port());
        Connection connection =
            DriverManager.getConnection(
                database
                        .dpsubUrl()
                        .replace(database.host() + ":" + database.port(), relay.address())
                    + "&sslmode=disable");
        Statement statement = connection.createStatement()) {
      Relay.Hold cancels = relay.hold(cancelRequestCode);
      statement.execute("SET statement_timeout = '20s'");

      assertThat(column(statement.executeQuery(COUNT + 100))).containsExactly(99);

      assertThat(cancels.reached()).isNotDone();
      assertThat(rescues()).isOne();
      assertThat(statement.executeUpdate("INSERT INTO note SELECT 1 FROM pg_sleep(0.1)")).isOne();
    }
  }

  @Test
  void aTransactionThatHasBegunIsNeverCancelled() throws Exception {
    try (Connection connection = database.connectDpsub()) {
      connection.setAutoCommit(false);
      connection.setSchema("public");
      runsIntoItsTimeout(connection, COUNT + 100);
    }
  }

  @Test
  void aWriteIsNeverCancelled() throws Exception {
    try (Connection connection = database.connectDpsub()) {
      runsIntoItsTimeout(connection, "INSERT INTO note " + COUNT + 100);
    }
  }

  @Test
  void nothingIsCancelledUnderATransactionTimeout() throws Exception {
    assumeTrue(TestServer.shared().majorVersion() >= 17);
    try (Connection connection = database.connectDpsub("options=-c transaction_timeout=1h")) {
      runsIntoItsTimeout(connection, COUNT + 100);
    }
  }

  @Test
  void aFunctionThatCouldSwallowTheCancelRulesARescueOut() throws Exception {
    database.execute(SWALLOWING_FUNCTION);
    try (Connection connection = database.connectDpsub()) {
      runsIntoItsTimeout(connection, "SELECT sum(swallowing(p.score))" + JOINS);
    }
  }

  @Test
  void soDoesOneThatWouldShowThePinnedSettings() throws Exception {
    database.execute(
        """
        CREATE FUNCTION jit_for(n int) RETURNS text STABLE LANGUAGE sql
          AS $$ SELECT current_setting('jit') || n $$""");
    try (Connection connection = database.connectDpsub()) {
      runsIntoItsTimeout(connection, "SELECT max(jit_for(p.score))" + JOINS);
    }
  }

  @Test
  void theCallersOwnCancelStaysTheirs() throws Exception {
    try (Connection connection = database.connectDpsub();
        Statement statement = connection.createStatement();
        Connection locker = lock("pair")) {
      Future<ResultSet> run = background.submit(() -> statement.executeQuery(COUNT + 100));
      awaitRunning(pid(connection), 1300);
      statement.cancel();

      assertThatThrownBy(run::get).cause().extracting("SQLState").isEqualTo("57014");
      assertThat(rescues()).isZero();
      locker.rollback();
    }
  }

  private void runsIntoItsTimeout(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setQueryTimeout(TIMEOUT_SECONDS);
      assertThatThrownBy(() -> statement.execute(sql)).extracting("SQLState").isEqualTo("57014");
    }
    assertThat(rescues()).isZero();
  }

  private long rescues() {
    return MONITOR.getRescues() - rescuesBefore;
  }
}
