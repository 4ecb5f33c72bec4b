package io.dpsub.it.stats;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.it.server.TestServer;
import io.dpsub.stats.Catalog;
import io.dpsub.stats.ConnectionSource;
import io.dpsub.stats.SessionContext;
import io.dpsub.stats.Table;
import io.dpsub.stats.collect.StatisticsCollector;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** When the pool's connections and threads come and go. */
@ExtendWith(QuietLog.class)
class PoolTest extends StatisticsFixture {
  @BeforeEach
  void createTable() throws SQLException {
    database.execute(ITEMS);
  }

  @Test
  void connectsLateAndClosesWithTheLastUser() throws Exception {
    StatisticsCollector first = collector(database);
    StatisticsCollector second = collector(database);
    first.generation();
    assertThat(poolConnections()).isZero();
    table(catalog(first), "items");
    first.close();
    first.close();
    assertThat(poolConnections()).isPositive();
    second.close();
    try (Connection admin = TestServer.shared().connect();
        Statement statement = admin.createStatement()) {
      statement.execute("DROP DATABASE " + database.name());
    }
    eventually(() -> threads().isEmpty());
  }

  @Test
  void closesWhenIdleAndOpensAgain() throws Exception {
    Catalog catalog = catalog(collector(database));
    table(catalog, "items");
    eventually(() -> threads().isEmpty() && poolConnections() == 0);
    assertThat(catalog.functions(Set.of("lower"))).containsKey("lower");
  }

  @Test
  void aConnectionForEachQueryStillFillsTheCache() throws Exception {
    eventually(
        () -> {
          try (StatisticsCollector brief = collector(database)) {
            return table(brief.catalog(SessionContext.LOGIN, Duration.ZERO), "items").analyzed();
          }
        });
    eventually(() -> poolConnections() == 0);
    assertThat(table(catalog(collector(database, REFUSING)), "items").rows()).isEqualTo(1000);
  }

  @Test
  void manyThreadsShareTwoConnectionsAndLeaveNoThreadBehind() throws Exception {
    AtomicInteger opened = new AtomicInteger();
    ConnectionSource counting =
        () -> {
          opened.incrementAndGet();
          return source(database).open();
        };
    ExecutorService callers = Executors.newFixedThreadPool(16);
    List<Future<Table>> results = new ArrayList<>();
    for (int i = 0; i < 32; i++) {
      Catalog catalog =
          collector(database, counting)
              .catalog(new SessionContext("s" + i + ", public", null), PATIENT);
      results.add(callers.submit(() -> table(catalog, "items")));
    }
    for (Future<Table> result : results) {
      assertThat(result.get().rows()).isEqualTo(1000);
    }
    callers.shutdown();
    assertThat(opened.get()).isBetween(1, 2);
    assertThat(threads()).isNotEmpty().allMatch(Thread::isDaemon);
    StatisticsCollector.shutDownAll();
    assertThat(threads()).isEmpty();
  }

  @Test
  void leavesNoSettingOrPreparedStatementOnItsConnection() throws Exception {
    String state =
        """
        SELECT string_agg(name || '=' || setting, ' ' ORDER BY name) || current_user
          || (SELECT count(*) FROM pg_prepared_statements) FROM pg_settings""";
    // The pool opens a second connection if the first is slow to come.
    Map<Connection, String> before = new ConcurrentHashMap<>();
    ConnectionSource noting =
        () -> {
          Connection connection = source(database).open();
          before.put(connection, ask(connection, state));
          return connection;
        };
    StatisticsCollector collector = collector(database, noting);
    SessionContext session = new SessionContext("public", database.createRole().name());
    for (int i = 0; i < 7; i++) {
      collector.invalidate();
      table(collector.catalog(session, PATIENT), "items");
    }

    assertThat(before).isNotEmpty();
    for (Map.Entry<Connection, String> each : before.entrySet()) {
      assertThat(ask(each.getKey(), state)).isEqualTo(each.getValue());
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "preferQueryMode=simple",
        "prepareThreshold=-1",
        "binaryTransfer=false",
        "autosave=always",
        "defaultRowFetchSize=1",
        "options=-c quote_all_identifiers=on"
      })
  void readsWhateverTheApplicationsUrlSets(String setting) {
    Catalog catalog = catalog(collector(database, source(database, setting)));
    assertThat(statistics(table(catalog, "items"), "colour").orElseThrow().commonFrequencies())
        .containsExactly(0.5, 0.25);
    assertThat(catalog.operators(Set.of("?|", "="))).hasSize(2);
  }

  static List<Thread> threads() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().startsWith("dpsub-statistics"))
        .toList();
  }
}
