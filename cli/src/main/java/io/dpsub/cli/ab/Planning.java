package io.dpsub.cli.ab;

import io.dpsub.advisor.Advisor;
import io.dpsub.advisor.Execution;
import io.dpsub.advisor.Explanation;
import io.dpsub.advisor.Rewriting;
import io.dpsub.advisor.RunCounts;
import io.dpsub.cli.console.Server;
import io.dpsub.cli.report.QueryResult.JoinTrees;
import io.dpsub.cli.workload.ReadOnlyGuard;
import io.dpsub.cli.workload.WorkloadQuery;
import io.dpsub.config.Options;
import io.dpsub.pin.Outcome;
import io.dpsub.pin.PinnedQuery;
import io.dpsub.pin.ServerSession;
import io.dpsub.sql.text.RewrittenSql;
import io.dpsub.sql.text.StatementText;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;

/**
 * Finds which joins a query ran with, and how much of each side's time the server spent planning.
 */
final class Planning {
  private static final String EXPLAIN = "EXPLAIN (SUMMARY, COSTS OFF) ";
  private static final Pattern PLANNING_TIME = Pattern.compile("Planning Time: ([\\d.]+) ms");

  /** Our own pin binds one parameter, in a statement that has no FROM. */
  private static final String CUSTOM_PLANS =
      "SELECT sum(custom_plans) FROM pg_catalog.pg_prepared_statements"
          + " WHERE statement ~* '\\mfrom\\M' AND statement NOT LIKE '%set_config(%'";

  /**
   * Planning times are null where the server did not say, and zero for a plan that it keeps.
   *
   * @param savedByCachingMs what a native run takes longer while its plan is not yet kept
   */
  record Found(
      @Nullable Double nativeMs,
      @Nullable Double dpsubMs,
      double savedByCachingMs,
      String leftAlone,
      boolean settled,
      List<JoinTrees> joins) {}

  private final WorkloadQuery query;
  private final Server server;
  private final AbSettings settings;
  private final Connection baseline;
  private final Connection pinned;
  private final long nativeCustomPlans;
  private final long pinnedCustomPlans;

  /** To be made after the warm-up, so that it sees whether later runs are still planned. */
  Planning(WorkloadQuery query, Connections connections, AbSettings settings) throws SQLException {
    this.query = query;
    this.server = connections.server();
    this.settings = settings;
    this.baseline = connections.baseline();
    this.pinned = connections.dpsub().unwrap(BaseConnection.class);
    this.nativeCustomPlans = customPlans(baseline);
    this.pinnedCustomPlans = customPlans(pinned);
  }

  Found find(boolean rewritten) throws SQLException {
    boolean nativeCached = settings.prepared() && customPlans(baseline) == nativeCustomPlans;
    boolean pinnedCached = settings.prepared() && customPlans(pinned) == pinnedCustomPlans;
    ReadOnlyGuard.begin(baseline, settings.cap());
    try {
      ServerSession session = ServerSession.read(baseline);
      Options options = server.options();
      Explanation explanation = explain(session, options);
      Rewriting running = rewritten ? explanation.now().rewriting() : null;
      Double nativeMs = nativePlanning();
      Double dpsubMs = rewritten ? null : nativeMs;
      if (running != null && !pinnedCached) {
        dpsubMs = pinnedPlanning(running, session, options);
      }
      return new Found(
          nativeCached ? Double.valueOf(0) : nativeMs,
          pinnedCached ? Double.valueOf(0) : dpsubMs,
          nativeCached && nativeMs != null ? nativeMs : 0,
          explanation.unchanged() == null ? "" : explanation.unchanged().message(),
          explanation.now().settled(),
          (running == null ? explanation.blocks() : explanation.now().blocks())
              .stream()
                  .map(
                      trees ->
                          new JoinTrees(
                              String.join("\n", trees.written().lines()),
                              String.join("\n", trees.chosen().lines())))
                  .toList());
    } finally {
      baseline.rollback();
    }
  }

  private Explanation explain(ServerSession session, Options options) {
    StatementText text =
        settings.prepared() ? StatementText.of(query.sql(), true, true) : query.text();
    int threshold = settings.prepareThreshold(true);
    try (Advisor advisor = Advisor.open(server.identity(), server.source(), options)) {
      return advisor.explain(
          new Execution(
              text,
              query.values(),
              session.context(),
              false,
              false,
              Duration.ZERO,
              threshold,
              true,
              new RunCounts()),
          options);
    }
  }

  private @Nullable Double nativePlanning() throws SQLException {
    try (PreparedStatement statement = baseline.prepareStatement(EXPLAIN + query.sql())) {
      query.bind(statement);
      return planningTime(statement.executeQuery());
    } catch (SQLException e) {
      // Planning alone can pass the cap.
      if (baseline.isClosed()) {
        throw e;
      }
      baseline.rollback();
      ReadOnlyGuard.begin(baseline, settings.cap());
      return null;
    }
  }

  private @Nullable Double pinnedPlanning(Rewriting running, ServerSession session, Options options)
      throws SQLException {
    RewrittenSql sql =
        new RewrittenSql(EXPLAIN + running.sql().text(), running.sql().parameterOrder());
    boolean prepared = settings.prepared() || !query.values().isEmpty();
    try (PinnedQuery explain =
        PinnedQuery.open(baseline, session.pin(options.pin(), running.order()), sql, prepared)) {
      explain.bind(query.values());
      Outcome outcome = explain.run((int) settings.cap().toMillis());
      return outcome instanceof Outcome.Rows plan ? planningTime(plan.rows()) : null;
    }
  }

  private static @Nullable Double planningTime(ResultSet plan) throws SQLException {
    while (plan.next()) {
      Matcher line = PLANNING_TIME.matcher(plan.getString(1));
      if (line.matches()) {
        return Double.valueOf(line.group(1));
      }
    }
    return null;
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
