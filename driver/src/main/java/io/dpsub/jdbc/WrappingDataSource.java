package io.dpsub.jdbc;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.dpsub.config.Options;
import io.dpsub.jdbc.session.SessionTracker;
import io.dpsub.pin.ServerSession;
import io.dpsub.pin.SqlCall;
import io.dpsub.stats.DatabaseIdentity;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.postgresql.core.BaseConnection;

/** dpsub in front of another data source, which may be a pool. */
final class WrappingDataSource extends ForwardingWrapper implements DataSource {
  private final DataSource source;
  private final Options options;

  /** What is known about a connection outlasts its being lent out by a pool. */
  private final Cache<BaseConnection, Known> known =
      Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();

  private record Known(DatabaseIdentity identity, Backend backend) {}

  WrappingDataSource(DataSource source, Options options) {
    super(source);
    this.source = source;
    this.options = options;
  }

  @Override
  public Connection getConnection() throws SQLException {
    return connect(source::getConnection);
  }

  @Override
  public Connection getConnection(String user, String password) throws SQLException {
    return connect(() -> source.getConnection(user, password));
  }

  private Connection connect(SqlCall<Connection> opener) throws SQLException {
    Connection connection = opener.call();
    if (connection instanceof DpsubConnection || !connection.isWrapperFor(BaseConnection.class)) {
      return connection;
    }
    BaseConnection base = connection.unwrap(BaseConnection.class);
    Known session = known.getIfPresent(base);
    if (session == null) {
      if (!ServerSession.isSupported(base)) {
        return connection;
      }
      session =
          new Known(
              identityOf(base),
              new Backend(new SessionTracker(Map::of, ConcurrentHashMap.newKeySet())));
      known.put(base, session);
    }
    DatabaseIdentity identity = session.identity();
    Backend backend = session.backend();
    AdvisorLease lease =
        new AdvisorLease(() -> identity, () -> openSame(opener, identity), options);
    AtomicBoolean returned = new AtomicBoolean();
    Runnable onClose =
        () -> {
          lease.close();
          // If the lock is taken a statement is being cut off, and the connection is done for.
          if (!returned.getAndSet(true) && backend.lock().tryLock()) {
            try {
              backend.tracker().returnedToPool();
            } finally {
              backend.lock().unlock();
            }
          }
        };
    return new DpsubConnection(connection, options, backend, lease, onClose);
  }

  /** A routing data source may lead elsewhere when it is asked from a thread of ours. */
  private static Connection openSame(SqlCall<Connection> opener, DatabaseIdentity identity)
      throws SQLException {
    Connection connection = opener.call();
    if (!identityOf(connection).equals(identity)) {
      connection.close();
      throw new SQLException("The data source gave a connection to another database or role");
    }
    return connection;
  }

  private static DatabaseIdentity identityOf(Connection connection) throws SQLException {
    BaseConnection base = connection.unwrap(BaseConnection.class);
    DatabaseMetaData metaData = base.getMetaData();
    Properties login = new Properties();
    login.setProperty("user", metaData.getUserName());
    login.setProperty("PGDBNAME", base.getQueryExecutor().getDatabase());
    return DatabaseIdentity.of(metaData.getURL(), login);
  }

  @Override
  public PrintWriter getLogWriter() throws SQLException {
    return source.getLogWriter();
  }

  @Override
  public void setLogWriter(PrintWriter writer) throws SQLException {
    source.setLogWriter(writer);
  }

  @Override
  public int getLoginTimeout() throws SQLException {
    return source.getLoginTimeout();
  }

  @Override
  public void setLoginTimeout(int seconds) throws SQLException {
    source.setLoginTimeout(seconds);
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    return source.getParentLogger();
  }
}
