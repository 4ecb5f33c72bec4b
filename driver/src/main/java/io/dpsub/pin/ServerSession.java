package io.dpsub.pin;

import io.dpsub.config.PinMethod;
import io.dpsub.stats.SessionContext;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An immutable copy of one session.
 *
 * @param statementTimeout zero for none
 * @param transactionTimeout whether transaction_timeout is set, which a cancel would disarm
 * @param longestWait how long we may keep the session idle, well before the server would end it
 * @param temporaryRelations their names as SQL writes them between quotes; they hide permanent
 *     relations
 * @param extensions the methods whose extension is loaded, and not in use by the caller
 * @param settings what makes another session like this one; an empty value stands for the default.
 *     Null if a part is unknown, or the whole too large to keep
 * @param connectionLimit the lowest of the server's, the database's and the role's
 * @param process the backend's pid, or 0 behind a pooler
 */
public record ServerSession(
    SessionContext context,
    Duration statementTimeout,
    boolean transactionTimeout,
    Duration longestWait,
    List<String> temporaryRelations,
    Set<PinMethod> extensions,
    @Nullable Map<String, Optional<String>> settings,
    ServerIdentity server,
    int connectionLimit,
    int process) {

  private static final Logger LOG = LoggerFactory.getLogger(ServerSession.class);
  private static final AtomicBoolean WARNED = new AtomicBoolean();
  private static final int OLDEST_VERSION = 140_000;
  private static final int MOST_CHARACTERS = 65_536;
  private static final Duration UNLIMITED = Duration.ofDays(1);
  private static final List<String> ENDING_THE_SESSION =
      List.of("transaction_timeout", "idle_in_transaction_session_timeout", "idle_session_timeout");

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
    Pin.NONE.envelope(new Envelope.Layout(UndoScope.SAVEPOINT, false, true)).opening(1);
  }

  /** Asks the server, in one round trip. Custom settings are missing, as it does not list them. */
  public static ServerSession read(Connection connection) throws SQLException {
    return SessionAnswer.tryRead(connection, List.of(), Map.of())
        .map(
            answer -> {
              Map<String, Optional<String>> settings = new HashMap<>();
              answer.settings().forEach((name, value) -> settings.put(name, Optional.of(value)));
              return of(answer, settings, true);
            })
        .orElseThrow(() -> new SQLException("The server does not describe the session"));
  }

  /** Whether a session cannot be described at all without this setting's value. */
  public static boolean dependsOn(String name) {
    return name.equals("search_path")
        || name.equals("role")
        || name.equals("statement_timeout")
        || ENDING_THE_SESSION.contains(name);
  }

  /** Whether only the server can say what follows from a change of this setting. */
  public static boolean needsTheServerAfter(String name) {
    return name.equals("session_authorization")
        || name.equals("pg_hint_plan.enable_hint")
        || name.equals("pg_plan_advice.advice");
  }

  /**
   * The session that gave this answer, now that it has these settings. Null if one that it {@link
   * #dependsOn} is not understood.
   */
  public static @Nullable ServerSession of(
      SessionAnswer answer, Map<String, Optional<String>> settings, boolean complete) {
    Function<String, Optional<String>> value =
        name -> settings.getOrDefault(name, Optional.empty());
    String path = value.apply("search_path").orElse(null);
    String role = value.apply("role").orElse(null);
    long timeout = millis(value.apply("statement_timeout"));
    if (path == null || role == null || timeout < 0) {
      return null;
    }
    Duration longestWait = UNLIMITED;
    for (String name : ENDING_THE_SESSION) {
      long limit = millis(value.apply(name));
      if (limit < 0) {
        return null;
      } else if (limit > 0 && limit / 4 < longestWait.toMillis()) {
        longestWait = Duration.ofMillis(limit / 4);
      }
    }
    String user =
        role.equals("none") ? value.apply("session_authorization").orElse(answer.login()) : role;
    long characters = 0;
    for (Optional<String> each : settings.values()) {
      characters += each.orElse("").length();
    }
    return new ServerSession(
        new SessionContext(path, user.equals(answer.login()) ? null : user),
        Duration.ofMillis(timeout),
        millis(value.apply("transaction_timeout")) > 0,
        longestWait,
        answer.temporaryRelations(),
        answer.extensions(),
        complete && characters <= MOST_CHARACTERS ? Collections.unmodifiableMap(settings) : null,
        answer.server(),
        answer.connectionLimit(),
        answer.process());
  }

  private static long millis(Optional<String> timeout) {
    return timeout.map(TimeSetting::millis).orElse(0L);
  }

  /** Settings are the application's data. */
  @Override
  public String toString() {
    return "ServerSession";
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
          "dpsub.pin asks for {}, which this session cannot use; using settings instead",
          wanted.name().toLowerCase(Locale.ROOT));
    }
    return method;
  }

  /** Whether a GIN index is known to give only some of the rows that match. */
  public boolean limitsGinSearches() {
    return settings != null
        && !settings
            .getOrDefault("gin_fuzzy_search_limit", Optional.empty())
            .orElse("0")
            .equals("0");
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
