package io.dpsub.jdbc;

import io.dpsub.config.Libraries;
import io.dpsub.config.Option;
import io.dpsub.config.Options;
import io.dpsub.jdbc.session.QuestionAllowance;
import io.dpsub.jdbc.session.SessionTracker;
import io.dpsub.pin.ServerSession;
import io.dpsub.stats.ConnectionSettings;
import io.dpsub.stats.ConnectionSource;
import io.dpsub.stats.DatabaseIdentity;
import io.dpsub.stats.collect.StatisticsCollector;
import io.dpsub.stats.collect.Unavailable;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.util.PSQLException;
import org.postgresql.util.PSQLState;

/**
 * A dpsub URL and its properties, taken apart into pgjdbc's and ours.
 *
 * @param url pgjdbc's URL
 * @param properties pgjdbc's properties
 * @param options ours by key; the URL's win over the properties'
 */
record ConnectionRequest(String url, Properties properties, Map<String, String> options) {
  static final String PREFIX = "jdbc:dpsub:";

  /** By the database's name. Connections that are opened by URL have no object in common. */
  private static final Map<String, QuestionAllowance> ALLOWANCES = new ConcurrentHashMap<>();

  private static final int MOST_DATABASES = 1024;

  /** A pgjdbc URL as a dpsub URL. Any other stays as it is. */
  static String withPrefix(String url) {
    return url.replaceFirst("^jdbc:(?=postgresql:)", PREFIX);
  }

  static ConnectionRequest of(String dpsubUrl, @Nullable Properties given) throws SQLException {
    if (!dpsubUrl.startsWith(PREFIX + "postgresql:")) {
      throw new SQLException(
          "A dpsub URL starts with " + PREFIX + "postgresql:",
          PSQLState.CONNECTION_UNABLE_TO_CONNECT.getState());
    }
    Properties properties = new Properties();
    Map<String, String> options = new HashMap<>();
    if (given != null) {
      given.stringPropertyNames().forEach(key -> properties.put(key, given.getProperty(key)));
      // pgjdbc skips values that are not strings; a number given for an option is meant.
      given.forEach(
          (key, value) -> {
            if (isOurs(key.toString())) {
              properties.put(key.toString(), value.toString());
            }
          });
      for (String key : properties.stringPropertyNames()) {
        if (isOurs(key)) {
          options.put(key, properties.remove(key).toString());
        }
      }
    }
    String[] parts = ("jdbc:" + dpsubUrl.substring(PREFIX.length())).split("\\?", 2);
    StringJoiner kept = new StringJoiner("&", "?", "").setEmptyValue("");
    for (String parameter : parts.length == 1 ? new String[0] : parts[1].split("&", -1)) {
      if (isOurs(parameter)) {
        String[] pair = parameter.split("=", 2);
        options.put(pair[0], pair.length == 1 ? "" : decode(pair[0], pair[1]));
      } else {
        kept.add(parameter);
      }
    }
    return new ConnectionRequest(parts[0] + kept, properties, options);
  }

  /** In any letter case, so that a misspelt option is refused rather than ignored. */
  private static boolean isOurs(String key) {
    return key.regionMatches(true, 0, Option.PREFIX, 0, Option.PREFIX.length());
  }

  private static String decode(String key, String value) throws SQLException {
    try {
      return URLDecoder.decode(value, StandardCharsets.UTF_8);
    } catch (IllegalArgumentException e) {
      throw new PSQLException(
          "The value of " + key + " has a % that is not an escape",
          PSQLState.INVALID_PARAMETER_VALUE);
    }
  }

  static Options checked(Map<String, String> options) throws SQLException {
    try {
      return Options.of(options);
    } catch (IllegalArgumentException e) {
      throw new PSQLException(e.getMessage(), PSQLState.INVALID_PARAMETER_VALUE, e);
    }
  }

  Connection connect() throws SQLException {
    Options checked = checked(options);
    ConnectionSource pgjdbc =
        () -> Objects.requireNonNull(new org.postgresql.Driver().connect(url, properties));
    if (!Libraries.areSupported()) {
      return pgjdbc.open();
    }
    WarmUp.loadCode(checked);
    Connection bare = StatisticsCollector.connectAhead(pgjdbc);
    BaseConnection base = bare.unwrap(BaseConnection.class);
    if (!ServerSession.isSupported(base)) {
      return bare;
    }
    SessionTracker tracker =
        new SessionTracker(
            base,
            () -> ConnectionSettings.atLogin(url, properties),
            ConcurrentHashMap.newKeySet(),
            allowance(base));
    ConnectionSource ours = ConnectionSource.of(url, properties);
    Instant loggedIn = Instant.now();
    ConnectionSource source =
        new ConnectionSource() {
          @Override
          public Connection open() throws SQLException {
            // The server would log its refusal.
            if (tracker.connectionLimit() <= 1 && !bare.isClosed()) {
              throw Unavailable.NO_SLOT.exception();
            }
            return ours.open();
          }

          @Override
          public Instant loggedIn() {
            return loggedIn;
          }
        };
    AdvisorLease lease =
        new AdvisorLease(() -> DatabaseIdentity.of(url, properties), source, checked);
    return new DpsubConnection(bare, checked, new Backend(tracker), lease, lease::close);
  }

  private static QuestionAllowance allowance(BaseConnection connection) {
    if (ALLOWANCES.size() >= MOST_DATABASES) {
      ALLOWANCES.clear();
    }
    return ALLOWANCES.computeIfAbsent(
        connection.getQueryExecutor().getDatabase(),
        name -> new QuestionAllowance(System::nanoTime));
  }

  /** The URL and the properties may hold a password. */
  @Override
  public String toString() {
    return "ConnectionRequest";
  }
}
