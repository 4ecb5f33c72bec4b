package io.dpsub.it.pin;

import static io.dpsub.it.jdbc.Queries.column;
import static io.dpsub.it.jdbc.Queries.execute;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import io.dpsub.pin.Outcome;
import io.dpsub.sql.text.Reason;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;

class WritesTest {
  private static final String TABLE = "CREATE TEMP TABLE t (id serial, n int CHECK (n < 10))";
  private static final String THREE = "INSERT INTO t (n) SELECT generate_series(1, 3)";
  @AutoClose private static TestDatabase database;

  @BeforeAll
  static void create() {
    database = TestServer.shared().createDatabase();
  }

  private static Outcome updated(long count) {
    return new Outcome.Updated(count, List.of());
  }

  @ParameterizedTest
  @MethodSource("io.dpsub.it.jdbc.Differential#driverSettings")
  void aWriteIsRetriedOnlyIfItNeverBegan(String settings) throws SQLException {
    try (Connection connection = database.connect(settings.split("&"))) {
      execute(connection, TABLE);
      for (boolean autoCommit : List.of(true, false)) {
        connection.setAutoCommit(autoCommit);
        for (boolean prepared : List.of(true, false)) {
          TestCaller caller = new TestCaller(connection, prepared);
          TestForm three = TestForm.of(THREE);
          assertThat(caller.run(three.attempt())).isEqualTo(updated(3));
          assertThat(caller.run(three.requiring("current_setting('no.such')").attempt()))
              .isInstanceOf(Outcome.Failed.class);
          assertThat(caller.run(TestForm.of(THREE + " WHERE missing").attempt()))
              .isInstanceOf(Outcome.Failed.class);
          assertThat(caller.run(three.attempt())).isEqualTo(updated(3));
        }
      }
      connection.commit();
      assertThat(column(connection, "SELECT count(*) || ' ' || max(id) FROM t"))
          .containsExactly("24 24");

      TestCaller caller = new TestCaller(connection, true);
      assertThatThrownBy(() -> caller.run(TestForm.of(THREE + " + 8").attempt()))
          .hasMessageContaining("violates check constraint");
      assertThat(connection.unwrap(BaseConnection.class).getTransactionState())
          .isEqualTo(
              settings.contains("autosave=always")
                  ? TransactionState.OPEN
                  : TransactionState.FAILED);
      connection.rollback();
      assertThat(column(connection, "SELECT nextval('t_id_seq')")).containsExactly("27");
    }
  }

  @Test
  void aWriteHasNoDeadlineAndRunsUnderItsSettings() throws SQLException {
    try (Connection connection = database.connect()) {
      String sql =
          "CREATE TEMP TABLE made AS SELECT current_setting('enable_nestloop')"
              + " || current_setting('statement_timeout') FROM generate_series(1, 2)";
      assertThat(new TestCaller(connection, true).run(TestForm.of(sql).attempt(5000)))
          .isEqualTo(updated(2));
      assertThat(column(connection, "TABLE made")).containsExactly("off0", "off0");
    }
  }

  @Test
  void aFormThatCanRaiseIsNotSent() throws SQLException {
    try (Connection connection = database.connect()) {
      assertThat(new TestCaller(connection, true).run(TestForm.of(THREE).raising().attempt()))
          .isInstanceOf(Outcome.Declined.class);
    }
  }

  @Test
  void aTransactionHasThirtyTwoSavepointsForWrites() throws SQLException {
    try (Connection connection = database.connect()) {
      connection.setAutoCommit(false);
      execute(connection, TABLE);
      TestCaller caller = new TestCaller(connection, true);
      for (int write = 0; write < 32; write++) {
        assertThat(caller.run(TestForm.of(THREE).attempt())).isEqualTo(updated(3));
      }
      assertThat(caller.run(TestForm.of(THREE).attempt()))
          .isEqualTo(new Outcome.Declined(Reason.TOO_MANY_SAVEPOINTS));
      assertThat(caller.run(TestForm.of("SELECT 1").attempt())).isInstanceOf(Outcome.Rows.class);
    }
  }
}
