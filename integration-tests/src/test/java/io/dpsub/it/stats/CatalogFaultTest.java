package io.dpsub.it.stats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dpsub.it.clients.PgBouncer;
import io.dpsub.it.server.Relay;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestRole;
import io.dpsub.it.server.TestServer;
import io.dpsub.stats.Catalog;
import io.dpsub.stats.CatalogUnavailableException;
import io.dpsub.stats.ConnectionSource;
import io.dpsub.stats.DatabaseIdentity;
import io.dpsub.stats.SessionContext;
import io.dpsub.stats.Table;
import io.dpsub.stats.collect.StatisticsCollector;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Each fault makes the catalog unavailable at worst, quietly, and only while it lasts. */
@ExtendWith(QuietLog.class)
class CatalogFaultTest extends StatisticsFixture {
  @BeforeEach
  void createTable() throws SQLException {
    database.execute(ITEMS + "GRANT SELECT ON items TO PUBLIC");
  }

  @Test
  void backsOffAtAConnectionLimit() throws Exception {
    TestRole role = database.createRole();
    database.execute("ALTER ROLE " + role.name() + " CONNECTION LIMIT 0");
    AtomicInteger attempts = new AtomicInteger();
    ConnectionSource counting =
        () -> {
          attempts.incrementAndGet();
          return source(role).open();
        };
    Catalog catalog = catalog(collector(role, counting));
    for (int i = 0; i < 100; i++) {
      assertUnavailable(catalog, "items", "too many connections");
    }
    assertThat(attempts.get()).isLessThan(4);
    database.execute("ALTER ROLE " + role.name() + " CONNECTION LIMIT -1");
    eventually(() -> table(catalog, "items").analyzed());
  }

  @Test
  void givesTheLastConnectionUpToTheApplication() throws Exception {
    TestRole role = database.createRole();
    database.execute("ALTER ROLE " + role.name() + " CONNECTION LIMIT 1");
    Catalog catalog = catalog(collector(role));
    // If the first connection is slow to come, the pool is refused a second and backs off.
    eventually(() -> find(catalog, null, "items").isPresent());
    Table cached = table(catalog, "items");
    try (Connection connection = StatisticsCollector.connectAhead(role::connect)) {
      assertThat(ask(connection, "SELECT count(*) FROM items")).isEqualTo("1000");
      assertThat(table(catalog, "items")).isSameAs(cached);
      assertThatThrownBy(() -> StatisticsCollector.connectAhead(role::connect))
          .hasMessageContaining("too many connections");
    }
  }

  @Test
  void outlastsAServerThatStopsAnswering() throws Exception {
    try (Relay relay = new Relay(database.host(), database.port())) {
      StatisticsCollector collector = collector(database, through(relay.address()));
      Table cached = table(catalog(collector), "items");
      relay.setSilent(true);
      Catalog hurried = collector.catalog(SessionContext.LOGIN, Duration.ofMillis(50));
      assertUnavailable(hurried, "pg_type", "still being read");
      assertThat(table(hurried, "items")).isSameAs(cached);
      assertUnavailable(catalog(collector), "pg_type", "could not be read");
      relay.setSilent(false);
      eventually(() -> find(hurried, null, "pg_type").isPresent());
    }
  }

  @Test
  void shutsDownWhileAConnectionAttemptHangs() throws Exception {
    try (Relay relay = new Relay(database.host(), database.port())) {
      relay.setSilent(true);
      StatisticsCollector collector = collector(database, through(relay.address()));
      assertUnavailable(
          collector.catalog(SessionContext.LOGIN, Duration.ofMillis(300)),
          "items",
          "still being read");
      StatisticsCollector.shutDownAll();
      assertThat(PoolTest.threads()).isEmpty();
      assertUnavailable(catalog(collector), "items", "");
    }
  }

  @Test
  void stepsAroundAnUncommittedAlterTable() throws Exception {
    database.execute(
        """
        CREATE VIEW over_items AS TABLE items; CREATE TABLE free ();
        CREATE TABLE guarded (n int); ALTER TABLE guarded ENABLE ROW LEVEL SECURITY;
        CREATE POLICY p ON guarded USING (n IN (SELECT id FROM items));
        CREATE TABLE parent (id int); ALTER TABLE items INHERIT parent""");
    StatisticsCollector collector = collector(database);
    Catalog catalog = catalog(collector);
    Table before = table(catalog, "items");
    try (Connection altering = uncommitted(database, "ALTER TABLE items ADD weight int")) {
      collector.refresh().join();
      assertThat(table(catalog, "items")).isSameAs(before);
      collector.invalidate();
      for (String name : List.of("items", "over_items", "guarded", "parent")) {
        assertUnavailable(catalog, name, "locked for a change");
      }
      assertThat(find(catalog, null, "free")).isPresent();
      altering.commit();
    }
    assertThat(table(catalog, "items").column("weight")).isNotNull();
  }

  @Test
  void doesWithoutTheStatisticsViews() throws SQLException {
    database.execute("REVOKE SELECT ON pg_stats, pg_stats_ext FROM PUBLIC");
    Table items = table(catalog(collector(database.createRole())), "items");
    assertThat(items.rows()).isEqualTo(1000);
    assertThat(items.analyzed()).isFalse();
  }

  @Test
  void recoversFromAnUnreadableCatalog() throws Exception {
    database.execute("REVOKE SELECT ON pg_class FROM PUBLIC");
    Catalog catalog = catalog(collector(database.createRole()));
    assertUnavailable(catalog, "items", "permission denied");
    database.execute("GRANT SELECT ON pg_class TO PUBLIC");
    eventually(() -> table(catalog, "items").analyzed());
  }

  @Test
  void survivesARestartAndReadsAHotStandby() throws Exception {
    try (TestServer server = TestServer.own();
        TestDatabase own = server.createDatabase()) {
      own.execute(ITEMS + "CREATE UNLOGGED TABLE scratch (n int)");
      StatisticsCollector collector = collector(own);
      table(catalog(collector), "items");
      server.restart();
      assertThat(find(catalog(collector), null, "scratch")).isPresent();
      try (TestServer standby = server.startStandby()) {
        String url = standby.url(own.name());
        Properties serializable = new Properties();
        serializable.put("options", "-c default_transaction_isolation=serializable");
        Catalog replica =
            catalog(
                StatisticsCollector.open(
                    DatabaseIdentity.of(url, serializable),
                    ConnectionSource.of(url, serializable),
                    own.stateDir()));
        assertThat(table(replica, "items")).isEqualTo(table(catalog(collector), "items"));
        assertThat(find(replica, null, "scratch")).isPresent();
        assertThat(standby.process().log()).doesNotContain("ERROR");
      }
    }
  }

  @Test
  void passesNothingOnThroughPgBouncer(@TempDir Path folder) throws Exception {
    String state =
        """
        SELECT concat_ws(' ', current_user, current_setting('search_path'),
          current_setting('statement_timeout'), current_setting('transaction_read_only'),
          (SELECT count(*) FROM pg_prepared_statements))""";
    try (PgBouncer bouncer = new PgBouncer(database, folder);
        Connection neighbour = through(bouncer.address()).open()) {
      String before = ask(neighbour, state);
      StatisticsCollector collector = collector(database, through(bouncer.address()));
      SessionContext session = new SessionContext(null, database.createRole().name());
      for (int i = 0; i < 7; i++) {
        collector.invalidate();
        assertThat(table(collector.catalog(session, PATIENT), "items").analyzed()).isTrue();
        assertThat(ask(neighbour, state)).isEqualTo(before);
      }
    }
  }

  private ConnectionSource through(String address) {
    return ConnectionSource.of(
        database.url().replace(database.host() + ":" + database.port(), address), new Properties());
  }

  private static void assertUnavailable(Catalog catalog, String name, String why) {
    assertThatThrownBy(() -> table(catalog, name))
        .isInstanceOf(CatalogUnavailableException.class)
        .hasMessageContaining(why);
  }
}
