package io.dpsub.it.bench;

import io.dpsub.optimizer.Optimizable;
import io.dpsub.optimizer.Optimizer;
import io.dpsub.optimizer.Reading;
import io.dpsub.plan.planner.PlanInputs;
import io.dpsub.rewrite.Recipe;
import io.dpsub.sql.text.Script;
import io.dpsub.sql.text.StatementText;
import io.dpsub.stats.Catalog;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * The processor time that it takes to propose recipes for each query of a folder, and to apply the
 * first of them to a new text, with no cache but the statistics. The arguments are a pgjdbc URL and
 * the folder.
 */
public final class ProposingSpeed {
  private static final int ROUNDS = 8;
  private static final int SHOWN = 8;

  private record Timed(String name, int characters, double proposing, double applying) {
    Timed best(Timed other) {
      return new Timed(
          name,
          characters,
          Math.min(proposing, other.proposing),
          Math.min(applying, other.applying));
    }
  }

  private ProposingSpeed() {}

  public static void main(String[] args) throws Exception {
    Map<String, Timed> times = new TreeMap<>();
    try (LiveCatalog live = new LiveCatalog(args[0]);
        Stream<Path> listed = Files.list(Path.of(args[1]))) {
      List<Path> files = listed.sorted().toList();
      for (int round = 0; round < ROUNDS; round++) {
        for (Path file : files) {
          String sql = Script.statements(Files.readString(file)).get(0);
          time(file.getFileName().toString(), sql, live.catalog())
              .ifPresent(timed -> times.merge(timed.name(), timed, Timed::best));
        }
      }
    }
    print("proposing", times.values(), Timed::proposing);
    print("applying", times.values(), Timed::applying);
  }

  private static Optional<Timed> time(String name, String sql, Catalog catalog) {
    double start = millis();
    if (!(read(sql, catalog) instanceof Optimizable statement)) {
      return Optional.empty();
    }
    Recipe first = statement.propose(PlanInputs.DEFAULT).get(0);
    double proposed = millis();
    ((Optimizable) read(sql, catalog)).apply(first, List.of(), 0);
    return Optional.of(new Timed(name, sql.length(), proposed - start, millis() - proposed));
  }

  private static Reading read(String sql, Catalog catalog) {
    return Optimizer.read(StatementText.of(sql, false, true), catalog, LiveCatalog.OPTIONS);
  }

  private static double millis() {
    return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() / 1e6;
  }

  private static void print(String what, Collection<Timed> times, ToDoubleFunction<Timed> millis) {
    List<Timed> slowest =
        times.stream().sorted(Comparator.comparingDouble(millis).reversed()).toList();
    System.out.printf(
        Locale.ROOT,
        "%s: median %.2f ms of %d; the slowest:%n",
        what,
        millis.applyAsDouble(slowest.get(slowest.size() / 2)),
        slowest.size());
    for (Timed timed : slowest.subList(0, Math.min(SHOWN, slowest.size()))) {
      System.out.printf(
          Locale.ROOT,
          "  %-24s %6d characters %8.2f ms%n",
          timed.name(),
          timed.characters(),
          millis.applyAsDouble(timed));
    }
  }
}
