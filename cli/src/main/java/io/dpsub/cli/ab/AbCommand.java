package io.dpsub.cli.ab;

import io.dpsub.cli.console.ExitCode;
import io.dpsub.cli.console.Output;
import io.dpsub.cli.console.Server;
import io.dpsub.cli.console.ServerOptions;
import io.dpsub.cli.report.Report;
import io.dpsub.cli.workload.ReadOnlyGuard;
import io.dpsub.cli.workload.WorkloadOptions;
import io.dpsub.config.Mode;
import io.dpsub.workbench.InputRefused;
import io.dpsub.workbench.Interruption;
import io.dpsub.workbench.workload.WorkloadQuery;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code dpsub ab}. */
@Command(
    name = "ab",
    description = {
      "Times queries natively and through dpsub, and compares the answers.",
      "Everything runs in read-only transactions. Ctrl-C keeps the results so far."
    },
    footer = {
      "  dpsub ab --url jdbc:postgresql://localhost/shop --html report.html queries/",
      "  dpsub ab --url jdbc:postgresql://localhost/shop --mode always --prepared orders.sql",
      "  dpsub ab --url jdbc:postgresql://localhost/shop --param 42 --param open lookup.sql",
      "  dpsub ab --url jdbc:postgresql://localhost/shop --top > top.sql"
    })
public final class AbCommand implements Callable<Integer> {
  /** Of the promised 30 s, the rest is for starting up and for the last query's overdraft. */
  private static final Duration EXTRA_TIME = Duration.ofSeconds(25);

  @Mixin private ServerOptions serverOptions;
  @Mixin private WorkloadOptions workload;

  @Option(
      names = "--mode",
      paramLabel = "MODE",
      description = "auto, always or off. Default: the driver's, which is auto.")
  private @Nullable Mode mode;

  @Option(
      names = "--prepared",
      description = "Time prepared statements with cached plans. Default: plan on every run.")
  private boolean prepared;

  @Option(
      names = "--learn",
      paramLabel = "N",
      description =
          "The most runs that auto gets before it is timed. Default: 30, or as many as fit the time.")
  private @Nullable Integer learningRuns;

  @Option(
      names = "--runs",
      paramLabel = "N",
      description = "Timed runs of each side. Default: 2 to 40, as the figure needs.")
  private @Nullable Integer runs;

  @Option(names = "--cap", paramLabel = "TIME", description = "Limit for one run. Default: 30s.")
  private Duration cap = Duration.ofSeconds(30);

  @Option(
      names = "--keep-plans",
      description = "Store what auto learns in the state directory. Default: work on a copy.")
  private boolean keepPlans;

  @Option(names = "--fail-if-slower", description = "Exit with 5 if any query is slower.")
  private boolean failIfSlower;

  @Option(
      names = "--top",
      arity = "0..1",
      fallbackValue = "10",
      paramLabel = "N",
      description = "Only list the N (10) costliest joins in pg_stat_statements, as a .sql file.")
  private @Nullable Integer top;

  @Mixin private ReportFiles files;
  @Mixin private Output output;

  @Override
  public Integer call() throws SQLException, IOException {
    Server server = serverOptions.server();
    if (top != null) {
      require(!workload.hasFiles() && top > 0, "--top takes a positive number and no files");
      TopJoins.print(server, top, output);
      return ExitCode.OK;
    }
    AbSettings settings = settings(mode == null ? server.options().mode() : mode);
    files.check();
    List<WorkloadQuery> queries = workload.read();
    try (Interruption interruption = new Interruption();
        ScratchState scratch = new ScratchState()) {
      Server measured = keepPlans ? server : scratch.copyOf(server);
      AbRun run = new AbRun(measured, settings, output, interruption);
      Report report = run.measure(ReadOnlyGuard.admit(queries, measured, output));
      files.write(report, output);
      return interruption.requested() ? ExitCode.INTERRUPTED : report.exitCode(failIfSlower);
    }
  }

  private AbSettings settings(Mode chosen) {
    require(runs == null || runs > 0, "--runs must be at least 1");
    require(learningRuns == null || learningRuns >= 0, "--learn cannot be negative");
    require(learningRuns == null || chosen == Mode.AUTO, "--learn is for --mode auto");
    return new AbSettings(
        chosen,
        prepared,
        chosen == Mode.AUTO
            ? Objects.requireNonNullElse(learningRuns, AbSettings.USUAL_LEARNING_RUNS)
            : 0,
        learningRuns == null ? EXTRA_TIME : null,
        Objects.requireNonNullElse(runs, 0),
        cap);
  }

  private static void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new InputRefused(otherwise);
    }
  }
}
