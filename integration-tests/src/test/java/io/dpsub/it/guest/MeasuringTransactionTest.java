package io.dpsub.it.guest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dpsub.evaluate.side.Admission;
import io.dpsub.evaluate.side.MeasuringTransaction;
import io.dpsub.evaluate.side.SideConnection;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestRole;
import io.dpsub.it.server.TestServer;
import io.dpsub.pin.ServerSession;
import io.dpsub.sql.text.Reason;
import io.dpsub.stats.collect.StatisticsCollector;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a measuring transaction may do, and when it gives way. */
class MeasuringTransactionTest extends GuestFixture {
  private TestDatabase database;
  private Connection observer;

  @BeforeEach
  void connect() throws SQLException {
    database = database(TestServer.shared());
    observer = closing(database.connect());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "autosave=always",
        "preferQueryMode=simple",
        "defaultRowFetchSize=1",
        "prepareThreshold=-1"
      })
  void isReadOnlyVisibleAndRolledBack(String option) throws Exception {
    database.execute(
        "ALTER DATABASE " + database.name() + " SET default_transaction_isolation = serializable");
    TrackedConnection application = closing(new TrackedConnection(database.url(option)));
    application.execute("SET statement_timeout = '1h'; SET application_name = shop; SET a.b = 1");
    try (MeasuringTransaction transaction =
        measuring(pool(database.url(option)), application.session())) {
      Connection connection = transaction.connection();
      assertThat(ask(connection, "SHOW transaction_isolation")).isEqualTo("repeatable read");
      assertThat(ask(connection, "SHOW statement_timeout")).isEqualTo("1h");
      assertThat(ask(connection, "SHOW a.b")).isEqualTo("1");
      assertThat(count(observer, "application_name = 'dpsub measuring'")).isOne();
      assertThat(count(observer, "true")).isEqualTo(2);
      assertThatThrownBy(() -> ask(connection, "DELETE FROM items"))
          .hasMessageContaining("read-only");
    }
    assertThat(count(observer, "state LIKE 'idle in%'")).isZero();
  }

  @Test
  void doesNotQueueForALock() throws Exception {
    MeasuringTransaction transaction = measuring(database.url());
    ask(observer, "BEGIN; LOCK items");
    assertThatThrownBy(() -> ask(transaction.connection(), "TABLE items"))
        .hasMessageContaining("lock timeout");
  }

  @Test
  void theLoserOfTheLockClosesItsConnections() throws Exception {
    TestRole other = database.createRole();
    ServerSession session = session(other.url());
    try (MeasuringTransaction first = measuring(database.url())) {
      assertThat(begin(pool(other.url()), session))
          .isEqualTo(new Admission.Refused(Reason.ANOTHER_MEASUREMENT));
      assertThat(side.obstacle()).isEqualTo(Reason.ANOTHER_MEASUREMENT);
      eventually(() -> count(observer, "usename = '" + other.name() + "'") == 0);
      assertThat(first.stopped()).isNull();
    }
    measuring(pool(other.url()), session);
  }

  @Test
  void aCommandWaitsForTheLockAndIsWatched() throws Exception {
    Connection own = closing(database.connect());
    ask(own, "SET a.b = 'own'");
    FutureTask<MeasuringTransaction> command =
        new FutureTask<>(() -> SideConnection.beginOn(own, pool(database.url()), tables));
    try (MeasuringTransaction first = measuring(database.url())) {
      new Thread(command).start();
      eventually(
          () ->
              !"0"
                  .equals(
                      ask(
                          observer,
                          "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND query = 'ROLLBACK'")));
      assertThat(command).isNotDone();
    }
    assertThat(ask(command.get().connection(), "SHOW a.b")).isEqualTo("own");
    CompletableFuture<Reason> stopped = runUntilStopped(command.get(), observer);
    database.execute("ALTER TABLE items ADD note text");
    assertThat(stopped.get()).isEqualTo(Reason.BLOCKED_ANOTHER);
    assertThat(own.getAutoCommit()).isTrue();
    assertThat(ask(own, "SHOW transaction_read_only")).isEqualTo("off");
  }

  /** The watcher's role may not see what the migration's session is doing. */
  @ParameterizedTest
  @ValueSource(
      strings = {"ALTER TABLE items ADD note text", "CREATE INDEX CONCURRENTLY ON items (id)"})
  void givesWayToAMigration(String ddl) throws Exception {
    CompletableFuture<Reason> stopped =
        runUntilStopped(measuring(database.createRole().url()), observer);
    database.execute(ddl);
    assertThat(stopped.get()).isEqualTo(Reason.BLOCKED_ANOTHER);
  }

  @Test
  void isCutOffIfItsHolderDoesNotClose() throws Exception {
    MeasuringTransaction transaction = measuring(database.url());
    ask(transaction.connection(), "TABLE items");
    database.execute("DROP TABLE items");
    assertThat(transaction.stopped()).isEqualTo(Reason.BLOCKED_ANOTHER);
  }

  @Test
  void stopsForDdlThroughTheDriverUnderAnyLogin() throws Exception {
    CompletableFuture<Reason> stopped =
        runUntilStopped(measuring(database.createRole().url()), observer);
    Connection application = closing(database.connectDpsub());
    ask(application, "CREATE TABLE other (id int)");
    assertThat(stopped).isNotDone();
    ask(application, "ALTER TABLE other ADD note text");
    assertThat(stopped.get()).isEqualTo(Reason.GAVE_WAY_TO_DDL);
  }

  @Test
  void stopsOnTheKillSwitch() throws Exception {
    CompletableFuture<Reason> stopped = runUntilStopped(measuring(database.url()), observer);
    enabled.set(false);
    assertThat(stopped.get()).isEqualTo(Reason.TURNED_OFF);
    assertThat(begin(pool(database.url()), session(database.url())))
        .isEqualTo(new Admission.Refused(Reason.TURNED_OFF));
  }

  @Test
  void theDatabaseCanBeDroppedRightAfterTheLastClose() throws Exception {
    StatisticsCollector pool = pool(database.url());

    ServerSession session = ServerSession.read(observer);
    CompletableFuture<Reason> stopped = runUntilStopped(measuring(pool, session), observer);
    pool.close();
    assertThat(stopped.get()).isEqualTo(Reason.LAST_CONNECTION_CLOSED);
    assertThat(begin(pool, session))
        .isEqualTo(new Admission.Refused(Reason.LAST_CONNECTION_CLOSED));
    observer.close();
    ask(closing(TestServer.shared().connect()), "DROP DATABASE " + database.name());
  }

  @Test
  void theCatalogIsReadDuringAMeasurement() throws Exception {
    StatisticsCollector pool = pool(database.url());
    MeasuringTransaction transaction = measuring(pool, session(database.url()));
    CompletableFuture<Reason> stopped = runUntilStopped(transaction, observer);
    assertThat(pool.submit(connection -> ask(connection, "SELECT count(*) FROM items")).get())
        .isEqualTo("100");
    assertThat(count(observer, "true")).isLessThanOrEqualTo(2);
    // A read that takes long leaves the measurement unwatched.
    ask(observer, "SELECT pg_advisory_lock(1)");
    CompletableFuture<String> slow =
        pool.submit(connection -> ask(connection, "SELECT 1 FROM pg_advisory_xact_lock(1)"));
    assertThat(stopped.get()).isEqualTo(Reason.NOT_WATCHED);
    ask(observer, "SELECT pg_advisory_unlock(1)");
    assertThat(slow.get()).isEqualTo("1");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void theServerEndsAQueryWhoseClientIsGone() throws Exception {
    Connection own = database.connect();
    Connection measuring = closing(SideConnection.beginOn(own, null, tables)).connection();
    new Thread(new FutureTask<>(() -> ask(measuring, ENDLESS))).start();
    eventually(() -> count(observer, "wait_event = 'PgSleep'") == 1);
    own.abort(Runnable::run);
    eventually(() -> count(observer, "true") == 0);
  }

  @Test
  void recoversFromKilledConnections() throws Exception {
    StatisticsCollector pool = pool(database.url());
    ServerSession session = session(database.url());
    CompletableFuture<Reason> stopped = runUntilStopped(measuring(pool, session), observer);
    ask(
        observer,
        "SELECT count(pg_terminate_backend(pid)) FROM pg_stat_activity"
            + " WHERE datname = current_database() AND application_name LIKE 'dpsub %'");
    stopped.get();
    assertThat(ask(measuring(pool, session).connection(), "SELECT count(*) FROM items"))
        .isEqualTo("100");
  }
}
