package io.dpsub.jdbc;

import io.dpsub.config.Libraries;
import io.dpsub.config.Options;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;
import org.postgresql.util.PSQLState;

/**
 * A data source for a dpsub URL, with bean properties for pools and containers. It does not pool.
 */
public final class DpsubDataSource implements DataSource {
  private static final String LOGIN_TIMEOUT = "loginTimeout";

  static {
    // This registers the driver. Deregistering it is how a container tells us to stop.
    DpsubDriver unused = new DpsubDriver();
  }

  private final Properties properties = new Properties();
  private volatile @Nullable String url;
  private volatile @Nullable PrintWriter logWriter;

  public DpsubDataSource() {}

  /** Puts dpsub in front of a data source of pgjdbc connections, with the default options. */
  public static DataSource wrap(DataSource source) {
    return wrap(source, Map.of());
  }

  /**
   * Puts dpsub in front of a data source of pgjdbc connections. Statistics are read through that
   * source too, so it is better to wrap what a pool connects with than to wrap the pool.
   *
   * @param options by their full keys, such as {@code dpsub.mode}
   * @throws IllegalArgumentException for an unknown key or a bad value
   */
  public static DataSource wrap(DataSource source, Map<String, String> options) {
    Options checked = Options.of(options);
    return Libraries.areSupported() ? new WrappingDataSource(source, checked) : source;
  }

  public @Nullable String getUrl() {
    return url;
  }

  /** A pgjdbc URL, with or without {@code dpsub:}. */
  public void setUrl(String url) {
    this.url = url;
  }

  public @Nullable String getUser() {
    return properties.getProperty("user");
  }

  public void setUser(@Nullable String user) {
    setProperty("user", user);
  }

  /** The same as {@link #setUser}, under the name that Spring looks for. */
  public void setUsername(@Nullable String user) {
    setUser(user);
  }

  public void setPassword(@Nullable String password) {
    setProperty("password", password);
  }

  /** Any option of pgjdbc or of dpsub; null removes it. The URL's own take precedence. */
  public void setProperty(String key, @Nullable String value) {
    put(properties, key, value);
  }

  private static void put(Properties target, String key, @Nullable String value) {
    if (value == null) {
      target.remove(key);
    } else {
      target.setProperty(key, value);
    }
  }

  @Override
  public Connection getConnection() throws SQLException {
    return connect(properties);
  }

  @Override
  public Connection getConnection(@Nullable String user, @Nullable String password)
      throws SQLException {
    Properties login = (Properties) properties.clone();
    put(login, "user", user);
    put(login, "password", password);
    return connect(login);
  }

  private Connection connect(Properties login) throws SQLException {
    String given = url;
    if (given == null) {
      throw new PSQLException("The data source has no URL", PSQLState.CONNECTION_UNABLE_TO_CONNECT);
    }
    return ConnectionRequest.of(ConnectionRequest.withPrefix(given), login).connect();
  }

  @Override
  public int getLoginTimeout() {
    return Integer.parseInt(properties.getProperty(LOGIN_TIMEOUT, "0"));
  }

  @Override
  public void setLoginTimeout(int seconds) {
    setProperty(LOGIN_TIMEOUT, Integer.toString(seconds));
  }

  @Override
  public @Nullable PrintWriter getLogWriter() {
    return logWriter;
  }

  /** Kept but not written to, as by pgjdbc. */
  @Override
  public void setLogWriter(@Nullable PrintWriter writer) {
    logWriter = writer;
  }

  @Override
  public Logger getParentLogger() {
    return new DpsubDriver().getParentLogger();
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    if (!isWrapperFor(type)) {
      throw new SQLException("Cannot unwrap to " + type.getName());
    }
    return type.cast(this);
  }

  @Override
  public boolean isWrapperFor(Class<?> type) {
    return type.isInstance(this);
  }
}
