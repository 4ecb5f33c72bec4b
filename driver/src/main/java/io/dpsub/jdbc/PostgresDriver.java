package io.dpsub.jdbc;

import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.Properties;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * The driver for programs that keep their {@code jdbc:postgresql:} URL and let the user name a
 * driver class. It takes {@code jdbc:dpsub:postgresql:} URLs as well.
 *
 * <p>It serves only those who call it. {@link DriverManager} cannot tell which part of a JVM has
 * named this class, so plain URLs that go through it stay with pgjdbc.
 */
public final class PostgresDriver implements Driver {
  private static final StackWalker STACK =
      StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);
  private static final DpsubDriver DPSUB = new DpsubDriver();

  static {
    try {
      // This registers pgjdbc ahead of us, for programs that take the first driver that fits.
      Driver unused = new org.postgresql.Driver();
      // Pools look for a named class among the registered drivers, and warn if it is missing.
      DriverManager.registerDriver(new PostgresDriver(), DpsubDriver::shutDown);
    } catch (SQLException e) {
      throw new ExceptionInInitializerError(e);
    }
  }

  /** For programs that are given the class name. */
  public PostgresDriver() {}

  @Override
  public @Nullable Connection connect(@Nullable String url, @Nullable Properties properties)
      throws SQLException {
    // DriverManager offers a login that pgjdbc has failed to the next driver. Taking it would
    // double the wait and the wrong passwords.
    return isCalledByManager() ? null : DPSUB.connect(prefixed(url), properties);
  }

  @Override
  public boolean acceptsURL(@Nullable String url) throws SQLException {
    return !isCalledByManager() && DPSUB.acceptsURL(prefixed(url));
  }

  /** A call from native code has no caller, for which {@code getCallerClass} would throw. */
  private static boolean isCalledByManager() {
    return STACK.walk(
        frames ->
            frames
                .skip(2)
                .limit(1)
                .anyMatch(frame -> frame.getDeclaringClass() == DriverManager.class));
  }

  private static @Nullable String prefixed(@Nullable String url) {
    return url == null ? null : ConnectionRequest.withPrefix(url);
  }

  @Override
  public DriverPropertyInfo[] getPropertyInfo(@Nullable String url, @Nullable Properties properties)
      throws SQLException {
    return DPSUB.getPropertyInfo(prefixed(url), properties);
  }

  @Override
  public int getMajorVersion() {
    return DPSUB.getMajorVersion();
  }

  @Override
  public int getMinorVersion() {
    return DPSUB.getMinorVersion();
  }

  @Override
  public boolean jdbcCompliant() {
    return DPSUB.jdbcCompliant();
  }

  @Override
  public Logger getParentLogger() {
    return DPSUB.getParentLogger();
  }
}
