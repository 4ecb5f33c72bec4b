package io.dpsub.workbench;

import io.dpsub.config.Options;
import io.dpsub.stats.ConnectionSource;
import io.dpsub.stats.DatabaseIdentity;
import io.dpsub.stats.collect.StatisticsCollector;
import java.time.Duration;

/** A database, the way to its catalog, and the options that the driver would have there. */
public record TargetDatabase(DatabaseIdentity identity, ConnectionSource source, Options options) {
  static final Duration CATALOG_WAIT = Duration.ofSeconds(30);

  StatisticsCollector openCollector() {
    return StatisticsCollector.open(identity, source, options.stateDir());
  }
}
