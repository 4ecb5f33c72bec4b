package io.dpsub.it.remote;

import io.dpsub.it.server.TestServer;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;

/** Starts two servers for a class, and gives each test its own {@link ShardedSales} on them. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Timeout(value = 2, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class WithShards {
  static final int ROWS_EACH = 30_000;

  final List<TestServer> servers = new ArrayList<>();
  ShardedSales sales;

  @BeforeAll
  final void startServers() {
    servers.add(TestServer.own());
    servers.add(TestServer.own());
  }

  @BeforeEach
  final void createSales() throws SQLException {
    sales = new ShardedSales(servers, ROWS_EACH);
  }

  @AfterEach
  final void dropSales() throws IOException {
    sales.close();
  }

  @AfterAll
  final void stopServers() throws IOException {
    for (TestServer server : servers) {
      server.close();
    }
  }
}
