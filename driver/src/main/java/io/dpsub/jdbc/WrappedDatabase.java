package io.dpsub.jdbc;

import io.dpsub.config.Options;
import io.dpsub.jdbc.wrap.SharedSource;
import io.dpsub.stats.ConnectionSource;
import io.dpsub.stats.DatabaseIdentity;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;

/**
 * One of the databases behind a wrapped data source. Its advisor lives as long as the application
 * has a physical connection there, so that learning goes on while that rests in a pool.
 */
final class WrappedDatabase {
  private final DatabaseIdentity identity;
  private final SharedSource source;
  private final Options options;
  private @Nullable Share share;

  private record Share(ConnectionSource background, AdvisorLease lease) {}

  WrappedDatabase(DatabaseIdentity identity, SharedSource source, Options options) {
    this.identity = identity;
    this.source = source;
    this.options = options;
  }

  SharedSource source() {
    return source;
  }

  /** Wraps a connection that {@link #source} has noted as lent. */
  Connection present(Connection handle, BaseConnection physical, Backend backend)
      throws SQLException {
    AtomicBoolean returned = new AtomicBoolean();
    CloseListener listener =
        new CloseListener() {
          @Override
          public void closing() {
            if (!returned.getAndSet(true)) {
              forgetBorrower(backend);
              source.returning(handle, physical);
            }
          }

          @Override
          public void closed() {
            source.returned(handle, physical);
            if (physical.getQueryExecutor().isClosed()) {
              endIfAbandoned();
            }
          }
        };
    return new DpsubConnection(handle, options, backend, lease(), listener);
  }

  private static void forgetBorrower(Backend backend) {
    // If the lock is taken a statement is being cut off, and the connection is done for.
    if (backend.lock().tryLock()) {
      try {
        backend.tracker().returnedToPool();
      } finally {
        backend.lock().unlock();
      }
    }
  }

  private AdvisorLease lease() {
    endIfAbandoned();
    synchronized (this) {
      if (share == null) {
        ConnectionSource background = source.forBackground();
        share = new Share(background, new AdvisorLease(() -> identity, background, options));
      }
      return share.lease();
    }
  }

  private void endIfAbandoned() {
    Share ending;
    synchronized (this) {
      ending = share;
      if (ending == null || !ending.background().isAbandoned()) {
        return;
      }
      share = null;
    }
    ending.lease().close();
  }
}
