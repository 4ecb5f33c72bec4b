package io.dpsub.it.pin;

import static io.dpsub.it.jdbc.Queries.column;
import static io.dpsub.it.jdbc.Queries.execute;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import io.dpsub.pin.BoundValues;
import io.dpsub.pin.Outcome;
import io.dpsub.pin.PinnedQuery;
import io.dpsub.pin.ServerSession;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;
import org.postgresql.jdbc.PgStatement;

class DeadlineTest {
  @AutoClose private static TestDatabase database;

  @BeforeAll
  static void create() throws SQLException {
    database = TestServer.shared().createDatabase();
  }

  private static PinnedQuery open(Connection connection, String sql, boolean prepared)
      throws SQLException {
    TestForm form = TestForm.of(sql);
    return PinnedQuery.open(connection, form.pin(), form.text(), prepared);
  }

  @ParameterizedTest
  @MethodSource("io.dpsub.it.jdbc.Differential#driverSettings")
  void anOverrunOrAnErrorIsUndoneAndPendingWritesStay(String settings) throws SQLException {
    try (Connection connection = database.connect(settings.split("&", -1))) {
      execute(connection, "CREATE TEMP TABLE pending (n int); SET statement_timeout = '1min'");
      int writes = 0;
      for (boolean autoCommit : List.of(true, false)) {
        connection.setAutoCommit(autoCommit);
        for (boolean prepared : List.of(true, false)) {
          execute(connection, "INSERT INTO pending VALUES (" + ++writes + ")");
          try (PinnedQuery slow = open(connection, "SELECT pg_sleep(30)", prepared);
              PinnedQuery unparsable = open(connection, "SELECT FROM FROM", prepared);
              PinnedQuery quick =
                  open(
                      connection,
                      "SELECT current_setting('statement_timeout') || ' ' || current_setting('jit')",
                      prepared)) {
            assertThat(slow.run(10)).isInstanceOf(Outcome.Overran.class);
            assertThat(unparsable.run(0)).isInstanceOf(Outcome.Failed.class);
            assertThat(column(((Outcome.Rows) quick.run(20_000)).rows()))
                .containsExactly("20s off");
            assertThat(column(((Outcome.Rows) quick.run(0)).rows())).containsExactly("1min off");
          }
          assertThat(
                  column(
                      connection,
                      "SELECT count(*) || current_setting('statement_timeout') FROM pending"))
              .containsExactly(writes + "1min");
        }
      }
      assertThatThrownBy(() -> execute(connection, "RELEASE dpsub_attempt"))
          .hasMessageContaining("does not exist");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"autosave=never", "autosave=always", "prepareThreshold=-1"})
  void anErrorInTheClientIsUndoneWhereverItStopsTheEnvelope(String setting) throws SQLException {
    BoundValues.Setter tooShort =
        (to, at) -> to.setBinaryStream(at, InputStream.nullInputStream(), 5);
    BoundValues.Setter unset = (to, at) -> {};
    try (Connection connection = database.connect(setting)) {
      execute(connection, "BEGIN; CREATE TEMP TABLE pending AS SELECT 'kept'");
      for (BoundValues.Setter setter : List.of(tooShort, unset)) {
        try (PinnedQuery query = open(connection, "SELECT ?", true)) {
          query.bind(new BoundValues(List.of(new BoundValues.Value(null, setter, 0))));
          assertThat(query.run(0)).isInstanceOf(Outcome.Failed.class);
        }
        assertThat(column(connection, "SHOW enable_nestloop")).containsExactly("on");
        assertThat(column(connection, "TABLE pending")).containsExactly("kept");
      }
    }
  }

  @Test
  void theCallersTimeoutIsNotAnOverrun() throws SQLException {
    try (Connection connection = database.connect()) {
      connection.setAutoCommit(false);
      try (PinnedQuery slow = open(connection, "SELECT pg_sleep(30)", true)) {
        slow.statement().unwrap(PgStatement.class).setQueryTimeoutMs(100);
        assertThatThrownBy(() -> slow.run(20_000)).hasMessageContaining("user request");
      }
      assertThat(connection.unwrap(BaseConnection.class).getTransactionState())
          .isEqualTo(TransactionState.FAILED);
    }
  }

  @Test
  void aDeadlineThatIsOnlyJustMetOrMissedNeverHitsTheNextStatement() throws SQLException {
    try (Connection connection = database.connect()) {
      connection.setAutoCommit(false);
      try (PinnedQuery close = open(connection, "SELECT pg_sleep(0.001)", true)) {
        for (int run = 0; run < 150; run++) {
          assertThat(close.run(1 + run % 3)).isNotInstanceOf(Outcome.Failed.class);
          assertThat(
                  column(
                      connection, "SELECT current_setting('statement_timeout'), pg_sleep(0.003)"))
              .containsExactly("0");
        }
      }
    }
  }

  @Test
  void runsWithAndWithoutADeadlineShareOnePreparedStatement() throws SQLException {
    try (Connection connection = database.connect()) {
      for (int deadline : new int[] {5000, 6000, 7000, 8000, 9000, 0, 0}) {
        try (PinnedQuery query = open(connection, "SELECT 'shared'", true)) {
          query.run(deadline);
        }
      }
      assertThat(
              column(
                  connection,
                  "SELECT generic_plans + custom_plans FROM pg_prepared_statements WHERE statement LIKE '%shared%'"))
          .containsExactly("3");
    }
  }

  @Test
  void theSessionTellsItsOwnLimit() throws SQLException {
    try (Connection connection = database.connect("options=-c statement_timeout=90s")) {
      assertThat(ServerSession.read(connection).statementTimeout())
          .isEqualTo(Duration.ofSeconds(90));
    }
  }
}
