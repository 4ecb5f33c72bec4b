package io.dpsub.cli.demo;

import io.dpsub.cli.ab.AbRun;
import io.dpsub.cli.ab.AbSettings;
import io.dpsub.cli.ab.ReportFiles;
import io.dpsub.cli.ab.ScratchState;
import io.dpsub.cli.advise.AdviseRun;
import io.dpsub.cli.advise.report.AdviceReport;
import io.dpsub.cli.advise.report.AdviceWriter;
import io.dpsub.cli.console.ExitCode;
import io.dpsub.cli.console.Output;
import io.dpsub.cli.console.Server;
import io.dpsub.cli.report.Report;
import io.dpsub.cli.server.ThrowawayServer;
import io.dpsub.cli.workload.QueryFiles;
import io.dpsub.cli.workload.ReadOnlyGuard;
import io.dpsub.config.Mode;
import io.dpsub.workbench.Allowance;
import io.dpsub.workbench.Interruption;
import io.dpsub.workbench.workload.PsqlScript;
import io.dpsub.workbench.workload.WorkloadQuery;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.commons.io.IOUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code dpsub demo}. */
@Command(
    name = "demo",
    description = {
      "Times dpsub on a generated shop database, in a throwaway PostgreSQL.",
      "It needs no server of yours, and leaves nothing behind."
    },
    footer = {"  dpsub demo", "  dpsub demo --mode always --prepared --html demo.html"})
public final class DemoCommand implements Callable<Integer> {
  private static final Duration EXTRA_TIME = Duration.ofSeconds(45);
  private static final Duration CAP = Duration.ofSeconds(5);

  @Option(names = "--mode", paramLabel = "MODE", description = "auto (default), always or off.")
  private Mode mode = Mode.AUTO;

  @Option(
      names = "--prepared",
      description = "Time prepared statements with cached plans. Default: plan on every run.")
  private boolean prepared;

  @Mixin private ReportFiles files;
  @Mixin private Output output;

  @Override
  public Integer call() throws IOException, SQLException {
    files.check();
    int learningRuns = mode == Mode.AUTO ? AbSettings.USUAL_LEARNING_RUNS : 0;
    AbSettings settings = new AbSettings(mode, prepared, learningRuns, EXTRA_TIME, 0, CAP);
    output.note("Starting a throwaway PostgreSQL.");
    Interruption interruption = new Interruption();
    try (interruption;
        ThrowawayServer postgres = ThrowawayServer.start();
        ScratchState state = new ScratchState()) {
      output.note(
          "Generating a shop: 18 tables of made-up data with skew and correlation, 40,000 orders.");
      Server server = state.empty(generateShop(postgres));
      output.note(
          "Running queries of the kinds that applications have, most of them chosen to show a repair.\n");
      List<WorkloadQuery> queries = QueryFiles.parse("demo", resource("queries.sql"), List.of());
      Report report =
          new AbRun(server, settings, output, interruption)
              .measure(ReadOnlyGuard.admit(queries, server, output));
      files.write(report, output);
      advise(queries, report, server, interruption);
      output.note(
          "\nThis data is generated, and the queries were chosen to show what dpsub repairs."
              + "\nExpect less of a whole workload. To measure your own: dpsub ab --url URL queries/");
      return report.exitCode(false);
    } catch (IOException | SQLException | RuntimeException e) {
      if (interruption.requested()) {
        return ExitCode.INTERRUPTED;
      }
      throw e;
    }
  }

  /** With --json the advice is a remark, since the output is one document. */
  private void advise(
      List<WorkloadQuery> queries, Report report, Server server, Interruption interruption)
      throws SQLException {
    List<WorkloadQuery> left =
        queries.stream()
            .filter(
                query ->
                    report.queries().stream()
                        .anyMatch(
                            result -> result.name().equals(query.name()) && !result.rewritten()))
            .toList();
    if (!left.isEmpty() && report.stopped() == null) {
      output.note("\nWhat dpsub advise says of the queries that were left alone:");
      AdviceReport advice =
          new AdviseRun(
                  server,
                  EXTRA_TIME,
                  Allowance.of(EXTRA_TIME),
                  AdviseRun.USUAL_COPY_BYTES,
                  AdviseRun.USUAL_INDEXES,
                  output,
                  interruption)
              .advise(left);
      StringWriter text = new StringWriter();
      AdviceWriter.print(advice, output.json() ? new PrintWriter(text) : output.out());
      text.toString().lines().forEach(output::note);
    }
  }

  private static Server generateShop(ThrowawayServer postgres) throws IOException, SQLException {
    execute(Server.of(postgres.url("postgres"), Map.of()), "CREATE DATABASE shop");
    Server shop = Server.of(postgres.url("shop"), Map.of());
    execute(shop, resource("shop.sql"));
    return shop;
  }

  private static void execute(Server server, String script) throws SQLException {
    try (Connection connection = server.connect();
        Statement statement = connection.createStatement()) {
      for (PsqlScript.Piece piece : PsqlScript.split("shop.sql", script)) {
        statement.execute(piece.sql());
      }
    }
  }

  private static String resource(String name) throws IOException {
    return IOUtils.resourceToString("/io/dpsub/cli/demo/" + name, StandardCharsets.UTF_8);
  }
}
