package io.dpsub.evaluate.explain;

import com.google.common.collect.Maps;
import io.dpsub.optimizer.WorkerPin;
import io.dpsub.pin.BoundValues;
import io.dpsub.pin.Pin;
import io.dpsub.sql.text.RewrittenSql;
import io.dpsub.stats.StatementTimeout;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;

/**
 * EXPLAIN of one call's forms, each under its pin and a deadline, inside an open transaction. A
 * passed deadline or an error is not logged by the server, and leaves the transaction as it was. No
 * deadline passes the transaction's statement_timeout. A parallel plan runs without its workers,
 * since the server logs the end of each that a deadline stops.
 */
public final class PinnedExplain {
  /** Reading the clock for each row would distort the times of nested loops. */
  private static final String ANALYZE = "EXPLAIN (ANALYZE, TIMING OFF, FORMAT JSON) ";

  private static final String PLAN = "EXPLAIN (SUMMARY, FORMAT JSON) ";

  /** The server plans for the values this often before it considers a generic plan. */
  private static final int CUSTOM_PLANS = 5;

  private static final String SQL = "pg_catalog.current_setting('dpsub.sql')";
  private static final String EXECUTE = "pg_catalog.current_setting('dpsub.execute')";

  /** Up to version 15, pg_stat_statements would keep a nested EXPLAIN with its literals. */
  private static final String SESSION =
      "SELECT "
          + StatementTimeout.IN_FORCE
          + ", pg_catalog.current_setting('pg_stat_statements.track', true) = 'all'"
          + " AND pg_catalog.current_setting('server_version_num')::int < 160000"
          + ", pg_catalog.current_setting('citus.explain_all_tasks', true)";

  /**
   * A statement as the server has it once it is prepared and has run a few times.
   *
   * @param plan its planning time is that of making the plan, which a generic one pays only once
   * @param run null unless it was asked for and the statement could be planned
   */
  public record Prepared(Explained plan, boolean generic, @Nullable Explained run) {}

  private final BaseConnection connection;
  private final boolean hasMarkers;
  private final ValueSetting values;
  private final long mostMillis;
  private final boolean keepsLiterals;

  /** Whether a run shows each task of Citus; null without Citus. */
  private final @Nullable String allTasks;

  private boolean serial = true;
  private long busyNanos;

  /**
   * Sends a call's values, which stay until the transaction ends.
   *
   * @param original the query as written, which decides the types of untyped values
   * @param hasMarkers whether the texts are those of a {@link java.sql.PreparedStatement}
   */
  public PinnedExplain(
      Connection connection, RewrittenSql original, boolean hasMarkers, BoundValues bound)
      throws SQLException {
    this.connection = connection.unwrap(BaseConnection.class);
    this.hasMarkers = hasMarkers;
    try (PreparedStatement session = QuietBlock.unnamed(connection, SESSION)) {
      ResultSet row = session.executeQuery();
      row.next();
      mostMillis = row.getLong(1) == 0 ? Integer.MAX_VALUE : row.getLong(1);
      keepsLiterals = row.getBoolean(2);
      allTasks = row.getString(3);
    }
    values = ValueSetting.send(this.connection, original, numbered(original), bound, this::block);
  }

  /** For times that a person is shown. */
  public PinnedExplain withWorkers() {
    serial = false;
    return this;
  }

  /** The time that the server has spent on all plans so far, without that of reading them. */
  public long busyNanos() {
    return busyNanos;
  }

  /** Plans a query for its values. */
  public Explained plan(Pin pin, RewrittenSql query, long deadlineNanos) throws SQLException {
    return unprepared(PLAN, pin, query, deadlineNanos);
  }

  /** Plans a query for its values, and runs it. */
  public Explained analyze(Pin pin, RewrittenSql query, long deadlineNanos) throws SQLException {
    return unprepared(ANALYZE, pin, query, deadlineNanos);
  }

  /**
   * Prepares a query, lets the server choose between a generic plan and planning anew, and may then
   * run it once.
   *
   * @param runNanos the deadline of the run, or 0 for no run
   */
  public Prepared prepare(Pin pin, RewrittenSql query, long planningNanos, long runNanos)
      throws SQLException {
    List<Integer> order = query.parameterOrder();
    String planning =
        """
        EXECUTE %s;
        FOR i IN 0..%s LOOP EXECUTE '%s' || %s INTO STRICT plan; END LOOP;
        SELECT (generic_plans > 0)::pg_catalog.int4 || plan INTO outcome
        FROM pg_catalog.pg_prepared_statements WHERE name = '%s';"""
            .formatted(
                SQL,
                order.isEmpty() || pin.settings().containsKey("plan_cache_mode") ? 0 : CUSTOM_PLANS,
                PLAN,
                EXECUTE,
                QuietBlock.PREPARED);
    try (QuietBlock block = block(preparing(pin, query))) {
      QuietBlock.Result planned = block.run(planning, planningNanos, runNanos == 0);
      String text = planned.text();
      if (text == null) {
        return new Prepared(planned.otherwise(), false, null);
      }
      String run = showingTasks() + "EXECUTE '" + ANALYZE + "' || " + EXECUTE + " INTO outcome;";
      return new Prepared(
          ServerPlan.parse(text.substring(1)),
          text.startsWith("1"),
          runNanos == 0 ? null : read(block.run(run, runNanos, true)));
    }
  }

  /**
   * The whole of the server's output.
   *
   * @param options of EXPLAIN, such as ANALYZE
   */
  public Explained verbose(String options, RewrittenSql query, long deadlineNanos)
      throws SQLException {
    QuietBlock.Result result =
        prepared(
            "EXPLAIN (VERBOSE, FORMAT JSON, " + options + ") ", Pin.NONE, query, deadlineNanos);
    String text = result.text();
    return text == null ? result.otherwise() : new Explained.Verbose(text);
  }

  private QuietBlock.Result prepared(
      String explain, Pin pin, RewrittenSql query, long deadlineNanos) throws SQLException {
    try (QuietBlock block = block(preparing(pin, query))) {
      String both = "EXECUTE %s; EXECUTE '%s' || %s INTO outcome;";
      return block.run(both.formatted(SQL, explain, EXECUTE), deadlineNanos, true);
    }
  }

  private Explained unprepared(String explain, Pin pin, RewrittenSql query, long deadlineNanos)
      throws SQLException {
    if (keepsLiterals) {
      return read(prepared(explain, pin, query, deadlineNanos));
    }
    Map<String, String> settings = new HashMap<>(pin.settings());
    settings.put("dpsub.sql", pin.hint() + explain + numbered(query));
    List<Integer> order = query.parameterOrder();
    String execute =
        (explain.equals(ANALYZE) ? showingTasks() : "") + "EXECUTE " + SQL + " INTO outcome";
    try (QuietBlock block = block(settings)) {
      return read(
          block.run(
              order.isEmpty()
                  ? execute + ";"
                  : "v := %s; %s USING %s;"
                      .formatted(ValueSetting.ARRAY, execute, values.expressions("v", order)),
              deadlineNanos,
              true));
    }
  }

  private Map<String, String> preparing(Pin pin, RewrittenSql query) throws SQLException {
    List<Integer> order = query.parameterOrder();
    Map<String, String> settings = new HashMap<>(pin.settings());
    settings.put("dpsub.sql", pin.hint() + values.prepare(order, numbered(query)));
    String arguments = values.expressions(ValueSetting.ARRAY, order);
    settings.put(
        "dpsub.execute",
        "EXECUTE " + QuietBlock.PREPARED + (order.isEmpty() ? "" : " (" + arguments + ")"));
    return settings;
  }

  private QuietBlock block(Map<String, String> settings) {
    Map<String, String> all = new HashMap<>(settings);
    if (serial) {
      all.put("max_parallel_workers", "0");
    }
    String prelude = "";
    if (allTasks != null) {
      prelude = WorkerPin.assigning(Maps.filterKeys(all, name -> !name.contains(".")));
      // Without a run, each task's plan would be a round trip.
      all.put("citus.explain_all_tasks", "off");
    }
    return new QuietBlock(connection, all, prelude, mostMillis, nanos -> busyNanos += nanos);
  }

  private String showingTasks() {
    return "on".equals(allTasks)
        ? "PERFORM pg_catalog.set_config('citus.explain_all_tasks', 'on', true); "
        : "";
  }

  /** The text that pgjdbc would send, with its markers numbered and its escapes replaced. */
  private String numbered(RewrittenSql query) throws SQLException {
    return connection.createQuery(query.text(), true, hasMarkers).query.getNativeSql();
  }

  private static Explained read(QuietBlock.Result result) {
    String text = result.text();
    return text == null ? result.otherwise() : ServerPlan.parse(text);
  }
}
