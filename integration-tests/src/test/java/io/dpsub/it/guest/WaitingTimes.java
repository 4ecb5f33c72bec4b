package io.dpsub.it.guest;

import io.dpsub.evaluate.side.MeasuringTransaction;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import io.dpsub.pin.ServerSession;
import io.dpsub.sql.text.Reason;
import io.dpsub.stats.collect.StatisticsCollector;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** How long a measuring transaction takes to begin, and how long an ALTER TABLE waits for one. */
public final class WaitingTimes extends GuestFixture {
  private static final int ROUNDS = 20;

  private WaitingTimes() {}

  public static void main(String[] arguments) throws Exception {
    WaitingTimes benchmark = new WaitingTimes();
    try {
      benchmark.run();
    } finally {
      benchmark.closeAll();
    }
  }

  private void run() throws Exception {
    TestDatabase database = database(TestServer.shared());
    Connection migration = closing(database.connect());
    ServerSession session = session(database.url());
    Map<String, List<Long>> times = new LinkedHashMap<>();
    for (int round = 0; round < ROUNDS; round++) {
      StatisticsCollector pool = pool(database.url());
      long start = System.nanoTime();
      measuring(pool, session).close();
      long connected = System.nanoTime();
      MeasuringTransaction transaction = measuring(pool, session);
      long begun = System.nanoTime();
      CompletableFuture<Reason> stopped = runUntilStopped(transaction, migration);
      long arrived = System.nanoTime();
      ask(migration, "ALTER TABLE items ADD note" + round + " text");
      long altered = System.nanoTime();
      stopped.get();
      pool.close();
      note(times, "Beginning, with both connections to open", connected - start);
      note(times, "Beginning, with both open", begun - connected);
      note(times, "ALTER TABLE from another client", altered - arrived);
    }
    times.forEach(
        (what, nanos) -> {
          Collections.sort(nanos);
          System.out.printf(
              Locale.ROOT,
              "%-42s median %4.0f ms, slowest %4.0f ms%n",
              what,
              nanos.get(ROUNDS / 2) / 1e6,
              nanos.get(ROUNDS - 1) / 1e6);
        });
  }

  private static void note(Map<String, List<Long>> times, String what, long nanos) {
    times.computeIfAbsent(what, first -> new ArrayList<>()).add(nanos);
  }
}
