package io.dpsub.workbench;

import com.google.gson.Gson;
import io.dpsub.evaluate.explain.Explained;
import io.dpsub.evaluate.explain.PinnedExplain;
import io.dpsub.evaluate.side.MeasuringTransaction;
import io.dpsub.pin.BoundValues;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.RewrittenSql;
import io.dpsub.stats.StatementTimeout;
import io.dpsub.workbench.workload.WorkloadQuery;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.postgresql.PGConnection;

/**
 * The session that owns the temporary copies. Each piece of work is a short measuring transaction,
 * which gives way to whoever waits for it, keeps to the role's timeouts, and ends with the budget.
 */
public class TemporarySession {
  private static final Gson GSON = new Gson();
  private static final int ATTEMPTS = 3;
  private static final Duration PAUSE = Duration.ofMillis(500);

  /** The backend keeps these buffers until it ends, so that they are few whatever the limit. */
  private static final String PREPARE =
      """
      SELECT set_config('temp_buffers', least(setting::int, 32768)::text, false) AS buffers,
        CASE WHEN pg_is_in_recovery() THEN 'a standby can have no temporary copy'
          WHEN NOT has_database_privilege(current_database(), 'TEMPORARY')
            THEN 'the role lacks the TEMPORARY privilege for a copy'
          ELSE '' END AS obstacle
      FROM pg_settings WHERE name = 'shared_buffers'""";

  /** Event triggers fire for temporary tables too, and a function may write whatever it claims. */
  private static final String WRITTEN =
      """
      SELECT c.oid::regclass::text AS name FROM pg_locks JOIN pg_class c ON c.oid = relation
      WHERE pid = pg_backend_pid() AND mode = 'RowExclusiveLock' AND relpersistence <> 't'
        AND relnamespace NOT IN ('pg_catalog'::regnamespace, 'pg_toast'::regnamespace)
      ORDER BY relkind <> 'r' LIMIT 1""";

  private static final String PREPEND_PATH =
      "SELECT pg_catalog.set_config('search_path', ? || ', ' || pg_catalog.current_setting('search_path'), true)";

  private record Written(String name) {}

  private final Workbench bench;
  private final Connection connection;
  private final Allowance budget;
  private String obstacle;

  private interface Work<T> {
    T in(MeasuringTransaction transaction) throws SQLException;
  }

  public TemporarySession(Workbench bench, Allowance budget) throws SQLException {
    this.bench = bench;
    this.budget = budget;
    connection = bench.connection();
    try (Statement statement = connection.createStatement()) {
      ResultSet row = statement.executeQuery("SELECT pg_catalog.pg_backend_pid()");
      if (row.next() && row.getInt(1) != connection.unwrap(PGConnection.class).getBackendPID()) {
        obstacle = "a pooler would pass a temporary copy on to its next client; connect directly";
      } else {
        row = statement.executeQuery(PREPARE);
        obstacle = row.next() ? row.getString("obstacle") : "";
      }
    }
  }

  /** Why this session can make no copies; empty if it can. */
  public String obstacle() {
    return obstacle;
  }

  /** False after Ctrl-C, and once the budget is spent. */
  public boolean goesOn() {
    return budget.lasts() && !bench.interruption().requested();
  }

  /** The rows of a query, as records. It finds only the catalog's names without a schema. */
  public <T> List<T> query(Class<T> type, String sql, Object... values) throws SQLException {
    return attempt(false, transaction -> query(transaction, type, sql, values));
  }

  /** The same under the login's search path, by which a plan names functions and types. */
  public <T> List<T> queryAsLogin(Class<T> type, String sql) throws SQLException {
    return attempt(false, transaction -> rows(transaction, type, sql));
  }

  private <T> List<T> query(
      MeasuringTransaction transaction, Class<T> type, String sql, Object... values)
      throws SQLException {
    set("search_path", "pg_catalog, pg_temp");
    return rows(transaction, type, sql, values);
  }

  private <T> List<T> rows(
      MeasuringTransaction transaction, Class<T> type, String sql, Object... values)
      throws SQLException {
    limit(transaction);
    return Rows.of(
        connection,
        "SELECT pg_catalog.to_json(q) FROM (" + sql + ") q",
        row -> GSON.fromJson(row.getString(1), type),
        values);
  }

  /** Runs statements on temporary objects, and commits them unless they wrote anything else. */
  public void change(String... statements) throws SQLException {
    change(List.of(), statements);
  }

  /** The same, with more search paths before the login's. */
  protected void change(List<String> paths, String... statements) throws SQLException {
    attempt(
        true,
        transaction -> {
          for (String path : paths) {
            Rows.of(connection, PREPEND_PATH, row -> true, path);
          }
          for (String sql : statements) {
            limit(transaction);
            Rows.execute(connection, sql);
          }
          List<Written> written = query(transaction, Written.class, WRITTEN);
          if (!written.isEmpty()) {
            obstacle = "making a copy has a trigger or function write to " + written.get(0).name();
            throw new SQLException(obstacle);
          }
          connection.commit();
          return true;
        });
  }

  /** A vacuum allows no transaction, and that of a temporary table is in nobody's way. */
  public void vacuum(String table) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      bench.interruption().watch(statement);
      statement.setQueryTimeout((int) (Math.max(0, budget.left()) / 1_000_000_000) + 1);
      statement.executeUpdate("VACUUM (ANALYZE) " + table);
    }
  }

  /**
   * The JSON of EXPLAIN VERBOSE, from a read-only transaction. Nothing if it passes the cap.
   *
   * @param hidden temporary indexes that the query must do without
   */
  protected Optional<String> explain(
      WorkloadQuery query,
      Map<String, String> settings,
      List<String> hidden,
      String options,
      double capMs)
      throws SQLException {
    RewrittenSql sql =
        new RewrittenSql(query.sql(), IntStream.range(0, query.values().size()).boxed().toList());
    Explained result =
        attempt(
            !hidden.isEmpty(),
            transaction -> {
              if (!hidden.isEmpty()) {
                // The rollback brings them back, which is far cheaper than building them again.
                Rows.execute(
                    connection,
                    "DROP INDEX " + String.join(", ", hidden) + "; SET TRANSACTION READ ONLY");
              }
              if (query.searchPath() != null) {
                set("search_path", query.searchPath());
              }
              for (Map.Entry<String, String> setting : settings.entrySet()) {
                set(setting.getKey(), setting.getValue());
              }
              return new PinnedExplain(connection, sql, true, BoundValues.of(query.values()))
                  .withWorkers()
                  .verbose(
                      options,
                      sql,
                      transaction.beginRun(Math.min(budget.left(), (long) (capMs * 1e6))));
            });
    if (result instanceof Explained.Failed failed) {
      throw failed.asException();
    }
    requireTime();
    return result instanceof Explained.Verbose plan ? Optional.of(plan.json()) : Optional.empty();
  }

  private <T> T attempt(boolean writes, Work<T> work) throws SQLException {
    for (int attempt = 1; ; attempt++) {
      requireTime();
      try (MeasuringTransaction transaction = bench.begin(List.of(), writes, budget)) {
        try {
          return work.in(transaction);
        } catch (SQLException e) {
          requireTime();
          boolean inTheWay =
              transaction.stopped() == Reason.BLOCKED_ANOTHER || "55P03".equals(e.getSQLState());
          if (!inTheWay) {
            throw e;
          }
        }
      }
      if (attempt == ATTEMPTS) {
        throw new SQLException("it gave way to another session that locks the table");
      }
      LockSupport.parkNanos(PAUSE.toNanos());
    }
  }

  public void requireTime() throws SQLException {
    if (!goesOn()) {
      throw new SQLException(budget.lasts() ? "interrupted" : "the budget ran out");
    }
  }

  private void limit(MeasuringTransaction transaction) throws SQLException {
    Rows.execute(
        connection, StatementTimeout.atMost(transaction.beginRun(budget.left()) / 1_000_000 + 1));
  }

  private void set(String name, String value) throws SQLException {
    Rows.of(connection, "SELECT pg_catalog.set_config(?, ?, true)", row -> true, name, value);
  }
}
