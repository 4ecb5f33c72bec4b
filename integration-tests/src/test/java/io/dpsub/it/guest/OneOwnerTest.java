package io.dpsub.it.guest;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.it.server.TestServer;
import io.dpsub.stats.collect.Resident;
import io.dpsub.stats.collect.StatisticsCollector;
import java.lang.management.ManagementFactory;
import java.lang.management.MonitorInfo;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A database starts and ends what is kept for it. */
class OneOwnerTest extends GuestFixture {
  private record Noting(StatisticsCollector database, List<String> events) implements Resident {
    @Override
    public void wake() {
      events.add("wake");
    }

    @Override
    public void rest() {
      long[] self = {Thread.currentThread().getId()};
      events.add("rest");
      for (MonitorInfo held :
          ManagementFactory.getThreadMXBean()
              .getThreadInfo(self, true, false)[0]
              .getLockedMonitors()) {
        if (held.getLockedStackFrame().getClassName().startsWith("io.dpsub")) {
          events.add("holds " + held);
        }
      }
    }

    @Override
    public void end() {
      events.add("end");
    }
  }

  @Test
  void aResidentRestsWithItsLastConnectionAndEndsWithTheDatabase() throws Exception {
    String url = database(TestServer.shared()).url();
    StatisticsCollector first = pool(url);
    StatisticsCollector second = pool(url);
    closing(pool(url)).resident("other", database -> new Noting(database, new ArrayList<>()));
    Noting resident =
        (Noting) first.resident("key", database -> new Noting(database, new ArrayList<>()));
    assertThat(second.resident("key", database -> new Noting(database, List.of())))
        .isSameAs(resident);

    first.close();
    assertThat(resident.database.isInUse()).isTrue();
    second.close();
    assertThat(resident.database.isInUse()).isFalse();
    StatisticsCollector.shutDownAll();
    assertThat(resident.events).containsExactly("wake", "wake", "rest", "end");
    assertThat(resident.database.submit(connection -> 1)).isCompletedExceptionally();
  }
}
