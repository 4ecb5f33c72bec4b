package io.dpsub.it.apps;

import io.dpsub.monitor.Monitor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.commons.io.FileUtils;
import org.apache.commons.math3.stat.StatUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What the calls of Camunda's API gain in the default mode. Exits with 1 if an answer differs. */
@Command(name = "CamundaBenchmark", showDefaultValues = true)
public final class CamundaBenchmark implements Callable<Integer> {
  private static final int PAGE_SIZE = 50;
  private static final double SLOW_MILLIS = 20;

  /** Lower, so that a call near the limit has learned if its timed runs put it above. */
  private static final double LEARNING_MILLIS = 15;

  @Parameters(paramLabel = "URL", description = "pgjdbc's URL of the engine's database.")
  private String url;

  @Option(
      names = "--generate",
      description = "Fill an empty database with so many orders, and stop.")
  private @Nullable Integer orders;

  @Option(names = "--script", description = "Fill an empty database by this SQL file, and stop.")
  private @Nullable Path script;

  @Option(names = "--calls", description = "Only the calls whose names contain this pattern.")
  private Pattern filter = Pattern.compile("");

  @Option(
      names = "--warm",
      description = "Untimed runs through pgjdbc. From the tenth on, a plan can be generic.")
  private int warmingRuns = 10;

  @Option(names = "--learn", description = "Untimed runs of a slow call through dpsub.")
  private int learningRuns = 20;

  @Option(names = "--runs", description = "Timed runs of each side, whose median counts.")
  private int timedRuns = 3;

  private record Pair(CamundaCall call, CallRuns theirs, CallRuns ours) {}

  private record Result(CamundaCall call, double theirs, double ours, boolean same) {
    double gain() {
      return theirs / ours;
    }

    boolean isSlower() {
      return ours > 1.2 * theirs + 2;
    }
  }

  public static void main(String[] args) {
    System.exit(new CommandLine(new CamundaBenchmark()).execute(args));
  }

  @Override
  public Integer call() throws Exception {
    try (Camunda plain = Camunda.start(url)) {
      if (script != null) {
        new CamundaRows(plain).load(script);
      } else if (orders != null) {
        new CamundaRows(plain).generate(orders);
      } else {
        return compareWith(plain) ? 0 : 1;
      }
      return 0;
    }
  }

  private boolean compareWith(Camunda plain) throws Exception {
    List<CamundaCall> calls =
        CamundaCall.all(PAGE_SIZE).stream()
            .filter(call -> filter.matcher(call.name()).find())
            .toList();
    if (calls.isEmpty() || warmingRuns < 1 || timedRuns < 1) {
      throw new IllegalArgumentException("--calls must match a call; --warm and --runs start at 1");
    }
    if (plain.engine().getRepositoryService().createDeploymentQuery().count() == 0) {
      throw new IllegalStateException("Fill the database first, with --generate or --script");
    }
    Path state = Files.createTempDirectory("dpsub-benchmark-");
    String dpsubUrl =
        url.replaceFirst("^jdbc:", "jdbc:dpsub:")
            + (url.contains("?") ? "&" : "?")
            + "dpsub.stateDir="
            + state;
    try (Camunda dpsub = Camunda.start(dpsubUrl)) {
      List<Pair> pairs =
          calls.stream()
              .map(call -> new Pair(call, new CallRuns(call, plain), new CallRuns(call, dpsub)))
              .toList();
      warm(pairs);
      learn(pairs, dpsub);
      List<Result> results = new ArrayList<>();
      System.out.printf("%-44s %10s %10s %8s%n", "Call", "pgjdbc ms", "dpsub ms", "Gain");
      for (Pair pair : pairs) {
        results.add(time(pair, dpsub));
      }
      summarize(results);
      return results.stream().allMatch(Result::same);
    } finally {
      FileUtils.deleteQuietly(state.toFile());
    }
  }

  private void warm(List<Pair> pairs) {
    for (int round = 1; round <= warmingRuns; round++) {
      System.err.printf("Warming, round %d of %d%n", round, warmingRuns);
      pairs.forEach(pair -> pair.theirs().run());
    }
  }

  /** In rounds, since calls share statements. A quick call is only warmed, as it was for pgjdbc. */
  private void learn(List<Pair> pairs, Camunda dpsub) throws SQLException, InterruptedException {
    for (int round = 1; round <= learningRuns; round++) {
      System.err.printf("Learning, round %d of %d%n", round, learningRuns);
      for (Pair pair : pairs) {
        if (round <= warmingRuns || pair.theirs().medianOfLast(1) >= LEARNING_MILLIS) {
          pair.ours().run();
          dpsub.awaitEvaluator();
        }
      }
    }
  }

  private Result time(Pair pair, Camunda dpsub) throws SQLException, InterruptedException {
    long rewritten = Monitor.global().getRewritten();
    for (int turn = 0; turn < timedRuns; turn++) {
      for (CallRuns side :
          turn % 2 == 0
              ? List.of(pair.theirs(), pair.ours())
              : List.of(pair.ours(), pair.theirs())) {
        side.run();
        dpsub.awaitEvaluator();
      }
    }
    Result result =
        new Result(
            pair.call(),
            pair.theirs().medianOfLast(timedRuns),
            pair.ours().medianOfLast(timedRuns),
            pair.theirs().answers().containsAll(pair.ours().answers()));
    System.out.printf(
        "%-44s %10.1f %10.1f %7.2fx%s%s%s%s%n",
        pair.call().name(),
        result.theirs(),
        result.ours(),
        result.gain(),
        Monitor.global().getRewritten() > rewritten ? "  rewritten" : "",
        result.isSlower() ? "  SLOWER" : "",
        result.same() ? "" : "  DIFFERENT",
        pair.theirs().answers().size() > 1 ? "  (pgjdbc's own answer varies)" : "");
    return result;
  }

  private static void summarize(List<Result> results) {
    List<Result> slow = results.stream().filter(each -> each.theirs() >= SLOW_MILLIS).toList();
    printMean("Calls of 20 ms or more", slow);
    printMean("Pages among them", slow.stream().filter(each -> each.call().isPage()).toList());
    printNames("Slower (over 1.2 times pgjdbc plus 2 ms)", results, Result::isSlower);
    printNames("Different answers", results, each -> !each.same());
    System.out.println("Left alone: " + Monitor.global().getLeftAloneByReason());
    System.out.println("Not measured: " + Monitor.global().getNotMeasuredByReason());
  }

  private static void printMean(String title, List<Result> results) {
    System.out.printf(
        "%s: %d, geometric mean %.2fx, in total %.0f ms against %.0f ms%n",
        title,
        results.size(),
        StatUtils.geometricMean(results.stream().mapToDouble(Result::gain).toArray()),
        results.stream().mapToDouble(Result::ours).sum(),
        results.stream().mapToDouble(Result::theirs).sum());
  }

  private static void printNames(String title, List<Result> results, Predicate<Result> which) {
    List<String> names = results.stream().filter(which).map(each -> each.call().name()).toList();
    System.out.println(title + ": " + (names.isEmpty() ? "none" : String.join(", ", names)));
  }
}
