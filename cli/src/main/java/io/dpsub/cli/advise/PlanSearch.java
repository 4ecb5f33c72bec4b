package io.dpsub.cli.advise;

import io.dpsub.cli.advise.report.Recommendation;
import io.dpsub.cli.advise.statement.TimedStatement;
import io.dpsub.cli.console.CommandException;
import io.dpsub.cli.console.Server;
import io.dpsub.workbench.Allowance;
import io.dpsub.workbench.FasterPlan;
import io.dpsub.workbench.Interruption;
import io.dpsub.workbench.Workbench;
import io.dpsub.workbench.trial.TimedVariant;
import io.dpsub.workbench.trial.Trials;
import io.dpsub.workbench.trial.Variant;
import io.dpsub.workbench.workload.WorkloadQuery;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/** Searches for the plan that the driver would find, and times it as the other advice is timed. */
record PlanSearch(Server server, Interruption interruption, Trials trials) {
  private static final double LEAST_CAP_MS = 1000;

  /** The first statements are the costliest, so each may take several even shares of the time. */
  private static final double SHARES = 3;

  /**
   * In runs of the statement: a shorter search finds nothing, and only a longer one can be
   * thorough.
   */
  private static final double LEAST_RUNS = 8;

  private static final double THOROUGH_RUNS = 40;

  /**
   * A plan, and how it ran without the driver's checks.
   *
   * @param ms what the application would see, which for a quick plan may be mostly those checks
   */
  record Found(FasterPlan plan, TimedVariant timed, double ms) {}

  /** Tries the statements while there is time, each with its part of it. */
  List<Recommendation> inTurn(
      String sought,
      List<TimedStatement> statements,
      Allowance allowance,
      BiFunction<TimedStatement, Allowance, Optional<Recommendation>> attempt) {
    String noTime = "There was no time to search for " + sought + ".";
    List<Recommendation> advice = new ArrayList<>();
    for (int i = 0; i < statements.size(); i++) {
      TimedStatement statement = statements.get(i);
      if (trials.allow(allowance)) {
        statement.remarks().remove(noTime);
        double part =
            Math.max(
                SHARES / (statements.size() - i + SHARES - 1),
                LEAST_RUNS * statement.original().ms() * 1e6 / allowance.left());
        Allowance share = allowance.share(part);
        Optional<Recommendation> found = attempt.apply(statement, share);
        found.ifPresent(advice::add);
        if (found.isEmpty() && !trials.allow(share)) {
          statement.remarks().add("The search for " + sought + " ran out of time.");
        }
      } else {
        statement.remarks().add(noTime);
      }
    }
    return advice;
  }

  /** Nothing unless the plan clearly beats the statement's best time so far. */
  Optional<Found> find(
      TimedStatement statement, Variant variant, Allowance share, Allowance allowance) {
    trials.working().accept(statement.given().name());
    WorkloadQuery query = variant.query();
    double capMs =
        Math.max(
            LEAST_CAP_MS, (statement.original().finished() ? 3 : 1) * statement.original().ms());
    try (Workbench bench = server.forQuery(query).workbench(interruption)) {
      FasterPlan plan =
          FasterPlan.find(
                  bench,
                  server.store(),
                  query,
                  statement.search().sentAs(query),
                  Duration.ofMillis((long) capMs),
                  share,
                  allowance,
                  share.left() < THOROUGH_RUNS * statement.original().ms() * 1e6)
              .orElse(null);
      if (plan == null) {
        return Optional.empty();
      }
      trials.copies().dropNamesakes(statement.variants());
      Variant rewritten =
          new Variant(query.rewritten(plan.sql()), plan.settings()).with(variant.settings());
      TimedVariant timed =
          TimedVariant.measure(rewritten, trials.session(), trials.tables(), capMs);
      // The search of a write is changed by hand, and then runs without the driver.
      double ms = statement.search().writes() ? timed.ms() : Math.max(timed.ms(), plan.servedMs());
      return timed.finished() && TimedStatement.isClearGain(statement.bestMs(), ms)
          ? Optional.of(new Found(plan, timed, ms))
          : Optional.empty();
    } catch (SQLException | IOException | CommandException e) {
      statement.remarks().add("The search for a better plan did not finish.");
      return Optional.empty();
    }
  }
}
