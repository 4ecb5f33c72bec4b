package io.dpsub.evaluate.side;

import io.dpsub.optimizer.WorkerPin;
import io.dpsub.stats.Table;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collection;
import java.util.Map;

/** What a measurement on Citus owes to the workers. None of it needs a privilege. */
final class CitusWorkers {
  /** The plans of more tasks would be too large to read. */
  private static final int MOST_TASKS_SHOWN = 256;

  /**
   * It uses the connections that Citus keeps. A global id is the node's number and the process's.
   */
  private static final String WAITED_FOR =
      """
      SELECT FROM pg_catalog.citus_internal_global_blocked_processes()
      WHERE blocking_global_pid = pg_catalog.citus_backend_gpid() - pg_catalog.pg_backend_pid() + %d""";

  /**
   * It logs in to each worker anew. One that does not answer is none of the measurement's, or fails
   * it.
   */
  private static final String LOAD =
      """
      SELECT min(figures[1]), max(figures[2])
      FROM pg_catalog.run_command_on_workers(?), CAST (CASE WHEN success THEN result END AS int[]) figures""";

  /** A SET would be passed on to the workers, if the session asks for that. */
  private static final String PLANS =
      """
      PERFORM pg_catalog.set_config('citus.explain_distributed_queries', 'on', true),
        pg_catalog.set_config('citus.explain_all_tasks', '%s', true),
        pg_catalog.set_config('citus.explain_analyze_sort_method', 'taskId', true);""";

  /** Citus opens more connections to a worker as a run goes on, and keeps them to the end. */
  private static final String POOL =
      """
      PERFORM pg_catalog.set_config(pool, least(%d, pg_catalog.current_setting(pool)::int)::pg_catalog.text, true)
      FROM (VALUES ('citus.max_adaptive_executor_pool_size')) setting (pool);""";

  /** The fewest free connection slots of a worker, and the most sessions that compete on one. */
  record Load(int freeSlots, int competing) {
    static final Load NONE = new Load(Integer.MAX_VALUE, 0);
  }

  private CitusWorkers() {}

  static Load load(Connection connection) throws SQLException {
    try (PreparedStatement query = connection.prepareStatement(LOAD)) {
      query.setString(1, ServerActivity.SLOTS_AND_COMPETING);
      ResultSet row = query.executeQuery();
      row.next();
      return row.getObject(1) == null ? Load.NONE : new Load(row.getInt(1), row.getInt(2));
    }
  }

  /** Whether a session on any node waits for a lock that is held there for this process. */
  static boolean waitFor(Connection connection, int process) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return statement.executeQuery(WAITED_FOR.formatted(process)).next();
    }
  }

  /**
   * For a transaction that has the session's settings.
   *
   * @param slots the most connections that it may open to a worker
   */
  static void prepare(Connection connection, Collection<Table> tables, int slots)
      throws SQLException {
    boolean few =
        tables.stream()
            .allMatch(
                table -> table.sharding() == null || table.sharding().shards() <= MOST_TASKS_SHOWN);
    try (Statement statement = connection.createStatement()) {
      statement.execute(
          WorkerPin.block(
              "BEGIN "
                  + WorkerPin.assigning(Map.of("lock_timeout", "100"))
                  + PLANS.formatted(few ? "on" : "off")
                  + POOL.formatted(slots)
                  + " END"));
    }
  }
}
