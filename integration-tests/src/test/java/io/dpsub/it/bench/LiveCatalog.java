package io.dpsub.it.bench;

import io.dpsub.config.Options;
import io.dpsub.stats.Catalog;
import io.dpsub.stats.DatabaseIdentity;
import io.dpsub.stats.SessionContext;
import io.dpsub.stats.collect.StatisticsCollector;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;

/** The catalog of the database behind a pgjdbc URL, with no stored statistics to start from. */
public final class LiveCatalog implements AutoCloseable {
  public static final Options OPTIONS = Options.of(Map.of("dpsub.minTables", "1"));

  private final Path noState;
  private final StatisticsCollector statistics;

  public LiveCatalog(String url) throws IOException {
    noState = Files.createTempDirectory("dpsub-benchmark");
    statistics =
        StatisticsCollector.open(
            DatabaseIdentity.of(url, new Properties()),
            () -> DriverManager.getConnection(url),
            noState);
  }

  public Catalog catalog() {
    return statistics.catalog(SessionContext.LOGIN, Duration.ofMinutes(1));
  }

  @Override
  public void close() throws IOException {
    statistics.close();
    Files.delete(noState);
  }
}
