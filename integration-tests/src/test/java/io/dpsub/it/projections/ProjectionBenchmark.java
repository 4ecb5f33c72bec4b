package io.dpsub.it.projections;

import static io.dpsub.it.jdbc.Queries.column;
import static io.dpsub.it.jdbc.Queries.execute;
import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.advisor.Advisor;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestRole;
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
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.StatUtils;

/**
 * Reads and writes with a projection, beside the table alone, a materialized view, and pg_ivm if
 * the server has it. The argument is the number of rows, 10,000,000 by default; each group has 500.
 * {@code -Dparts=} chooses among {@code writes} and {@code reads}.
 */
public final class ProjectionBenchmark {
  private static final String COLUMNS =
      " (id bigint, day date, shop int, category text, qty int, price numeric(9, 2), note text)";
  private static final String SUMMARY =
      "SELECT day, shop, category, count(*) AS n, sum(qty) AS qty, sum(price) AS price FROM %s GROUP BY day, shop, category";
  private static final int UNMERGED = 10_000;

  /** For a summary that is named in the query, count(*) becomes sum(n). */
  private static final List<String> DASHBOARD =
      List.of(
          "SELECT count(*) || ' ' || sum(price) FROM sale",
          "SELECT category || sum(price) FROM sale GROUP BY category ORDER BY 1",
          "SELECT date_trunc('month', day::timestamp) || ' ' || sum(qty) FROM sale GROUP BY date_trunc('month', day::timestamp) ORDER BY 1",
          "SELECT region || ' ' || sum(price) FROM sale JOIN shop ON shop.id = shop GROUP BY region ORDER BY 1",
          "SELECT shop || ' ' || sum(CASE WHEN category = 'c1' THEN price END) FROM sale GROUP BY shop HAVING count(*) > 9 ORDER BY 1",
          "SELECT day || ' ' || count(*) FROM sale WHERE category <> 'c2' GROUP BY day ORDER BY day");

  private final TestDatabase database;
  private final Connection plain;
  private final Map<String, Long> lastIds = new HashMap<>();
  private final int rows;
  private final boolean ivm;

  private interface Work {
    void run() throws Exception;
  }

  private interface Client {
    void run(int number, Connection connection, BooleanSupplier running) throws Exception;
  }

  private ProjectionBenchmark(TestDatabase database, Connection plain, int rows)
      throws SQLException {
    this.database = database;
    this.plain = plain;
    this.rows = rows;
    ivm =
        !column(plain, "SELECT name FROM pg_available_extensions WHERE name = 'pg_ivm'").isEmpty();
    execute(plain, ivm ? "CREATE EXTENSION pg_ivm" : "SELECT 1");
  }

  public static void main(String[] args) throws Exception {
    try (TestDatabase database = TestServer.shared().createDatabase();
        Connection plain = database.connect()) {
      ProjectionBenchmark benchmark =
          new ProjectionBenchmark(
              database, plain, args.length > 0 ? Integer.parseInt(args[0]) : 10_000_000);
      String parts = System.getProperty("parts", "writes,reads");
      if (parts.contains("writes")) {
        benchmark.writes();
      }
      if (parts.contains("reads")) {
        benchmark.reads();
      }
    }
  }

  private String generated(int count) {
    return " SELECT i, date '2024-01-01' + i / 100 %% %d, i %% 20, 'c' || i / 20 %% 5, i %% 7, i %% 9973 / 100.0, 'note' FROM generate_series(1, %d) i"
        .formatted(Math.max(1, rows / 50_000), count);
  }

  private void reads() throws Exception {
    execute(
        plain,
        "CREATE TABLE shop AS SELECT i AS id, i % 4 AS region FROM generate_series(0, 19) i; CREATE TABLE sale"
            + COLUMNS
            + "; INSERT INTO sale"
            + generated(rows));
    execute(plain, "VACUUM ANALYZE sale, shop");
    System.out.printf(
        "%nCreating the projection: %.0f ms; the materialized view, as each refresh: %.0f ms%n",
        millis(() -> Sales.create(database, "sales", SUMMARY.formatted("sale"))),
        millis(
            () ->
                execute(
                    plain,
                    "CREATE MATERIALIZED VIEW summary AS "
                        + SUMMARY.formatted("sale")
                        + "; ANALYZE summary")));
    // This login merges nothing, so that the unmerged rows stay.
    TestRole reader = database.createRole();
    execute(plain, "GRANT SELECT ON sale, shop TO " + reader.name());
    Sales.maintain(plain);
    try (Connection dpsub = reader.connectDpsub()) {
      System.out.println(
          "Query  pgjdbc ms  dpsub ms  factor  calls to learn  named view ms (pg_ivm's is such a table)");
      for (String sql : DASHBOARD) {
        int calls = learn(dpsub, sql);
        List<String> answer = column(dpsub, sql);
        double before = median(3, () -> assertThat(column(plain, sql)).isEqualTo(answer));
        double after = median(51, () -> column(dpsub, sql));
        String named = sql.replace("count(*)", "sum(n)").replace("FROM sale", "FROM summary");
        System.out.printf(
            "%5d %10.1f %9.2f %7.1f %15d %14.2f%n",
            DASHBOARD.indexOf(sql) + 1,
            before,
            after,
            before / after,
            calls,
            median(51, () -> column(plain, named)));
      }
      Work all =
          () -> {
            for (String sql : DASHBOARD) {
              column(dpsub, sql);
            }
          };
      int third = UNMERGED / 3;
      unmerged(dpsub, all, "one delete", "DELETE FROM sale WHERE id = " + rows);
      unmerged(dpsub, all, "10,000 inserts", "INSERT INTO sale" + generated(UNMERGED));
      unmerged(
          dpsub,
          all,
          "10,000 inserts, updates and deletes",
          "UPDATE sale SET qty = qty + 1 WHERE id BETWEEN %d AND %d; DELETE FROM sale WHERE id BETWEEN %d AND %d; INSERT INTO sale"
                  .formatted(UNMERGED + 1, UNMERGED + third, rows - third, rows - 1)
              + generated(third + 1));

      execute(plain, "GRANT EXECUTE ON FUNCTION dpsub.sales__maintain TO " + reader.name());
      dpsub.unwrap(Advisor.class).invalidate();
      double after = throughput(reader.dpsubUrl(), 5);
      double before = throughput(reader.url(), 5);
      System.out.printf(
          "8 clients and a writer: %.2f queries a second through pgjdbc, %.1f through dpsub (%.0fx)%n",
          before, after, after / before);
    }
  }

  private void unmerged(Connection dpsub, Work all, String title, String writes) throws Exception {
    double merged = median(31, all);
    execute(plain, writes);
    double unmerged = median(31, all);
    System.out.printf(
        "All six: %.1f ms merged, %.1f ms after %s (%.2fx)%n",
        merged, unmerged, title, unmerged / merged);
    assertThat(column(dpsub, DASHBOARD.get(1))).isEqualTo(column(plain, DASHBOARD.get(1)));
    Sales.maintain(plain);
  }

  private static int learn(Connection dpsub, String sql) throws Exception {
    long answered = Monitor.global().getAnsweredByProjection();
    int calls = 0;
    for (; Monitor.global().getAnsweredByProjection() == answered; calls++) {
      assertThat(calls).as("calls without the projection: %s", sql).isLessThan(200);
      column(dpsub, sql);
      dpsub.unwrap(Advisor.class).awaitIdle(Duration.ofMinutes(1));
    }
    return calls;
  }

  /** The writer inserts up to 200 rows a second. Queries that are under way at the end finish. */
  private double throughput(String url, int seconds) throws Exception {
    AtomicInteger queries = new AtomicInteger();
    AtomicInteger reading = new AtomicInteger(8);
    double millis =
        together(
            9,
            client -> client == 8 ? database.url() : url,
            seconds * 1000,
            (client, connection, running) -> {
              try {
                while (client == 8 && reading.get() > 0) {
                  execute(connection, "INSERT INTO sale" + generated(1));
                  Thread.sleep(5);
                }
                while (client < 8 && running.getAsBoolean()) {
                  column(connection, DASHBOARD.get(queries.getAndIncrement() % DASHBOARD.size()));
                }
              } finally {
                reading.decrementAndGet();
              }
            });
    return queries.get() * 1000 / millis;
  }

  private void writes() throws Exception {
    List<String> tables =
        ivm ? List.of("alone", "projected", "ivm") : List.of("alone", "projected");
    for (String table : tables) {
      execute(plain, "CREATE TABLE " + table + COLUMNS + "; CREATE INDEX ON " + table + " (id)");
    }
    Sales.create(database, "writes", SUMMARY.formatted("projected"));
    execute(
        plain,
        ivm
            ? "SELECT pgivm.create_immv('ivm_summary', '" + SUMMARY.formatted("ivm") + "')"
            : "SELECT 1");
    int bulk = rows / 50;
    System.out.println(
        "Writes, in ms and as a multiple of the table alone. A materialized view costs them nothing.");
    compare(
        tables,
        "200 single-row inserts",
        101,
        table ->
            repeated(
                "INSERT INTO " + table + " VALUES (?, '2024-01-01', 1, 'c1', 1, 1.5, 'note')"));
    compare(
        tables,
        "200 updates of another column",
        101,
        table -> repeated("UPDATE " + table + " SET note = 'other' WHERE id = ?"));
    compare(
        tables,
        "A load of %,d rows".formatted(bulk),
        3,
        table -> () -> execute(plain, "INSERT INTO " + table + generated(bulk)));
    compare(
        tables,
        "A bulk update of another column",
        3,
        table ->
            () ->
                execute(plain, "UPDATE " + table + " SET note = 'again' WHERE id <= " + bulk / 3));
    for (String table : tables) {
      contend(table, "READ COMMITTED");
      contend(table, "SERIALIZABLE");
    }
    Sales.command(database, "drop", "writes");
  }

  private Work repeated(String sql) {
    return () -> {
      try (PreparedStatement statement = plain.prepareStatement(sql)) {
        for (int i = 1; i <= 200; i++) {
          statement.setLong(1, lastIds.merge(sql, 1L, Long::sum));
          statement.executeUpdate();
        }
      }
    };
  }

  private static void compare(
      List<String> tables, String title, int rounds, Function<String, Work> work) throws Exception {
    double[][] times = new double[tables.size()][rounds];
    for (int round = 0; round < rounds; round++) {
      for (int i = 0; i < tables.size(); i++) {
        times[i][round] = millis(work.apply(tables.get(i)));
      }
    }
    System.out.printf("%-38s", title);
    for (int i = 0; i < tables.size(); i++) {
      double ms = StatUtils.percentile(times[i], 50);
      System.out.printf(
          "  %s %.1f (%.2fx)", tables.get(i), ms, ms / StatUtils.percentile(times[0], 50));
    }
    System.out.println();
  }

  /**
   * Each transaction stays open for a moment, as an application's does. A merge runs beside them.
   */
  private void contend(String table, String isolation) throws Exception {
    AtomicInteger commits = new AtomicInteger();
    AtomicInteger failures = new AtomicInteger();
    AtomicInteger waits = new AtomicInteger();
    Sales.maintain(plain);
    together(
        17,
        client -> database.url(),
        1500,
        (client, connection, running) -> {
          while (running.getAsBoolean()) {
            try {
              if (client == 16) {
                execute(connection, "CALL dpsub.maintain()");
                waits.addAndGet(
                    column(
                            connection,
                            "SELECT pid FROM pg_locks WHERE NOT granted AND locktype <> 'extend'")
                        .size());
                Thread.sleep(20);
              } else {
                execute(
                    connection,
                    "BEGIN ISOLATION LEVEL "
                        + isolation
                        + "; INSERT INTO "
                        + table
                        + generated(1)
                        + "; SELECT pg_sleep(0.002); COMMIT");
                commits.incrementAndGet();
              }
            } catch (SQLException e) {
              failures.incrementAndGet();
              execute(connection, "ROLLBACK");
            }
          }
        });
    System.out.printf(
        "16 writers on one group, %-14s %-9s %5d commits, %d failures, %d lock waits seen%n",
        isolation, table, commits.get(), failures.get(), waits.get());
  }

  /** Returns the milliseconds until the last client has finished. Logging in does not count. */
  private static double together(int clients, IntFunction<String> url, int millis, Client work)
      throws Exception {
    List<Connection> connections = new ArrayList<>();
    ExecutorService threads = Executors.newFixedThreadPool(clients);
    try {
      for (int client = 0; client < clients; client++) {
        connections.add(DriverManager.getConnection(url.apply(client)));
      }
      long start = System.nanoTime();
      BooleanSupplier running = () -> System.nanoTime() - start < millis * 1_000_000L;
      for (Future<Boolean> done :
          threads.invokeAll(
              IntStream.range(0, clients)
                  .<Callable<Boolean>>mapToObj(
                      client ->
                          () -> {
                            work.run(client, connections.get(client), running);
                            return true;
                          })
                  .toList())) {
        done.get();
      }
      return (System.nanoTime() - start) / 1e6;
    } finally {
      threads.shutdown();
      for (Connection each : connections) {
        each.close();
      }
    }
  }

  private static double median(int runs, Work work) throws Exception {
    double[] times = new double[runs];
    for (int i = 0; i < runs; i++) {
      times[i] = millis(work);
    }
    return StatUtils.percentile(times, 50);
  }

  private static double millis(Work work) throws Exception {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e6;
  }
}
