package io.dpsub.it.bench;

import io.dpsub.optimizer.Optimizable;
import io.dpsub.optimizer.Optimizer;
import io.dpsub.plan.Block;
import io.dpsub.plan.planner.JoinPlanner;
import io.dpsub.plan.planner.Plan;
import io.dpsub.plan.planner.PlanInputs;
import io.dpsub.plan.search.JoinGraph;
import io.dpsub.plan.search.JoinSearch;
import io.dpsub.plan.search.SearchLimits;
import io.dpsub.plan.search.SearchResult;
import io.dpsub.sql.text.StatementText;
import java.io.IOException;
import java.nio.file.Path;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * The time of the default search for a large join, and the cost of its order over a reference: the
 * optimum at 13 to 18 tables, and beyond them a search with 30 times the budget. The arguments are
 * a pgjdbc URL and a folder of queries, or how many joins of each shape and size to make up (10).
 */
public final class SearchQuality {
  private static final SearchLimits REFERENCE =
      new SearchLimits(
          SearchLimits.MAX_EXHAUSTIVE, SearchLimits.DEFAULT.budget().multipliedBy(30), true);
  private static final List<GraphShape> SHAPES =
      List.of(GraphShape.TREE, GraphShape.STAR, GraphShape.SHARED_KEYS, GraphShape.CLIQUE);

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

  /** One search. */
  private record Searched(double overReference, double millis, boolean heuristic) {}

  private SearchQuality() {}

  public static void main(String[] args) throws IOException {
    System.out.println(
        "joins                    tables heuristic   equal geomean  worst mean ms max ms");
    if (args.length == 2) {
      ofFolder(args[0], Path.of(args[1]));
    } else {
      madeUp(args.length == 0 ? 10 : Integer.parseInt(args[0]));
    }
  }

  private static void madeUp(int joins) {
    for (int seed = 0; seed < 200; seed++) {
      SyntheticJoin join = new SyntheticJoin(SHAPES.get(seed % SHAPES.size()), 13 + seed % 9, seed);
      JoinSearch.best(join.graph(), join, SearchLimits.DEFAULT);
    }
    for (GraphShape shape : SHAPES) {
      for (int tables : new int[] {13, 14, 15, 16, 17, 18, 32, 64}) {
        print(
            shape.name(),
            tables,
            IntStream.range(0, joins)
                .mapToObj(seed -> search(new SyntheticJoin(shape, tables, 1000L * tables + seed)))
                .toList());
      }
    }
  }

  private static Searched search(SyntheticJoin join) {
    JoinGraph graph = join.graph();
    long start = System.nanoTime();
    SearchResult found = JoinSearch.best(graph, join, SearchLimits.DEFAULT);
    double millis = (System.nanoTime() - start) / 1e6;
    return new Searched(
        found.cost() / JoinSearch.best(graph, join, REFERENCE).cost(),
        millis,
        found.algorithm() == SearchResult.Algorithm.HEURISTIC);
  }

  private static void ofFolder(String url, Path folder) throws IOException {
    Map<String, List<Block>> queries = new TreeMap<>();
    try (LiveCatalog live = new LiveCatalog(url)) {
      QueryFolder.read(folder)
          .forEach(
              (name, sql) -> {
                if (Optimizer.read(
                            StatementText.of(sql, false, true), live.catalog(), LiveCatalog.OPTIONS)
                        instanceof Optimizable statement
                    && tables(statement.blocks()) > DEFAULT.exhaustiveLimit()
                    && tables(statement.blocks()) <= EXACT.exhaustiveLimit()) {
                  queries.put(name, statement.blocks());
                }
              });
    }
    for (int round = 0; round < ROUNDS; round++) {
      queries.values().forEach(blocks -> new JoinPlanner(blocks, DEFAULT).best());
    }
    queries.forEach((name, blocks) -> print(name, tables(blocks), List.of(search(blocks))));
  }

  private static Searched search(List<Block> blocks) {
    long start = System.nanoTime();
    Plan found = new JoinPlanner(blocks, DEFAULT).best();
    double millis = (System.nanoTime() - start) / 1e6;
    return new Searched(
        found.cost() / new JoinPlanner(blocks, EXACT).best().cost(),
        millis,
        found.algorithms().containsValue(SearchResult.Algorithm.HEURISTIC));
  }

  private static void print(String name, int tables, List<Searched> searches) {
    DoubleSummaryStatistics millis =
        searches.stream().mapToDouble(Searched::millis).summaryStatistics();
    DoubleSummaryStatistics logRatios =
        searches.stream().mapToDouble(each -> Math.log(each.overReference())).summaryStatistics();
    System.out.printf(
        Locale.ROOT,
        "%-24s %6d %9d %7d %7.3f %6.3f %7.1f %6.1f%n",
        name,
        tables,
        searches.stream().filter(Searched::heuristic).count(),
        searches.stream().filter(each -> each.overReference() < 1 + 1e-9).count(),
        Math.exp(logRatios.getAverage()),
        Math.exp(logRatios.getMax()),
        millis.getAverage(),
        millis.getMax());
  }

  private static int tables(List<Block> blocks) {
    return blocks.stream().mapToInt(block -> block.relations().size()).max().orElse(0);
  }
}
