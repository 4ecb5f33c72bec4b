package io.dpsub.it.pin;

import static io.dpsub.it.jdbc.Queries.column;
import static io.dpsub.it.jdbc.Queries.execute;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dpsub.it.server.Relay;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import io.dpsub.pin.ServerSession;
import io.dpsub.pin.StoppableOriginal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;

class StoppableOriginalTest {
  private static final String ENDLESS = "SELECT pg_sleep(100)";
  private static final String ASLEEP =
      "SELECT pid FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = current_database()";
  @AutoClose private static TestDatabase database;

  @BeforeAll
  static void create() {
    database = TestServer.shared().createDatabase();
  }

  private static <T> FutureTask<T> started(Callable<T> action) {
    FutureTask<T> task = new FutureTask<>(action);
    new Thread(task).start();
    return task;
  }

  private static void await(Connection watcher, String query) throws Exception {
    while (column(watcher, query).isEmpty()) {
      Thread.sleep(5);
    }
  }

  private static <T> FutureTask<T> onceAsleep(Callable<T> action) {
    return started(
        () -> {
          try (Connection watcher = database.connect()) {
            await(watcher, ASLEEP);
          }
          return action.call();
        });
  }

  private static StoppableOriginal begin(TestCaller caller) throws SQLException {
    ServerSession session = ServerSession.read(caller.statement.getConnection());
    caller.attempts.begin();
    return Objects.requireNonNull(caller.attempts.stoppable(session));
  }

  private static boolean stop(StoppableOriginal call, String... settings) throws SQLException {
    try (Connection ours = database.connect(settings)) {
      return call.stop(ours);
    }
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
      StoppableOriginal call = begin(caller);
      FutureTask<Boolean> stop =
          onceAsleep(() -> stop(call, setting, "options=-c role=pg_read_all_settings"));
      assertThat(caller.attempts.original(() -> caller.statement.execute(ENDLESS), call)).isNull();
      assertThat(connection.unwrap(BaseConnection.class).getTransactionState())
          .isEqualTo(TransactionState.IDLE);
      assertThat(stop.get()).isTrue();
      assertThat(stop(call)).isFalse();
      assertThat(column(connection, "SELECT 1")).containsExactly("1");
    }
  }

  @Test
  void theCallersCancelStaysTheirs() throws Exception {
    try (Connection connection = database.connect()) {
      connection.setAutoCommit(false);
      TestCaller caller = new TestCaller(connection, false);
      StoppableOriginal call = begin(caller);
      FutureTask<Boolean> both =
          onceAsleep(
              () -> {
                caller.attempts.cancel();
                return stop(call);
              });
      assertThatThrownBy(
              () -> caller.attempts.original(() -> caller.statement.execute(ENDLESS), call))
          .hasMessageContaining("user request");
      assertThat(both.get()).isTrue();
      assertThat(connection.unwrap(BaseConnection.class).getTransactionState())
          .isEqualTo(TransactionState.FAILED);
    }
  }

  @Test
  void aCallThatCompletesWaitsForALateSignalAndKeepsItsResult() throws Exception {
    try (Connection connection = database.connect();
        Connection locker = database.connect();
        Relay relay = new Relay(database.host(), database.port());
        Connection ours =
            DriverManager.getConnection(
                database.url().replace(database.host() + ":" + database.port(), relay.address())
                    + "&sslmode=disable")) {
      execute(locker, "SELECT pg_advisory_lock(1)");
      TestCaller caller = new TestCaller(connection, false);
      StoppableOriginal call = begin(caller);
      String waits = "SELECT pg_advisory_xact_lock(1)";
      FutureTask<Boolean> run =
          started(() -> caller.attempts.original(() -> caller.statement.execute(waits), call));
      String backend =
          "SELECT state, wait_event_type FROM pg_stat_activity WHERE query = '" + waits + "'";
      await(locker, backend + " AND wait_event_type = 'Lock'");
      Relay.Hold signal = relay.hold("pg_cancel_backend");
      FutureTask<Boolean> stop = started(() -> call.stop(ours));

      signal.reached().get();
      execute(locker, "SELECT pg_advisory_unlock(1)");
      await(locker, backend + " AND state = 'idle'");
      assertThatThrownBy(() -> run.get(200, TimeUnit.MILLISECONDS))
          .isInstanceOf(TimeoutException.class);
      signal.released().complete(null);

      assertThat(run.get()).isTrue();
      assertThat(stop.get()).isFalse();
      assertThat(column(connection, "SELECT 1")).containsExactly("1");
    }
  }

  @Test
  void whatTheBackendRanBeforeTheCallIsLeftRunning() throws Exception {
    try (Connection connection = database.connect();
        Connection watcher = database.connect()) {
      TestCaller caller = new TestCaller(connection, false);
      ServerSession session = ServerSession.read(connection);
      FutureTask<Boolean> earlier = started(() -> caller.statement.execute(ENDLESS));
      await(watcher, ASLEEP + " AND now() - query_start > '200 ms'");
      caller.attempts.begin();

      assertThat(Objects.requireNonNull(caller.attempts.stoppable(session)).stop(watcher))
          .isFalse();

      caller.statement.cancel();
      assertThatThrownBy(earlier::get).hasMessageContaining("user request");
    }
  }
}
