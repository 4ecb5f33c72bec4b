package io.dpsub.it.guest;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.advisor.Advisor;
import io.dpsub.evaluate.side.Admission;
import io.dpsub.evaluate.side.MeasuringTransaction;
import io.dpsub.evaluate.side.SideConnection;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import io.dpsub.pin.ServerSession;
import io.dpsub.sql.text.Reason;
import io.dpsub.stats.ConnectionSource;
import io.dpsub.stats.DatabaseIdentity;
import io.dpsub.stats.Table;
import io.dpsub.stats.collect.StatisticsCollector;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;

/** A new database for each test, and short ways to measure in it. Pauses end by a clock of ours. */
@Timeout(120)
abstract class GuestFixture {
  static final String ITEMS =
      "CREATE TABLE items AS SELECT id, id AS next FROM generate_series(1, 100) id; ANALYZE items";

  /** Holds a lock on the table until it is cancelled. */
  static final String ENDLESS = "SELECT pg_sleep(100) FROM items";

  private static final Duration PATIENCE = Duration.ofSeconds(60);

  final AtomicLong clock = new AtomicLong();
  final SideConnection side = new SideConnection(clock::get);
  final AtomicBoolean enabled = new AtomicBoolean(true);
  final List<Table> tables = new ArrayList<>();
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();

  @AfterEach
  void closeAll() throws Exception {
    Advisor.shutDownAll();

    while (!opened.isEmpty()) {
      opened.pop().close();
    }
  }

  <T extends AutoCloseable> T closing(T resource) {
    opened.push(resource);
    return resource;
  }

  TestDatabase database(TestServer server) throws SQLException {
    TestDatabase database = closing(server.createDatabase());
    database.execute(ITEMS + "; GRANT SELECT ON items TO PUBLIC");
    return database;
  }

  /** A handle on the pool, as the application's connection to this URL would have. */
  static StatisticsCollector pool(String url) {
    return StatisticsCollector.open(
        DatabaseIdentity.of(url, new Properties()),
        ConnectionSource.of(url, new Properties()),
        Path.of("target", "no-state"));
  }

  /** The session of a connection that stays open. */
  ServerSession session(String url) throws SQLException {
    return closing(new TrackedConnection(url)).session();
  }

  /** One attempt, after any pause. */
  Admission begin(StatisticsCollector pool, ServerSession session) {
    clock.addAndGet(TimeUnit.HOURS.toNanos(1));
    return side.begin(pool, session, "SELECT * FROM items", tables, enabled::get);
  }

  /** Tries until it is admitted: on a slow machine the watcher may be late. */
  MeasuringTransaction measuring(StatisticsCollector pool, ServerSession session) throws Exception {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (true) {
      Admission admission = begin(pool, session);
      if (admission instanceof MeasuringTransaction transaction) {
        return closing(transaction);
      }
      assertThat(Instant.now()).as("still %s", admission).isBefore(deadline);
      Thread.sleep(20);
    }
  }

  MeasuringTransaction measuring(String url) throws Exception {
    return measuring(pool(url), session(url));
  }

  /** Starts a measurement that ends only when it is stopped, and gives the reason for that. */
  static CompletableFuture<Reason> runUntilStopped(
      MeasuringTransaction transaction, Connection observer) throws Exception {
    CompletableFuture<Reason> stopped = new CompletableFuture<>();
    new Thread(
            () -> {
              try (transaction) {
                ask(transaction.connection(), ENDLESS);
              } catch (SQLException cancelled) {
                // The transaction knows why.
              }
              stopped.complete(transaction.stopped());
            })
        .start();
    eventually(() -> stopped.isDone() || count(observer, "wait_event = 'PgSleep'") > 0);
    return stopped;
  }

  static String ask(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      if (!statement.execute(sql)) {
        return "";
      }
      ResultSet rows = statement.getResultSet();
      return rows.next() ? String.valueOf(rows.getString(1)) : "";
    }
  }

  /** Our sessions in the observer's database that meet a condition. */
  static int count(Connection observer, String condition) throws SQLException {
    return Integer.parseInt(
        ask(
            observer,
            "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()"
                + " AND leader_pid IS NULL AND application_name LIKE 'dpsub %' AND "
                + condition));
  }

  static List<String> errorsInLog(TestServer server) throws IOException {
    return server
        .process()
        .log()
        .lines()
        .filter(line -> line.matches(".*(ERROR|FATAL):.*"))
        .toList();
  }

  static void eventually(Callable<Boolean> condition) throws Exception {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (!condition.call()) {
      assertThat(Instant.now()).as("the condition never held").isBefore(deadline);
      Thread.sleep(20);
    }
  }
}
