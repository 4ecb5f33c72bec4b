package io.dpsub.stats.collect;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.pool.HikariPool;
import io.dpsub.stats.BackgroundThreads;
import io.dpsub.stats.ConnectionSource;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;

/** Connections of our own, in a small HikariCP pool that logs only at debug level. */
final class PooledConnections implements ConnectionSupply {
  static final int SIZE = 2;
  static final Duration STATEMENT_TIMEOUT = Duration.ofSeconds(3);

  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);
  private static final Duration POLL = Duration.ofMillis(20);

  private final PoolDataSource dataSource;
  private final Backoff backoff;
  private final ScheduledExecutorService clock;
  private @Nullable HikariPool started;

  private record Pooled(HikariPool pool, Connection pooled, BaseConnection connection)
      implements Taken {
    @Override
    public void close() {
      try (pooled) {
        if (connection.isClosed()) {
          // The other is likely to have gone the same way.
          pool.softEvictConnections();
          pool.evictConnection(pooled);
        }
      } catch (SQLException | RuntimeException broken) {
        // It is gone either way.
      }
    }
  }

  PooledConnections(ConnectionSource source, Backoff backoff, ScheduledExecutorService clock) {
    this.dataSource = new PoolDataSource(source, backoff);
    this.backoff = backoff;
    this.clock = clock;
  }

  /** Waits in short steps, since HikariCP would keep us waiting after the server has refused. */
  @Override
  public Taken take() throws SQLException {
    HikariPool pool = pool();
    long start = System.nanoTime();
    while (true) {
      backoff.check();
      dataSource.checkOpen();
      try {
        Connection pooled = pool.getConnection(POLL.toMillis());
        return new Pooled(pool, pooled, pooled.unwrap(BaseConnection.class));
      } catch (SQLTransientConnectionException notYet) {
        if (System.nanoTime() - start > CONNECT_TIMEOUT.toNanos()) {
          backoff.failed(new SQLException("The server did not accept a connection in time"));
        }
      }
    }
  }

  @Override
  public void cutOff(boolean busy) {
    dataSource.close(busy);
  }

  @Override
  public synchronized void shutDown() {
    try {
      if (started != null) {
        started.shutdown();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized HikariPool pool() throws SQLException {
    dataSource.checkOpen();
    if (started == null) {
      HikariConfig config = blankConfig();
      config.setPoolName("dpsub-statistics");
      config.setDataSource(dataSource);
      config.setMaximumPoolSize(SIZE);
      config.setMinimumIdle(0);
      config.setInitializationFailTimeout(-1);
      config.setAutoCommit(true);
      config.setConnectionTimeout(CONNECT_TIMEOUT.toMillis());
      config.setValidationTimeout(CONNECT_TIMEOUT.toMillis());
      config.setThreadFactory(BackgroundThreads::forStatistics);
      config.setScheduledExecutor(clock);
      // HikariDataSource would announce each start and stop in the application's log.
      started = new HikariPool(config);
    }
    return started;
  }

  /**
   * The constructor loads the application's {@code hikaricp.configurationFile}. Every setter is
   * called, and not a list of them, so that the options of later versions are cleared too.
   */
  private static HikariConfig blankConfig() {
    HikariConfig config = new HikariConfig();
    Map<Class<?>, Object> zeros = Map.of(boolean.class, false, long.class, 0L);
    for (Method setter : HikariConfig.class.getMethods()) {
      Class<?> type =
          setter.getName().startsWith("set") ? setter.getParameterTypes()[0] : void.class;
      if (zeros.containsKey(type) || type.isInterface() || type.isAssignableFrom(String.class)) {
        try {
          setter.invoke(config, zeros.get(type));
        } catch (ReflectiveOperationException hasNoBlank) {
          // A limit that we set next, or the name of a class that a pool with a data source
          // ignores.
        }
      }
    }
    return config;
  }
}
