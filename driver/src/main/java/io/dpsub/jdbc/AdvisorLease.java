package io.dpsub.jdbc;

import io.dpsub.advisor.Advisor;
import io.dpsub.config.Options;
import io.dpsub.stats.ConnectionSource;
import io.dpsub.stats.DatabaseIdentity;
import io.dpsub.stats.collect.StatisticsCollector;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A share in a database's advisor, taken at its first use so that connecting stays cheap. */
final class AdvisorLease implements AutoCloseable {
  private final Supplier<DatabaseIdentity> identity;
  private final ConnectionSource source;
  private final Options options;
  private volatile @Nullable Advisor advisor;
  private boolean closed;

  AdvisorLease(Supplier<DatabaseIdentity> identity, ConnectionSource source, Options options) {
    this.identity = identity;
    this.source = source;
    this.options = options;
  }

  /** Null once closed. */
  @Nullable Advisor advisor() {
    Advisor open = advisor;
    return open == null ? open() : open;
  }

  private synchronized @Nullable Advisor open() {
    if (advisor == null && !closed) {
      advisor = Advisor.open(identity.get(), source, options);
    }
    return advisor;
  }

  /** Stops any measurement in the database, since DDL is about to run there. */
  void giveWay() {
    StatisticsCollector.giveWayToDdl(identity.get());
  }

  /** The last close stores what was learned, which nobody must queue behind. */
  @Override
  public void close() {
    Advisor open;
    synchronized (this) {
      closed = true;
      open = advisor;
      advisor = null;
    }
    if (open != null) {
      open.close();
    }
  }
}
