package io.dpsub.it.pin;

import static io.dpsub.it.jdbc.Queries.column;
import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import io.dpsub.optimizer.RowCheck;
import io.dpsub.pin.DriverInternals;
import io.dpsub.pin.Outcome;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.jdbc.PgResultSetMetaData;

/** Row checks, and what a cursor holds. */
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
          assertThat(caller.run(five.checking(new RowCheck(4, -1)).attempt(0)))
              .isInstanceOf(Outcome.TooManyRows.class);
          assertThat(column(rows(caller.run(five.checking(new RowCheck(5, -1)).attempt(0)))))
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
      assertThat(caller.run(form.attempt(0, 4))).isInstanceOf(Outcome.TooManyRows.class);
      assertThat(column(rows(caller.run(form.attempt(0, 5L))))).hasSize(5);
      assertThat(caller.run(form.attempt(0, "5"))).isInstanceOf(Outcome.Declined.class);
    }
  }

  @Test
  void aCursorsErrorComesBeforeItsFirstRowUnlessTheCapHidesIt() throws SQLException {
    try (Connection connection = database.connect()) {
      TestCaller caller = streaming(connection, true);
      TestForm raising = TestForm.of(SEVEN_GOOD).raising();

      assertThat(caller.run(raising.attempt())).isInstanceOf(Outcome.Failed.class);
      caller.statement.setMaxRows(7);
      assertThat(streamed(caller.run(raising.attempt()))).hasSize(7);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aCursorHoldsOneBatchWhateverItsCheckAllows(boolean prepared) throws SQLException {
    try (Connection connection = database.connect()) {
      TestCaller caller = streaming(connection, prepared);
      for (int rows = 0; rows <= 4; rows++) {
        for (int most = 0; most <= 4; most++) {
          TestForm form = TestForm.of("SELECT generate_series(1, " + rows + ")");
          Outcome outcome = caller.run(form.checking(new RowCheck(most, -1)).attempt());
          if (rows > most) {
            assertThat(outcome).isInstanceOf(Outcome.TooManyRows.class);
          } else {
            assertThat(streamed(outcome)).hasSize(rows);
          }
        }
      }
      assertThat(column(connection, "SHOW enable_nestloop")).containsExactly("on");
    }
  }

  @Test
  void rowsThatTheServerStoresKeepTheirOrderAndTheirColumns() throws SQLException {
    database.execute(
        "CREATE TABLE mail AS SELECT i::numeric(9,2) AS n, md5(i::text)::varchar(40) AS body"
            + " FROM generate_series(1, 5000) i");
    String sql = "SELECT n, body AS n, 'x', ROW(n, 1), NULL FROM mail ORDER BY body -- last";
    try (Connection connection = database.connect("options=-c work_mem=64kB");
        Statement original = connection.createStatement()) {
      ResultSet expected = original.executeQuery(sql);
      Outcome outcome = streaming(connection, true).run(TestForm.of(sql).raising().attempt());

      assertThat(columns(rows(outcome))).isEqualTo(columns(expected));
      assertThat(streamed(outcome)).isEqualTo(column(expected));
    }
  }

  private static List<Object> columns(ResultSet rows) throws SQLException {
    PgResultSetMetaData of = rows.getMetaData().unwrap(PgResultSetMetaData.class);
    List<Object> columns = new ArrayList<>();
    for (int i = 1; i <= of.getColumnCount(); i++) {
      columns.add(
          List.of(
              of.getColumnLabel(i),
              of.getColumnTypeName(i),
              of.getPrecision(i),
              of.getBaseTableName(i),
              of.getBaseColumnName(i)));
    }
    return columns;
  }

  private static TestCaller streaming(Connection connection, boolean prepared) throws SQLException {
    connection.setAutoCommit(false);
    TestCaller caller = new TestCaller(connection, prepared);
    caller.statement.setFetchSize(2);
    return caller;
  }

  private static List<String> streamed(Outcome outcome) throws SQLException {
    assertThat(DriverInternals.bufferedRows(rows(outcome))).isBetween(0, 2);
    return column(rows(outcome));
  }

  @Test
  void nothingOverrunsTheLimitOnBufferedRows() throws SQLException {
    try (Connection connection = database.connect("maxResultBuffer=300")) {
      connection.setAutoCommit(false);
      TestCaller caller = new TestCaller(connection, true);
      caller.statement.setFetchSize(2);
      TestForm wide = TestForm.of("SELECT repeat('x', 100) FROM generate_series(1, 9)");
      assertThat(caller.run(wide.checking(new RowCheck(1, -1)).attempt()))
          .isInstanceOf(Outcome.Declined.class);
      assertThat(column(rows(caller.run(wide.raising().attempt())))).hasSize(9);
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
      ResultSet streamed = rows(caller.run(TestForm.of(FIVE).attempt(0)));
      assertThat(DriverInternals.bufferedRows(streamed)).isEqualTo(2);
      assertThat(column(streamed)).hasSize(5);
    }
  }
}
