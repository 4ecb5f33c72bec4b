package io.dpsub.advisor;

import io.dpsub.advisor.learn.History;
import io.dpsub.advisor.learn.PlanKey;
import io.dpsub.advisor.learn.Situation;
import io.dpsub.monitor.Faults;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.StatementText;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** What auto mode does for one connection behind its back: parsing, searching and storing. */
final class Homework {
  static final Background BACKGROUND = new Background();

  /** From then on a statement is worth connecting for after its own connection has closed. */
  private static final int SLOW_RUNS_TO_OUTLIVE = 3;

  private final Database database;
  private final Map<Dossier, StatementText> unsynced = new ConcurrentHashMap<>(2);

  Homework(Database database) {
    this.database = database;
  }

  /** Reads a lesson's text, and goes on with it if it can be ordered. */
  void read(Lesson lesson, Consumer<OrderableStatement> then) {
    BACKGROUND.submit(
        lesson.execution.text(),
        () -> {
          if (readPatiently(lesson) instanceof OrderableStatement statement) {
            lesson.dossier.noticeTables(statement);
            then.accept(statement);
            if (lesson.dossier.needsAttention()) {
              attend(lesson, statement);
            }
          }
        });
  }

  void attendIfNeeded(Lesson lesson, OrderableStatement statement) {
    Dossier dossier = lesson.dossier;
    if (!dossier.needsAttention()
        || dossier.attended.get()
        || !dossier.attended.compareAndSet(false, true)) {
      return;
    }
    Runnable work =
        () -> {
          dossier.attended.set(false);
          try {
            attend(lesson, statement);
          } finally {
            if (!dossier.attended.get()) {
              unsynced.remove(dossier);
            }
          }
        };
    unsynced.put(dossier, lesson.execution.text());
    if (!BACKGROUND.submit(lesson.execution.text(), work)) {
      unsynced.remove(dossier);
      dossier.attended.set(false);
    }
  }

  /** Stores what is still queued, since the JVM may end before the daemon thread gets to it. */
  void finish() {
    unsynced.forEach((dossier, text) -> Faults.contain(() -> dossier.syncWithFile(text)));
  }

  private OldReading readPatiently(Lesson lesson) {
    Screening screening = lesson.dossier.screening;
    OldReading reading =
        database.isClosed()
            ? OldReading.Refused.because(Reason.CATALOG_UNAVAILABLE)
            : read(database, lesson);
    // An application without a pool closes its connection before we start, or while we read.
    if (CachedStatement.isUnavailable(reading) && database.isClosed()) {
      if (screening.slowRuns() < SLOW_RUNS_TO_OUTLIVE) {
        return reading;
      }
      try (Database reopened = database.reopen()) {
        reading = read(reopened, lesson);
      }
    }
    screening.wasRead(reading);
    return reading;
  }

  private static OldReading read(Database open, Lesson lesson) {
    return Faults.orElse(
        OldReading.Refused.because(Reason.INTERNAL_ERROR),
        () -> open.read(lesson.cached, Database.PATIENCE));
  }

  private void attend(Lesson lesson, OrderableStatement statement) {
    Situation situation = lesson.situation(statement);
    History history = lesson.dossier.history;
    if (history.takeSearch(situation)) {
      Set<Object> effects = new HashSet<>();
      List<PlanKey> plans = new ArrayList<>(history.winners());
      plans.addAll(statement.candidates(database.inputs(lesson.execution, lesson.options)));
      plans.removeIf(
          plan ->
              !effects.add(PlanKeys.effect(plan))
                  || lesson.dossier.isRejected(plan)
                  || database.isRetired(statement, plan)
                  // Written out now, so that no caller has to.
                  || statement.rewriting(plan, lesson.execution).isEmpty());
      history.offer(situation.sizeClass(), plans);
    }
    lesson.dossier.syncWithFile(lesson.execution.text());
  }
}
