package io.dpsub.advisor;

import io.dpsub.advisor.store.PlanStore;
import io.dpsub.config.Mode;
import io.dpsub.config.Options;
import io.dpsub.monitor.Faults;
import io.dpsub.monitor.Monitor;
import io.dpsub.plan.planner.PlanInputs;
import io.dpsub.sql.Analysis;
import io.dpsub.sql.text.Reason;
import io.dpsub.stats.ConnectionSource;
import io.dpsub.stats.DatabaseIdentity;
import java.time.Duration;

/**
 * One connection's way to the advice for its statements. What was read and measured is shared by
 * all advisors of the JVM, and outlasts them.
 */
public final class Advisor implements AutoCloseable {
  static final Advice AFTER_A_FAULT = new Advice.LeaveAlone(Reason.INTERNAL_ERROR);

  private final Monitor monitor = Monitor.global();
  private final Database database;
  private final Homework homework;
  private final PlanStore store;

  private Advisor(Database database, PlanStore store) {
    this.database = database;
    this.store = store;
    homework = new Homework(database);
  }

  /** Reads nothing and connects to nothing until a statement needs it. */
  public static Advisor open(DatabaseIdentity identity, ConnectionSource source, Options options) {
    return new Advisor(
        new Database(identity, source, options.stateDir()),
        PlanStore.of(options.stateDir(), identity));
  }

  /** Loads the code that the first join of a JVM would otherwise wait for. It connects nowhere. */
  public static void warmUp(Options options) {
    Faults.contain(() -> Rehearsal.run(options));
  }

  /** Ends the background thread, and forgets all that is not stored. */
  public static void shutDownAll() {
    try {
      Homework.BACKGROUND.shutDown();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    CachedStatement.forgetAll();
    Dossier.forgetAll();
    Database.forgetAll();
  }

  /** Waits for the parsing, searching and storing that is queued. False if the time ran out. */
  public static boolean awaitBackgroundWork(Duration limit) throws InterruptedException {
    return Homework.BACKGROUND.awaitIdle(limit);
  }

  /** Says what to send, and counts the execution. It never throws. */
  public Advice advise(Execution execution, Options options) {
    Advice advice = Faults.orElse(AFTER_A_FAULT, () -> choose(execution, options));
    if (advice instanceof RewrittenRun run) {
      monitor.countRewritten(run.rewriting.reordered(), run.deadlineMillis() > 0);
    } else if (advice instanceof Advice.Unchanged unchanged) {
      monitor.countLeftAlone(unchanged.reason());
    }
    return advice;
  }

  /** Whether the next runs of a text that was left alone may go by unseen. It never throws. */
  public boolean canSpare(Execution execution, Options options) {
    return Faults.orElse(
        false,
        () ->
            mode(execution, options.mode()) == Mode.AUTO
                && !Dossier.of(store, database.lookUp(execution, options).id())
                    .hasSomethingToRun(execution));
  }

  /** Says what {@code always} would send and why, and what the mode runs now. It never throws. */
  public Explanation explain(Execution execution, Options options) {
    return Faults.orElse(
        Explanation.leftAlone(new Analysis.Unchanged(Reason.INTERNAL_ERROR, "")),
        () -> {
          if (mode(execution, Mode.ALWAYS) == Mode.OFF) {
            return Explanation.leftAlone(new Analysis.Unchanged(Reason.TURNED_OFF, ""));
          }
          OldReading reading = read(execution, options);
          return reading instanceof OrderableStatement statement
              ? new Explainer(database, store, statement, execution)
                  .explain(inputs(execution, options), mode(execution, options.mode()))
              : Explanation.leftAlone(((OldReading.Refused) reading).why());
        });
  }

  /** Parses a statement and looks its names up, waiting for the catalog if need be. */
  public OldReading read(Execution execution, Options options) {
    return database.read(database.lookUp(execution, options), Database.PATIENCE);
  }

  /** What a search for this execution depends on. */
  public PlanInputs inputs(Execution execution, Options options) {
    return database.inputs(execution, options);
  }

  /** The catalog may have changed, as after DDL or ANALYZE. */
  public void invalidate() {
    database.invalidate();
  }

  @Override
  public void close() {
    database.close();
    homework.finish();
  }

  private Advice choose(Execution execution, Options options) {
    return switch (mode(execution, options.mode())) {
      case OFF -> new Advice.LeaveAlone(Reason.TURNED_OFF);
      case ALWAYS -> always(execution, options);
      case AUTO -> auto(execution, options);
    };
  }

  private Mode mode(Execution execution, Mode configured) {
    if (!monitor.isEnabled()) {
      return Mode.OFF;
    }
    return switch (execution.text().directive()) {
      case NONE -> configured;
      case OFF -> Mode.OFF;
      case ALWAYS -> Mode.ALWAYS;
    };
  }

  private Advice always(Execution execution, Options options) {
    OldReading reading = read(execution, options);
    if (!(reading instanceof OrderableStatement statement)) {
      return new Advice.LeaveAlone(((OldReading.Refused) reading).why().reason());
    }
    Reason obstacle = statement.obstacle(execution);
    if (obstacle != null) {
      return new Advice.LeaveAlone(obstacle);
    }
    Rewriting best =
        statement
            .best(statement.sizeClass(execution), () -> inputs(execution, options))
            .orElse(null);
    if (best == null) {
      return new Advice.LeaveAlone(Reason.MERGED_BY_SERVER);
    }
    return database.isRetired(statement, best.plan())
        ? new Advice.LeaveAlone(Reason.RETIRED_AFTER_ERROR)
        : new RewrittenRun(database, statement, best, 0, Report.IGNORED, false);
  }

  Advice auto(Execution execution, Options options) {
    CachedStatement cached = database.lookUp(execution, options);
    OldReading known = database.known(cached);
    if (known instanceof OldReading.Refused refused) {
      return new Advice.LeaveAlone(refused.why().reason());
    }
    Dossier dossier = Dossier.of(store, cached.id());
    return new Lesson(homework, database, execution, options, cached, dossier).advise(known);
  }
}
