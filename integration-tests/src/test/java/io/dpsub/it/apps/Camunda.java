package io.dpsub.it.apps;

import com.zaxxer.hikari.HikariDataSource;
import io.dpsub.advisor.Advisor;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.UUID;
import org.camunda.bpm.engine.ProcessEngine;
import org.camunda.bpm.engine.ProcessEngineConfiguration;
import org.camunda.bpm.engine.impl.cfg.StandaloneProcessEngineConfiguration;
import org.camunda.bpm.engine.impl.persistence.StrongUuidGenerator;

/** Camunda's process engine on a pool of its own, with full history and authorization. */
record Camunda(ProcessEngine engine, HikariDataSource pool) implements AutoCloseable {
  /**
   * Creates the schema if it is missing. Nothing runs in the background, and nothing is reported.
   */
  static Camunda start(String url) {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(url);
    // One session throughout, so that its prepared statements age as they do in a server.
    pool.setMaximumPoolSize(1);
    pool.setMaxLifetime(0);

    StandaloneProcessEngineConfiguration configuration = new StandaloneProcessEngineConfiguration();
    configuration.setProcessEngineName(UUID.randomUUID().toString());
    configuration.setDataSource(pool);
    configuration.setDatabaseSchemaUpdate(ProcessEngineConfiguration.DB_SCHEMA_UPDATE_TRUE);
    configuration.setHistory(ProcessEngineConfiguration.HISTORY_FULL);
    configuration.setAuthorizationEnabled(true);
    configuration.setEnforceHistoryTimeToLive(false);
    configuration.setIdGenerator(new StrongUuidGenerator());
    configuration.setJobExecutorActivate(false);
    configuration.setMetricsEnabled(false);
    configuration.setDmnEnabled(false);
    try {
      return new Camunda(configuration.buildProcessEngine(), pool);
    } catch (RuntimeException e) {
      pool.close();
      throw e;
    }
  }

  /** For an engine on a dpsub URL. */
  void awaitEvaluator() throws SQLException, InterruptedException {
    try (Connection connection = pool.getConnection()) {
      connection.unwrap(Advisor.class).awaitIdle(Duration.ofMinutes(10));
    }
  }

  @Override
  public void close() {
    engine.close();
    pool.close();
  }
}
