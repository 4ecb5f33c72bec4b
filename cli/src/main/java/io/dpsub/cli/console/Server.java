package io.dpsub.cli.console;

import io.dpsub.config.Option;
import io.dpsub.config.Options;
import io.dpsub.workbench.CatalogSession;
import io.dpsub.workbench.ChosenStore;
import io.dpsub.workbench.InputRefused;
import io.dpsub.workbench.Interruption;
import io.dpsub.workbench.TargetDatabase;
import io.dpsub.workbench.Workbench;
import io.dpsub.workbench.workload.WorkloadQuery;
import java.net.URLDecoder;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;

/** A database and how to log in to it, natively or through dpsub. Immutable. */
public final class Server {
  private static final Pattern URL =
      Pattern.compile(
          "(?:jdbc:)?(?:dpsub:)?postgres(?:ql)?:"
              + "(?://(?<user>[^:/@?]*)(?::(?<password>[^/?]*))?@|(?<slashes>//))?"
              + "(?<place>[^?]*)(?:\\?(?<query>.*))?");

  /** The URL from after {@code postgresql:} up to its properties. */
  private final String address;

  private final Map<String, String> settings;

  private Server(String address, Map<String, String> settings) {
    this.address = address;
    this.settings = settings;
  }

  /** Reads a JDBC URL or one of libpq's; the environment supplies PGUSER and PGPASSWORD. */
  public static Server of(String url, Map<String, String> environment) {
    Matcher parts = URL.matcher(url.strip());
    if (!parts.matches()) {
      throw malformed();
    }
    Map<String, String> settings = new HashMap<>();
    settings.put("ApplicationName", "dpsub");
    put(settings, "user", environment.get("PGUSER"));
    put(settings, "password", environment.get("PGPASSWORD"));
    for (String key : List.of("user", "password")) {
      String value = parts.group(key);
      put(settings, key, value == null ? null : decode(value.replace("+", "%2B")));
    }
    for (String pair : Objects.requireNonNullElse(parts.group("query"), "").split("&", -1)) {
      String[] sides = pair.split("=", 2);
      if (!pair.isEmpty()) {
        settings.put(sides[0], sides.length == 2 ? decode(sides[1]) : "");
      }
    }
    String place = parts.group("place");
    boolean hasHost = parts.group("slashes") != null || parts.group("user") != null;
    Server server =
        new Server(hasHost ? "//" + place + (place.contains("/") ? "" : "/") : place, settings);
    if (place.matches(".*(@|[&;]\\w+=).*") || !new Driver().acceptsURL(server.url())) {
      throw malformed();
    }
    return server;
  }

  private static void put(Map<String, String> settings, String key, @Nullable String value) {
    if (value != null && !value.isEmpty()) {
      settings.put(key, value);
    }
  }

  private static String decode(String text) {
    try {
      return URLDecoder.decode(text, StandardCharsets.UTF_8);
    } catch (IllegalArgumentException e) {
      throw malformed();
    }
  }

  /** The URL is not repeated, since there is no telling where a malformed one has its password. */
  private static InputRefused malformed() {
    return new InputRefused(
        "--url must look like jdbc:postgresql://HOST:PORT/DATABASE, with special characters"
            + " percent-encoded");
  }

  /** A copy with one more property of pgjdbc's, or a {@code dpsub.*} option. */
  public Server with(String key, String value) {
    Map<String, String> changed = new HashMap<>(settings);
    changed.put(key, value);
    return new Server(address, changed);
  }

  /** With the search path that a query needs. */
  public Server forQuery(WorkloadQuery query) {
    return query.searchPath() == null ? this : with("currentSchema", query.searchPath());
  }

  /** pgjdbc's URL, without properties and so without a password. */
  public String url() {
    return "jdbc:postgresql:" + address;
  }

  /** All properties, the password and the {@code dpsub.*} options among them. */
  public Properties properties() {
    Properties properties = new Properties();
    settings.forEach(properties::setProperty);
    return properties;
  }

  /** The driver's options, as a connection through it would have them. */
  public Options options() {
    Map<String, String> ours = new HashMap<>(settings);
    ours.keySet().removeIf(key -> !key.startsWith(Option.PREFIX));
    try {
      return Options.of(ours);
    } catch (IllegalArgumentException e) {
      throw new InputRefused(Messages.of(e));
    }
  }

  public Path stateDir() {
    return options().stateDir();
  }

  public TargetDatabase access() {
    return TargetDatabase.of(url(), properties(), options());
  }

  public Workbench workbench(Interruption interruption) throws SQLException {
    return Workbench.on(access(), connect(), interruption);
  }

  public CatalogSession catalog() throws SQLException {
    // This one explains a failed login, and has the patience for a server that must wake up.
    connect().close();
    return CatalogSession.open(access());
  }

  /** The one that {@code dpsub.store} names. */
  public ChosenStore store() {
    return new ChosenStore(access(), this::connect);
  }

  /** A plain pgjdbc connection, for callers that handle a failure themselves. */
  public Connection open() throws SQLException {
    return DriverManager.getConnection(url(), properties());
  }

  /** A plain pgjdbc connection, or a {@link CommandException} that says why not. */
  public Connection connect() {
    return connect(url());
  }

  /** A connection through the dpsub driver, or a {@link CommandException} that says why not. */
  public Connection connectDpsub() {
    return connect("jdbc:dpsub:postgresql:" + address);
  }

  private Connection connect(String url) {
    try {
      return DriverManager.getConnection(url, properties());
    } catch (SQLException e) {
      String cause = e.getCause() instanceof UnknownHostException ? "unknown host" : Messages.of(e);
      throw new CommandException(ExitCode.NO_SERVER, "cannot connect to " + this + ": " + cause);
    }
  }

  @Override
  public String toString() {
    return address.startsWith("//") ? address.substring(2) : address;
  }
}
