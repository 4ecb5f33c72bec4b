package io.dpsub.cli.advise;

import io.dpsub.cli.advise.statement.TimedStatement;
import io.dpsub.cli.advise.trial.TimedVariant;
import io.dpsub.cli.advise.trial.Trials;
import io.dpsub.cli.advise.trial.Variant;
import io.dpsub.cli.console.CommandException;
import io.dpsub.cli.console.Server;
import io.dpsub.cli.workload.WorkloadQuery;
import io.dpsub.workbench.Allowance;
import io.dpsub.workbench.FasterPlan;
import io.dpsub.workbench.Interruption;
import io.dpsub.workbench.Workbench;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;

/** Searches for the plan that the driver would find, and times it as the other advice is timed. */
record PlanSearch(Server server, Interruption interruption, Trials trials) {
  private static final double LEAST_CAP_MS = 1000;

  /** The first statements are the costliest, so each may take several even shares of the time. */
  private static final double SHARES = 3;

  /**
   * A plan, and how it ran without the driver's checks.
   *
   * @param ms what the application would see, which for a quick plan may be mostly those checks
   */
  record Found(FasterPlan plan, TimedVariant timed, double ms) {}

  /** The part of an allowance for the next of this many statements. */
  static Allowance share(Allowance allowance, int remaining) {
    return allowance.share(SHARES / (remaining + SHARES - 1));
  }

  /** Nothing unless the plan clearly beats the statement's best time so far. */
  Optional<Found> find(
      TimedStatement statement, Variant variant, Allowance share, Allowance allowance) {
    trials.working().accept(statement.given().name());
    WorkloadQuery query = variant.query();
    double capMs =
        Math.max(
            LEAST_CAP_MS, (statement.original().finished() ? 3 : 1) * statement.original().ms());
    try (Workbench bench = query.on(server).workbench(interruption)) {
      FasterPlan plan =
          FasterPlan.find(
                  bench, server.store(), query, Duration.ofMillis((long) capMs), share, allowance)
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
