package io.dpsub.cli.explain;

import io.dpsub.advisor.Advisor;
import io.dpsub.advisor.Current;
import io.dpsub.advisor.statement.Execution;
import io.dpsub.cli.console.CommandException;
import io.dpsub.cli.console.Durations;
import io.dpsub.cli.console.ExitCode;
import io.dpsub.cli.console.Interruption;
import io.dpsub.cli.console.Messages;
import io.dpsub.cli.console.Output;
import io.dpsub.cli.console.Server;
import io.dpsub.cli.console.ServerOptions;
import io.dpsub.cli.keep.KeepOptions;
import io.dpsub.cli.keep.KeptSql;
import io.dpsub.cli.workload.QueryFiles;
import io.dpsub.cli.workload.ReadOnlyGuard;
import io.dpsub.cli.workload.WorkloadOptions;
import io.dpsub.cli.workload.WorkloadQuery;
import io.dpsub.evaluate.Call;
import io.dpsub.evaluate.explain.ServerPlan;
import io.dpsub.optimizer.Form;
import io.dpsub.optimizer.Optimizable;
import io.dpsub.optimizer.Reading;
import io.dpsub.optimizer.explain.Explanation;
import io.dpsub.sql.text.StatementText;
import java.io.IOException;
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
      throw CommandException.badInput("give either a .sql file or --sql");
    }
    Server server = serverOptions.server();
    List<WorkloadQuery> given =
        sql == null ? files.read() : QueryFiles.parse("--sql", sql, files.values());
    if (given.isEmpty()) {
      throw CommandException.badInput("there is no query to explain");
    }
    List<WorkloadQuery> queries =
        analyze
            ? ReadOnlyGuard.admit(given, server, output)
            : ReadOnlyGuard.withTypes(given, server);
    List<ExplainedQuery> results = new ArrayList<>();
    try (Interruption interruption = new Interruption()) {
      for (var group : QueryFiles.bySearchPath(queries)) {
        try (Workbench bench = Workbench.open(group.get(0).on(server), interruption)) {
          for (WorkloadQuery query : group) {
            try {
              results.add(explain(bench, query.on(server), query));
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

  private ExplainedQuery explain(Workbench bench, Server server, WorkloadQuery query)
      throws SQLException {
    StatementText text = query.text();
    Current now = current(bench, server, query);
    Reading reading = bench.read(text);
    Explanation explanation = Explanation.of(reading, now.form(), bench.inputs(query));
    bench.validate(query, cap);
    ServerPlan actual = null;
    if (analyze && explanation.form() != null) {
      if (!(bench.explain(query, text, explanation.form(), true, cap) instanceof ServerPlan plan)) {
        throw new SQLException(
            "the rewrite raised an error or passed the cap of "
                + Durations.format((double) cap.toMillis()));
      }
      actual = plan;
    }
    Form form = explanation.form();
    String script =
        form != null && reading instanceof Optimizable statement
            ? KeptSql.script(statement, form.recipe(), query.values(), keep.withValues())
            : "";
    return ExplainedQuery.of(query.name(), explanation, now.description(), script, actual);
  }

  private static Current current(Workbench bench, Server server, WorkloadQuery query) {
    try (Advisor advisor = Advisor.open(server.identity(), server.source(), server.options())) {
      Call call = Call.of(query.values(), query.text().prepared());
      Execution execution = new Execution(query.text(), call, bench.session(), server.options());
      return advisor.current(execution, () -> Long.MAX_VALUE);
    }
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
      result.print(output.out());
      if (several) {
        output.out().println();
      }
    }
  }
}
