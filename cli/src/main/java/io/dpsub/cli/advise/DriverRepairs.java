package io.dpsub.cli.advise;

import io.dpsub.cli.advise.report.Recommendation;
import io.dpsub.cli.advise.statement.Remedy;
import io.dpsub.cli.advise.statement.TimedStatement;
import io.dpsub.workbench.Allowance;
import io.dpsub.workbench.trial.Trials;
import io.dpsub.workbench.workload.RowSearch;
import java.util.List;

/** Finds what the driver repairs by itself, so that nobody builds an index for that. */
record DriverRepairs(PlanSearch search) implements Remedy {
  @Override
  public boolean suits(TimedStatement statement) {
    return statement.isSlow()
        && !statement.wasSearched()
        && statement.search().kind() == RowSearch.Kind.READS;
  }

  @Override
  public List<Recommendation> tryOn(
      List<TimedStatement> statements, Trials trials, Allowance allowance) {
    return search.inTurn(
        "a better plan",
        statements,
        allowance,
        (statement, share) -> {
          statement.markSearched();
          return search
              .find(statement, statement.original().variant(), share, allowance)
              .map(found -> advice(statement, found));
        });
  }

  private static Recommendation advice(TimedStatement statement, PlanSearch.Found found) {
    statement.addWinner(found.timed(), found.ms());
    return Recommendation.of(
        Recommendation.Kind.DRIVER,
        statement.given().name() + ", by " + found.plan().repair(),
        statement.given().sql(),
        0,
        List.of(statement.improveTo(found.ms())),
        List.of(
            "The driver learns this by itself."
                + (statement.search().head().isEmpty()
                    ? " dpsub tune stores it ahead of time."
                    : "")));
  }
}
