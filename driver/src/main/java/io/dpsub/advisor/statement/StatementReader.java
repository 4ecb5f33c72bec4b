package io.dpsub.advisor.statement;

import io.dpsub.advisor.store.StatementId;
import io.dpsub.config.Options;
import io.dpsub.monitor.Faults;
import io.dpsub.monitor.Monitor;
import io.dpsub.optimizer.Optimizable;
import io.dpsub.optimizer.Optimizer;
import io.dpsub.optimizer.Reading;
import io.dpsub.plan.planner.PlanInputs;
import io.dpsub.sql.text.Fingerprint;
import io.dpsub.sql.text.Reason;
import io.dpsub.stats.Catalog;
import io.dpsub.stats.CatalogUnavailableException;
import io.dpsub.stats.DatabaseIdentity;
import io.dpsub.stats.Table;
import io.dpsub.stats.collect.StatisticsCollector;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Reads the statements of one database against its catalog, each text once. Thread-safe. */
public final class StatementReader {
  /** How long a look-up in the catalog may take when somebody has chosen to wait for it. */
  public static final Duration PATIENCE = Duration.ofSeconds(5);

  private static final long IMPATIENT_NANOS = Duration.ofSeconds(30).toNanos();
  private static final long BETWEEN_LOOKS_AT_THE_CALLER = 10_000_000;

  private final DatabaseIdentity database;
  private final ParseCache cache;
  private final ThreadPoolExecutor readers;
  private final AtomicBoolean readingAhead = new AtomicBoolean();
  private volatile long patientFrom = System.nanoTime();

  public StatementReader(DatabaseIdentity database, ParseCache cache, ThreadPoolExecutor readers) {
    this.database = database;
    this.cache = cache;
    this.readers = readers;
  }

  /** What a search for this execution depends on. */
  public static PlanInputs inputs(Execution execution, StatisticsCollector statistics) {
    Options options = execution.options();
    return new PlanInputs(
        execution.call().values(),
        options.strategy(),
        options.exhaustiveLimit(),
        options.planningBudget(),
        statistics.samples(execution.session().context()),
        Map.of());
  }

  public StatementId id(Execution execution) {
    ParsedText known = cache.get(database, execution);
    return known != null
        ? known.id()
        : new StatementId(Fingerprint.of(execution.text()).digest(), execution.session().context());
  }

  /** Null if it was never read, or the catalog has changed since. */
  public @Nullable ParsedText cached(Execution execution, StatisticsCollector statistics) {
    ParsedText known = cache.get(database, execution);
    return known != null && known.generation() == statistics.generation() ? known : null;
  }

  /** What a reading would take now beyond its usual time, as in a new JVM. */
  public long startUpNanos() {
    return cache.startUpNanos();
  }

  /** Reads on this thread, which must be one of ours. */
  public ParsedText read(Execution execution, StatisticsCollector statistics) {
    ParsedText known = cached(execution, statistics);
    return known != null ? known : read(execution, statistics, PATIENCE);
  }

  /**
   * Reads for a caller. What takes too long goes on in the background, and serves a later call.
   *
   * @param nanosLeft asked again and again, since the caller may cancel
   */
  public ParsedText readWithin(
      Execution execution, StatisticsCollector statistics, LongSupplier nanosLeft) {
    long start = System.nanoTime();
    // A catalog that hangs must not hold up every statement.
    boolean impatient = start - patientFrom < 0;
    if (startUpNanos() == 0 || impatient) {
      ParsedText fromMemory = read(execution, statistics, Duration.ZERO);
      if (impatient || !isUnavailable(fromMemory.reading())) {
        return fromMemory;
      }
    }
    FutureTask<ParsedText> task = new FutureTask<>(() -> read(execution, statistics));
    try {
      readers.execute(task);
      return await(task, nanosLeft).orElseGet(() -> unavailable(execution));
    } finally {
      // Only a waiting caller keeps a text in the queue, which bounds that.
      readers.remove(task);
    }
  }

  /** Starts reading a text for a later call, unless one is being read for that already. */
  public void readAhead(Execution execution, StatisticsCollector statistics) {
    if (readingAhead.compareAndSet(false, true)) {
      readers.execute(
          () -> {
            Faults.contain(() -> read(execution, statistics));
            readingAhead.set(false);
          });
    }
  }

  /** Reads with no cache, from the server where it answers in time. For what a user is shown. */
  public Reading readAnew(Execution execution, StatisticsCollector statistics, Duration wait) {
    return parse(execution, statistics.currentCatalog(execution.session().context(), wait));
  }

  private static Optional<ParsedText> await(Future<ParsedText> task, LongSupplier nanosLeft) {
    for (long left = nanosLeft.getAsLong(); left > 0; left = nanosLeft.getAsLong()) {
      try {
        return Optional.of(
            task.get(Math.min(left, BETWEEN_LOOKS_AT_THE_CALLER), TimeUnit.NANOSECONDS));
      } catch (TimeoutException notYet) {
        // The caller may have time left.
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        break;
      } catch (ExecutionException e) {
        throw new IllegalStateException(e);
      }
    }
    return Optional.empty();
  }

  private ParsedText read(Execution execution, StatisticsCollector statistics, Duration wait) {
    long generation = statistics.generation();
    long start = System.nanoTime();
    Reading reading = parse(execution, statistics.catalog(execution.session().context(), wait));
    ParsedText read = new ParsedText(id(execution), execution.text(), reading, generation);
    if (!isUnavailable(reading)) {
      cache.put(database, execution, read);
      if (reading instanceof Optimizable statement) {
        for (Table table : statement.tables()) {
          Monitor.global()
              .noteStaleProjections(
                  List.of(database, table.schema(), table.name()),
                  table.projections().stream().filter(each -> !each.fresh()).count());
        }
      }
    } else if (System.nanoTime() - start >= PATIENCE.toNanos()) {
      patientFrom = System.nanoTime() + IMPATIENT_NANOS;
    }
    return read;
  }

  private static Reading parse(Execution execution, Catalog catalog) {
    long start = System.nanoTime();
    Reading reading =
        Faults.orElse(
            new Reading.Refused(Reason.INTERNAL_ERROR),
            () -> {
              try {
                return Optimizer.read(execution.text(), catalog, execution.options());
              } catch (CatalogUnavailableException e) {
                return new Reading.Refused(Reason.CATALOG_UNAVAILABLE);
              }
            });
    Monitor.global().addPlanningTime(System.nanoTime() - start);
    return reading;
  }

  private ParsedText unavailable(Execution execution) {
    return new ParsedText(
        id(execution), execution.text(), new Reading.Refused(Reason.CATALOG_UNAVAILABLE), -1);
  }

  public static boolean isUnavailable(Reading reading) {
    return reading instanceof Reading.Refused refused
        && refused.reason() == Reason.CATALOG_UNAVAILABLE;
  }
}
