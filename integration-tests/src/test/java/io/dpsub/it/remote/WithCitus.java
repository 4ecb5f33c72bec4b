package io.dpsub.it.remote;

import io.dpsub.advisor.Advisor;
import io.dpsub.it.bench.LiveCatalog;
import io.dpsub.it.server.CitusCluster;
import io.dpsub.it.server.DatabaseAccess;
import io.dpsub.optimizer.Optimizable;
import io.dpsub.optimizer.Optimizer;
import io.dpsub.optimizer.Reading;
import io.dpsub.sql.text.StatementText;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Teams with their fans and matches in the same shards, on the shared {@link CitusCluster}. */
@Timeout(value = 3, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class WithCitus {
  private static final String TABLES =
      """
      CREATE TABLE team AS SELECT id, id % 4 AS league FROM generate_series(1, 16) id;
      CREATE TABLE league AS SELECT id, 'league ' || id AS name FROM generate_series(0, 3) id;
      CREATE TABLE fan AS SELECT id, 1 + id % 16 AS team, id % 90 AS age FROM generate_series(1, 8000) id;
      CREATE TABLE match AS SELECT id, 1 + id % 12 AS team FROM generate_series(1, 2400) id;
      SELECT create_distributed_table('team', 'id'), create_reference_table('league'),
        create_distributed_table('fan', 'team'), create_distributed_table('match', 'team')""";

  private static boolean created;

  CitusCluster citus;
  DatabaseAccess owner;
  DatabaseAccess application;

  @BeforeEach
  final void connect(@TempDir Path stateDir) throws IOException, SQLException {
    citus = CitusCluster.shared();
    owner = citus.superuser(0);
    application = citus.application(stateDir);
    if (!created) {
      owner.execute(TABLES);
      owner.execute("ALTER TABLE team ADD PRIMARY KEY (id)");
      owner.execute("ANALYZE");
      created = true;
    }
  }

  @AfterEach
  final void forget() {
    Advisor.shutDownAll();
  }

  final Reading reading(String sql) throws IOException {
    Advisor.shutDownAll(); // The catalog is cached for the JVM.
    try (LiveCatalog live = new LiveCatalog(application.url())) {
      return Optimizer.read(StatementText.of(sql, true, true), live.catalog(), LiveCatalog.OPTIONS);
    }
  }

  final Optimizable read(String sql) throws IOException {
    return (Optimizable) reading(sql);
  }
}
