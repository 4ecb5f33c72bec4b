package io.dpsub.pin;

import io.dpsub.config.PinMethod;
import io.dpsub.optimizer.PinnedOrder;
import io.dpsub.sql.text.RewrittenSql;
import io.dpsub.stats.SessionContext;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What one session's server says about it.
 *
 * @param statementTimeout zero for none
 * @param temporaryRelations their names as SQL writes them between quotes; they hide permanent
 *     relations
 * @param extensions the methods whose extension is loaded, and not in use by the caller
 */
public record ServerSession(
    SessionContext context,
    Duration statementTimeout,
    List<String> temporaryRelations,
    Set<PinMethod> extensions) {

  private static final Logger LOG = LoggerFactory.getLogger(ServerSession.class);
  private static final AtomicBoolean WARNED = new AtomicBoolean();
  private static final int OLDEST_VERSION = 140_000;
  private static final RewrittenSql QUERY =
      new RewrittenSql(
          """
          SELECT pg_catalog.current_setting('search_path'), current_user,
            extract(epoch FROM pg_catalog.current_setting('statement_timeout')::interval) * 1000,
            pg_catalog.current_setting('pg_hint_plan.enable_hint', true) = 'on',
            pg_catalog.current_setting('pg_plan_advice.trace_mask', true) IS NOT NULL
              AND pg_catalog.current_setting('pg_plan_advice.advice', true) = '',
            CASE WHEN pg_catalog.pg_my_temp_schema() <> 0 THEN ARRAY(
              SELECT trim('"' FROM objid::pg_catalog.regclass::pg_catalog.text)
              FROM pg_catalog.pg_depend WHERE refobjid = pg_catalog.pg_my_temp_schema()
                AND refclassid = 'pg_catalog.pg_namespace'::pg_catalog.regclass)
            ELSE '{}' END"""
              + Envelope.MARK,
          List.of());

  /**
   * Whether the server is a PostgreSQL that can be pinned, judged by what it announced at login.
   * Redshift calls itself version 8; CockroachDB, Materialize and CrateDB add a version of their
   * own.
   */
  public static boolean isSupported(BaseConnection connection) {
    return connection.getQueryExecutor().getServerVersionNum() >= OLDEST_VERSION
        && connection.getParameterStatuses().keySet().stream()
            .noneMatch(name -> name.endsWith("_version") && !name.equals("server_version"));
  }

  /** Loads and links the code that pins a query. It needs no server. */
  public static void warmUp() {
    Pin.NONE.envelope(new Envelope.Layout(Scope.SAVEPOINT, false, true)).opening(1);
  }

  /** Asks the server, in one round trip. */
  public static ServerSession read(Connection connection) throws SQLException {
    return tryRead(connection)
        .orElseThrow(() -> new SQLException("The server does not describe the session"));
  }

  /**
   * Gives nothing if the server refuses to answer; an open transaction is unharmed by that.
   *
   * @throws SQLException as {@link PinnedQuery#run} does
   */
  public static Optional<ServerSession> tryRead(Connection connection) throws SQLException {
    try (PinnedQuery query = PinnedQuery.open(connection, Pin.NONE, QUERY, false)) {
      query.statement().setFetchSize(0);
      if (query.run(0) instanceof Outcome.Rows answer && answer.rows().next()) {
        return Optional.of(of(answer.rows(), connection.getMetaData().getUserName()));
      }
      return Optional.empty();
    }
  }

  private static ServerSession of(ResultSet row, String loginRole) throws SQLException {
    String role = row.getString(2);
    Set<PinMethod> extensions = EnumSet.noneOf(PinMethod.class);
    if (row.getBoolean(4)) {
      extensions.add(PinMethod.PG_HINT_PLAN);
    }
    if (row.getBoolean(5)) {
      extensions.add(PinMethod.PG_PLAN_ADVICE);
    }
    return new ServerSession(
        new SessionContext(row.getString(1), role.equals(loginRole) ? null : role),
        Duration.ofMillis(row.getLong(3)),
        List.of((String[]) row.getArray(6).getArray()),
        extensions);
  }

  /** The pin for this order, by the wanted method if the server has it and by settings if not. */
  public Pin pin(PinMethod wanted, @Nullable PinnedOrder order) {
    return Pin.of(method(wanted), order);
  }

  /** The wanted method if the server has it, and settings if not. */
  public PinMethod method(PinMethod wanted) {
    PinMethod method =
        extensions.stream()
            .filter(loaded -> wanted == PinMethod.AUTO || wanted == loaded)
            .findFirst()
            .orElse(PinMethod.SETTINGS);
    if (wanted != PinMethod.AUTO && wanted != method && !WARNED.getAndSet(true)) {
      LOG.warn(
          "dpsub.pin asks for {}, which this session cannot use; pinning by settings",
          wanted.name().toLowerCase(Locale.ROOT));
    }
    return method;
  }

  /** Whether the text may name a temporary relation, which no other connection can look up. */
  public boolean mayNameTemporaryRelation(String sql) {
    return !temporaryRelations.isEmpty()
        && Pattern.compile(
                temporaryRelations.stream()
                    .map(Pattern::quote)
                    .collect(Collectors.joining("|", "(?iu)(?<!\\w)(?:", ")(?!\\w)")))
            .matcher(sql)
            .find();
  }
}
