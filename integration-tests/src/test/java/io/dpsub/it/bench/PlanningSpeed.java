package io.dpsub.it.bench;

import com.google.gson.JsonParser;
import io.dpsub.optimizer.Form;
import io.dpsub.optimizer.Optimizable;
import io.dpsub.optimizer.Optimizer;
import io.dpsub.optimizer.Reading;
import io.dpsub.plan.planner.PlanInputs;
import io.dpsub.sql.text.StatementText;
import io.dpsub.stats.Catalog;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.StatUtils;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;

/**
 * The driver's processor time from text in to text out, with no cache but the statistics. With a
 * pgjdbc URL and a folder it times those queries, and without arguments a count over 12 made-up
 * tables in each shape of join.
 */
public final class PlanningSpeed {
  private static final long WARM_UP_SECONDS = Long.getLong("warmUp", 20);
  private static final int RUNS = 9;
  private static final int SERVER_RUNS = 3;
  private static final int USUAL_CHARACTERS = 4096;

  private final Catalog catalog;
  private final Map<String, String> queries;

  /**
   * Any proposal can win, so the time of applying a winner is given for the first and the worst.
   */
  private record Times(
      String name,
      int characters,
      double best,
      double proposing,
      double applyingFirst,
      double applyingWorst) {}

  private PlanningSpeed(Catalog catalog, Map<String, String> queries) {
    this.catalog = catalog;
    this.queries = new TreeMap<>(queries);
    this.queries.values().removeIf(sql -> !(read(sql) instanceof Optimizable));
  }

  public static void main(String[] args) throws Exception {
    if (args.length == 0) {
      new PlanningSpeed(
              new TwelveTables(),
              Stream.of(GraphShape.values())
                  .collect(Collectors.toMap(GraphShape::name, TwelveTables::count)))
          .report();
      return;
    }
    try (LiveCatalog live = new LiveCatalog(args[0]);
        Connection connection = DriverManager.getConnection(args[0]);
        Statement server = connection.createStatement()) {
      PlanningSpeed speed = new PlanningSpeed(live.catalog(), QueryFolder.read(Path.of(args[1])));
      speed.report();
      speed.compareWith(server);
      speed.grow();
    }
  }

  private void report() {
    long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(WARM_UP_SECONDS);
    while (System.nanoTime() - end < 0) {
      queries.keySet().forEach(name -> times(name, 1));
    }
    List<Times> all = queries.keySet().stream().map(name -> times(name, RUNS)).toList();
    print(
        "%-28s %10s %9s %9s %12s %12s",
        "CPU ms", "characters", "best", "propose", "apply first", "apply worst");
    for (Times each : all) {
      print(
          "%-28s %10d %9.2f %9.2f %12.2f %12.2f",
          each.name(),
          each.characters(),
          each.best(),
          each.proposing(),
          each.applyingFirst(),
          each.applyingWorst());
    }
    List<Times> usual = all.stream().filter(each -> each.characters() <= USUAL_CHARACTERS).toList();
    summarize("proposing", all, Times::proposing);
    summarize("applying the first proposal to a new text", all, Times::applyingFirst);
    summarize("the same up to 4 KB", usual, Times::applyingFirst);
    summarize("the worst proposal up to 4 KB", usual, Times::applyingWorst);
  }

  private Times times(String name, int runs) {
    String sql = queries.get(name);
    double[] applying =
        statement(sql).propose(PlanInputs.DEFAULT).stream()
            .mapToDouble(
                recipe -> millis(runs, () -> statement(sql).applyWinner(recipe, List.of(), 0)))
            .toArray();
    return new Times(
        name,
        sql.length(),
        millis(runs, () -> rewrite(sql)),
        millis(runs, () -> statement(sql).propose(PlanInputs.DEFAULT)),
        applying[0],
        StatUtils.max(applying));
  }

  private static void summarize(String what, List<Times> all, ToDoubleFunction<Times> millis) {
    all.stream()
        .max(Comparator.comparingDouble(millis))
        .ifPresent(
            slowest ->
                print(
                    "%s: median %.2f ms of %d; at most %.2f ms, for %s with %d characters",
                    what,
                    StatUtils.percentile(all.stream().mapToDouble(millis).toArray(), 50),
                    all.size(),
                    millis.applyAsDouble(slowest),
                    slowest.name(),
                    slowest.characters()));
  }

  /** With the server's exhaustive search, on the queries of 10 to 12 tables. */
  private void compareWith(Statement server) throws SQLException {
    server.execute(
        "SET geqo = off; SET join_collapse_limit = 64; SET from_collapse_limit = 64; SET jit = off");
    print("%n%-28s %10s %9s %9s", "10 to 12 tables", "server ms", "dpsub ms", "ratio");
    DescriptiveStatistics ratios = new DescriptiveStatistics();
    for (var query : queries.entrySet()) {
      String sql = query.getValue();
      if (statement(sql).blocks().stream()
          .map(block -> block.relations().size())
          .anyMatch(tables -> tables >= 10 && tables <= 12)) {
        double theirs = planningMillis(server, sql);
        double ours = millis(RUNS, () -> rewrite(sql));
        ratios.addValue(theirs / ours);
        print("%-28s %10.1f %9.3f %9.0f", query.getKey(), theirs, ours, theirs / ours);
      }
    }
    if (ratios.getN() > 0) {
      print("geometric mean %.0fx, lowest %.0fx", ratios.getGeometricMean(), ratios.getMin());
    }
  }

  /** Shows how the time follows the length of one query. */
  private void grow() {
    print("%ncharacters  dpsub ms  outcome");
    String term = " OR 12345 = 67890";
    String sql = "SELECT 1 WHERE EXISTS (" + queries.values().iterator().next() + "\n)";
    for (int length : new int[] {10_000, 100_000, 1_000_000, 2_000_000, 10_000_000}) {
      String grown = sql + term.repeat(length / term.length());
      print(
          "%10d %9.2f  %s",
          grown.length(),
          millis(RUNS, () -> rewrite(grown)),
          rewrite(grown).isEmpty() ? "passed through" : "rewritten");
    }
  }

  private Optional<Form> rewrite(String sql) {
    return read(sql) instanceof Optimizable statement
        ? statement
            .best(PlanInputs.DEFAULT)
            .flatMap(recipe -> statement.apply(recipe, List.of(), 0))
        : Optional.empty();
  }

  private Optimizable statement(String sql) {
    return (Optimizable) read(sql);
  }

  private Reading read(String sql) {
    return Optimizer.read(StatementText.of(sql, false, true), catalog, LiveCatalog.OPTIONS);
  }

  /** The median of so many runs. */
  private static double millis(int runs, Runnable work) {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    double[] millis = new double[runs];
    for (int run = 0; run < runs; run++) {
      long start = threads.getCurrentThreadCpuTime();
      work.run();
      millis[run] = (threads.getCurrentThreadCpuTime() - start) / 1e6;
    }
    return StatUtils.percentile(millis, 50);
  }

  private static double planningMillis(Statement server, String sql) throws SQLException {
    double[] millis = new double[SERVER_RUNS];
    for (int run = 0; run < SERVER_RUNS; run++) {
      try (ResultSet plan = server.executeQuery("EXPLAIN (SUMMARY, FORMAT JSON) " + sql)) {
        plan.next();
        millis[run] =
            JsonParser.parseString(plan.getString(1))
                .getAsJsonArray()
                .get(0)
                .getAsJsonObject()
                .get("Planning Time")
                .getAsDouble();
      }
    }
    return StatUtils.percentile(millis, 50);
  }

  private static void print(String format, Object... values) {
    System.out.println(String.format(Locale.ROOT, format, values));
  }
}
