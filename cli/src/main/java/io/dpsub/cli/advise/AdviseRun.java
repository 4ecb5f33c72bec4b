package io.dpsub.cli.advise;

import io.dpsub.cli.advise.index.IndexRemedy;
import io.dpsub.cli.advise.projection.ProjectionRemedy;
import io.dpsub.cli.advise.report.AdviceReport;
import io.dpsub.cli.advise.report.Recommendation;
import io.dpsub.cli.advise.statement.Intake;
import io.dpsub.cli.advise.statement.Remedy;
import io.dpsub.cli.advise.statement.TimedStatement;
import io.dpsub.cli.console.Output;
import io.dpsub.cli.console.ProgressDisplay;
import io.dpsub.cli.console.Server;
import io.dpsub.workbench.Allowance;
import io.dpsub.workbench.Interruption;
import io.dpsub.workbench.Workbench;
import io.dpsub.workbench.trial.RealTables;
import io.dpsub.workbench.trial.TemporaryCopies;
import io.dpsub.workbench.trial.TrialSession;
import io.dpsub.workbench.trial.Trials;
import io.dpsub.workbench.workload.WorkloadQuery;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;

/**
 * Times a workload, and then tries each remedy in turn.
 *
 * @param allowance the budget, running since before the workload was read
 * @param mostCopyBytes for the copies and their indexes together
 */
public record AdviseRun(
    Server server,
    Duration budget,
    Allowance allowance,
    long mostCopyBytes,
    int mostIndexes,
    Output output,
    Interruption interruption) {
  public static final long USUAL_COPY_BYTES = 1L << 30;
  public static final int USUAL_INDEXES = 10;

  private static final double SHARE_FOR_READING = 0.25;
  private static final double SHARE_FOR_TIMING = 0.35;

  /** A remedy, and its part of the time that those before it have left. */
  private record Turn(String label, Remedy remedy, double share) {}

  /** What costs the reader least comes first. */
  private List<Turn> turns(PlanSearch search, boolean counted) {
    return List.of(
        new Turn("plans", new DriverRepairs(search), 0.3),
        new Turn("statistics", new StaleStatistics(server), 0.25),
        new Turn("indexes", new IndexRemedy(mostIndexes, counted), 0.85),
        new Turn("projections", new ProjectionRemedy(server, interruption), 0.7),
        new Turn("remaining plans", new DriverRepairs(search), 0.6),
        new Turn("SQL", new HandChanges(search), 0.9));
  }

  /**
   * Ctrl-C or the end of the budget ends the run early, with the results so far.
   *
   * @param queries none for the costliest statements that the server has counted
   */
  public AdviceReport advise(List<WorkloadQuery> queries) throws SQLException {
    List<Intake.Admitted> workload =
        Intake.admit(queries, server, output, allowance.share(SHARE_FOR_READING));
    try (Workbench bench = server.workbench(interruption);
        ProgressDisplay progress = output.progress("Advising", budget.toSeconds())) {
      Consumer<String> working =
          item -> {
            progress.working(item);
            progress.stepTo(budget.minusNanos(allowance.left()).toSeconds());
          };
      TrialSession session = new TrialSession(bench, allowance);
      Trials trials =
          new Trials(
              session,
              new RealTables(session),
              new TemporaryCopies(session, (double) mostCopyBytes),
              working);
      Intake intake = new Intake(session, trials.tables());
      progress.note("Timing the statements.");
      intake.time(workload, allowance.share(SHARE_FOR_TIMING), working);
      List<TimedStatement> statements = new ArrayList<>(intake.timed());
      List<Recommendation> advice = new ArrayList<>(intake.failures());
      boolean counted = workload.stream().anyMatch(each -> each.given().calls() > 0);
      for (Turn turn : turns(new PlanSearch(server, interruption, trials), counted)) {
        if (session.goesOn()) {
          progress.note("Trying " + turn.label() + ".");
        }
        statements.sort(Comparator.comparingDouble(each -> -each.calls() * each.bestMs()));
        advice.addAll(
            turn.remedy()
                .tryOn(
                    statements.stream().filter(turn.remedy()::suits).toList(),
                    trials,
                    allowance.share(turn.share())));
      }
      statements.stream()
          .filter(
              each ->
                  each.isSlow() && !TimedStatement.isClearGain(each.original().ms(), each.bestMs()))
          .map(AdviseRun::notImproved)
          .forEach(advice::add);
      String stopped =
          interruption.requested()
              ? "interrupted"
              : bench.connection().isClosed()
                  ? "the connection was lost"
                  : allowance.lasts() ? null : "the budget ran out";
      return new AdviceReport(
          server.access().name(),
          stopped,
          queries.isEmpty(),
          statements.size(),
          statements.stream().mapToDouble(each -> each.calls() * each.original().ms()).sum(),
          statements.stream().mapToDouble(each -> each.calls() * each.bestMs()).sum(),
          advice);
    }
  }

  private static Recommendation notImproved(TimedStatement statement) {
    List<String> notes =
        new ArrayList<>(
            List.of(
                statement.original().finished()
                    ? "The time goes to " + statement.original().plan().dearestStep() + "."
                    : "It did not finish in time."));
    notes.addAll(statement.remarks());
    double ms = statement.original().ms();
    return Recommendation.of(
        Recommendation.Kind.NOT_IMPROVED,
        statement.given().name(),
        statement.given().sql(),
        0,
        List.of(statement.gain(ms, ms)),
        notes);
  }
}
