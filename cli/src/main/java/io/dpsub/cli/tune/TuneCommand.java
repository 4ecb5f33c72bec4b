package io.dpsub.cli.tune;

import io.dpsub.cli.console.CommandException;
import io.dpsub.cli.console.ExitCode;
import io.dpsub.cli.console.Messages;
import io.dpsub.cli.console.Output;
import io.dpsub.cli.console.ProgressDisplay;
import io.dpsub.cli.console.Server;
import io.dpsub.cli.console.ServerOptions;
import io.dpsub.cli.keep.KeepOptions;
import io.dpsub.cli.workload.QueryFiles;
import io.dpsub.cli.workload.WorkloadOptions;
import io.dpsub.workbench.Allowance;
import io.dpsub.workbench.ChosenStore;
import io.dpsub.workbench.Interruption;
import io.dpsub.workbench.TuneResult;
import io.dpsub.workbench.TuneResult.Status;
import io.dpsub.workbench.Tuner;
import io.dpsub.workbench.Workbench;
import io.dpsub.workbench.workload.WorkloadQuery;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code dpsub tune}. */
@Command(
    name = "tune",
    description = "Finds the fastest plan of each query, read-only, and stores it for the driver.",
    footer = {
      "  dpsub tune --url jdbc:postgresql://localhost/shop queries/",
      "  dpsub tune --url jdbc:postgresql://localhost/shop --budget 2m --cap 10s workload.jsonl"
    })
public final class TuneCommand implements Callable<Integer> {
  /** Each shares what is left of the budget evenly among the searches that are not over. */
  private static final int MOST_ROUNDS = 3;

  @Mixin private ServerOptions serverOptions;
  @Mixin private WorkloadOptions files;

  @Option(names = "--budget", paramLabel = "TIME", description = "Limit for it all. Default: 10m.")
  private Duration budget = Duration.ofMinutes(10);

  @Option(names = "--cap", paramLabel = "TIME", description = "Limit for one run. Default: 30s.")
  private Duration cap = Duration.ofSeconds(30);

  @Mixin private KeepOptions keep;
  @Mixin private Output output;

  private final List<TuneResult> results = new ArrayList<>();
  private int remaining;
  private int nameWidth;

  private record Report(String folder, boolean interrupted, List<TuneResult> queries) {}

  @Override
  public Integer call() throws SQLException, IOException {
    Server server = serverOptions.server();
    List<WorkloadQuery> queries = files.admit(server, output);
    ChosenStore store = server.store();
    try {
      store.checkWritable();
    } catch (IOException e) {
      throw new CommandException(
          ExitCode.FAILED,
          (server.options().planTable() == null ? "cannot write to the state directory: " : "")
              + Messages.of(e));
    }
    Allowance allowance = Allowance.of(budget);
    remaining = queries.size();
    nameWidth = queries.stream().mapToInt(query -> query.name().length()).max().orElse(0);
    try (Interruption interruption = new Interruption()) {
      try (ProgressDisplay progress = output.progress("Tuning", queries.size())) {
        for (List<WorkloadQuery> group : QueryFiles.bySearchPath(queries)) {
          try (Workbench bench = server.forQuery(group.get(0)).workbench(interruption)) {
            tuneAll(bench, store, group, allowance, progress);
          }
        }
      }
      if (output.json()) {
        output.printJson(new Report(store.place(), interruption.requested(), results));
      } else {
        results.forEach(result -> new TuneText(result).printSqlToKeep(output.out()));
        summarize(store);
      }
      output.out().flush();
      return interruption.requested() ? ExitCode.INTERRUPTED : exitCode();
    }
  }

  private void tuneAll(
      Workbench bench,
      ChosenStore store,
      List<WorkloadQuery> queries,
      Allowance allowance,
      ProgressDisplay progress)
      throws IOException {
    Map<Object, List<WorkloadQuery>> uses = new LinkedHashMap<>();
    for (WorkloadQuery query : queries) {
      uses.computeIfAbsent(Tuner.useOf(bench, query), key -> new ArrayList<>()).add(query);
    }
    int total = results.size() + remaining;
    Allowance forAll = allowance.share((double) queries.size() / remaining);
    Map<Tuner, TuneResult> latest = new LinkedHashMap<>();
    Deque<Tuner> open = new ArrayDeque<>();
    uses.values()
        .forEach(alike -> open.add(new Tuner(bench, store, alike, cap, keep.withValues())));
    remaining -= queries.size() - open.size();
    for (int round = 1; !open.isEmpty(); round++) {
      for (int waiting = open.size(); waiting > 0; waiting--) {
        Tuner tuner = open.remove();
        progress.working(tuner.name());
        TuneResult before = latest.get(tuner);
        boolean stopped = bench.interruption().requested();
        TuneResult result = stopped ? null : tune(tuner, forAll.share(1.0 / waiting), allowance);
        boolean fellShort =
            result == null
                || (!isConclusive(result) && (before != null || bench.interruption().requested()));
        result = fellShort ? before : result;
        if (result != null) {
          latest.put(tuner, result);
          if (round < MOST_ROUNDS
              && tuner.hasMore()
              && (result.status() == Status.TUNED || result.status() == Status.OUT_OF_TIME)) {
            open.add(tuner);
          } else {
            progress.stepTo(total - --remaining);
            if (!output.json()) {
              progress.println(new TuneText(result).line(nameWidth));
            }
          }
        }
      }
    }
    results.addAll(latest.values());
  }

  /** Any other result leaves standing what an earlier round has stored. */
  private static boolean isConclusive(TuneResult result) {
    return result.status() == Status.TUNED || result.status() == Status.DIFFERENT_ANSWER;
  }

  private static TuneResult tune(Tuner tuner, Allowance share, Allowance budget)
      throws IOException {
    try {
      return budget.lasts()
          ? tuner.tune(share, budget)
          : TuneResult.skipped(tuner.name(), Status.OUT_OF_TIME, "the budget ran out");
    } catch (SQLException e) {
      return TuneResult.skipped(
          tuner.name(), budget.lasts() ? Status.FAILED : Status.OUT_OF_TIME, Messages.of(e));
    }
  }

  private void summarize(ChosenStore store) {
    long tuned = results.stream().filter(result -> result.status() == Status.TUNED).count();
    output.out().printf("%nTuned %d of %d.", tuned, results.size());
    if (tuned > 0) {
      String speedUps = mean("plain", TuneResult::plain) + mean("prepared", TuneResult::prepared);
      output
          .out()
          .printf(
              " Geometric mean speed-up: %s.%nStored in %s", speedUps.substring(2), store.place());
    }
    output.out().println();
  }

  private String mean(String kind, Function<TuneResult, TuneResult.@Nullable Times> times) {
    var logs =
        results.stream()
            .flatMap(result -> Stream.ofNullable(times.apply(result)))
            .mapToDouble(each -> Math.log(each.speedUp()))
            .average();
    return logs.isEmpty()
        ? ""
        : String.format(Locale.ROOT, ", %.2fx %s", Math.exp(logs.getAsDouble()), kind);
  }

  private int exitCode() {
    Set<Status> seen = results.stream().map(TuneResult::status).collect(Collectors.toSet());
    if (seen.contains(Status.DIFFERENT_ANSWER)) {
      return ExitCode.DIFFERENT_ANSWER;
    }
    return seen.contains(Status.FAILED) || seen.contains(Status.OUT_OF_TIME)
        ? ExitCode.FAILED
        : ExitCode.OK;
  }
}
