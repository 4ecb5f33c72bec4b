package io.dpsub.it.pin;

import static io.dpsub.it.jdbc.Queries.column;
import static io.dpsub.it.jdbc.Queries.execute;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import io.dpsub.pin.SqlAction;
import io.dpsub.pin.StoppableCall;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;

class StoppableCallTest {
  private static final String ENDLESS = "SELECT pg_sleep(100)";
  @AutoClose private static TestDatabase database;

  @BeforeAll
  static void create() {
    database = TestServer.shared().createDatabase();
  }

  private static <T> FutureTask<T> onceAsleep(SqlAction<T> action) {
    FutureTask<T> task =
        new FutureTask<>(
            () -> {
              try (Connection watcher = database.connect()) {
                String asleep =
                    "SELECT pid FROM pg_stat_activity"
                        + " WHERE wait_event = 'PgSleep' AND datname = current_database()";
                while (column(watcher, asleep).isEmpty()) {
                  Thread.sleep(5);
                }
              }
              return action.call();
            });
    new Thread(task).start();
    return task;
  }

  private static StoppableCall begin(TestCaller caller) throws SQLException {
    caller.attempts.begin();
    return caller.attempts.stoppable().orElseThrow();
  }

  @ParameterizedTest
  @CsvSource({
    "true, autosave=never",
    "false, autosave=never",
    "false, autosave=always",
    "false, preferQueryMode=simple"
  })
  void aStoppedCallLeavesNoTransaction(boolean autoCommit, String setting) throws Exception {
    try (Connection connection = database.connect(setting)) {
      connection.setAutoCommit(autoCommit);
      TestCaller caller = new TestCaller(connection, false);
      StoppableCall call = begin(caller);
      FutureTask<Boolean> stop = onceAsleep(call::stop);
      assertThat(call.run(() -> caller.statement.execute(ENDLESS))).isEmpty();
      assertThat(connection.unwrap(BaseConnection.class).getTransactionState())
          .isEqualTo(TransactionState.IDLE);
      assertThat(stop.get()).isTrue();
      assertThat(call.stop()).isFalse();
      assertThat(column(connection, "SELECT 1")).containsExactly("1");
    }
  }

  @Test
  void theCallersCancelStaysTheirs() throws Exception {
    try (Connection connection = database.connect()) {
      connection.setAutoCommit(false);
      TestCaller caller = new TestCaller(connection, false);
      StoppableCall call = begin(caller);
      FutureTask<Boolean> both =
          onceAsleep(
              () -> {
                caller.attempts.cancel();
                return call.stop();
              });
      assertThatThrownBy(() -> call.run(() -> caller.statement.execute(ENDLESS)))
          .hasMessageContaining("user request");
      assertThat(both.get()).isTrue();
      assertThat(connection.unwrap(BaseConnection.class).getTransactionState())
          .isEqualTo(TransactionState.FAILED);
    }
  }

  @Test
  void aCallThatCompletesKeepsItsResult() throws SQLException {
    try (Connection connection = database.connect()) {
      TestCaller caller = new TestCaller(connection, false);
      StoppableCall call = begin(caller);
      assertThat(call.run(() -> caller.statement.execute("SELECT") && call.stop())).contains(true);
    }
  }

  @Test
  void nothingIsStoppedInsideATransaction() throws SQLException {
    try (Connection connection = database.connect()) {
      execute(connection, "BEGIN");
      assertThat(new TestCaller(connection, false).attempts.stoppable()).isEmpty();
    }
  }
}
