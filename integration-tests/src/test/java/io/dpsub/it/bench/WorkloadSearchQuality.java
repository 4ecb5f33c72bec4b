package io.dpsub.it.bench;

import io.dpsub.optimizer.Optimizable;
import io.dpsub.optimizer.Optimizer;
import io.dpsub.plan.Block;
import io.dpsub.plan.planner.JoinPlanner;
import io.dpsub.plan.planner.Plan;
import io.dpsub.plan.planner.PlanInputs;
import io.dpsub.plan.search.SearchLimits;
import io.dpsub.sql.text.StatementText;
import io.dpsub.stats.Catalog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * For each query of 13 to 18 tables in a folder, prints the default search's cost over the exact
 * optimum under the driver's own cost model, and the warm planning time. The arguments are a pgjdbc
 * URL and the folder.
 */
public final class WorkloadSearchQuality {
  private static final PlanInputs DEFAULT = PlanInputs.DEFAULT;
  private static final PlanInputs EXACT =
      new PlanInputs(
          List.of(),
          DEFAULT.strategy(),
          SearchLimits.MAX_EXHAUSTIVE,
          DEFAULT.budget(),
          DEFAULT.samples(),
          Map.of());
  private static final int ROUNDS = 8;

  private WorkloadSearchQuality() {}

  public static void main(String[] args) throws IOException {
    Map<Path, List<Block>> queries = read(args[0], Path.of(args[1]));
    Map<Path, Double> millis = new HashMap<>();
    for (int round = 0; round < ROUNDS; round++) {
      queries.forEach((file, blocks) -> millis.merge(file, time(blocks), Math::min));
    }
    System.out.println("query               tables  cost/optimum     ms  search");
    queries.forEach(
        (file, blocks) -> {
          Plan found = new JoinPlanner(blocks, DEFAULT).best();
          System.out.printf(
              Locale.ROOT,
              "%-20s %5d %13.3f %6.1f  %s%n",
              file.getFileName(),
              tables(blocks),
              found.cost() / new JoinPlanner(blocks, EXACT).best().cost(),
              millis.get(file),
              found.algorithms().values());
        });
  }

  private static double time(List<Block> blocks) {
    long start = System.nanoTime();
    new JoinPlanner(blocks, DEFAULT).best();
    return (System.nanoTime() - start) / 1e6;
  }

  private static Map<Path, List<Block>> read(String url, Path folder) throws IOException {
    Map<Path, List<Block>> queries = new TreeMap<>();
    try (LiveCatalog live = new LiveCatalog(url);
        Stream<Path> files = Files.list(folder)) {
      Catalog catalog = live.catalog();
      for (Path file : files.filter(f -> f.toString().endsWith(".sql")).toList()) {
        StatementText text = StatementText.of(Files.readString(file), false, true);
        if (Optimizer.read(text, catalog, LiveCatalog.OPTIONS) instanceof Optimizable statement
            && tables(statement.blocks()) > DEFAULT.exhaustiveLimit()
            && tables(statement.blocks()) <= EXACT.exhaustiveLimit()) {
          queries.put(file, statement.blocks());
        }
      }
    }
    return queries;
  }

  private static int tables(List<Block> blocks) {
    return blocks.stream().mapToInt(block -> block.relations().size()).max().orElse(0);
  }
}
