package io.dpsub.it.guest;

import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import io.dpsub.monitor.Monitor;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * What learning costs an application whose server is saturated. Four clients for each core send
 * short queries without a pause, and one more goes round 50 slow statements that dpsub has never
 * seen. Phases with and without learning alternate, and only those that learn see what was learned.
 *
 * <p>The argument is the length of a phase in seconds, 20 by default. There are four and a warm-up.
 */
public final class SaturatedServer {
  private static final int STATEMENTS = 50;
  private static final int CLIENTS = 4 * Runtime.getRuntime().availableProcessors();
  private static final long REPORT_INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(300);

  private static final String SCHEMA =
      """
      CREATE TABLE customer AS SELECT id, id % 50 AS region FROM generate_series(1, 2000) id;
      CREATE TABLE purchase AS SELECT id, id % 2000 + 1 AS customer, id % 997 AS amount
        FROM generate_series(1, 100000) id;
      ALTER TABLE customer ADD PRIMARY KEY (id);
      ALTER TABLE purchase ADD PRIMARY KEY (id);
      ANALYZE""";

  private static final String SHORT =
      "SELECT sum(amount) FROM purchase WHERE id BETWEEN ? AND ? + 2000";

  /** The label makes each a statement of its own. */
  private static final String SLOW =
      """
      WITH totals AS (SELECT customer, sum(amount) AS total FROM purchase GROUP BY customer)
      SELECT c.region, sum(t.total) AS report_%d FROM customer c JOIN totals t ON t.customer = c.id
      WHERE c.region < 25 GROUP BY c.region""";

  private final TestDatabase database;
  private final AtomicInteger reports = new AtomicInteger();

  private SaturatedServer(TestDatabase database) {
    this.database = database;
  }

  public static void main(String[] arguments) throws Exception {
    Duration phase = Duration.ofSeconds(arguments.length > 0 ? Long.parseLong(arguments[0]) : 20);
    try (TestDatabase database = TestServer.shared().createDatabase()) {
      database.execute(SCHEMA);
      SaturatedServer benchmark = new SaturatedServer(database);
      benchmark.run(false, phase.dividedBy(3));
      Map<Boolean, List<Long>> latencies =
          Map.of(false, new ArrayList<>(), true, new ArrayList<>());
      Map<Boolean, Long> clientMillis = new HashMap<>();
      for (boolean learn : List.of(false, true, true, false)) {
        long before = processorMillis();
        latencies.get(learn).addAll(benchmark.run(learn, phase));
        clientMillis.merge(learn, processorMillis() - before, Long::sum);
      }
      for (boolean learn : List.of(false, true)) {
        List<Long> sorted = latencies.get(learn).stream().sorted().toList();
        System.out.printf(
            Locale.ROOT,
            "dpsub.learn=%-5s %7.0f queries/s, median %6.2f ms, 99th percentile %6.2f ms; this JVM used %d ms of CPU%n",
            learn,
            sorted.size() / (2.0 * phase.toSeconds()),
            sorted.get(sorted.size() / 2) / 1e6,
            sorted.get(sorted.size() * 99 / 100) / 1e6,
            clientMillis.get(learn));
      }
      System.out.printf(
          Locale.ROOT,
          "Learning costs %.1f%% of the throughput, with %d clients.%n",
          100 - 100.0 * latencies.get(true).size() / latencies.get(false).size(),
          CLIENTS);
      Monitor monitor = Monitor.global();
      System.out.printf(
          Locale.ROOT,
          "It measured for %.0f ms; winners answered %d slow runs; not measured: %s%n",
          monitor.getSideConnectionMillis(),
          monitor.getAnsweredByRewrite(),
          monitor.getNotMeasuredByReason());
    }
  }

  /** The JVM shares the server's cores here, so its parsing and searching count as cost too. */
  private static long processorMillis() {
    return ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO).toMillis();
  }

  /** Gives the time of each short query. */
  private List<Long> run(boolean learn, Duration length) throws Exception {
    String url =
        database.dpsubUrl(
            "dpsub.learn=" + learn, "dpsub.stateDir=" + database.stateDir().resolve("" + learn));
    long end = System.nanoTime() + length.toNanos();
    ExecutorService threads = Executors.newCachedThreadPool();
    List<Future<List<Long>>> clients = new ArrayList<>();
    for (int i = 0; i < CLIENTS; i++) {
      clients.add(threads.submit(() -> sendShortQueries(url, end)));
    }
    threads.shutdown();
    sendReports(url, end);
    List<Long> latencies = new ArrayList<>();
    for (Future<List<Long>> client : clients) {
      latencies.addAll(client.get());
    }
    return latencies;
  }

  private static List<Long> sendShortQueries(String url, long end) throws SQLException {
    List<Long> latencies = new ArrayList<>();
    try (Connection connection = DriverManager.getConnection(url);
        PreparedStatement query = connection.prepareStatement(SHORT)) {
      for (long start = System.nanoTime(); start < end; start = System.nanoTime()) {
        int first = ThreadLocalRandom.current().nextInt(98_000);
        query.setInt(1, first);
        query.setInt(2, first);
        query.executeQuery().close();
        latencies.add(System.nanoTime() - start);
      }
    }
    return latencies;
  }

  /** At a fixed rate, so that a statement that got faster leaves its time to the others. */
  private void sendReports(String url, long end) throws SQLException, InterruptedException {
    try (Connection connection = DriverManager.getConnection(url)) {
      for (long due = System.nanoTime();
          Math.max(due, System.nanoTime()) < end;
          due += REPORT_INTERVAL_NANOS) {
        TimeUnit.NANOSECONDS.sleep(due - System.nanoTime());
        GuestFixture.ask(connection, SLOW.formatted(reports.getAndIncrement() % STATEMENTS));
      }
    }
  }
}
