package io.dpsub.it.guest;

import io.dpsub.it.advisor.NewJvm;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import io.dpsub.monitor.Monitor;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.Stream;

/**
 * Learning beside other work, in two scenes. Each run has a new JVM and an empty store.
 *
 * <p>{@code saturated [seconds]}: four clients for each core send quick transactions without a
 * pause, and one more goes round 50 reports. pgjdbc and dpsub take turns, twice each, for 60 s by
 * default. Throughput is counted from before the driver is loaded.
 *
 * <p>{@code beside}: one session keeps a core busy while a report of 500 ms is repeated.
 *
 * <p>With no argument it runs both.
 */
public final class SaturatedServer {
  private static final int STATEMENTS = 50;
  private static final int CLIENTS = 4 * Runtime.getRuntime().availableProcessors();
  private static final long REPORT_INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(300);
  private static final int PARTS = 4;
  private static final int MOST_RUNS = 30;

  private static final String SCHEMA =
      """
      CREATE TABLE customer AS SELECT id, id % 50 AS region FROM generate_series(1, 2000) id;
      CREATE TABLE purchase AS SELECT id, id % 2000 + 1 AS customer, id % 997 AS amount
        FROM generate_series(1, 100000) id;
      ALTER TABLE customer ADD PRIMARY KEY (id);
      ALTER TABLE purchase ADD PRIMARY KEY (id);
      ANALYZE""";

  private static final List<String> QUICK =
      List.of(
          "SELECT amount, region FROM purchase p JOIN customer c ON c.id = p.customer WHERE p.id = ?",
          "SELECT sum(amount) FROM purchase, (SELECT ?::int) f (n) WHERE id BETWEEN n AND n + 2000");

  /** The label makes each a statement of its own. */
  private static final String SLOW =
      """
      WITH totals AS (SELECT customer, sum(amount) AS total FROM purchase GROUP BY customer)
      SELECT c.region, sum(t.total) AS report_%d FROM customer c JOIN totals t ON t.customer = c.id
      WHERE c.region < 25 GROUP BY c.region""";

  private static final String BOOKS =
      """
      DROP TABLE IF EXISTS book, pair;
      CREATE TABLE book AS SELECT id, id %% 10 AS shelf FROM generate_series(1, %d) id;
      CREATE TABLE pair AS SELECT id AS first, id + 10 AS second FROM generate_series(1, 200) id;
      ANALYZE book, pair;
      ALTER DATABASE %s SET join_collapse_limit = 1""";

  /** In the written order its time grows with the square of the books. */
  private static final String REPORT =
      """
      SELECT count(*) FROM book a JOIN book b ON b.shelf = a.shelf
        JOIN pair p ON p.first = a.id AND p.second = b.id""";

  private SaturatedServer() {}

  public static void main(String[] arguments) throws Exception {
    String scene = arguments.length > 0 ? arguments[0] : "both";
    String seconds = arguments.length > 1 ? arguments[1] : "60";
    switch (scene) {
      case "clients" -> sendTransactions(arguments[2], Long.parseLong(seconds));
      case "report" -> repeatReport(arguments[1]);
      case "saturated" -> saturated(seconds);
      case "beside" -> besideOneSession();
      case "both" -> {
        saturated(seconds);
        besideOneSession();
      }
      default -> throw new IllegalArgumentException("Say saturated [seconds], beside, or nothing");
    }
  }

  private static void saturated(String seconds) throws Exception {
    try (TestDatabase database = TestServer.shared().createDatabase()) {
      database.execute(SCHEMA);
      long[][] counts = new long[2][PARTS];
      int run = 0;
      for (int driver : new int[] {0, 1, 1, 0}) {
        String store = "dpsub.stateDir=" + database.stateDir().resolve("run" + run++);
        String url = driver == 0 ? database.url() : database.dpsubUrl(store);
        List<String> lines = NewJvm.run(SaturatedServer.class, List.of(), "clients", seconds, url);
        System.out.println((driver == 0 ? "pgjdbc " : "dpsub  ") + String.join("; ", lines));
        String[] parts = lines.get(lines.size() - 1).replaceAll("[\\[\\]]", "").split(", ", -1);
        for (int part = 0; part < PARTS; part++) {
          counts[driver][part] += Long.parseLong(parts[part]);
        }
      }
      double[] sums = new double[2];
      for (int part = 0; part < PARTS; part++) {
        sums[0] += counts[0][part];
        sums[1] += counts[1][part];
        System.out.printf(
            Locale.ROOT,
            "The first %d s: %.1f%% of pgjdbc's transactions%n",
            Long.parseLong(seconds) * (part + 1) / PARTS,
            100 * sums[1] / sums[0]);
      }
    }
  }

  /** Its last line has the transactions of each part of the time. */
  private static void sendTransactions(String url, long seconds) throws Exception {
    long start = System.nanoTime();
    long end = start + TimeUnit.SECONDS.toNanos(seconds);
    AtomicLongArray counts = new AtomicLongArray(PARTS);
    ExecutorService threads = Executors.newCachedThreadPool();
    List<Future<Boolean>> clients =
        Stream.generate(() -> threads.submit(() -> sendQuick(url, start, end, counts)))
            .limit(CLIENTS)
            .toList();
    threads.shutdown();
    int reports = 0;
    // At a fixed rate, so that a report that got faster leaves its time to the others.
    try (Connection connection = DriverManager.getConnection(url)) {
      for (long due = start; Math.max(due, System.nanoTime()) < end; due += REPORT_INTERVAL_NANOS) {
        TimeUnit.NANOSECONDS.sleep(due - System.nanoTime());
        GuestFixture.ask(connection, SLOW.formatted(reports++ % STATEMENTS));
      }
    }
    for (Future<Boolean> client : clients) {
      client.get();
    }
    System.out.printf(
        Locale.ROOT,
        "%d reports, %d ms of CPU in the JVM, %.0f ms measuring, not measured %s%n%s%n",
        reports,
        ProcessHandle.current().info().totalCpuDuration().orElseThrow().toMillis(),
        Monitor.global().getSideConnectionMillis(),
        Monitor.global().getNotMeasuredByReason(),
        counts);
  }

  private static boolean sendQuick(String url, long start, long end, AtomicLongArray counts)
      throws SQLException {
    try (Connection connection = DriverManager.getConnection(url)) {
      connection.setAutoCommit(false);
      for (long now = System.nanoTime(); now < end; now = System.nanoTime()) {
        for (String sql : QUICK) {
          try (PreparedStatement query = connection.prepareStatement(sql)) {
            query.setInt(1, ThreadLocalRandom.current().nextInt(98_000));
            query.executeQuery().close();
          }
        }
        connection.commit();
        counts.incrementAndGet((int) ((now - start) * PARTS / (end - start)));
      }
    }
    return true;
  }

  private static void besideOneSession() throws Exception {
    try (TestDatabase database = TestServer.shared().createDatabase()) {
      Connection busy = database.connect();
      // It ends when the database is dropped.
      new Thread(new FutureTask<>(() -> GuestFixture.ask(busy, "DO 'BEGIN LOOP END LOOP; END'")))
          .start();
      long books = 5000;
      for (int round = 0; round < 3; round++) {
        database.execute(BOOKS.formatted(books, database.name()));
        try (Connection connection = database.connect()) {
          books = Math.round(books * Math.sqrt(500.0 / reportMillis(connection)));
        }
      }
      for (int run = 0; run < 3; run++) {
        String url =
            database.dpsubUrl("dpsub.stateDir=" + database.stateDir().resolve("run" + run));
        NewJvm.run(SaturatedServer.class, List.of(), "report", url).forEach(System.out::println);
      }
    }
  }

  private static void repeatReport(String url) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url)) {
      int runs = 0;
      while (Monitor.global().getAnsweredByRewrite() == 0 && runs++ < MOST_RUNS) {
        System.out.print(reportMillis(connection) + " ms, ");
      }
      System.out.println(runs > MOST_RUNS ? "no winner" : "a winner answered run " + runs);
    }
  }

  private static long reportMillis(Connection connection) throws SQLException {
    long start = System.nanoTime();
    GuestFixture.ask(connection, REPORT);
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
  }
}
