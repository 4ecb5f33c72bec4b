package io.dpsub.cli.advise;

import io.dpsub.cli.advise.report.Recommendation;
import io.dpsub.cli.advise.statement.Remedy;
import io.dpsub.cli.advise.statement.TimedStatement;
import io.dpsub.workbench.Allowance;
import io.dpsub.workbench.SqlLayout;
import io.dpsub.workbench.trial.OrderEdits;
import io.dpsub.workbench.trial.Trials;
import io.dpsub.workbench.trial.Variant;
import io.dpsub.workbench.workload.RowSearch;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Measures changes of SQL that the driver must not make, since they change what a statement does.
 */
record HandChanges(PlanSearch search) implements Remedy {
  private static final String RECHECK =
      "If another transaction has just changed a row, the server checks a join again otherwise than a subquery. So the new statement can then reach other rows than the old one.";

  /** A search that is written without its locking clause would let two sessions claim one row. */
  @Override
  public boolean suits(TimedStatement statement) {
    return statement.isSlow()
        && !statement.search().unlocked()
        && (statement.search().writes()
            || (statement.wasSearched() && !OrderEdits.of(statement.original()).isEmpty()));
  }

  @Override
  public List<Recommendation> tryOn(
      List<TimedStatement> statements, Trials trials, Allowance allowance) {
    return search.inTurn(
        "a change of its SQL",
        statements,
        allowance,
        (statement, share) ->
            statement.search().writes()
                ? rowSearch(statement, share, allowance)
                : order(statement, trials, share, allowance));
  }

  private Optional<Recommendation> rowSearch(
      TimedStatement statement, Allowance share, Allowance allowance) {
    return search
        .find(statement, statement.original().variant(), share, allowance)
        .map(
            found -> {
              RowSearch rows = statement.search();
              String query =
                  rows.numbered(
                      found.timed().variant().query().sql(), found.plan().sql().parameterOrder());
              Optional<String> whole = rows.statementThatSearchesAs(query);
              String settings =
                  found.plan().settings().entrySet().stream()
                      .map(
                          setting ->
                              "SET LOCAL " + setting.getKey() + " = " + setting.getValue() + ";\n")
                      .collect(Collectors.joining());
              return Recommendation.of(
                  Recommendation.Kind.BY_HAND,
                  statement.given().name() + ": find its rows by " + found.plan().repair(),
                  settings + SqlLayout.ofStatement(whole.orElse(query)),
                  0,
                  List.of(statement.improveTo(found.ms())),
                  List.of(
                      whole.isPresent()
                          ? "The times are those of its search for rows."
                          : "This query finds the same rows. Have the statement find them this way.",
                      RECHECK));
            });
  }

  private Optional<Recommendation> order(
      TimedStatement statement, Trials trials, Allowance share, Allowance allowance) {
    Set<String> tried = new HashSet<>();
    for (OrderEdits.Edited edit : OrderEdits.of(statement.original())) {
      Variant edited = statement.original().variant().with(edit.query());
      if (trials.allow(allowance) && isValid(edited, trials) && tried.add(edit.change())) {
        PlanSearch.Found found = search.find(statement, edited, share, allowance).orElse(null);
        if (found != null) {
          return Optional.of(
              Recommendation.of(
                  Recommendation.Kind.BY_HAND,
                  statement.given().name() + ": add " + edit.change(),
                  SqlLayout.ofStatement(statement.search().sentAs(edit.query()).sentSql()),
                  0,
                  List.of(statement.improveTo(found.ms())),
                  List.of(
                      "The driver then repairs it, by " + found.plan().repair() + ".",
                      edit.difference())));
        }
      }
    }
    return Optional.empty();
  }

  private static boolean isValid(Variant variant, Trials trials) {
    try {
      return !trials.session().plan(variant, List.of()).steps().isEmpty();
    } catch (SQLException e) {
      return false;
    }
  }
}
