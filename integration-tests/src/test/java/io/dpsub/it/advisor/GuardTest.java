package io.dpsub.it.advisor;

import static io.dpsub.it.advisor.Pairs.COUNT;
import static io.dpsub.it.advisor.Pairs.JOINS;
import static io.dpsub.it.advisor.Pairs.SWALLOWING_FUNCTION;
import static io.dpsub.it.advisor.Pairs.trapForTheWinner;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.dpsub.advisor.store.StatementId;
import io.dpsub.it.outcome.DriverCounts;
import io.dpsub.it.server.TestServer;
import io.dpsub.rewrite.Recipe;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A winner that takes far longer than the original ever did, on rows that it was not measured with.
 */
class GuardTest extends WithPairs {
  /** With it the guard is 200 ms. */
  private static final Duration ORIGINAL = Duration.ofMillis(50);

  private static final String FOR_MINUTES = trapForTheWinner(60_000);
  private static final String FOR_A_SECOND = trapForTheWinner(3_000);

  private final long guardsBefore = MONITOR.getGuardsPassed();

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void pastItsGuardTheOriginalRunsAndNoWriteIsLost(boolean autoCommit) throws Exception {
    storeWinner(COUNT + 100, ORIGINAL);
    try (Connection connection = database.connectDpsub("dpsub.learn=false");
        Statement statement = connection.createStatement()) {
      assertThat(runsNow(connection, COUNT + 100)).contains("a rewrite");
      connection.setAutoCommit(autoCommit);
      statement.execute("INSERT INTO note VALUES (1)");

      assertThat(runPastTheGuard(statement, COUNT + 100)).containsExactly(99);
      assertThat(column(connection, "TABLE note")).containsExactly(1);

      DriverCounts before = DriverCounts.now();
      assertThat(column(statement.executeQuery(COUNT + 100))).containsExactly(99);
      assertThat(before.since().leftAlone()).containsOnlyKeys("WINNER_HELD_BACK");
    }
  }

  @Test
  void theEvaluatorThenFindsThatTheWinnerHasLost() throws Exception {
    StatementId id = storeWinner(COUNT + 100, ORIGINAL);
    Recipe winner = store().read(id).orElseThrow().verdicts().get(0).winner();
    try (Connection connection = database.connectDpsub();
        Statement statement = connection.createStatement()) {
      runsNow(connection, COUNT + 100);
      runPastTheGuard(statement, COUNT + 100);

      await(() -> !store().read(id).orElseThrow().verdicts().get(0).winner().equals(winner));
    }
  }

  @Test
  void aFunctionThatSwallowsCancelsGetsNoDeadline() throws Exception {
    database.execute(SWALLOWING_FUNCTION);
    String sql = "SELECT sum(swallowing(p.score))" + JOINS + " WHERE p.score < 200";
    storeWinner(sql, ORIGINAL);
    try (Connection connection = database.connectDpsub();
        Statement statement = connection.createStatement()) {
      runsNow(connection, sql);

      assertThat(column(statement.executeQuery(sql))).containsExactly(199 * 200 / 2);
      assertThat(wasRewritten(statement)).isTrue();
      assertThat(guardsPassed()).isZero();
    }
  }

  @Test
  void aForeignTableGetsNoDeadlineSoItsTransactionSurvives() throws Exception {
    database.execute(
        """
        CREATE EXTENSION postgres_fdw;
        CREATE SERVER self FOREIGN DATA WRAPPER postgres_fdw OPTIONS (host '127.0.0.1', port '%s', dbname '%s');
        CREATE USER MAPPING FOR CURRENT_USER SERVER self OPTIONS (user '%s', password '%s');
        CREATE FOREIGN TABLE far (first int, second int, score int) SERVER self OPTIONS (table_name 'pair');
        CREATE FOREIGN TABLE far_note (run int) SERVER self OPTIONS (table_name 'note');
        ANALYZE far"""
            .formatted(
                database.portOnServer(), database.name(), database.user(), database.password()));
    String sql = (COUNT + 100).replace("JOIN pair", "JOIN far");
    storeWinner(sql, ORIGINAL);
    try (Connection connection = database.connectDpsub("dpsub.learn=false");
        Statement statement = connection.createStatement()) {
      runsNow(connection, sql);
      connection.setAutoCommit(false);
      statement.execute("INSERT INTO far_note VALUES (1)");

      assertThat(runUnguarded(statement, sql)).containsExactly(99);
      connection.commit();
      assertThat(column(connection, "TABLE note")).containsExactly(1);
    }
  }

  @Test
  void aTransactionTimeoutRulesTheGuardOutAndStaysArmed() throws Exception {
    assumeTrue(TestServer.shared().majorVersion() >= 17);
    storeWinner(COUNT + 100, ORIGINAL);
    try (Connection connection = database.connectDpsub("dpsub.learn=false");
        Statement statement = connection.createStatement()) {
      runsNow(connection, COUNT + 100);
      statement.execute("SET transaction_timeout = '6s'");
      connection.setAutoCommit(false);

      assertThat(runUnguarded(statement, COUNT + 100)).containsExactly(99);
      assertThatThrownBy(() -> statement.execute("SELECT pg_sleep(60)"))
          .extracting("SQLState")
          .isEqualTo("25P04");
    }
  }

  @Test
  void theWinnerAndTheOriginalShareTheCallersTimeout() throws Exception {
    storeWinner(COUNT + 100, Duration.ofMillis(650));
    try (Connection connection = database.connectDpsub("dpsub.learn=false");
        Statement statement = connection.createStatement()) {
      runsNow(connection, COUNT + 100);
      database.execute(
          FOR_MINUTES + "; INSERT INTO item SELECT g, 0 FROM generate_series(5000, 100000) g");
      statement.setQueryTimeout(3);

      Future<ResultSet> run = background.submit(() -> statement.executeQuery(COUNT + 100));
      await(() -> guardsPassed() == 1 || run.isDone());
      // With a timeout of its own the original would outlast this wait.
      assertThatThrownBy(() -> run.get(2900, TimeUnit.MILLISECONDS))
          .cause()
          .extracting("SQLState")
          .isEqualTo("57014");
    }
  }

  /** The usual guard, of three times the original's time, would outlast each of these limits. */
  @ParameterizedTest
  @ValueSource(strings = {"options=-c statement_timeout=9s", "queryTimeout", "socketTimeout=9"})
  void underATimeoutTheGuardLeavesTheOriginalTimeToAnswer(String limit) throws Exception {
    storeWinner(COUNT + 100, Duration.ofMillis(6500));
    boolean ofStatement = limit.equals("queryTimeout");
    try (Connection connection =
            database.connectDpsub("dpsub.learn=false", ofStatement ? "socketTimeout=0" : limit);
        Statement statement = connection.createStatement()) {
      runsNow(connection, COUNT + 100);
      statement.setQueryTimeout(ofStatement ? 9 : 0);

      assertThat(runPastTheGuard(statement, COUNT + 100)).containsExactly(99);
    }
  }

  @Test
  void withNoTimeForBothTheOriginalRunsUnlessItWouldTimeOut() throws Exception {
    storeWinner(COUNT + 100, Duration.ofSeconds(100));
    try (Connection connection = database.connectDpsub("dpsub.learn=false");
        Statement statement = connection.createStatement()) {
      runsNow(connection, COUNT + 100);

      statement.setQueryTimeout(90);
      assertThat(column(statement.executeQuery(COUNT + 100))).containsExactly(99);
      assertThat(wasRewritten(statement)).isTrue();

      DriverCounts before = DriverCounts.now();
      statement.setQueryTimeout(110);
      assertThat(column(statement.executeQuery(COUNT + 100))).containsExactly(99);
      assertThat(before.since().leftAlone()).containsOnlyKeys("NO_TIME_FOR_GUARD");
    }
  }

  private List<Integer> runPastTheGuard(Statement statement, String sql) throws SQLException {
    database.execute(FOR_MINUTES);
    List<Integer> rows = column(statement.executeQuery(sql));
    assertThat(guardsPassed()).isOne();
    return rows;
  }

  private List<Integer> runUnguarded(Statement statement, String sql) throws SQLException {
    database.execute(FOR_A_SECOND);
    List<Integer> rows = column(statement.executeQuery(sql));
    assertThat(wasRewritten(statement)).isTrue();
    assertThat(guardsPassed()).isZero();
    return rows;
  }

  private long guardsPassed() {
    return MONITOR.getGuardsPassed() - guardsBefore;
  }
}
