package io.dpsub.it.guest;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.evaluate.side.Admission;
import io.dpsub.evaluate.side.MeasuringTransaction;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestRole;
import io.dpsub.it.server.TestServer;
import io.dpsub.pin.ServerSession;
import io.dpsub.sql.text.Reason;
import io.dpsub.stats.collect.StatisticsCollector;
import java.sql.Connection;
import java.sql.DriverManager;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Promises that need a server to themselves: its log, its connection slots, a standby. */
class OwnServerTest extends GuestFixture {
  private static final Admission FEW_SLOTS = new Admission.Refused(Reason.FEW_CONNECTION_SLOTS);

  @Test
  void refusalsLeaveNoErrorInTheLog() throws Exception {
    TestServer server = closing(TestServer.own());
    TestDatabase database = database(server);
    TestRole user = database.createRole();
    String lost = database.createRole().name();
    database.execute("GRANT " + lost + " TO " + user.name());
    TrackedConnection application = closing(new TrackedConnection(user.url()));
    application.execute("SET ROLE " + lost);
    ServerSession session = application.session();
    try (MeasuringTransaction other = measuring(database.url())) {
      assertThat(begin(pool(user.url()), session))
          .isEqualTo(new Admission.Refused(Reason.ANOTHER_MEASUREMENT));
    }
    database.execute("REVOKE " + lost + " FROM " + user.name());
    assertThat(begin(pool(user.url()), session))
        .isEqualTo(new Admission.Refused(Reason.SESSION_NOT_REPEATED));
    assertThat(errorsInLog(server)).isEmpty();
  }

  @Test
  void staysFiveSlotsAwayFromEachLimit() throws Exception {
    TestServer server =
        closing(TestServer.own("max_connections=14", "superuser_reserved_connections=1"));
    TestDatabase database = database(server);
    TestRole user = database.createRole();
    Connection observer = closing(database.connect());
    ServerSession session = session(user.url());
    StatisticsCollector pool = pool(user.url());
    for (String limit :
        List.of(
            "ROLE " + user.name() + " CONNECTION LIMIT %d",
            "DATABASE " + database.name() + " CONNECTION LIMIT %d")) {
      ask(observer, "ALTER " + limit.formatted(7));
      assertThat(begin(pool, session)).isEqualTo(FEW_SLOTS);
      eventually(() -> count(observer, "true") == 0);
      ask(observer, "ALTER " + limit.formatted(-1));
    }

    CompletableFuture<Reason> stopped = runUntilStopped(measuring(pool, session), observer);
    for (int i = 0; i < 5; i++) {
      closing(user.connect());
    }
    assertThat(stopped.get()).isEqualTo(Reason.FEW_CONNECTION_SLOTS);
    eventually(() -> count(observer, "true") == 0);
    assertThat(begin(pool, session)).isEqualTo(FEW_SLOTS);
    eventually(() -> count(observer, "true") == 0);
    for (int i = 0; i < 6; i++) {
      assertThat(ask(closing(user.connect()), "SELECT 1")).isEqualTo("1");
    }
    assertThat(errorsInLog(server)).allMatch(line -> line.contains("canceling statement"));
  }

  @Test
  void aRoleWithOneConnectionIsNeverRefusedASecond() throws Exception {
    TestServer server = closing(TestServer.own());
    TestDatabase database = database(server);
    TestRole user = database.createRole();
    database.execute("ALTER ROLE " + user.name() + " CONNECTION LIMIT 1");
    Connection application = closing(user.connectDpsub("dpsub.mode=always"));
    assertThat(ask(application, WrappedSourceTest.JOIN)).isEqualTo("100");
    assertThat(begin(pool(user.url()), ServerSession.read(application))).isEqualTo(FEW_SLOTS);
    assertThat(errorsInLog(server)).isEmpty();
  }

  @Test
  void onAStandbyItEndsByItselfAndNeverTakesThePrimaryForIt() throws Exception {
    TestServer primary = closing(TestServer.own());
    TestDatabase database = database(primary);
    String url = closing(primary.startStandby()).url(database.name());
    TrackedConnection application = closing(new TrackedConnection(url));
    application.execute("BEGIN; SET LOCAL app.tenant = 3");
    ServerSession session = application.session();
    assertThat(begin(pool(database.url()), session))
        .isEqualTo(new Admission.Refused(Reason.OTHER_SERVER));

    MeasuringTransaction transaction = measuring(pool(url), session);
    assertThat(transaction.inRecovery()).isTrue();
    assertThat(transaction.remaining()).isLessThanOrEqualTo(Duration.ofSeconds(5));
    assertThat(ask(transaction.connection(), "SHOW app.tenant")).isEqualTo("3");
    assertThat(runUntilStopped(transaction, closing(DriverManager.getConnection(url))).get())
        .isEqualTo(Reason.STANDBY_TIME_LIMIT);
  }
}
