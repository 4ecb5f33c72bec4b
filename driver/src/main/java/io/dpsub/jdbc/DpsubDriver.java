package io.dpsub.jdbc;

import io.dpsub.advisor.Advisor;
import io.dpsub.config.Option;
import io.dpsub.monitor.Monitor;
import io.dpsub.stats.RecordMethods;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The driver for {@code jdbc:dpsub:postgresql:} URLs. It registers itself. */
public final class DpsubDriver implements Driver {
  private static final int MAJOR_VERSION = 0;
  private static final int MINOR_VERSION = 3;

  static {
    try {
      DriverManager.registerDriver(new DpsubDriver(), DpsubDriver::shutDown);
    } catch (SQLException e) {
      throw new ExceptionInInitializerError(e);
    }
  }

  /** For the service loader, and for pools that are given the class name. */
  public DpsubDriver() {}

  /** Leaves no thread and no MBean that would keep an application's class loader alive. */
  static void shutDown() {
    WarmUp.finish();
    Advisor.shutDownAll();

    Monitor.global().unregister();
    RecordMethods.forgetOurTypes();
  }

  @Override
  public @Nullable Connection connect(@Nullable String url, @Nullable Properties properties)
      throws SQLException {
    return acceptsURL(url)
        ? ConnectionRequest.of(Objects.requireNonNull(url), properties).connect()
        : null;
  }

  @Override
  public boolean acceptsURL(@Nullable String url) throws SQLException {
    if (url == null) {
      throw new SQLException("The URL is null");
    }
    return url.startsWith(ConnectionRequest.PREFIX);
  }

  /** pgjdbc's properties, and then ours. */
  @Override
  public DriverPropertyInfo[] getPropertyInfo(@Nullable String url, @Nullable Properties properties)
      throws SQLException {
    // SQL tools ask before the user has typed a URL.
    String anyUrl = ConnectionRequest.PREFIX + "postgresql:";
    ConnectionRequest request =
        ConnectionRequest.of(
            url != null && url.startsWith(anyUrl) ? url : anyUrl + "//", properties);
    return Stream.concat(
            Stream.of(
                new org.postgresql.Driver().getPropertyInfo(request.url(), request.properties())),
            Stream.of(Option.values()).map(option -> describe(option, request.options())))
        .toArray(DriverPropertyInfo[]::new);
  }

  private static DriverPropertyInfo describe(Option option, Map<String, String> given) {
    DriverPropertyInfo info =
        new DriverPropertyInfo(
            option.key(), given.getOrDefault(option.key(), option.defaultValue()));
    info.description = option.description();
    info.choices = option.choices().isEmpty() ? null : option.choices().toArray(String[]::new);
    return info;
  }

  @Override
  public int getMajorVersion() {
    return MAJOR_VERSION;
  }

  @Override
  public int getMinorVersion() {
    return MINOR_VERSION;
  }

  /** As for pgjdbc. */
  @Override
  public boolean jdbcCompliant() {
    return false;
  }

  @Override
  public Logger getParentLogger() {
    return new org.postgresql.Driver().getParentLogger();
  }
}
