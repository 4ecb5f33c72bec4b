package io.dpsub.it.bench;

import io.dpsub.it.jdbc.Queries;
import io.dpsub.it.jdbc.Shop;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.commons.math3.stat.StatUtils;

/**
 * What the driver costs beside plain pgjdbc. The arguments choose among "alone" (the default, which
 * takes a minute), "rows", "threads", "rewrite" and "connect".
 */
public final class OverheadBenchmark {
  private static final Duration TIME = Duration.ofSeconds(Integer.getInteger("seconds", 5));
  private static final String LOOKUP = "SELECT id, region_id, name FROM customer WHERE id = ?";
  private static final int LEFT_ALONE_CASES = 12;
  private static long checksum;

  private OverheadBenchmark() {}

  public static void main(String[] arguments) throws Exception {
    List<String> parts = arguments.length == 0 ? List.of("alone") : List.of(arguments);
    if (parts.contains("alone")) {
      LeftAloneCost.measure(TIME.multipliedBy(LEFT_ALONE_CASES));
    }
    try (TestDatabase database = Shop.create(TestServer.shared())) {
      if (parts.contains("rows")) {
        manyRows(database);
      }
      if (parts.contains("threads")) {
        contention(database);
      }
      if (parts.contains("rewrite")) {
        cachedRewrite(database);
      }
      if (parts.contains("connect")) {
        firstConnection(database);
      }
    }
  }

  private static void manyRows(TestDatabase database) throws SQLException {
    database.execute(
        "CREATE TABLE wide AS SELECT i, i % 7 AS k, 'row ' || i AS name FROM generate_series(1, 50000) i");
    try (Connection connection = database.connectDpsub("dpsub.learn=false")) {
      Interleaved.print(
          "50,000 rows",
          connection,
          1,
          TIME,
          each -> read(each, "SELECT * FROM wide WHERE i > -?"));
    }
  }

  /**
   * The rewrite keeps the written order, which the session pins for pgjdbc: the plans are equal.
   */
  private static void cachedRewrite(TestDatabase database) throws SQLException {
    String join = Shop.join("p.id = ?");
    try (Connection connection =
        database.connectDpsub("dpsub.mode=always", "dpsub.strategy=none")) {
      Queries.execute(connection, "SET join_collapse_limit = 1");
      for (boolean autoCommit : List.of(true, false)) {
        connection.setAutoCommit(autoCommit);
        String where = autoCommit ? ", autocommit" : ", transaction";
        Interleaved.print(
            "prepared rewrite" + where, connection, 50, TIME, each -> read(each, join));
        String plain = join.replace("?", "3");
        Interleaved.print(
            "plain rewrite" + where, connection, 20, TIME, each -> Queries.column(each, plain));
      }
    }
  }

  private static void read(Connection connection, String sql) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      statement.setInt(1, 3);
      try (ResultSet rows = statement.executeQuery()) {
        while (rows.next()) {
          checksum += rows.getInt(1) + rows.getString(2).length() + rows.getString(3).length();
        }
      }
    }
  }

  /** A lock that connections share would show as threads that had to wait for it. */
  private static void contention(TestDatabase database) throws Exception {
    Callable<Long> lookups =
        () -> {
          try (Connection connection = database.connectDpsub()) {
            read(connection, LOOKUP);
            long before = waits();
            for (int i = 0; i < 20_000; i++) {
              read(connection, LOOKUP);
            }
            return waits() - before;
          }
        };
    ExecutorService threads = Executors.newFixedThreadPool(8);
    long waits = 0;
    for (Future<Long> thread : threads.invokeAll(Collections.nCopies(8, lookups))) {
      waits += thread.get();
    }
    threads.shutdown();
    System.out.printf(
        "8 threads, 160,000 lookups: %d waits for a lock (checksum %d)%n", waits, checksum % 1000);
  }

  private static long waits() {
    ThreadInfo thread =
        ManagementFactory.getThreadMXBean().getThreadInfo(Thread.currentThread().getId());
    return thread.getBlockedCount() + thread.getWaitedCount();
  }

  private static void firstConnection(TestDatabase database) throws Exception {
    double[] theirs = new double[11];
    double[] ours = new double[theirs.length];
    for (int i = 0; i < theirs.length; i++) {
      theirs[i] = inNewJvm(database.url());
      ours[i] = inNewJvm(database.dpsubUrl());
    }
    System.out.printf(
        "first connection and query in a new JVM: pgjdbc %.0f ms, dpsub %.0f ms%n",
        StatUtils.percentile(theirs, 50), StatUtils.percentile(ours, 50));
  }

  private static double inNewJvm(String url) throws Exception {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Process process =
        new ProcessBuilder(
                java,
                "-cp",
                System.getProperty("java.class.path"),
                FirstConnection.class.getName(),
                url)
            .start();
    return Double.parseDouble(
        new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8));
  }
}
