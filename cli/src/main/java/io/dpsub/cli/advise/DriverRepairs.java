package io.dpsub.cli.advise;

import io.dpsub.cli.advise.report.Recommendation;
import io.dpsub.cli.advise.statement.Remedy;
import io.dpsub.cli.advise.statement.RowSearch;
import io.dpsub.cli.advise.statement.TimedStatement;
import io.dpsub.cli.advise.trial.Trials;
import io.dpsub.workbench.Allowance;
import java.util.ArrayList;
import java.util.List;

/** Finds what the driver repairs by itself, so that nobody builds an index for that. */
record DriverRepairs(PlanSearch search) implements Remedy {
  @Override
  public List<Recommendation> tryOn(
      List<TimedStatement> statements, Trials trials, Allowance allowance) {
    List<TimedStatement> open =
        statements.stream()
            .filter(
                statement ->
                    statement.isSlow() && statement.search().kind() == RowSearch.Kind.READS)
            .toList();
    List<Recommendation> advice = new ArrayList<>();
    for (int i = 0; i < open.size(); i++) {
      TimedStatement statement = open.get(i);
      if (!trials.allow(allowance)) {
        statement.remarks().add("There was no time to search for a better plan.");
        continue;
      }
      search
          .find(
              statement,
              statement.original().variant(),
              PlanSearch.share(allowance, open.size() - i),
              allowance)
          .ifPresent(
              found -> {
                statement.addWinner(found.timed(), found.ms());
                advice.add(
                    Recommendation.of(
                        Recommendation.Kind.DRIVER,
                        statement.given().name() + ", by " + found.plan().repair(),
                        statement.given().sql(),
                        0,
                        List.of(statement.improveTo(found.ms())),
                        List.of(
                            "The driver learns this by itself. dpsub tune stores it ahead of time.")));
              });
    }
    return advice;
  }
}
