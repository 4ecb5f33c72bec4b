package io.dpsub.stats.collect;

import io.dpsub.stats.ConnectionSettings;
import io.dpsub.stats.ConnectionSource;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.ds.PGSimpleDataSource;
import org.postgresql.jdbc.AutoSave;

/** Gives HikariCP its connections, honours the back-off, and can cut all of them off at once. */
@SuppressWarnings("serial") // Extended only for the rest of DataSource; never serialized.
final class PoolDataSource extends PGSimpleDataSource {
  private final ConnectionSource source;
  private final Backoff backoff;
  private final Set<Connection> opened = ConcurrentHashMap.newKeySet();
  private volatile boolean closed;
  private volatile @Nullable Thread connecting;

  PoolDataSource(ConnectionSource source, Backoff backoff) {
    this.source = source;
    this.backoff = backoff;
  }

  @Override
  public Connection getConnection() throws SQLException {
    backoff.check();
    Connection connection;
    connecting = Thread.currentThread();
    try {
      checkOpen();
      connection = madeOurs(source.open());
    } catch (SQLException | RuntimeException e) {
      SQLException failure = e instanceof SQLException refused ? refused : new SQLException(e);
      if (!closed) {
        backoff.failedToConnect(failure);
      }
      throw failure;
    } finally {
      connecting = null;
    }
    opened.add(connection);
    if (closed) {
      close(false);
      checkOpen();
    }
    return (Connection)
        Proxy.newProxyInstance(
            PoolDataSource.class.getClassLoader(),
            new Class<?>[] {Connection.class},
            (proxy, method, arguments) -> invoke(connection, method, arguments));
  }

  /** A wrapped data source connects with the application's options. */
  private static Connection madeOurs(Connection connection) throws SQLException {
    try {
      PGConnection driver = connection.unwrap(PGConnection.class);
      driver.setAutosave(AutoSave.NEVER);
      driver.setPrepareThreshold(0);
      connection.setAutoCommit(true);
      connection.setClientInfo("ApplicationName", ConnectionSettings.APPLICATION_NAME);
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  /** How long HikariCP waits for a connection attempt when it shuts down, before it complains. */
  @Override
  public int getLoginTimeout() {
    return (int) Duration.ofMinutes(10).toSeconds();
  }

  /** Closes every connection; those that may be busy are cut off, as closing would wait. */
  void close(boolean busy) {
    closed = true;
    Optional.ofNullable(connecting).ifPresent(Thread::interrupt);
    for (Connection connection : List.copyOf(opened)) {
      if (opened.remove(connection)) {
        try (connection) {
          if (busy) {
            connection.abort(Runnable::run);
          }
        } catch (SQLException alreadyBroken) {
          // It is gone either way.
        }
      }
    }
  }

  void checkOpen() throws SQLException {
    if (closed) {
      throw new SQLException("The pool is closed");
    }
  }

  /**
   * HikariCP warns in the application's log when a connection fails its check, as after a server
   * restart. We answer its checks ourselves, and try a failed read again instead.
   */
  private static @Nullable Object invoke(
      Connection connection, Method method, Object @Nullable [] arguments) throws Throwable {
    return switch (method.getName()) {
      case "isValid" -> true;
      case "getTransactionIsolation" -> Connection.TRANSACTION_READ_COMMITTED;
      case "setNetworkTimeout", "clearWarnings" -> null;
      default -> {
        try {
          yield method.invoke(connection, arguments);
        } catch (InvocationTargetException e) {
          throw Objects.requireNonNullElse(e.getCause(), e);
        }
      }
    };
  }
}
