package io.dpsub.cli.ab;

import io.dpsub.cli.report.QueryResult.JoinTrees;
import io.dpsub.workbench.PlanThatRan;
import io.dpsub.workbench.Workbench;
import io.dpsub.workbench.ab.Connections;
import io.dpsub.workbench.workload.WorkloadQuery;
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

  private final AbSettings settings;
  private final Workbench bench;
  private final Connection pinned;
  private final long nativeCustomPlans;
  private final long pinnedCustomPlans;

  /** To be made after the warm-up, so that it sees whether later runs are still planned. */
  Planning(WorkloadQuery query, Connections connections, AbSettings settings) throws SQLException {
    this.query = query;

    this.settings = settings;
    this.bench = connections.bench();
    this.pinned = connections.dpsub().unwrap(BaseConnection.class);
    this.nativeCustomPlans = customPlans(bench.connection());
    this.pinnedCustomPlans = customPlans(pinned);
  }

  /** The plan is the one that answered the timed runs. */
  Found find(PlanThatRan ran) throws SQLException {
    boolean prepared = settings.prepared();
    boolean nativeCached = prepared && customPlans(bench.connection()) == nativeCustomPlans;
    boolean pinnedCached = prepared && customPlans(pinned) == pinnedCustomPlans;

    Double nativeMs = ran.planningMillis(false, settings.cap());
    Double dpsubMs =
        !ran.isRewrite() || pinnedCached ? nativeMs : ran.planningMillis(true, settings.cap());
    return new Found(
        nativeCached ? Double.valueOf(0) : nativeMs,
        pinnedCached ? Double.valueOf(0) : dpsubMs,
        nativeCached && nativeMs != null ? nativeMs : 0,
        ran.whyLeftAlone(settings.mode()),
        ran.description(),
        ran.repair(),
        ran.sqlToKeep(),
        ran.joins().stream()
            .map(
                trees ->
                    new JoinTrees(
                        String.join("\n", trees.written()), String.join("\n", trees.chosen())))
            .toList());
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
