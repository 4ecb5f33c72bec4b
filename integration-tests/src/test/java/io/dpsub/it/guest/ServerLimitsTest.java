package io.dpsub.it.guest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.dpsub.evaluate.explain.Explained;
import io.dpsub.evaluate.explain.PinnedExplain;
import io.dpsub.evaluate.side.Admission;
import io.dpsub.evaluate.side.MeasuringTransaction;
import io.dpsub.evaluate.side.SideConnection;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestRole;
import io.dpsub.it.server.TestServer;
import io.dpsub.pin.BoundValues;
import io.dpsub.pin.Pin;
import io.dpsub.pin.ServerSession;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.RewrittenSql;
import io.dpsub.stats.RelationName;
import io.dpsub.stats.SessionContext;
import io.dpsub.stats.collect.StatisticsCollector;
import io.dpsub.stats.read.CatalogTransaction;
import io.dpsub.workbench.ReadOnlyWork;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The server's own limits bind every run of ours. */
class ServerLimitsTest extends GuestFixture {
  private static final Duration AMPLE = Duration.ofMinutes(1);

  private TestRole limited(String setting) throws SQLException {
    TestRole role = database(TestServer.shared()).createRole();
    try (Connection admin = TestServer.shared().connect()) {
      ask(admin, "ALTER ROLE " + role.name() + " SET " + setting);
    }
    return role;
  }

  private static Explained screen(MeasuringTransaction transaction, String sql)
      throws SQLException {
    RewrittenSql query = new RewrittenSql(sql, List.of());
    return new PinnedExplain(transaction.connection(), query, false, BoundValues.NONE)
        .analyze(Pin.NONE, query, AMPLE.toNanos());
  }

  @Test
  void noScreeningPassesTheRolesStatementTimeout() throws Exception {
    MeasuringTransaction transaction = measuring(limited("statement_timeout = '1s'").url());
    assertThat(screen(transaction, "SELECT pg_sleep(1.5)")).isEqualTo(new Explained.Overran());
    assertThat(transaction.beginRun(AMPLE.toNanos())).isLessThan(1_000_000_000);
  }

  @Test
  void aSessionThatLiftsItsTimeoutLiftsOurs() throws Exception {
    String url = limited("statement_timeout = '1min'").url();
    TrackedConnection application = closing(new TrackedConnection(url));
    application.execute("SET statement_timeout = 0");
    assertThat(measuring(pool(url), application.session()).longestRun())
        .isGreaterThan(Duration.ofDays(1));
  }

  @Test
  void commandsAndCatalogReadsKeepTheTimeoutToo() throws Exception {
    Connection own = closing(limited("statement_timeout = '2s'").connect());
    try (MeasuringTransaction transaction = SideConnection.beginOn(own, null, tables)) {
      assertThat(ask(transaction.connection(), "SHOW statement_timeout")).isEqualTo("2s");
    }
    try (CatalogTransaction read = CatalogTransaction.begin(own, null, AMPLE)) {
      assertThat(ask(own, "SHOW statement_timeout")).isEqualTo("2s");
    }
    ReadOnlyWork.begin(own, AMPLE);
    assertThat(ask(own, "SHOW statement_timeout")).isEqualTo("2s");
  }

  @Test
  void theTransactionEndsWithinTheSessionsTransactionTimeout() throws Exception {
    assumeTrue(TestServer.shared().majorVersion() >= 17, "the server has no transaction_timeout");
    String url = limited("transaction_timeout = '2s'").url();
    TrackedConnection application = closing(new TrackedConnection(url));
    application.execute("SET transaction_timeout = '4s'");
    MeasuringTransaction transaction = measuring(pool(url), application.session());
    assertThat(ask(transaction.connection(), "SHOW transaction_timeout")).isEqualTo("4s");
    assertThat(transaction.longestRun()).isEqualTo(Duration.ofSeconds(3));
    assertThatThrownBy(() -> ask(transaction.connection(), ENDLESS))
        .isInstanceOf(SQLException.class);
    assertThat(transaction.stopped()).isEqualTo(Reason.TRANSACTION_TIME_LIMIT);
  }

  @Test
  void theLimitOnTemporaryFilesHolds() throws Exception {
    MeasuringTransaction transaction = measuring(limited("temp_file_limit = '64kB'").url());
    assertThat(screen(transaction, "SELECT * FROM generate_series(1, 1000000)"))
        .hasToString("Failed[53400]");
  }

  @Test
  void aStatementThatCouldFillAQuarterOfTheLockTableIsNotMeasured() throws Exception {
    TestDatabase database =
        database(closing(TestServer.own("max_connections=20", "max_locks_per_transaction=20")));
    database.execute(
        """
        CREATE TABLE events (day int PRIMARY KEY) PARTITION BY LIST (day);
        DO $$ BEGIN FOR i IN 1..50 LOOP
          EXECUTE format('CREATE TABLE events%1$s PARTITION OF events FOR VALUES IN (%1$s)', i);
        END LOOP; END $$""");
    StatisticsCollector pool = pool(database.url());
    ServerSession session = session(database.url());
    Set<RelationName> events = Set.of(new RelationName(null, "events"));
    tables.addAll(pool.catalog(SessionContext.LOGIN, AMPLE).tables(events).values());

    assertThat(begin(pool, session)).isEqualTo(new Admission.Refused(Reason.TOO_MANY_LOCKS));
    assertThatThrownBy(() -> SideConnection.beginOn(closing(database.connect()), null, tables))
        .hasMessageContaining("lock table");
    database.execute("DROP TABLE events1");
    assertThat(measuring(pool, session).stopped()).isNull();
  }

  /** As PostgreSQL 14 does on macOS, and any version on Windows. */
  @Test
  void aServerMayRefuseToCheckItsClient() throws Exception {
    TestDatabase database = database(TestServer.shared());
    database.execute(
        """
        ALTER FUNCTION pg_catalog.set_config RENAME TO set_anything;
        CREATE FUNCTION pg_catalog.set_config(text, text, bool) RETURNS text LANGUAGE sql AS $$
          SELECT set_anything($1, CASE $1 WHEN 'client_connection_check_interval' THEN '-1' ELSE $2 END, $3)
        $$""");
    MeasuringTransaction transaction =
        closing(SideConnection.beginOn(closing(database.connect()), null, tables));
    assertThat(ask(transaction.connection(), "SHOW client_connection_check_interval"))
        .isEqualTo("0");
  }
}
