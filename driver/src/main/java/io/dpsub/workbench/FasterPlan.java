package io.dpsub.workbench;

import io.dpsub.advisor.store.PlanStore;
import io.dpsub.advisor.store.StoredStatement;
import io.dpsub.optimizer.Form;
import io.dpsub.optimizer.Optimizable;
import io.dpsub.rewrite.Recipe;
import io.dpsub.sql.text.RewrittenSql;
import io.dpsub.workbench.workload.WorkloadQuery;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/**
 * A plan that beat a query as written and gave its answer. It is found as {@code tune} finds one,
 * and not stored.
 *
 * @param repair what it does, in a word or two
 * @param sql to be run under the settings, without the driver's checks
 * @param servedMs its time as the driver sends it, with those checks
 */
public record FasterPlan(
    String repair, RewrittenSql sql, Map<String, String> settings, double servedMs) {
  /**
   * Nothing also if the query is left alone, or the time ran out.
   *
   * @param whole the query, or the write that it is part of, which is only read
   * @param hurries whether the first clear winner will do
   */
  public static Optional<FasterPlan> find(
      Workbench bench,
      PlanStore store,
      WorkloadQuery query,
      WorkloadQuery whole,
      Duration cap,
      Allowance share,
      Allowance budget,
      boolean hurries)
      throws SQLException, IOException {
    try {
      Optimizable statement = WinnerSearch.read(bench, query, false);
      Optimizable sent = whole.equals(query) ? statement : WinnerSearch.read(bench, whole, false);
      StoredStatement blank = Tuner.blank(bench, whole.text());
      StoredStatement stored = store.read(blank.id()).orElse(blank);
      if (stored.barred().all() != null) {
        return Optional.empty();
      }
      WinnerSearch search = new WinnerSearch(bench, false, cap, budget, stored, difference -> {});
      search.hurries = hurries;
      search.search(query, share, false);
      Recipe winner = search.standing.winner();
      Optional<Form> form =
          winner.isNative() ? Optional.empty() : sent.standalone(winner, query.values());
      return form.map(KeptSql::repair)
          .flatMap(
              repair ->
                  statement
                      .unguarded(winner, query.values())
                      .map(
                          sql ->
                              new FasterPlan(
                                  repair,
                                  sql,
                                  winner.serverSettings(),
                                  search.standing.winnerNanos() / 1e6)));
    } catch (NotTuned e) {
      return Optional.empty();
    }
  }
}
