package io.dpsub.it.advisor;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.advisor.Advisor;
import io.dpsub.advisor.LastRun;
import io.dpsub.advisor.statement.Execution;
import io.dpsub.advisor.store.FolderStore;
import io.dpsub.advisor.store.StatementId;
import io.dpsub.advisor.store.StoredStatement;
import io.dpsub.advisor.store.StoredVerdict;
import io.dpsub.advisor.store.Use;
import io.dpsub.advisor.store.VerdictOrigin;
import io.dpsub.config.Options;
import io.dpsub.evaluate.Call;
import io.dpsub.evaluate.Standing;
import io.dpsub.it.server.Learning;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.monitor.Monitor;
import io.dpsub.optimizer.Optimizable;
import io.dpsub.pin.ServerSession;
import io.dpsub.rewrite.Recipe;
import io.dpsub.sql.text.Fingerprint;
import io.dpsub.sql.text.StatementText;
import io.dpsub.stats.DatabaseIdentity;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;

/** Gives each test its own {@link Pairs} database, and so its own histories. */
@Timeout(value = 1, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class WithPairs {
  static final Monitor MONITOR = Monitor.global();

  TestDatabase database;
  final ExecutorService background = Executors.newCachedThreadPool();

  @BeforeEach
  final void createDatabase() throws SQLException {
    database = Pairs.create();
  }

  @AfterEach
  final void dropDatabase() {
    MONITOR.setEnabled(true);
    background.shutdownNow();
    database.close();
  }

  /** One run of a statement, which checks its own answer. */
  interface Run {
    void run(int number) throws SQLException;
  }

  /** Repeats a run, letting the evaluator finish in between, until a rewrite answers it. */
  static void learn(Statement statement, Run run) throws Exception {
    repeatUntil(
        statement,
        number -> {
          run.run(number);
          return wasRewritten(statement);
        });
  }

  /** Repeats a run, letting the evaluator finish in between, until it says that it is the last. */
  static void repeatUntil(Statement statement, Learning.Run<Exception> run) throws Exception {
    boolean came =
        Learning.repeat(
            number -> {
              boolean last = run.isLast(number);
              awaitIdle(statement.getConnection());
              return last;
            });
    assertThat(came).as("learned, but for %s", MONITOR.getNotMeasuredByReason()).isTrue();
  }

  static boolean wasRewritten(Statement statement) throws SQLException {
    return !statement.unwrap(LastRun.class).recipe().isNative();
  }

  static void awaitIdle(Connection connection) throws Exception {
    assertThat(connection.unwrap(Advisor.class).awaitIdle(Duration.ofMinutes(1))).isTrue();
  }

  static void await(Callable<Boolean> condition) throws Exception {
    while (!condition.call()) {
      Thread.sleep(5);
    }
  }

  /** Waits until the server has been at the statement of a connection for this long. */
  final void awaitRunning(int pid, long millis) throws Exception {
    String sql =
        "SELECT count(*) FROM pg_stat_activity WHERE pid = %d AND state = 'active' AND clock_timestamp() - query_start > '%d ms'"
            .formatted(pid, millis);
    try (Connection plain = database.connect()) {
      await(() -> column(plain, sql).equals(List.of(1)));
    }
  }

  /** A connection whose open transaction keeps everybody from reading a table. */
  final Connection lock(String table) throws SQLException {
    Connection locker = database.connect();
    locker.setAutoCommit(false);
    try (Statement statement = locker.createStatement()) {
      statement.execute("LOCK " + table);
    }
    return locker;
  }

  static int pid(Connection connection) throws SQLException {
    return connection.unwrap(org.postgresql.PGConnection.class).getBackendPID();
  }

  final FolderStore store() {
    return FolderStore.of(
        database.stateDir(), DatabaseIdentity.of(database.url(), new Properties()));
  }

  /**
   * Stores the best join order by the estimates as a plain statement's winner, as a command would.
   */
  final StatementId storeWinner(String sql, Duration original) throws Exception {
    try (Connection connection = database.connectDpsub("dpsub.learn=false")) {
      Advisor advisor = connection.unwrap(Advisor.class);
      StatementText text = StatementText.of(sql, false, true);
      ServerSession session = ServerSession.read(connection);
      Execution execution =
          new Execution(text, Call.of(List.of(), false), session, Options.of(Map.of()));
      Optimizable statement = (Optimizable) advisor.read(execution, () -> Long.MAX_VALUE);
      Recipe best =
          statement.propose(advisor.inputs(execution)).stream()
              .filter(recipe -> recipe.steps().isEmpty() && !recipe.orders().isEmpty())
              .findFirst()
              .orElseThrow();
      StoredVerdict verdict =
          StoredVerdict.of(
              new Use(statement.sizeClass(List.of()), false, statement.traits().writes()),
              VerdictOrigin.TUNED,
              new Standing(best, 1_000_000, original.toNanos(), true, true),
              0,
              1,
              "",
              List.of());
      StatementId id = new StatementId(Fingerprint.of(text).digest(), session.context());
      StoredStatement blank = StoredStatement.empty(id, Fingerprint.of(text).shape());
      store().update(id, old -> blank.with(List.of(verdict)).revised());
      return id;
    }
  }

  /** Has the driver read a statement and its plan file, so that no run has to wait for that. */
  static String runsNow(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery("EXPLAIN DPSUB " + sql)) {
      while (rows.next()) {
        if (rows.getString(1).startsWith("runs now: ")) {
          return rows.getString(1);
        }
      }
      throw new AssertionError("EXPLAIN DPSUB does not say what runs now");
    }
  }

  static List<Integer> column(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return column(statement.executeQuery(sql));
    }
  }

  static List<Integer> column(ResultSet rows) throws SQLException {
    List<Integer> values = new ArrayList<>();
    while (rows.next()) {
      values.add(rows.getInt(1));
    }
    return values;
  }
}
