package io.dpsub.it.remote;

import io.dpsub.it.server.TestServer;
import io.dpsub.it.server.TimedRuns;
import java.time.Duration;
import java.util.List;

/**
 * Times joins to a table on two shards in the default mode beside pgjdbc, with and without added
 * latency, and fails if an answer differs. The properties are {@code rows} on each shard and {@code
 * latencyMicros} for each round trip.
 */
public final class ShardBenchmark {
  private static final int ROWS_EACH = Integer.getInteger("rows", 250_000);
  private static final int LATENCY_MICROS = Integer.getInteger("latencyMicros", 100);

  /** Latency makes pgjdbc's runs so long that they get a smaller table. */
  private static final int FEWER_WITH_LATENCY = 5;

  private record Case(String name, String sql, int target) {}

  private static final List<Case> CASES =
      List.of(
          new Case("aggregate, joined on the partition key", ShardedSales.BY_COUNTRY, 8),
          new Case("aggregate, joined on another column", ShardedSales.BY_CATEGORY, 8),
          new Case("selective join", ShardedSales.SELECTIVE, 30));

  private ShardBenchmark() {}

  public static void main(String[] args) throws Exception {
    System.out.printf(
        "%-40s %8s %8s %10s %9s %7s %7s %9s  %s%n",
        "query",
        "rows",
        "added us",
        "pgjdbc ms",
        "dpsub ms",
        "ratio",
        "target",
        "from run",
        "plan");
    try (TestServer first = TestServer.own();
        TestServer second = TestServer.own()) {
      for (int micros : List.of(0, LATENCY_MICROS)) {
        int rows = micros == 0 ? ROWS_EACH : ROWS_EACH / FEWER_WITH_LATENCY;
        try (ShardedSales sales = new ShardedSales(List.of(first, second), rows)) {
          sales.coordinator.execute("ANALYZE sale");
          if (micros > 0) {
            sales.addLatency(Duration.ofNanos(1000L * micros));
          }
          for (Case each : CASES) {
            compare(sales, each, 2 * rows, micros);
          }
        }
      }
    }
  }

  private static void compare(ShardedSales sales, Case query, int rows, int micros)
      throws Exception {
    try (TimedRuns plain = new TimedRuns(sales.coordinator.url(), query.sql(), 0);
        TimedRuns dpsub = new TimedRuns(sales.coordinator.dpsubUrl(), query.sql(), 0)) {
      int firstServed = dpsub.learn();
      double before = plain.median();
      double after = dpsub.median();
      if (plain.answer != dpsub.answer) {
        throw new AssertionError("The answers differ: " + query.name());
      }
      System.out.printf(
          "%-40s %8d %8d %10.1f %9.1f %6.1fx %6dx %9d  %s%n",
          query.name(),
          rows,
          micros,
          before,
          after,
          before / after,
          query.target(),
          firstServed,
          dpsub.recipe());
    }
  }
}
