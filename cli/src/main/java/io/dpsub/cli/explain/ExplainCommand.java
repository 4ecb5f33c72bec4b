package io.dpsub.cli.explain;

import io.dpsub.cli.console.Durations;
import io.dpsub.cli.console.ExitCode;
import io.dpsub.cli.console.Messages;
import io.dpsub.cli.console.Output;
import io.dpsub.cli.console.Server;
import io.dpsub.cli.console.ServerOptions;
import io.dpsub.cli.console.TextTable;
import io.dpsub.cli.keep.KeepOptions;
import io.dpsub.cli.workload.QueryFiles;
import io.dpsub.cli.workload.ReadOnlyGuard;
import io.dpsub.cli.workload.WorkloadOptions;
import io.dpsub.workbench.DrawnJoins;
import io.dpsub.workbench.ExplainedQuery;
import io.dpsub.workbench.InputRefused;
import io.dpsub.workbench.Interruption;
import io.dpsub.workbench.Workbench;
import io.dpsub.workbench.workload.WorkloadQuery;
import java.io.IOException;
import java.io.PrintWriter;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code dpsub explain}. */
@Command(
    name = "explain",
    description = "Shows the rules, settings and join order for a query, or why it is left alone.",
    footer = {
      "  dpsub explain --url jdbc:postgresql://localhost/shop report.sql",
      "  dpsub explain --url jdbc:postgresql://localhost/shop --analyze --param 42 orders.sql",
      "  dpsub explain --url jdbc:postgresql://localhost/shop --sql 'SELECT * FROM a, b, c'"
    })
public final class ExplainCommand implements Callable<Integer> {
  @Mixin private ServerOptions serverOptions;
  @Mixin private WorkloadOptions files;

  @Option(names = "--sql", paramLabel = "QUERY", description = "The query, in place of a file.")
  private @Nullable String sql;

  @Option(names = "--analyze", description = "Run the rewrite, read-only, and show actual rows.")
  private boolean analyze;

  @Option(names = "--cap", paramLabel = "TIME", description = "Limit for that run. Default: 30s.")
  private Duration cap = Duration.ofSeconds(30);

  @Mixin private KeepOptions keep;
  @Mixin private Output output;

  @Override
  public Integer call() throws SQLException, IOException {
    if ((sql != null) == files.hasFiles()) {
      throw new InputRefused("give either a .sql file or --sql");
    }
    Server server = serverOptions.server();
    List<WorkloadQuery> given =
        sql == null ? files.read() : QueryFiles.parse("--sql", sql, files.values());
    if (given.isEmpty()) {
      throw new InputRefused("there is no query to explain");
    }
    List<WorkloadQuery> queries =
        analyze
            ? ReadOnlyGuard.admit(given, server, output)
            : ReadOnlyGuard.withTypes(given, server);
    List<ExplainedQuery> results = new ArrayList<>();
    try (Interruption interruption = new Interruption()) {
      for (var group : QueryFiles.bySearchPath(queries)) {
        try (Workbench bench = server.forQuery(group.get(0)).workbench(interruption)) {
          for (WorkloadQuery query : group) {
            try {
              results.add(explain(bench, query));
            } catch (SQLException e) {
              if (interruption.requested()) {
                return ExitCode.INTERRUPTED;
              }
              output.note("dpsub: " + query.origin() + ": " + Messages.of(e));
            }
          }
        }
      }
    }
    print(results, queries.size() > 1);
    return results.size() == queries.size() ? ExitCode.OK : ExitCode.FAILED;
  }

  private ExplainedQuery explain(Workbench bench, WorkloadQuery query) throws SQLException {
    return ExplainedQuery.of(bench, query, analyze, cap, keep.withValues())
        .orElseThrow(
            () ->
                new SQLException(
                    "the rewrite raised an error or passed the cap of "
                        + Durations.format((double) cap.toMillis())));
  }

  private void print(List<ExplainedQuery> results, boolean several) {
    if (output.json()) {
      output.printJson(results);
      return;
    }
    for (ExplainedQuery result : results) {
      if (several) {
        output.out().println("-- " + result.name());
      }
      print(result, output.out());
      if (several) {
        output.out().println();
      }
    }
  }

  private static void print(ExplainedQuery result, PrintWriter out) {
    List<DrawnJoins> blocks = result.drawn();
    String sql = result.sql();
    Double planningMillis = result.planningMillis();
    Double executionMillis = result.executionMillis();

    result.summary().forEach(line -> out.println(TextTable.printable(line)));
    for (DrawnJoins trees : blocks) {

      String of = blocks.size() > 1 ? "Block " + trees.block() + " as written" : "As written";
      TextTable table = new TextTable(of, "", "Chosen (" + trees.algorithm() + ")");
      List<String> written = trees.written();
      List<String> chosen = trees.chosen();
      for (int i = 0; i < written.size(); i++) {
        table.row(written.get(i), "", chosen.get(i));
      }
      out.println();
      table.print(out);
      out.println();
      out.println(
          trees.rules().isEmpty()
              ? "Conflict rules: none, since all joins are inner"
              : "Conflict rules:");
      trees.rules().forEach(rule -> out.println("  " + TextTable.printable(rule)));
    }
    if (sql != null) {
      out.println();
      out.println("SQL sent:");
      sql.lines().forEach(line -> out.println("  " + TextTable.printable(line)));
    }
    if (planningMillis != null && executionMillis != null) {
      out.println();
      out.printf(
          "The server planned it in %s and ran it in %s.%n",
          Durations.format(planningMillis), Durations.format(executionMillis));
    }
    KeepOptions.print("SQL to keep", result.sqlToKeep(), out);
  }
}
