package io.dpsub.stats;

import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.postgresql.Driver;
import org.postgresql.PGProperty;

/** What a pgjdbc URL and its properties say, as pgjdbc itself reads them. */
public final class ConnectionSettings {
  public static final String APPLICATION_NAME = "dpsub statistics";

  private static final int TIMEOUT_SECONDS = 3;

  /** One setting in the server's startup options, where a backslash escapes a space. */
  private static final Pattern SESSION_OPTION =
      Pattern.compile("(?<!\\S)(?:-c\\s*|--)([^\\s=]++)=((?:\\\\.|[^\\s\\\\])*+)");

  private ConnectionSettings() {}

  static Properties parse(String url, Properties properties) {
    Properties parsed = Driver.parseURL(url, properties);
    if (parsed == null) {
      throw new IllegalArgumentException("Not a valid PostgreSQL JDBC URL");
    }
    // An old pgjdbc returns the given properties as defaults, which cannot be removed.
    Properties settings = new Properties();
    parsed.stringPropertyNames().forEach(key -> settings.put(key, parsed.getProperty(key)));
    return settings;
  }

  static SessionContext session(String url, Properties properties) {
    Map<String, String> settings = atLogin(url, properties);
    return new SessionContext(settings.get("search_path"), settings.get("role"));
  }

  /** What {@code options} and {@code currentSchema} set, by names in lower case. */
  public static Map<String, String> atLogin(String url, Properties properties) {
    Properties settings = parse(url, properties);
    Map<String, String> values = new HashMap<>();
    Matcher option = SESSION_OPTION.matcher(settings.getProperty(PGProperty.OPTIONS.getName(), ""));
    while (option.find()) {
      values.put(
          option.group(1).toLowerCase(Locale.ROOT).replace('-', '_'),
          option.group(2).replaceAll("\\\\(.)", "$1"));
    }
    Optional.ofNullable(settings.getProperty(PGProperty.CURRENT_SCHEMA.getName()))
        .ifPresent(path -> values.put("search_path", path));
    return values;
  }

  static Connection connectForCatalog(String url, Properties properties) throws SQLException {
    Properties settings = parse(url, properties);
    settings.remove(PGProperty.CURRENT_SCHEMA.getName());
    settings.remove(PGProperty.READ_ONLY.getName());
    settings.remove(PGProperty.REPLICATION.getName());
    String options = settings.getProperty(PGProperty.OPTIONS.getName(), "");
    options = SESSION_OPTION.matcher(options).replaceAll("");
    PGProperty.OPTIONS.set(settings, options.isBlank() ? null : options);
    PGProperty.APPLICATION_NAME.set(settings, APPLICATION_NAME);
    PGProperty.PREPARE_THRESHOLD.set(settings, 0);
    PGProperty.AUTOSAVE.set(settings, "never");
    PGProperty.LOGIN_TIMEOUT.set(settings, 0);
    PGProperty.CONNECT_TIMEOUT.set(settings, TIMEOUT_SECONDS);
    PGProperty.SOCKET_TIMEOUT.set(settings, TIMEOUT_SECONDS);
    return Objects.requireNonNull(new Driver().connect(urlWithoutParameters(settings), settings));
  }

  /** An old pgjdbc refuses a URL that leaves hosts, ports and database to the properties. */
  private static String urlWithoutParameters(Properties settings) {
    String[] hosts = settings.getProperty(PGProperty.PG_HOST.getName(), "").split(",", -1);
    String[] ports = settings.getProperty(PGProperty.PG_PORT.getName(), "").split(",", -1);
    StringJoiner url = new StringJoiner(",", "jdbc:postgresql://", "/");
    for (int i = 0; i < hosts.length; i++) {
      url.add(hosts[i] + ":" + ports[Math.min(i, ports.length - 1)]);
    }
    String database = settings.getProperty(PGProperty.PG_DBNAME.getName(), "");
    return url + URLEncoder.encode(database, StandardCharsets.UTF_8);
  }
}
