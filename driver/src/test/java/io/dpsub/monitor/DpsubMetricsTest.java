package io.dpsub.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.sql.text.Reason;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.Collection;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class DpsubMetricsTest {
  private final Monitor monitor = new Monitor();
  private final MeterRegistry registry = new SimpleMeterRegistry();

  @Test
  @Timeout(60)
  void onlyTheTenStatementsThatSavedMostHaveATag() throws InterruptedException {
    for (int i = 1; i <= 50; i++) {
      monitor.addTimeSaved("%016d".formatted(i * 100_000_000L), i * 1_000_000_000L);
    }
    try (DpsubMetrics metrics = new DpsubMetrics(monitor, Duration.ofMillis(10))) {
      metrics.bindTo(registry);
      assertThat(statements()).hasSize(10).allMatch(gauge -> gauge.value() > 40);

      monitor.addTimeSaved("ffffffffffffffff", 99_000_000_000L);
      while (statements().size() != 10 || statements().stream().anyMatch(it -> it.value() == 41)) {
        Thread.sleep(10);
      }
      assertThat(
              registry
                  .get("dpsub.statement.time.saved")
                  .tag("statement", "ffffffff")
                  .gauge()
                  .value())
          .isEqualTo(99);
      assertThat(registry.get("dpsub.time.saved").gauge().value()).isEqualTo(1275 + 99);
    }
  }

  @Test
  void countsFollowTheMonitor() {
    monitor.countLeftAlone(Reason.TURNED_OFF);
    try (DpsubMetrics metrics = new DpsubMetrics(monitor, Duration.ofHours(1))) {
      metrics.bindTo(registry);
      monitor.countLeftAlone(Reason.TURNED_OFF);
      monitor.countMeasurement(1_500_000_000);
      monitor.countAnsweredByProjection();
      monitor.noteStaleProjections("sale", 2);
      assertThat(registry.get("dpsub.answered.by.projection").functionCounter().count())
          .isEqualTo(1);
      assertThat(registry.get("dpsub.projections.stale").gauge().value()).isEqualTo(2);
      assertThat(
              registry
                  .get("dpsub.left.alone")
                  .tag("reason", "turned_off")
                  .functionCounter()
                  .count())
          .isEqualTo(2);
      assertThat(registry.get("dpsub.side.connection").functionCounter().count()).isEqualTo(1.5);
    }
  }

  private Collection<Gauge> statements() {
    return registry.find("dpsub.statement.time.saved").gauges();
  }
}
