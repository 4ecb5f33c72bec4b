package io.dpsub.it.pin;

import static io.dpsub.it.jdbc.Queries.column;
import static io.dpsub.it.jdbc.Queries.execute;
import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import io.dpsub.optimizer.RowCheck;
import io.dpsub.pin.DriverInternals;
import io.dpsub.pin.Outcome;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Row checks, and the first batch of a cursor. */
class RowLimitsTest {
  /** Raises on its eighth row, which shows how far it was read. */
  private static final String SEVEN_GOOD = "SELECT i + 0 / (8 - i) FROM generate_series(1, 9) i";

  private static final String FIVE = "SELECT generate_series(1, 5)";
  @AutoClose private static TestDatabase database;

  @BeforeAll
  static void create() {
    database = TestServer.shared().createDatabase();
  }

  private static ResultSet rows(Outcome outcome) {
    assertThat(outcome).isInstanceOf(Outcome.Rows.class);
    return ((Outcome.Rows) outcome).rows();
  }

  @ParameterizedTest
  @MethodSource("io.dpsub.it.jdbc.Differential#driverSettings")
  void oneRowTooManyIsNoAnswerAndLeavesNothingSet(String settings) throws SQLException {
    try (Connection connection = database.connect(settings.split("&"))) {
      for (boolean autoCommit : List.of(true, false)) {
        connection.setAutoCommit(autoCommit);
        for (boolean prepared : List.of(true, false)) {
          TestCaller caller = new TestCaller(connection, prepared);
          TestForm five = TestForm.of(FIVE);
          assertThat(caller.run(five.checking(new RowCheck(4, -1)).attempt(0, 100)))
              .isInstanceOf(Outcome.TooManyRows.class);
          assertThat(column(rows(caller.run(five.checking(new RowCheck(5, -1)).attempt(0, 100)))))
              .containsExactly("1", "2", "3", "4", "5");
          assertThat(column(connection, "SHOW enable_nestloop")).containsExactly("on");
        }
      }
    }
  }

  @Test
  void aCheckReadsOnlyOneRowMoreAndKeepsTheCallersCap() throws SQLException {
    try (Connection connection = database.connect()) {
      TestCaller caller = new TestCaller(connection, true);
      caller.statement.setMaxRows(6);
      assertThat(caller.run(TestForm.of(SEVEN_GOOD).checking(new RowCheck(6, -1)).attempt()))
          .isInstanceOf(Outcome.TooManyRows.class);
      assertThat(caller.statement.getMaxRows()).isEqualTo(6);
      assertThat(column(rows(caller.run(TestForm.of(SEVEN_GOOD).attempt())))).hasSize(6);
    }
  }

  @Test
  void aBoundLimitLowersTheCheck() throws SQLException {
    try (Connection connection = database.connect()) {
      TestCaller caller = new TestCaller(connection, true);
      TestForm form = TestForm.of(FIVE).checking(new RowCheck(Long.MAX_VALUE, 0));
      assertThat(caller.run(form.attempt(0, 0, 4))).isInstanceOf(Outcome.TooManyRows.class);
      assertThat(column(rows(caller.run(form.attempt(0, 0, 5L))))).hasSize(5);
      assertThat(caller.run(form.attempt(0, 0, "5"))).isInstanceOf(Outcome.Declined.class);
    }
  }

  @Test
  void aFormThatCanRaiseServesACursorOnlyFromItsFirstBatch() throws SQLException {
    try (Connection connection = database.connect()) {
      connection.setAutoCommit(false);
      TestCaller caller = new TestCaller(connection, true);
      caller.statement.setFetchSize(2);
      TestForm raising = TestForm.of(SEVEN_GOOD).raising();
      assertThat(caller.run(raising.attempt(0, 5))).isInstanceOf(Outcome.TooManyRows.class);
      assertThat(caller.run(raising.attempt(0, 100))).isInstanceOf(Outcome.Failed.class);

      ResultSet whole = rows(caller.run(TestForm.of(FIVE).raising().attempt(0, 5)));
      assertThat(whole.getFetchSize()).isEqualTo(2);
      assertThat(column(whole)).hasSize(5);

      caller.statement.setMaxRows(4);
      ResultSet capped = rows(caller.run(raising.attempt(0, 5)));
      assertThat(capped.getFetchSize()).isEqualTo(2);
      execute(connection, "CLOSE ALL");
      assertThat(column(capped)).hasSize(4);
    }
  }

  @Test
  void nothingOverrunsTheLimitOnBufferedRows() throws SQLException {
    try (Connection connection = database.connect("maxResultBuffer=300")) {
      connection.setAutoCommit(false);
      TestCaller caller = new TestCaller(connection, true);
      caller.statement.setFetchSize(2);
      TestForm wide = TestForm.of("SELECT repeat('x', 100) FROM generate_series(1, 9)");
      assertThat(caller.run(wide.raising().attempt(0, 100))).isInstanceOf(Outcome.Declined.class);
      assertThat(column(rows(caller.run(wide.attempt(0, 100))))).hasSize(9);
    }
    try (Connection connection =
        database.connectDpsub("maxResultBuffer=100", "dpsub.mode=always")) {
      assertThat(column(connection, "SELECT count(*) FROM pg_am a JOIN pg_am b ON a.oid = b.oid"))
          .hasSize(1);
    }
  }

  @Test
  void aFormThatCannotRaiseIsStreamed() throws SQLException {
    try (Connection connection = database.connect()) {
      connection.setAutoCommit(false);
      TestCaller caller = new TestCaller(connection, true);
      caller.statement.setFetchSize(2);
      ResultSet streamed = rows(caller.run(TestForm.of(FIVE).attempt(0, 100)));
      assertThat(DriverInternals.bufferedRows(streamed)).isEqualTo(2);
      assertThat(column(streamed)).hasSize(5);
    }
  }
}
