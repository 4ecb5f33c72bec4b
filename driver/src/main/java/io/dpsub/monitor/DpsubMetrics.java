package io.dpsub.monitor;

import io.dpsub.sql.text.Fingerprint;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Timer;
import java.util.TimerTask;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/**
 * Publishes the figures of the {@link DpsubMXBean} through Micrometer, and the time saved for the
 * ten statements that saved most. Nothing else in the driver needs Micrometer.
 */
public final class DpsubMetrics implements MeterBinder, AutoCloseable {
  private static final int TOP_STATEMENTS = 10;
  private static final Duration NEW_TAGS_EVERY = Duration.ofSeconds(5);
  private static final String SECONDS = "seconds";

  private final Monitor monitor;
  private final Duration period;
  private final Timer timer = new Timer("dpsub-metrics", true);

  /** For all connections of this driver. */
  public DpsubMetrics() {
    this(Monitor.global(), NEW_TAGS_EVERY);
  }

  DpsubMetrics(Monitor monitor, Duration period) {
    this.monitor = monitor;
    this.period = period;
  }

  @Override
  public void bindTo(MeterRegistry registry) {
    count(registry, "seen", "Executions that the driver looked at", Monitor::getSeen);
    count(registry, "rewritten", "Executions for which a rewrite was sent", Monitor::getRewritten);
    count(registry, "reordered", "Rewrites in another join order", Monitor::getReordered);
    count(
        registry,
        "answered.by.rewrite",
        "Answers that came from a rewrite",
        Monitor::getAnsweredByRewrite);
    count(
        registry,
        "answered.by.projection",
        "Answers that came from a projection",
        Monitor::getAnsweredByProjection);
    Gauge.builder("dpsub.projections.stale", monitor, Monitor::getStaleProjections)
        .description("Projections that wait for a rebuild")
        .register(registry);
    count(
        registry,
        "fallbacks",
        "Rewrites that failed, so that the original ran",
        Monitor::getFallbacks);
    count(
        registry, "guards.passed", "Winners that passed their deadline", Monitor::getGuardsPassed);
    count(
        registry,
        "rescues",
        "Originals that were cancelled for a faster plan",
        Monitor::getRescues);
    count(registry, "trials", "Plans tried on the side connection", Monitor::getTrials);
    count(
        registry, "trials.overrun", "Trials that passed their deadline", Monitor::getTrialsOverrun);
    count(
        registry,
        "differing.answers",
        "Plans that gave another answer",
        Monitor::getDifferingAnswers);
    time(registry, "planning", "Time spent parsing and rewriting", Monitor::getPlanningMillis);
    time(
        registry,
        "side.connection",
        "Time spent running plans to measure them",
        Monitor::getSideConnectionMillis);
    Gauge.builder("dpsub.time.saved", monitor, it -> it.getTimeSavedMillis() / 1e3)
        .description("The originals' measured time less the time that winners took")
        .baseUnit(SECONDS)
        .register(registry);
    Gauge.builder("dpsub.enabled", monitor, it -> it.isEnabled() ? 1 : 0)
        .description("0 while the kill switch is set")
        .register(registry);
    Gauge.builder(
            "dpsub.side.connection.blocked",
            monitor,
            it -> it.getSideConnectionObstacle().isEmpty() ? 0 : 1)
        .description("1 if the latest measurement could not be made or finished")
        .register(registry);
    MultiGauge statements =
        MultiGauge.builder("dpsub.statement.time.saved")
            .description("Time saved for the statements that saved most")
            .baseUnit(SECONDS)
            .register(registry);
    refreshTags(registry, statements);
    TimerTask refresh =
        new TimerTask() {
          @Override
          public void run() {
            Faults.contain(() -> refreshTags(registry, statements));
          }
        };
    timer.schedule(refresh, period.toMillis(), period.toMillis());
  }

  /** Ends the thread that looks for new reasons and statements. */
  @Override
  public void close() {
    timer.cancel();
  }

  /** A registry tells nobody that it is about to be read, so the set of tags is kept up ahead. */
  private void refreshTags(MeterRegistry registry, MultiGauge statements) {
    byReason(registry, "left.alone", "Executions sent as written", Monitor::getLeftAloneByReason);
    byReason(
        registry,
        "not.measured",
        "Measurements not made or finished",
        Monitor::getNotMeasuredByReason);
    statements.register(
        monitor.savings().top(TOP_STATEMENTS).stream()
            .<MultiGauge.Row<?>>map(
                digest ->
                    MultiGauge.Row.of(
                        Tags.of("statement", Fingerprint.tagOf(digest)),
                        () -> monitor.savings().nanos(digest) / 1e9))
            .toList());
  }

  private void byReason(
      MeterRegistry registry,
      String name,
      String description,
      Function<Monitor, Map<String, Long>> counts) {
    for (String reason : counts.apply(monitor).keySet()) {
      String tag = reason.toLowerCase(Locale.ROOT);
      if (registry.find("dpsub." + name).tag("reason", tag).meter() == null) {
        FunctionCounter.builder(
                "dpsub." + name, monitor, it -> counts.apply(it).getOrDefault(reason, 0L))
            .description(description)
            .tag("reason", tag)
            .register(registry);
      }
    }
  }

  private void count(
      MeterRegistry registry, String name, String description, ToDoubleFunction<Monitor> value) {
    FunctionCounter.builder("dpsub." + name, monitor, value)
        .description(description)
        .register(registry);
  }

  private void time(
      MeterRegistry registry, String name, String description, ToDoubleFunction<Monitor> millis) {
    FunctionCounter.builder("dpsub." + name, monitor, it -> millis.applyAsDouble(it) / 1e3)
        .description(description)
        .baseUnit(SECONDS)
        .register(registry);
  }
}
