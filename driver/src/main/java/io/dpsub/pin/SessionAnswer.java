package io.dpsub.pin;

import io.dpsub.config.PinMethod;
import io.dpsub.sql.text.Lexer;
import io.dpsub.sql.text.RewrittenSql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.BaseStatement;
import org.postgresql.core.QueryExecutor;
import org.postgresql.core.TransactionState;

/**
 * What the server says about a session, in one round trip. The names of settings are in lower case.
 *
 * @param settings those that the session or its URL has set, and those that we always need
 * @param defaults what RESET would give to them, where that is known
 * @param connectionLimit the lowest of the server's, the database's and the role's
 * @param process the backend's pid, or 0 behind a pooler, which announces a number of its own
 */
public record SessionAnswer(
    Map<String, String> settings,
    Map<String, String> defaults,
    String login,
    List<String> temporaryRelations,
    Set<PinMethod> extensions,
    ServerIdentity server,
    int connectionLimit,
    int process) {

  /** An answer that does not fit maxResultBuffer would cost the application its connection. */
  private static final int ROOM_BYTES = 64 * 1024;

  private static final String QUERY =
      """
      SELECT ARRAY(
          SELECT ARRAY[name, pg_catalog.current_setting(name), reset_val]
          FROM pg_catalog.pg_settings
          WHERE source IN ('client', 'session') OR name = 'search_path'
            OR (name = 'gin_fuzzy_search_limit' AND setting <> '0')
            OR (context = 'user' AND name LIKE '%%timeout')
          UNION ALL
          SELECT ARRAY[name, pg_catalog.current_setting(name, true), NULL]
          FROM pg_catalog.unnest(ARRAY['role', 'session_authorization'%s]) AS name),
        pg_catalog.current_setting('pg_hint_plan.enable_hint', true) = 'on',
        pg_catalog.current_setting('pg_plan_advice.trace_mask', true) IS NOT NULL
          AND pg_catalog.current_setting('pg_plan_advice.advice', true) = '',
        CASE WHEN pg_catalog.pg_my_temp_schema() <> 0 THEN ARRAY(
          SELECT trim('"' FROM objid::pg_catalog.regclass::pg_catalog.text)
          FROM pg_catalog.pg_depend WHERE refobjid = pg_catalog.pg_my_temp_schema()
            AND refclassid = 'pg_catalog.pg_namespace'::pg_catalog.regclass)
        ELSE '{}' END,
        EXISTS (SELECT FROM pg_catalog.pg_db_role_setting, pg_catalog.unnest(setconfig) AS item
          WHERE setrole IN (0, r.oid) AND item LIKE 'role=%%'),
        least(pg_catalog.current_setting('max_connections')::pg_catalog.int4,
          CASE WHEN NOT r.rolsuper THEN
            least(nullif(r.rolconnlimit, -1), nullif(d.datconnlimit, -1)) END),
        pg_catalog.pg_backend_pid(), %s
      FROM pg_catalog.pg_database d LEFT JOIN pg_catalog.pg_roles r ON r.rolname = session_user
      WHERE d.datname = pg_catalog.current_database() /* dpsub pin */""";

  /** On a standby a savepoint is not safe, so in a transaction the query must not be refused. */
  private static final String MAY_ASK =
      """
      SELECT pg_catalog.bool_and(pg_catalog.has_table_privilege('pg_catalog.' || name, 'SELECT'))
        AND pg_catalog.has_function_privilege('pg_catalog.pg_show_all_settings()', 'EXECUTE')
        AND pg_catalog.has_function_privilege('pg_catalog.pg_stat_get_activity(int)', 'EXECUTE')
      FROM pg_catalog.unnest(
        ARRAY['pg_settings', 'pg_depend', 'pg_db_role_setting', 'pg_database', 'pg_roles']) AS name
      /* dpsub pin */""";

  /**
   * Gives nothing if the server refuses to answer. An open transaction is unharmed by that, and
   * none is begun.
   *
   * @param customNames custom settings, which the server does not list; each is {@link #canAskFor
   *     one that can be asked for}
   * @param atLogin what the URL's options set
   */
  public static Optional<SessionAnswer> tryRead(
      Connection connection, Collection<String> customNames, Map<String, String> atLogin)
      throws SQLException {
    String names =
        customNames.stream().map(name -> ", '" + name + "'").collect(Collectors.joining());
    String sql = QUERY.formatted(names, ServerIdentity.COLUMNS);
    BaseConnection base = connection.unwrap(BaseConnection.class);
    if (DriverInternals.maxResultBuffer(base) < ROOM_BYTES) {
      return Optional.empty();
    }
    boolean inTransaction = base.getTransactionState() != TransactionState.IDLE;
    if (inTransaction && !UndoScope.isStandby(base)) {
      try (PinnedQuery query =
          PinnedQuery.open(connection, Pin.NONE, new RewrittenSql(sql, List.of()), false)) {
        query.statement().setFetchSize(0);
        return query.run(0) instanceof Outcome.Rows answer
            ? of(answer.rows(), base, atLogin)
            : Optional.empty();
      }
    }
    try (Statement statement = base.createStatement()) {
      statement.setFetchSize(0);
      if (inTransaction) {
        ResultSet allowed = execute(statement, MAY_ASK);
        if (!allowed.next() || !allowed.getBoolean(1)) {
          return Optional.empty();
        }
      }
      return of(execute(statement, sql), base, atLogin);
    } catch (SQLException e) {
      if (inTransaction || base.isClosed()) {
        throw e;
      }
      return Optional.empty();
    }
  }

  private static ResultSet execute(Statement statement, String sql) throws SQLException {
    statement.unwrap(BaseStatement.class).executeWithFlags(sql, QueryExecutor.QUERY_SUPPRESS_BEGIN);
    return statement.getResultSet();
  }

  /** Whether a custom setting's name is one that the server accepts, and so needs no escapes. */
  public static boolean canAskFor(String name) {
    return name.chars().allMatch(c -> c == '.' || Lexer.continuesName((char) c));
  }

  private static Optional<SessionAnswer> of(
      ResultSet row, BaseConnection connection, Map<String, String> atLogin) throws SQLException {
    if (!row.next()) {
      return Optional.empty();
    }
    Map<String, String> settings = new HashMap<>();
    Map<String, String> defaults = new HashMap<>(atLogin);
    for (@Nullable String[] setting : (String[][]) row.getArray(1).getArray()) {
      String name = Objects.requireNonNull(setting[0]).toLowerCase(Locale.ROOT);
      Optional.ofNullable(setting[1]).ifPresent(value -> settings.put(name, value));
      Optional.ofNullable(setting[2]).ifPresent(value -> defaults.put(name, value));
    }
    if (!row.getBoolean(5)) {
      defaults.putIfAbsent("role", "none");
    }
    Set<PinMethod> extensions = EnumSet.noneOf(PinMethod.class);
    if (row.getBoolean(2)) {
      extensions.add(PinMethod.PG_HINT_PLAN);
    }
    if (row.getBoolean(3)) {
      extensions.add(PinMethod.PG_PLAN_ADVICE);
    }
    return Optional.of(
        new SessionAnswer(
            Map.copyOf(settings),
            Map.copyOf(defaults),
            connection.getQueryExecutor().getUser(),
            List.of((String[]) row.getArray(4).getArray()),
            Set.copyOf(extensions),
            ServerIdentity.of(row),
            row.getInt(6),
            row.getInt(7) == connection.getBackendPID() ? row.getInt(7) : 0));
  }
}
