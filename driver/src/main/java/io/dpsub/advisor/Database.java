package io.dpsub.advisor;

import io.dpsub.advisor.learn.PlanKey;
import io.dpsub.config.Options;
import io.dpsub.plan.planner.PlanInputs;
import io.dpsub.stats.ConnectionSource;
import io.dpsub.stats.DatabaseIdentity;
import io.dpsub.stats.collect.StatisticsCollector;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One connection's view of the catalog, and of the plans that have failed against it. */
final class Database implements AutoCloseable {
  /** How long a lookup may take when somebody has chosen to wait for it. */
  static final Duration PATIENCE = Duration.ofSeconds(5);

  private static final long IMPATIENT_NANOS = Duration.ofSeconds(30).toNanos();
  private static final Logger LOG = LoggerFactory.getLogger(Database.class);
  private static final Retirements RETIREMENTS = new Retirements();

  private final DatabaseIdentity identity;
  private final ConnectionSource source;
  private final Path stateDir;
  private final StatisticsCollector statistics;
  private volatile long patientFrom = System.nanoTime();
  private volatile boolean closed;

  Database(DatabaseIdentity identity, ConnectionSource source, Path stateDir) {
    this.identity = identity;
    this.source = source;
    this.stateDir = stateDir;
    statistics = StatisticsCollector.open(identity, source, stateDir);
  }

  static void forgetAll() {
    RETIREMENTS.forgetAll();
  }

  /** Another view, which stays open when this one closes. */
  Database reopen() {
    return new Database(identity, source, stateDir);
  }

  boolean isClosed() {
    return closed;
  }

  CachedStatement lookUp(Execution execution, Options options) {
    return CachedStatement.of(identity, execution, options);
  }

  /** The cached reading, if it is up to date. */
  @Nullable OldReading known(CachedStatement statement) {
    return statement.reading(statistics.generation());
  }

  OldReading read(CachedStatement statement, Duration wait) {
    long generation = statistics.generation();
    OldReading reading = statement.reading(generation);
    if (reading != null) {
      return reading;
    }
    long start = System.nanoTime();
    Duration allowed = start - patientFrom >= 0 ? wait : Duration.ZERO;
    reading = statement.read(statistics.catalog(statement.id().session(), allowed), generation);
    long end = System.nanoTime();
    if (CachedStatement.isUnavailable(reading) && end - start >= PATIENCE.toNanos()) {
      // A catalog that hangs must not hold up every statement.
      patientFrom = end + IMPATIENT_NANOS;
    }
    return reading;
  }

  PlanInputs inputs(Execution execution, Options options) {
    return new PlanInputs(
        execution.parameters(),
        options.strategy(),
        options.exhaustiveLimit(),
        options.planningBudget(),
        statistics.samples(execution.session()),
        Map.of());
  }

  boolean isRetired(OrderableStatement statement, PlanKey plan) {
    return RETIREMENTS.isRetired(key(statement, plan), System.nanoTime());
  }

  void succeeded(OrderableStatement statement, PlanKey plan) {
    RETIREMENTS.succeeded(key(statement, plan));
  }

  /** A rewrite raised this error, and then the original ran without one. */
  void blame(OrderableStatement statement, PlanKey plan, @Nullable String sqlState) {
    RETIREMENTS.failed(key(statement, plan), sqlState, statement.generation(), System.nanoTime());
    if (!Retirements.comesFromARow(sqlState)) {
      invalidate();
    }
    LOG.debug("Plan {} of statement {} raised SQLSTATE {}", plan, statement.id(), sqlState);
  }

  void invalidate() {
    statistics.invalidate();
  }

  @Override
  public void close() {
    closed = true;
    statistics.close();
  }

  private Retirements.Key key(OrderableStatement statement, PlanKey plan) {
    return new Retirements.Key(identity, statement.id(), plan);
  }
}
