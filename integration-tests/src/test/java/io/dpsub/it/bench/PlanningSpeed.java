package io.dpsub.it.bench;

import com.google.gson.JsonParser;
import io.dpsub.optimizer.Form;
import io.dpsub.optimizer.Optimizable;
import io.dpsub.optimizer.Optimizer;
import io.dpsub.optimizer.Reading;
import io.dpsub.plan.planner.PlanInputs;
import io.dpsub.sql.text.StatementText;
import io.dpsub.stats.Catalog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Times the driver from text in to text out, with no cache but the statistics, beside the server's
 * own exhaustive planning of a folder's queries of 10 to 12 tables. Then it grows one query, to
 * show how the driver's time follows its length. The arguments are a pgjdbc URL and the folder.
 */
public final class PlanningSpeed {
  private static final int WARM_UP_ROUNDS = 300;
  private static final int DRIVER_RUNS = 21;
  private static final int SERVER_RUNS = 3;

  private PlanningSpeed() {}

  public static void main(String[] args) throws Exception {
    String url = args[0];
    try (LiveCatalog live = new LiveCatalog(url);
        Connection connection = DriverManager.getConnection(url);
        Statement server = connection.createStatement()) {
      Catalog catalog = live.catalog();
      Map<String, String> queries = tenToTwelveTables(Path.of(args[1]), catalog);
      for (int round = 0; round < WARM_UP_ROUNDS; round++) {
        queries.values().forEach(sql -> rewrite(sql, catalog));
      }
      server.execute(
          "SET geqo = off; SET join_collapse_limit = 64; SET from_collapse_limit = 64; SET jit = off");
      compare(queries, catalog, server);
      grow(queries.values().iterator().next(), catalog);
    }
  }

  private static void compare(Map<String, String> queries, Catalog catalog, Statement server)
      throws SQLException {
    System.out.println("query            server ms  dpsub ms   ratio");
    List<Double> ratios = new ArrayList<>();
    for (var query : queries.entrySet()) {
      double[] theirs = new double[SERVER_RUNS];
      for (int run = 0; run < SERVER_RUNS; run++) {
        theirs[run] = planningMillis(server, query.getValue());
      }
      double ours = driverMillis(query.getValue(), catalog);
      ratios.add(median(theirs) / ours);
      System.out.printf(
          Locale.ROOT,
          "%-16s %9.1f %9.3f %7.0f%n",
          query.getKey(),
          median(theirs),
          ours,
          median(theirs) / ours);
    }
    double logMean = ratios.stream().mapToDouble(Math::log).average().orElseThrow();
    System.out.printf(
        Locale.ROOT,
        "geometric mean %.0fx, lowest %.0fx%n",
        Math.exp(logMean),
        Collections.min(ratios));
  }

  private static void grow(String sql, Catalog catalog) {
    System.out.println("\ncharacters  dpsub ms  outcome");
    for (int length : new int[] {10_000, 100_000, 1_000_000, 2_000_000, 10_000_000}) {
      String term = " OR 12345 = 67890";
      String grown =
          "SELECT 1 WHERE EXISTS ("
              + sql.strip().replaceFirst(";$", "")
              + ")"
              + term.repeat(length / term.length());
      System.out.printf(
          Locale.ROOT,
          "%10d %9.2f  %s%n",
          grown.length(),
          driverMillis(grown, catalog),
          rewrite(grown, catalog) == null ? "passed through" : "rewritten");
    }
  }

  private static Form rewrite(String sql, Catalog catalog) {
    if (read(sql, catalog) instanceof Optimizable statement) {
      return statement
          .best(PlanInputs.DEFAULT)
          .flatMap(recipe -> statement.apply(recipe, List.of(), 0))
          .orElse(null);
    }
    return null;
  }

  private static Reading read(String sql, Catalog catalog) {
    return Optimizer.read(StatementText.of(sql, false, true), catalog, LiveCatalog.OPTIONS);
  }

  private static double driverMillis(String sql, Catalog catalog) {
    double[] millis = new double[DRIVER_RUNS];
    for (int run = 0; run < DRIVER_RUNS; run++) {
      long start = System.nanoTime();
      rewrite(sql, catalog);
      millis[run] = (System.nanoTime() - start) / 1e6;
    }
    return median(millis);
  }

  private static double planningMillis(Statement server, String sql) throws SQLException {
    try (ResultSet plan = server.executeQuery("EXPLAIN (SUMMARY, FORMAT JSON) " + sql)) {
      plan.next();
      return JsonParser.parseString(plan.getString(1))
          .getAsJsonArray()
          .get(0)
          .getAsJsonObject()
          .get("Planning Time")
          .getAsDouble();
    }
  }

  private static Map<String, String> tenToTwelveTables(Path folder, Catalog catalog)
      throws IOException {
    Map<String, String> queries = new TreeMap<>();
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.toList()) {
        String sql = Files.readString(file);
        if (read(sql, catalog) instanceof Optimizable statement
            && statement.blocks().stream()
                .map(block -> block.relations().size())
                .anyMatch(tables -> tables >= 10 && tables <= 12)) {
          queries.put(file.getFileName().toString(), sql);
        }
      }
    }
    return queries;
  }

  private static double median(double[] values) {
    return Arrays.stream(values).sorted().toArray()[values.length / 2];
  }
}
