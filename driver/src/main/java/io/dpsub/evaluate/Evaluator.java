package io.dpsub.evaluate;

import io.dpsub.evaluate.side.MeasuringTransaction;
import io.dpsub.rewrite.Recipe;
import java.sql.SQLException;
import java.time.Duration;
import java.util.function.LongSupplier;

/**
 * Finds the fastest plan of a statement within a job's credit. It keeps no state of its own, and
 * what goes wrong on the server ends a job as {@link Findings.Ending#INTERRUPTED}.
 */
public final class Evaluator {
  private final LongSupplier clock;
  private final long longestRun;

  /** The clock gives nanoseconds. */
  public Evaluator(LongSupplier clock) {
    this(clock, Duration.ofDays(1));
  }

  /** An original that takes longer than the cap is not run, so no answer is compared with it. */
  public Evaluator(LongSupplier clock, Duration cap) {
    this.clock = clock;
    longestRun = cap.toNanos();
  }

  /**
   * Screens recipes, climbs from the fastest, confirms it against the plan that serves, and
   * compares their answers. A winner that is not yet compared is, once the credit covers it.
   */
  public Findings evaluate(Job job, MeasuringTransaction transaction) {
    return evaluation(job, transaction).evaluate(job.seenAgain());
  }

  /**
   * Runs the winner against the original on the job's values. It loses its place if it is slower,
   * fails, or gives another answer.
   */
  public Findings recheck(Job job, MeasuringTransaction transaction) {
    return evaluation(job, transaction).recheck();
  }

  /**
   * Screens until a plan has finished in a small part of the time that the original has run, which
   * makes it the winner, or until that run ends. The job's standing and credit do not count.
   */
  public Findings rescue(Job job, MeasuringTransaction transaction, RunningOriginal original) {
    Forms forms = new Forms(job);
    Credit credit = new Credit(clock, Long.MAX_VALUE);
    Measurements server = new ServerMeasurements(job, forms, transaction, credit);
    Screening screening =
        new Screening(job.state(), forms, server, credit, job.call().serverPrepared());
    return new RescueScreening(job.state(), screening, credit, original).run();
  }

  /**
   * Runs the original within the cap, for a caller that has not seen it run. The job's standing and
   * credit do not count.
   *
   * @throws SQLException with the original's own error, or if the run was interrupted
   */
  public Standing timeOriginal(Job job, MeasuringTransaction transaction) throws SQLException {
    ServerMeasurements server =
        new ServerMeasurements(job, new Forms(job), transaction, new Credit(clock, 0));
    // Screening comes first, since it tells whether the answer fits in memory.
    Tried run = server.screen(Recipe.NATIVE, longestRun);
    job.state().record(run);
    boolean sendingCounts = run.nanos() < 1e9 || job.state().plans.answerBytes() > 1e6;
    if (run.finished() && sendingCounts) {
      try (Measurements.Runs runs = server.open(Recipe.NATIVE, run.nanos())) {
        run = runs.run(longestRun);
      }
    }
    if (run.result() == Tried.Result.OUT) {
      throw server.failure();
    }
    return Standing.ofOriginal(run.nanos(), run.finished());
  }

  private Evaluation evaluation(Job job, MeasuringTransaction transaction) {
    Duration remaining = transaction.remaining();
    long lasts = remaining.toDays() > 0 ? Long.MAX_VALUE : remaining.toNanos();
    Credit credit = new Credit(clock, Math.min(job.creditNanos(), lasts));
    Forms forms = new Forms(job);
    Measurements server = new ServerMeasurements(job, forms, transaction, credit);
    SearchState state = job.state();
    return new Evaluation(
        new Screening(state, forms, server, credit, job.call().serverPrepared()),
        new Confirmation(
            new Ranking(job.standing(), job.rows(), state, job.statement().traits().seesSettings()),
            state,
            server,
            new Costs(credit, Math.min(longestRun, transaction.longestRun().toNanos()))));
  }
}
