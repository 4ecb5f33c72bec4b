package io.dpsub.advisor;

import io.dpsub.advisor.learn.History;
import io.dpsub.advisor.learn.Pace;
import io.dpsub.advisor.learn.PlanKey;
import io.dpsub.advisor.learn.Situation;
import io.dpsub.advisor.learn.Trial;
import io.dpsub.config.Options;
import io.dpsub.monitor.Faults;
import io.dpsub.monitor.Monitor;
import io.dpsub.sql.text.Reason;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** One execution in auto mode: what it runs, and what its time teaches the statement's history. */
final class Lesson {
  private static final Advice NOT_FASTER = new Advice.LeaveAlone(Reason.NOT_MEASURED_FASTER);

  final Execution execution;
  final Options options;
  final CachedStatement cached;
  final Dossier dossier;

  private final Homework homework;
  private final Database database;
  private final History history;
  private final Preparation preparation;

  /** Our own time on a text that was new. It counts against the rewrite that it was spent on. */
  private long overhead;

  Lesson(
      Homework homework,
      Database database,
      Execution execution,
      Options options,
      CachedStatement cached,
      Dossier dossier) {
    this.homework = homework;
    this.database = database;
    this.execution = execution;
    this.options = options;
    this.cached = cached;
    this.dossier = dossier;
    history = dossier.history;
    preparation = Preparation.of(execution);
  }

  /** The reading is null if the text is new, or the catalog has changed. */
  Advice advise(@Nullable OldReading known) {
    Stage.CHOICE.enter();
    long start = System.nanoTime();
    boolean quick = known == null && dossier.screening.quickToRead();
    OldReading reading = known == null ? readIfItPays() : known;
    if (reading == null || CachedStatement.isUnavailable(reading)) {
      return unclassified(false);
    }
    if (reading instanceof OldReading.Refused refused) {
      return new Advice.LeaveAlone(refused.why().reason());
    }
    OrderableStatement statement = (OrderableStatement) reading;
    Reason obstacle = statement.obstacle(execution);
    if (obstacle != null) {
      return new Advice.LeaveAlone(obstacle);
    }
    if (!execution.parameters().isEmpty() && !dossier.hasSomethingToRun(execution)) {
      return unclassified(true);
    }
    dossier.noticeTables(statement);
    Situation situation = situation(statement);
    Advice trial = execution.streamed() ? null : trial(statement, situation);
    Advice advice = trial == null ? incumbent(statement, situation) : trial;
    if (quick) {
      overhead = System.nanoTime() - start;
      if (!(advice instanceof Advice.Rewrite)) {
        history.charge(overhead);
      }
    }
    return advice;
  }

  Situation situation(OrderableStatement statement) {
    return new Situation(statement.sizeClass(execution), preparation.prepared());
  }

  private @Nullable OldReading readIfItPays() {
    Screening screening = dossier.screening;
    boolean waits = screening.worthWaitingFor();
    if (!waits && !(screening.quickToRead() && dossier.hasSomethingToRun(execution))) {
      return null;
    }
    OldReading reading = database.read(cached, waits ? Database.PATIENCE : Duration.ZERO);
    screening.wasRead(reading);
    if (CachedStatement.isUnavailable(reading)) {
      homework.read(this, statement -> {});
    }
    return reading;
  }

  /** Runs the original, and leaves it to the background to find out whose time that was. */
  private Advice unclassified(boolean knownText) {
    Reason reason = knownText ? Reason.NOT_MEASURED_FASTER : dossier.screening.likelyReason();
    if (execution.streamed()) {
      if (history.hasWinner()) {
        homework.read(this, statement -> {});
      }
      return new Advice.LeaveAlone(reason);
    }
    int earlier = preparation.count(PlanKey.NATIVE, true);
    Report report =
        timing(
            preparation.pace(earlier),
            (nanos, pace) -> {
              history.ranUnclassified(nanos);
              if (dossier.screening.samples(nanos, knownText)) {
                homework.read(this, read -> history.classified(situation(read), nanos, pace));
              }
            });
    return new OriginalRun(reason, report, preparation.prepared() && earlier == 0);
  }

  private Advice incumbent(OrderableStatement statement, Situation situation) {
    Rewriting winner = usable(statement, situation, history.incumbent(situation), false);
    if (execution.streamed()) {
      // Most of its work happens in later fetches, so its time says nothing.
      homework.attendIfNeeded(this, statement);
      return winner == null
          ? NOT_FASTER
          : new RewrittenRun(database, statement, winner, 0, Report.IGNORED, false);
    }
    PlanKey plan = winner == null ? PlanKey.NATIVE : winner.plan();
    int earlier = preparation.count(plan, winner == null);
    Report report =
        timing(
            preparation.pace(earlier),
            (nanos, pace) -> {
              long own = winner == null ? 0 : overhead;
              Monitor.global().addTimeSaved(history.ran(situation, plan, nanos + own, pace));
              homework.attendIfNeeded(this, statement);
            });
    return winner == null
        ? new OriginalRun(
            Reason.NOT_MEASURED_FASTER, report, preparation.prepared() && earlier == 0)
        : new RewrittenRun(database, statement, winner, 0, report, preparation.prepared());
  }

  private @Nullable Advice trial(OrderableStatement statement, Situation situation) {
    Trial trial =
        history.startTrial(
            situation, execution.timeout(), execution.preparable(), System.nanoTime());
    if (trial == null) {
      return null;
    }
    Rewriting candidate =
        Faults.orElse(
                Optional.<Rewriting>empty(),
                () -> Optional.ofNullable(usable(statement, situation, trial.plan(), true)))
            .orElse(null);
    if (candidate == null) {
      trial.lost(0);
      return null;
    }
    Pace pace = preparation.pace(preparation.count(trial.plan(), false));
    Report report =
        new Report() {
          @Override
          public void completed(long nanos) {
            Monitor.global().addTimeSaved(trial.completed(nanos + overhead, pace));
            homework.attendIfNeeded(Lesson.this, statement);
          }

          @Override
          public void timedOut(long nanos) {
            trial.abandoned();
          }

          @Override
          public void abandoned() {
            trial.abandoned();
          }

          @Override
          public Advice overran(long nanos) {
            trial.lost(nanos + overhead);
            return incumbent(statement, situation);
          }

          @Override
          public void failed() {
            trial.lost(trial.deadlineMillis() * 1_000_000L);
          }
        };
    return new RewrittenRun(
        database, statement, candidate, trial.deadlineMillis(), report, preparation.prepared());
  }

  /** Null for the original. A plan that is retired, or no longer fits, leaves the history. */
  private @Nullable Rewriting usable(
      OrderableStatement statement, Situation situation, PlanKey plan, boolean onTrial) {
    if (plan.isNative() && !onTrial) {
      return null;
    }
    Rewriting rewriting =
        database.isRetired(statement, plan)
            ? null
            : statement.rewriting(plan, situation.sizeClass(), execution.parameters()).orElse(null);
    if (rewriting == null) {
      history.withdraw(plan);
    }
    return rewriting;
  }

  private static Report timing(Pace pace, BiConsumer<Long, Pace> ran) {
    return new Report() {
      @Override
      public void completed(long nanos) {
        ran.accept(nanos, pace);
      }

      @Override
      public void timedOut(long nanos) {
        ran.accept(nanos, Pace.CUT_SHORT);
      }
    };
  }
}
