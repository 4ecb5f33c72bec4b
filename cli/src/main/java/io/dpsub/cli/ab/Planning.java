package io.dpsub.cli.ab;

import io.dpsub.cli.explain.Workbench;
import io.dpsub.cli.keep.KeptSql;
import io.dpsub.cli.report.QueryResult.JoinTrees;
import io.dpsub.cli.workload.WorkloadQuery;
import io.dpsub.config.Mode;
import io.dpsub.evaluate.explain.ServerPlan;
import io.dpsub.optimizer.Form;
import io.dpsub.optimizer.Optimizable;
import io.dpsub.optimizer.Reading;
import io.dpsub.optimizer.explain.Explanation;
import io.dpsub.rewrite.Recipe;
import io.dpsub.sql.text.StatementText;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;

/**
 * Finds which joins a query ran with, and how much of each side's time the server spent planning.
 */
final class Planning {
  /** Our own pin binds one parameter, in a statement that has no FROM. */
  private static final String CUSTOM_PLANS =
      "SELECT sum(custom_plans) FROM pg_catalog.pg_prepared_statements"
          + " WHERE statement ~* '\\mfrom\\M' AND statement NOT LIKE '%set_config(%'";

  /**
   * Planning times are null where the server did not say, and zero for a plan that it keeps.
   *
   * @param savedByCachingMs what a native run takes longer while its plan is not yet kept
   * @param plan the rewrite that ran, in a few words, or nothing
   */
  record Found(
      @Nullable Double nativeMs,
      @Nullable Double dpsubMs,
      double savedByCachingMs,
      String leftAlone,
      String plan,
      String repair,
      String sqlToKeep,
      List<JoinTrees> joins) {}

  private final WorkloadQuery query;
  private final StatementText text;
  private final AbSettings settings;
  private final Workbench bench;
  private final Connection pinned;
  private final long nativeCustomPlans;
  private final long pinnedCustomPlans;

  /** To be made after the warm-up, so that it sees whether later runs are still planned. */
  Planning(WorkloadQuery query, Connections connections, AbSettings settings) throws SQLException {
    this.query = query;
    this.text = query.text(settings.prepared());
    this.settings = settings;
    this.bench = connections.bench();
    this.pinned = connections.dpsub().unwrap(BaseConnection.class);
    this.nativeCustomPlans = customPlans(bench.connection());
    this.pinnedCustomPlans = customPlans(pinned);
  }

  /** The recipe is the one that answered the timed runs. */
  Found find(Recipe recipe) throws SQLException {
    boolean prepared = settings.prepared();
    boolean nativeCached = prepared && customPlans(bench.connection()) == nativeCustomPlans;
    boolean pinnedCached = prepared && customPlans(pinned) == pinnedCustomPlans;
    Reading reading = bench.read(text);
    Form running =
        reading instanceof Optimizable statement && !recipe.isNative()
            ? statement.apply(recipe, query.values(), 0).orElse(null)
            : null;
    Explanation explanation = Explanation.of(reading, running, bench.inputs(query));
    Double nativeMs = planningMillis(null);
    Double dpsubMs = running == null || pinnedCached ? nativeMs : planningMillis(running);
    Reading.Refused refused =
        settings.mode() == Mode.ALWAYS || !(reading instanceof Optimizable statement)
            ? explanation.unchanged()
            : statement.obstacle(0);
    return new Found(
        nativeCached ? Double.valueOf(0) : nativeMs,
        pinnedCached ? Double.valueOf(0) : dpsubMs,
        nativeCached && nativeMs != null ? nativeMs : 0,
        refused == null ? "" : refused.message(),
        running == null ? "" : Explanation.describe(running),
        running == null ? "" : KeptSql.repair(running),
        reading instanceof Optimizable statement
            ? KeptSql.script(statement, recipe, query.values(), false)
            : "",
        explanation.blocks().stream()
            .map(
                trees ->
                    new JoinTrees(
                        String.join("\n", trees.written().lines()),
                        String.join("\n", trees.chosen().lines())))
            .toList());
  }

  /** Planning alone can pass the cap. */
  private @Nullable Double planningMillis(@Nullable Form form) throws SQLException {
    return bench.explain(query, text, form, false, settings.cap()) instanceof ServerPlan plan
        ? Double.valueOf(plan.planningNanos() / 1e6)
        : null;
  }

  /** The server may decide to plan a statement with parameters anew on every run. */
  private long customPlans(Connection connection) throws SQLException {
    if (!settings.prepared() || query.values().isEmpty()) {
      return 0;
    }
    try (Statement statement = connection.createStatement();
        ResultSet count = statement.executeQuery(CUSTOM_PLANS)) {
      count.next();
      return count.getLong(1);
    } finally {
      connection.rollback();
    }
  }
}
