package io.dpsub.it.faults;

import com.zaxxer.hikari.HikariDataSource;
import io.dpsub.it.outcome.DriverCounts;
import io.dpsub.it.outcome.Outcome;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import io.dpsub.monitor.Monitor;
import java.lang.management.ManagementFactory;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * {@code Soak SECONDS}: many threads send statements that are all different through a small pool,
 * and a few send {@link SoakReports}, while the tables change and the driver's own connections are
 * killed. Then it looks for lost writes and for what the driver has kept.
 */
public final class Soak {
  private static final int THREADS = 64;
  private static final int POOL_SIZE = 16;
  private static final int REPORTERS = 3;
  private static final long PERIOD_NANOS = Duration.ofSeconds(15).toNanos();
  private static final long MAX_HEAP_MB = 64;
  private static final double TEXTS_PER_SECOND = 100_000 / 600.0;
  private static final Duration TIME_TO_WIND_DOWN = Duration.ofSeconds(5);
  private static final List<String> CHANGES =
      List.of(
          "ALTER TABLE customer ADD extra int",
          "ANALYZE",
          "CREATE INDEX by_total ON sale (total)",
          "ALTER TABLE customer RENAME extra TO spare",
          "CREATE TABLE fresh AS TABLE region; DROP TABLE region; ALTER TABLE fresh RENAME TO region",
          "ANALYZE region",
          "ALTER TABLE customer DROP spare",
          "DROP INDEX by_total");

  /** Threads that the JDK and pgjdbc start on demand, and end when they have been idle. */
  private static final Pattern NOT_OURS =
      Pattern.compile(
          "ForkJoinPool.commonPool.*|PostgreSQL-JDBC-.*|process reaper.*|Attach Listener");

  private final TestDatabase database;
  private final long started = System.nanoTime();
  private final long deadline;
  private final long wantedTexts;
  private final AtomicLong texts = new AtomicLong();
  private final Queue<String> failures = new ConcurrentLinkedQueue<>();

  private Soak(TestDatabase database, long seconds) {
    this.database = database;
    this.deadline = System.nanoTime() + Duration.ofSeconds(seconds).toNanos();
    this.wantedTexts = Math.round(seconds * TEXTS_PER_SECOND);
  }

  public static void main(String[] args) throws Exception {
    if (args.length != 1 || !args[0].matches("[1-9]\\d{0,6}")) {
      System.err.println("usage: Soak SECONDS");
      System.exit(2);
    }
    long seconds = Long.parseLong(args[0]);
    Soak soak;
    try (TestDatabase database = TestServer.shared().createDatabase()) {
      database.execute(Shop.TABLES + "CREATE INDEX ON sale (id)");
      soak = new Soak(database, seconds);
      soak.run();
    }

    soak.failures.stream().limit(20).forEach(failure -> System.out.println("FAILED " + failure));
    System.exit(soak.failures.isEmpty() ? 0 : 1);
  }

  private void run() throws Exception {
    long heapBefore = heapInUse();
    Set<Thread> threadsBefore = Thread.getAllStackTraces().keySet();
    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setJdbcUrl(database.dpsubUrl());
      pool.setMaximumPoolSize(POOL_SIZE);
      long start = System.nanoTime();
      load(pool);
      System.out.printf(
          "%s distinct texts in %d s%n",
          texts, Duration.ofNanos(System.nanoTime() - start).toSeconds());
      report("wrong answers and errors", failures.size(), failures.isEmpty());
      long heap = (heapInUse() - heapBefore) >> 20;
      report("MB of heap for the driver, pgjdbc and the pool", heap, heap < MAX_HEAP_MB);
    }
    System.out.println(DriverCounts.now());
    reportLeaks("connections left open", this::connections);
    DriverManager.deregisterDriver(DriverManager.getDriver(database.dpsubUrl()));
    reportLeaks(
        "threads left running",
        () ->
            Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> !threadsBefore.contains(thread))
                .map(Thread::getName)
                .filter(NOT_OURS.asMatchPredicate().negate())
                .toList());
  }

  /** A slow machine gets more time, since what the driver keeps depends on the number of texts. */
  private boolean unfinished() {
    return System.nanoTime() < deadline || (texts.get() < wantedTexts && failures.isEmpty());
  }

  private void load(HikariDataSource pool) throws Exception {
    SoakReports reports = new SoakReports(database, failures);
    ExecutorService threads = Executors.newFixedThreadPool(THREADS + REPORTERS);
    try {
      List<Future<Void>> clients =
          IntStream.range(0, THREADS + REPORTERS)
              .mapToObj(i -> threads.submit(() -> client(i, pool, reports)))
              .toList();
      for (int i = 0; unfinished(); i++) {
        database.execute(CHANGES.get(i % CHANGES.size()));
        Thread.sleep(1000);
        reports.disturb(i);
      }
      for (Future<Void> each : clients) {
        each.get();
      }
      long lost = reports.lostOrExtraWrites();
      report("writes lost or done in excess", lost, lost == 0);
      report("with winners serving", reports, Monitor.global().getTimeSavedMillis() != 0);
    } finally {
      threads.shutdownNow();
    }
  }

  private Void client(int number, HikariDataSource pool, SoakReports reports)
      throws InterruptedException {
    while (unfinished()) {
      if (number > 0) {
        pauseInEveryOtherPeriod();
      }
      if (number < REPORTERS) {
        reports.runOne(pool);
      } else {
        query(pool, texts.incrementAndGet());
      }
    }
    return null;
  }

  /** The driver measures little on a busy server, so one reporter has it to itself at times. */
  private void pauseInEveryOtherPeriod() throws InterruptedException {
    while (System.nanoTime() < deadline && (System.nanoTime() - started) / PERIOD_NANOS % 2 == 0) {
      Thread.sleep(100);
    }
  }

  /**
   * Every text has a literal of its own, and every fifth an alias too, which makes it a new
   * statement to the advisor. Auto mode leaves such quick queries alone, so some ask for a rewrite.
   */
  private void query(HikariDataSource pool, long number) {
    Random random = new Random(number * 0x9E3779B97F4A7C15L);
    int sale = 1 + random.nextInt(200);
    // Not a column label: pgjdbc keeps every one of those until memory runs short.
    String alias = "r" + (random.nextInt(5) == 0 ? number : 0);
    String sql =
        (random.nextInt(5) == 0 ? "/* dpsub:always */ " : "")
            + ("SELECT total + rank + floor + " + number)
            + " FROM region %1$s JOIN customer c ON %1$s.id = region_id".formatted(alias)
            + " JOIN sale s ON customer_id = c.id"
            + (" WHERE s.id = " + sale);
    int customer = 1 + sale % 40;
    long expected = sale % 11 + customer % 7 + customer % 5 + number;
    try (Connection connection = pool.getConnection()) {
      connection.setAutoCommit(random.nextInt(10) > 0);
      try (Statement statement = connection.createStatement();
          ResultSet rows = statement.executeQuery(sql)) {
        if (!rows.next() || rows.getLong(1) != expected || rows.next()) {
          failures.add("a wrong answer to " + sql);
        }
      }
    } catch (SQLException | RuntimeException e) {
      failures.add(e + " from " + sql);
    }
  }

  private List<String> connections() throws SQLException {
    try (Connection connection = TestServer.shared().connect()) {
      String sql =
          "SELECT application_name FROM pg_stat_activity WHERE datname = ? AND backend_type = 'client backend'";
      Outcome open = Outcome.of(connection, sql, List.of(database.name()));
      return open.failed() ? List.of(open.error()) : open.rows();
    }
  }

  private void reportLeaks(String what, Callable<List<String>> leaks) throws Exception {
    long end = System.nanoTime() + TIME_TO_WIND_DOWN.toNanos();
    while (!leaks.call().isEmpty() && System.nanoTime() < end) {
      Thread.sleep(100);
    }
    List<String> left = leaks.call();
    report(what, left, left.isEmpty());
  }

  private void report(String what, Object value, boolean good) {
    System.out.println(what + ": " + value);
    if (!good) {
      failures.add(what + ": " + value);
    }
  }

  private static long heapInUse() {
    ManagementFactory.getMemoryMXBean().gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }
}
