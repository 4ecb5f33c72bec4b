package io.dpsub.advisor;

import io.dpsub.advisor.history.HistoryCache;
import io.dpsub.advisor.history.ObservedRun;
import io.dpsub.advisor.learn.Learner;
import io.dpsub.advisor.learn.LearningThreads;
import io.dpsub.advisor.learn.RunSlot;
import io.dpsub.advisor.learn.WatchedRun;
import io.dpsub.advisor.statement.Execution;
import io.dpsub.advisor.statement.ParseCache;
import io.dpsub.advisor.statement.ParsedText;
import io.dpsub.advisor.statement.StatementReader;
import io.dpsub.config.Mode;
import io.dpsub.config.Options;
import io.dpsub.monitor.Faults;
import io.dpsub.monitor.Monitor;
import io.dpsub.optimizer.Optimizable;
import io.dpsub.optimizer.Reading;
import io.dpsub.plan.planner.PlanInputs;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.StatementText;
import io.dpsub.stats.BackgroundThreads;
import io.dpsub.stats.ConnectionSource;
import io.dpsub.stats.DatabaseIdentity;
import io.dpsub.stats.Witness;
import io.dpsub.stats.collect.Resident;
import io.dpsub.stats.collect.StatisticsCollector;
import java.time.Duration;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One connection's, or one wrapped data source's, way to the advice for its statements. What was
 * read and measured is shared by all advisors of the JVM, and outlasts them. Thread-safe.
 */
public final class Advisor implements AutoCloseable {
  private static final Advice AFTER_A_FAULT = new Advice.LeaveAlone(Reason.INTERNAL_ERROR);
  private static final Duration SHUTDOWN_WAIT = Duration.ofSeconds(15);
  private static Knowledge.@Nullable Shared shared;

  private final Options options;
  private final StatisticsCollector statistics;
  private final Knowledge database;
  private final Chooser chooser;

  private Advisor(Options options, StatisticsCollector statistics, Knowledge database) {
    this.options = options;
    this.statistics = statistics;
    this.database = database;
    chooser = new Chooser(this, database.histories(), database.readings(), statistics);
  }

  /** Connects to nothing until a statement needs it. */
  public static Advisor open(DatabaseIdentity identity, ConnectionSource source, Options options) {
    StatisticsCollector statistics = StatisticsCollector.open(identity, source, options.stateDir());
    return new Advisor(options, statistics, Knowledge.of(statistics, identity, options, shared()));
  }

  private static synchronized Knowledge.Shared shared() {
    if (shared == null) {
      shared = new Knowledge.Shared(new LearningThreads(), new HistoryCache(), new ParseCache());
    }
    return shared;
  }

  /** Loads the code that the first slow statement of a JVM would otherwise wait for. */
  public static void warmUp() {
    shared().parsed().warmUp();
  }

  /** Ends every database and the background threads, and forgets all that is not stored. */
  public static void shutDownAll() {
    Knowledge.Shared ending;
    synchronized (Advisor.class) {
      ending = shared;
      shared = null;
    }
    StatisticsCollector.shutDownAll();
    if (ending != null) {
      ending.threads().shutDown();
    }
    BackgroundThreads.awaitEnd("dpsub-", SHUTDOWN_WAIT);
  }

  /** As {@link #awaitIdle}, for every database. */
  public static boolean awaitBackgroundWork(Duration limit) throws InterruptedException {
    long end = System.nanoTime() + limit.toNanos();
    for (Resident each : StatisticsCollector.residents()) {
      if (!((Knowledge) each).learner().awaitIdle(Duration.ofNanos(end - System.nanoTime()))) {
        return false;
      }
    }
    return true;
  }

  /** Waits until the slow runs so far are measured and stored. False if the time ran out. */
  public boolean awaitIdle(Duration limit) throws InterruptedException {
    return learner().awaitIdle(limit);
  }

  /** False if a text in mode auto is certain to be sent as written. It costs next to nothing. */
  public boolean mayHaveWinner(String sql, boolean prepared, boolean standardStrings) {
    return database.histories().mayHaveWinner(sql, prepared, standardStrings);
  }

  /** The mode for a text: the kill switch beats its comment, and that the options. */
  public Mode mode(StatementText text) {
    if (!Monitor.global().isEnabled()) {
      return Mode.OFF;
    }
    return switch (text.directive()) {
      case NONE -> options.mode();
      case OFF -> Mode.OFF;
      case ALWAYS -> Mode.ALWAYS;
    };
  }

  /**
   * Says what to send. It never throws.
   *
   * @param millisLeft of the caller's timeout; 0 once it has cancelled
   */
  public Advice advise(Execution execution, LongSupplier millisLeft) {
    return Faults.orElse(
        AFTER_A_FAULT,
        () ->
            switch (mode(execution.text())) {
              case OFF -> new Advice.LeaveAlone(Reason.TURNED_OFF);
              case ALWAYS -> chooser.always(execution, millisLeft);
              case AUTO -> chooser.auto(execution, millisLeft);
            });
  }

  /** Lets a run of the original be rescued, until {@link WatchedRun#end}. */
  public WatchedRun watch(RunSlot slot, WatchedRun.Caller caller, long startNanos) {
    return learner().watch(slot, caller, startNanos);
  }

  /** Takes note of a run of the original, and says whether it is slow enough to be reported. */
  public boolean isSlow(String sql, boolean prepared, long nanos) {
    if (nanos >= ObservedRun.SLOW_NANOS) {
      return !learner().ignores(nanos) && !database.quickTexts().excuses(sql, prepared, nanos);
    }
    database.quickTexts().ranQuickly(sql, prepared, nanos);
    return false;
  }

  /** Hands over a slow run of the original, and says why it was not rewritten. It never throws. */
  public Reason report(Execution execution, ObservedRun run) {
    return Faults.orElse(
        Reason.INTERNAL_ERROR,
        () -> {
          StatementText text = execution.text();
          if (!database
              .quickTexts()
              .isStall(text.original(), text.prepared(), execution.valuesHash(), run.nanos())) {
            learner().report(execution, run);
          }
          ParsedText read = database.readings().cached(execution, statistics);
          if (read != null) {
            maintain(read);
          }
          Reading.Refused refusal = read == null ? null : read.refusal(execution);
          return refusal == null ? Reason.NOT_MEASURED_FASTER : refusal.reason();
        });
  }

  /** Reads a statement anew, for a user to see. */
  public Reading read(Execution execution, LongSupplier millisLeft) {
    Duration wait = Chooser.patience(execution, StatementReader.PATIENCE.toNanos(), millisLeft);
    return database.readings().readAnew(execution, statistics, wait);
  }

  /** What a search for this execution depends on. */
  public PlanInputs inputs(Execution execution) {
    return StatementReader.inputs(execution, statistics);
  }

  /** What would run for this execution now. It waits for the catalog, and never throws. */
  public Current current(Execution execution, LongSupplier millisLeft) {
    return Faults.orElse(
        Current.ORIGINAL,
        () ->
            switch (mode(execution.text())) {
              case OFF -> Current.original("mode off", true);
              case ALWAYS ->
                  chooser.always(execution, millisLeft) instanceof Rewrite rewrite
                      ? Current.rewrite(rewrite.form(), "mode always", true)
                      : Current.ORIGINAL;
              case AUTO -> new CurrentVerdict(chooser, learner()).find(execution, millisLeft);
            });
  }

  /** The catalog may have changed, as after DDL or ANALYZE. */
  public void invalidate() {
    statistics.invalidate();
  }

  void maintain(ParsedText read) {
    if (read.reading() instanceof Optimizable statement) {
      statistics.maintain(statement.tables());
    }
  }

  boolean confirms(Set<Witness> witnesses, Duration wait) {
    return statistics.confirms(witnesses, wait);
  }

  Learner learner() {
    return database.learner();
  }

  @Override
  public void close() {
    statistics.close();
  }
}
