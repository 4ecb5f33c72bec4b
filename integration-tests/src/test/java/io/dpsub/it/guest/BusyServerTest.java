package io.dpsub.it.guest;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.advisor.Advisor;
import io.dpsub.evaluate.side.Admission;
import io.dpsub.evaluate.side.MeasuringTransaction;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import io.dpsub.monitor.Monitor;
import io.dpsub.pin.ServerSession;
import io.dpsub.sql.text.Reason;
import io.dpsub.stats.collect.StatisticsCollector;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A server is busy when work has to wait there. */
class BusyServerTest extends GuestFixture {
  private static final int SATURATING = 4 * Runtime.getRuntime().availableProcessors();

  private TestDatabase database;
  private Connection observer;

  @BeforeEach
  void connect() throws Exception {
    database = database(closing(TestServer.own("max_connections=" + (SATURATING + 20))));
    observer = closing(database.connect());
  }

  private void keepBusy(int sessions) throws Exception {
    closing(this::endLoad);
    for (int i = 0; i < sessions; i++) {
      Connection connection = database.connect("ApplicationName=load");
      new Thread(new FutureTask<>(() -> ask(connection, "DO 'BEGIN LOOP END LOOP; END'"))).start();
    }
    eventually(() -> ofLoad("count(*) FILTER (WHERE query LIKE 'DO%')") == sessions);
  }

  private void endLoad() throws SQLException {
    ofLoad("count(pg_terminate_backend(pid))");
  }

  private int ofLoad(String count) throws SQLException {
    return Integer.parseInt(
        ask(
            observer,
            "SELECT " + count + " FROM pg_stat_activity WHERE application_name = 'load'"));
  }

  /** Works for a minute by the clock, and asks again at once. */
  private Admission afterALongJob(StatisticsCollector pool, ServerSession session)
      throws Exception {
    try (MeasuringTransaction first = measuring(pool, session)) {
      clock.addAndGet(TimeUnit.MINUTES.toNanos(1));
    }
    side.worked(TimeUnit.MINUTES.toNanos(1));
    Admission next = side.begin(pool, session, "", tables, enabled::get);
    if (next instanceof MeasuringTransaction admitted) {
      admitted.close();
    }
    return next;
  }

  @Test
  void aReportAndOneOtherSessionAreNoLoad() throws Exception {
    keepBusy(2);
    assertThat(afterALongJob(pool(database.url()), session(database.url())))
        .isNotEqualTo(new Admission.Refused(Reason.SERVER_BUSY));
  }

  @Test
  void pausesWhileWorkWaitsAndGoesOnAfterwards() throws Exception {
    StatisticsCollector pool = pool(database.url());
    ServerSession session = session(database.url());
    keepBusy(SATURATING);
    eventually(
        () -> afterALongJob(pool, session).equals(new Admission.Refused(Reason.SERVER_BUSY)));
    endLoad();
    eventually(() -> ofLoad("count(*)") == 0);
    clock.addAndGet(TimeUnit.SECONDS.toNanos(4));
    assertThat(side.admitsWork(pool)).isTrue();
  }

  @Test
  void aNewJvmDoesNotEvenParseBesideASaturatedServer() throws Exception {
    Monitor monitor = Monitor.global();
    keepBusy(SATURATING);
    LongSupplier refusals = () -> monitor.getNotMeasuredByReason().getOrDefault("SERVER_BUSY", 0L);

    // One look may come too late, or at a quiet moment. A driver that parsed first would fail all.
    eventually(
        () -> {
          Advisor.shutDownAll();
          long refused = refusals.getAsLong();
          double planning = monitor.getPlanningMillis();
          try (Connection application = database.connectDpsub()) {
            eventually(
                () -> {
                  ask(
                      application,
                      "SELECT count(*) FROM items a, items b, items c WHERE c.id < 50");
                  return refusals.getAsLong() > refused || monitor.getPlanningMillis() > planning;
                });
          }
          return monitor.getPlanningMillis() == planning;
        });
  }
}
