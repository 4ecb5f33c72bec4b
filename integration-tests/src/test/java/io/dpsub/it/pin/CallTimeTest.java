package io.dpsub.it.pin;

import static io.dpsub.it.jdbc.Queries.column;
import static io.dpsub.it.jdbc.Queries.execute;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import io.dpsub.pin.Attempt;
import io.dpsub.pin.Guard;
import io.dpsub.pin.Outcome;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a deadline does to the limits of the caller and of the session. */
class CallTimeTest {
  private static final TestForm ENDLESS = TestForm.of("SELECT pg_sleep(100)");
  private static final TestForm LIMIT = TestForm.of("SELECT current_setting('statement_timeout')");
  @AutoClose private static TestDatabase database;

  @BeforeAll
  static void create() {
    database = TestServer.shared().createDatabase();
  }

  private static List<String> answer(Outcome outcome) throws SQLException {
    return column(((Outcome.Rows) outcome).rows());
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aDeadlineFiresUnderACapOfOneRow(boolean prepared) throws SQLException {
    try (Connection connection = database.connect("options=-c statement_timeout=20s")) {
      TestCaller caller = new TestCaller(connection, prepared);
      caller.statement.setMaxRows(1);
      assertThat(caller.run(TestForm.of("SELECT pg_sleep(10)").attempt(20)))
          .isInstanceOf(Outcome.Overran.class);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aDeadlineNeverExtendsTheSessionsTimeout(boolean prepared) throws SQLException {
    try (Connection connection = database.connect("options=-c statement_timeout=1min")) {
      TestCaller caller = new TestCaller(connection, prepared);
      assertThat(answer(caller.run(LIMIT.attempt(120_000)))).containsExactly("1min");
      assertThat(answer(caller.run(LIMIT.attempt(30_000)))).containsExactly("30s");
    }
  }

  @Test
  void anOriginalThatNeverFinishedKeepsTheGuardOnlyWhileBothFit() throws SQLException {
    try (Connection connection = database.connect()) {
      TestCaller caller = new TestCaller(connection, true);
      Attempt attempt = LIMIT.attempt(new Guard(300_000, 10, 100_000, Guard.NEVER), true);

      caller.statement.setQueryTimeout(1000);
      assertThat(answer(caller.run(attempt))).containsExactly("5min");
      caller.statement.setQueryTimeout(101);
      assertThat(answer(caller.run(attempt))).containsExactly("0");
    }
  }

  @Test
  void thereIsNoDeadlineWhereACancelCouldDoHarm() throws SQLException {
    try (Connection connection = database.connect()) {
      Attempt attempt = LIMIT.attempt(new Guard(30_000, 0, 0, 0), false);
      assertThat(answer(new TestCaller(connection, true).run(attempt))).containsExactly("0");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theOriginalGetsWhatTheAttemptLeftOfTheTimeout(boolean ofSession) throws SQLException {
    try (Connection connection = database.connect()) {
      TestCaller caller = new TestCaller(connection, false);
      caller.attempts.begin();
      if (ofSession) {
        caller.attempts.limit(Duration.ofSeconds(60));
      } else {
        caller.statement.setQueryTimeout(60);
      }
      assertThat(caller.attempts.run(ENDLESS.attempt(200))).isInstanceOf(Outcome.Overran.class);
      assertThat(caller.attempts.original(caller.statement::getQueryTimeoutMs))
          .isBetween(1L, 59_850L);
      assertThat(caller.statement.getQueryTimeout()).isEqualTo(ofSession ? 0 : 60);
    }
  }

  @Test
  void theCallersCancelEndsAllAttempts() throws SQLException {
    try (Connection connection = database.connect()) {
      TestCaller caller = new TestCaller(connection, false);
      caller.attempts.begin();
      caller.attempts.cancel();
      assertThatThrownBy(() -> caller.attempts.run(LIMIT.attempt()))
          .hasMessageContaining("user request");
      assertThatThrownBy(() -> caller.attempts.original(() -> true))
          .hasMessageContaining("user request");
    }
  }

  @Test
  void anUndoneAttemptKeepsWhatARemoteTransactionWrote() throws SQLException {
    try (Connection connection = database.connect()) {
      assumeTrue(
          !column(connection, "SELECT 1 FROM pg_available_extensions WHERE name = 'postgres_fdw'")
              .isEmpty(),
          "the server has no postgres_fdw");
      execute(
          connection,
          """
          CREATE EXTENSION postgres_fdw;
          CREATE SERVER own FOREIGN DATA WRAPPER postgres_fdw
            OPTIONS (host '127.0.0.1', port '%s', dbname '%s');
          CREATE USER MAPPING FOR PUBLIC SERVER own OPTIONS (user '%s', password '%s');
          CREATE TABLE near (n int);
          CREATE FOREIGN TABLE far (n int) SERVER own OPTIONS (table_name 'near')
          """
              .formatted(
                  column(connection, "SHOW port").get(0),
                  database.name(),
                  database.user(),
                  database.password()));
      connection.setAutoCommit(false);
      execute(connection, "INSERT INTO far VALUES (0)");
      TestCaller caller = new TestCaller(connection, true);
      assertThat(caller.run(ENDLESS.attempt(20))).isInstanceOf(Outcome.Overran.class);
      assertThat(caller.run(TestForm.of("SELECT 1 / n FROM far").attempt()))
          .isInstanceOf(Outcome.Failed.class);
      connection.commit();
      assertThat(column(connection, "TABLE near")).containsExactly("0");
    }
  }

  @Test
  void aTransactionThatACancelFailedStaysFailed() throws SQLException {
    try (Connection connection = database.connect()) {
      execute(connection, "BEGIN; SET statement_timeout = 200");
      TestCaller caller = new TestCaller(connection, true);
      assertThatThrownBy(() -> caller.run(ENDLESS.attempt())).hasMessageContaining("timeout");
      assertThat(caller.run(LIMIT.attempt())).isInstanceOf(Outcome.Declined.class);
      assertThatThrownBy(() -> execute(connection, "SELECT")).hasMessageContaining("aborted");
    }
  }

  @Test
  void anUndoneAttemptLeavesTheTransactionTimeoutArmed() throws SQLException {
    assumeTrue(TestServer.shared().majorVersion() >= 17, "the server has no transaction_timeout");
    try (Connection connection = database.connect()) {
      execute(connection, "BEGIN; SET transaction_timeout = '3s'");
      assertThat(new TestCaller(connection, true).run(TestForm.of("SELECT 1 / 0").attempt()))
          .isInstanceOf(Outcome.Failed.class);
      assertThat(column(connection, "SHOW transaction_timeout")).containsExactly("3s");
      assertThatThrownBy(() -> execute(connection, "SELECT pg_sleep(30)"))
          .hasMessageContaining("transaction timeout");
    }
  }
}
