package io.dpsub.it.sample;

import io.dpsub.cli.workload.QueryFiles;
import io.dpsub.it.bench.LiveCatalog;
import io.dpsub.optimizer.Optimizable;
import io.dpsub.optimizer.Optimizer;
import io.dpsub.plan.Block;
import io.dpsub.plan.condition.KnownValues;
import io.dpsub.plan.estimate.Assumptions;
import io.dpsub.plan.estimate.BlockEstimate;
import io.dpsub.plan.estimate.StatementEstimate;
import io.dpsub.plan.planner.PlanInputs;
import io.dpsub.plan.planner.SampleRequests;
import io.dpsub.plan.sampling.SampledSizes;
import io.dpsub.stats.Catalog;
import io.dpsub.stats.sample.SampleBudget;
import io.dpsub.stats.sample.Sampler;
import io.dpsub.stats.sample.Samples;
import io.dpsub.workbench.workload.WorkloadQuery;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.LongToDoubleFunction;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;

/**
 * Reports the q-error, the factor between an estimate and the true size, of seeded random sub-joins
 * of a folder's queries: the server's, and ours from the catalog and from samples of two sizes. The
 * arguments are a pgjdbc URL and the folder.
 */
public final class EstimateQuality {
  private static final int LARGEST_SUB_JOIN = 8;
  private static final int SMALL_SAMPLE_ROWS = 20_000;

  private final Statement server;
  private final Map<String, Samples> samples = new LinkedHashMap<>();
  private final Map<String, DescriptiveStatistics> errors = new LinkedHashMap<>();
  private final Random random = new Random(1);
  private int uncounted;

  private EstimateQuality(Statement server) {
    this.server = server;
  }

  public static void main(String[] args) throws Exception {
    String url = args[0];
    try (LiveCatalog live = new LiveCatalog(url);
        Connection connection = DriverManager.getConnection(url);
        Statement server = connection.createStatement()) {
      Catalog catalog = live.catalog();
      List<List<Block>> statements = new ArrayList<>();
      for (WorkloadQuery query : QueryFiles.read(List.of(Path.of(args[1])), List.of())) {
        if (Optimizer.read(query.text(), catalog, LiveCatalog.OPTIONS)
            instanceof Optimizable statement) {
          statements.add(statement.blocks());
        }
      }
      EstimateQuality quality = new EstimateQuality(server);
      quality.takeSamples(statements.stream().flatMap(List::stream).toList());
      server.execute("SET statement_timeout = '2s'; SET default_transaction_read_only = on");
      for (List<Block> blocks : statements) {
        quality.measure(blocks);
      }
      quality.report();
    }
  }

  private void takeSamples(List<Block> blocks) throws SQLException {
    samples.put("catalog", Samples.NONE);
    SampleBudget usual = SampleBudget.DEFAULT;
    for (int rows : new int[] {SMALL_SAMPLE_ROWS, usual.rows()}) {
      SampleBudget budget = new SampleBudget(rows, usual.bytes(), usual.time());
      samples.put(
          "samples of " + rows + " rows",
          Sampler.take(server.getConnection(), SampleRequests.of(blocks), budget, table -> {})
              .samples());
    }
  }

  private void measure(List<Block> blocks) {
    Map<String, LongToDoubleFunction> estimators = new LinkedHashMap<>();
    samples.forEach((name, taken) -> estimators.put(name, outermostSizes(blocks, taken)));
    SubJoin subJoin = new SubJoin(blocks.get(blocks.size() - 1));
    for (int size = 2; size <= LARGEST_SUB_JOIN; size++) {
      long set = subJoin.randomSet(size, random);
      if (set != 0) {
        subJoin.sql(set).ifPresent(sql -> measure(sql, set, estimators));
      }
    }
  }

  private void measure(String sql, long set, Map<String, LongToDoubleFunction> estimators) {
    try {
      double truth = Double.parseDouble(firstValue("SELECT count(*)" + sql));
      String plan = firstValue("EXPLAIN SELECT 1" + sql);
      add("PostgreSQL", Double.parseDouble(plan.replaceAll(".* rows=(\\d+) .*", "$1")), truth);
      estimators.forEach((name, sizes) -> add(name, sizes.applyAsDouble(set), truth));
    } catch (SQLException e) {
      uncounted++;
    }
  }

  private static LongToDoubleFunction outermostSizes(List<Block> blocks, Samples samples) {
    KnownValues none = new KnownValues(List.of());
    Duration budget = PlanInputs.DEFAULT.budget();
    List<BlockEstimate> estimates =
        List.copyOf(
            new StatementEstimate(
                    blocks, none, block -> SampledSizes.measure(block, samples, none, budget))
                .blocks());
    return estimates.get(estimates.size() - 1).sizes(Assumptions.LIKELY);
  }

  private void add(String estimator, double estimate, double truth) {
    double ratio = Math.max(1, estimate) / Math.max(1, truth);
    errors
        .computeIfAbsent(estimator, name -> new DescriptiveStatistics())
        .addValue(Math.max(ratio, 1 / ratio));
  }

  private String firstValue(String sql) throws SQLException {
    try (ResultSet rows = server.executeQuery(sql)) {
      rows.next();
      return rows.getString(1);
    }
  }

  private void report() {
    System.out.println(
        "q-error                  sub-joins    median      90th      99th   largest");
    errors.forEach(
        (name, error) ->
            System.out.printf(
                Locale.ROOT,
                "%-24s %9d %9.2f %9.1f %9.1f %9.1f%n",
                name,
                error.getN(),
                error.getPercentile(50),
                error.getPercentile(90),
                error.getPercentile(99),
                error.getMax()));
    System.out.println(uncounted + " more could not be counted in time");
  }
}
