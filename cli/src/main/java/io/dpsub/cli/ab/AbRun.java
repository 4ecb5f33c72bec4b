package io.dpsub.cli.ab;

import io.dpsub.cli.console.Messages;
import io.dpsub.cli.console.Output;
import io.dpsub.cli.console.ProgressDisplay;
import io.dpsub.cli.console.Server;
import io.dpsub.cli.report.QueryResult;
import io.dpsub.cli.report.Report;
import io.dpsub.cli.report.TextReport;
import io.dpsub.cli.workload.QueryFiles;
import io.dpsub.workbench.Interruption;
import io.dpsub.workbench.Workbench;
import io.dpsub.workbench.ab.Connections;
import io.dpsub.workbench.workload.WorkloadQuery;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Measures a workload, and prints each result as it comes. */
public record AbRun(Server server, AbSettings settings, Output output, Interruption interruption) {

  /** Ctrl-C or a lost server ends the run early, with the results so far. */
  public Report measure(List<WorkloadQuery> queries) throws SQLException {
    TimeBudget budget = new TimeBudget(settings, queries.size(), System::nanoTime);
    Report.Setup setup = setup(queries.size());
    TextReport text = new TextReport(queries.stream().map(WorkloadQuery::name).toList());
    List<QueryResult> results = new ArrayList<>();
    String stopped = null;
    if (!output.json()) {
      text.heading(setup).forEach(output.out()::println);
    }
    try (ProgressDisplay progress = output.progress("ab", queries.size())) {
      for (List<WorkloadQuery> group : QueryFiles.bySearchPath(queries)) {
        try (Connections connections = open(server.forQuery(group.get(0)))) {
          RunIn.once(connections, settings);
          for (WorkloadQuery query : group) {
            progress.working(query.name());
            QueryResult result = TimedRounds.run(query, connections, settings, budget);
            budget.end(result.nativeTime() == null ? 0 : result.nativeTime().medianMs());
            results.add(result);
            if (!output.json()) {
              progress.println(text.row(result));
            }
            progress.step();
          }
        }
      }
    } catch (SQLException | IOException | RuntimeException e) {
      stopped = interruption.requested() ? "interrupted" : Messages.of(e).replaceFirst("\\.$", "");
    }
    Report report = Report.of(setup, stopped, results);
    if (output.json()) {
      output.printJson(report);
    } else {
      TextReport.ending(report).forEach(output.out()::println);
    }
    return report;
  }

  private Report.Setup setup(int queries) throws SQLException {
    try (Connection connection = server.connect()) {
      return new Report.Setup(
          Instant.now().truncatedTo(ChronoUnit.SECONDS).toString(),
          server.access().name(),
          connection.getMetaData().getDatabaseProductVersion().replaceFirst(" .*", ""),
          settings.mode().name().toLowerCase(Locale.ROOT),
          settings.prepared(),
          settings.learningRuns(),
          settings.cap().toMillis(),
          queries);
    }
  }

  private Connections open(Server given) throws SQLException {
    // pgjdbc prints some values differently once they come in binary, which would spoil comparing.
    // A snapshot cannot be shared from inside one of its automatic savepoints.
    Server alike =
        given
            .with("binaryTransfer", "false")
            .with("autosave", "never")
            .with("dpsub.mode", settings.mode().name());
    Workbench baseline = withThreshold(alike, false).workbench(interruption);
    try {
      return new Connections(baseline, withThreshold(alike, true).connectDpsub());
    } catch (RuntimeException e) {
      baseline.close();
      throw e;
    }
  }

  private Server withThreshold(Server given, boolean learns) {
    return settings.prepared()
        ? given.with("prepareThreshold", Integer.toString(settings.prepareThreshold(learns)))
        : given;
  }
}
