package io.dpsub.jdbc;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.dpsub.config.Options;
import io.dpsub.jdbc.session.QuestionAllowance;
import io.dpsub.jdbc.session.SessionTracker;
import io.dpsub.jdbc.wrap.DeferredConnection;
import io.dpsub.jdbc.wrap.SharedSource;
import io.dpsub.jdbc.wrap.WaitingCallers;
import io.dpsub.pin.ServerSession;
import io.dpsub.pin.SqlAction;
import io.dpsub.stats.ConnectionSettings;
import io.dpsub.stats.DatabaseIdentity;
import io.dpsub.stats.collect.StatisticsCollector;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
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

  private final Map<DatabaseIdentity, WrappedDatabase> databases = new ConcurrentHashMap<>();
  private final QuestionAllowance allowance = new QuestionAllowance(System::nanoTime);
  private final WaitingCallers callers = new WaitingCallers();

  /** What one borrower sets may still be there when we get the connection. */
  private final Set<String> customSettings = ConcurrentHashMap.newKeySet();

  private record Known(WrappedDatabase database, Backend backend) {}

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

  private Connection connect(SqlAction<Connection> opener) throws SQLException {
    Connection connection = callers.during(() -> StatisticsCollector.connectAhead(opener::call));
    return DeferredConnection.isLazy(connection)
        ? DeferredConnection.of(
            connection,
            () -> {
              callers.during(connection::getMetaData);
              return present(connection, opener);
            })
        : present(connection, opener);
  }

  private Connection present(Connection connection, SqlAction<Connection> opener)
      throws SQLException {
    if (connection instanceof DpsubConnection || !connection.isWrapperFor(BaseConnection.class)) {
      return connection;
    }
    BaseConnection base = connection.unwrap(BaseConnection.class);
    Known session = known.getIfPresent(base);
    if (session == null) {
      if (!ServerSession.isSupported(base)) {
        return connection;
      }
      session = meet(base, opener);
    }
    // From now on we leave that source alone, so the second call is the last.
    return session.database().source().lend(connection, base, opener)
        ? session.database().present(connection, base, session.backend())
        : connect(opener);
  }

  private Known meet(BaseConnection base, SqlAction<Connection> opener) throws SQLException {
    String url = base.getMetaData().getURL();
    WrappedDatabase database =
        databases.computeIfAbsent(
            SharedSource.identityOf(base),
            identity ->
                new WrappedDatabase(
                    identity, new SharedSource(identity, opener, callers, this::isLent), options));
    SessionTracker tracker =
        new SessionTracker(
            base,
            () -> ConnectionSettings.atLogin(url, new Properties()),
            customSettings,
            allowance);
    database.source().limitBy(tracker::connectionLimit);
    return known.asMap().computeIfAbsent(base, first -> new Known(database, new Backend(tracker)));
  }

  private boolean isLent(BaseConnection base) {
    Known session = known.getIfPresent(base);
    return session != null && session.database().source().isLent(base);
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
