package io.dpsub.workbench;

import io.dpsub.config.Options;
import io.dpsub.stats.ConnectionSource;
import io.dpsub.stats.DatabaseIdentity;
import io.dpsub.stats.SessionContext;
import io.dpsub.stats.collect.StatisticsCollector;
import io.dpsub.stats.store.StateDirectory;
import io.dpsub.workbench.workload.WorkloadQuery;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Properties;

/** A database, the way to its catalog, and the options that the driver would have there. */
public record TargetDatabase(
    DatabaseIdentity identity, ConnectionSource source, Options options, SessionContext login) {
  static final Duration CATALOG_WAIT = Duration.ofSeconds(30);

  public static TargetDatabase of(String url, Properties properties, Options options) {
    return new TargetDatabase(
        DatabaseIdentity.of(url, properties),
        ConnectionSource.of(url, properties),
        options,
        SessionContext.atLogin(url, properties));
  }

  /** The search path and role that a query runs under. */
  SessionContext sessionOf(WorkloadQuery query) {
    return query.searchPath() == null
        ? login
        : new SessionContext(query.searchPath(), login.role());
  }

  public String name() {
    return identity.database();
  }

  /** Where its statistics and plans are kept. */
  public Path folder() {
    return StateDirectory.folder(options.stateDir(), identity);
  }

  StatisticsCollector openCollector() {
    return StatisticsCollector.open(identity, source, options.stateDir());
  }
}
