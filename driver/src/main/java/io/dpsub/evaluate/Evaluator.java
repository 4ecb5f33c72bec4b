package io.dpsub.evaluate;

import io.dpsub.evaluate.Findings.Difference;
import io.dpsub.evaluate.Findings.Ending;
import io.dpsub.evaluate.side.MeasuringTransaction;
import io.dpsub.rewrite.Recipe;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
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

  /** The same for a statement whose callers are waiting: a first clear winner ends the job. */
  public Findings evaluateInHaste(Job job, MeasuringTransaction transaction) {
    return evaluation(job, transaction).evaluateInHaste(job.seenAgain());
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
    ServerMeasurements server = new ServerMeasurements(job, forms, transaction, credit);

    Screening screening =
        new Screening(job.state(), forms, server, credit, job.call().serverPrepared());
    Findings found = new RescueScreening(job.state(), screening, credit, original).run();
    Standing standing = found.standing();
    Recipe winner = standing.winner();
    if (winner.isNative()) {
      return found;
    }
    List<Difference> differing = List.of();
    Findings.MeasuredForm form = null;
    Ending ending = found.ending();
    try {
      String mismatch = server.columnMismatch(winner);
      if (mismatch != null) {
        differing = List.of(new Difference(winner, mismatch, true));
        ending = Ending.ANSWER_DIFFERED;
      } else if (server.originalOutlasts(Standing.MARGIN_OVER_A_BOUND * standing.winnerNanos())) {
        form = new Findings.MeasuredForm(forms.of(winner).orElseThrow().form().shape(), -1);
      } else {
        // The running original was only stalled.
        ending = Ending.DISCARDED;
      }
    } catch (SQLException e) {
      ending = Ending.INTERRUPTED;
    }
    return new Findings(
        form == null ? standing.withoutWinner() : standing,
        form,
        differing,
        credit.spent(),
        0,
        ending);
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
    Tried run;
    try (Measurements.Runs runs = server.open(Recipe.NATIVE, 0)) {
      run = runs.run(longestRun);
      // A short first run is mostly a cold cache.
      run = run.finished() && run.nanos() < 1e9 ? runs.run(longestRun) : run;
    }
    if (run.result() == Tried.Result.OUT) {
      // Screening keeps the error.
      server.screen(Recipe.NATIVE, longestRun);
      throw server.failure();
    }
    return Standing.ofOriginal(run.nanos(), run.finished());
  }

  private Evaluation evaluation(Job job, MeasuringTransaction transaction) {
    Duration remaining = transaction.remaining();
    long lasts = remaining.toDays() > 0 ? Long.MAX_VALUE : remaining.toNanos();
    Credit credit = new Credit(clock, Math.min(job.creditNanos(), lasts));
    Forms forms = new Forms(job);
    ServerMeasurements plain = new ServerMeasurements(job, forms, transaction, credit);
    Measurements server = job.statement().isSharded() ? new ShardMeasurements(plain, job) : plain;
    SearchState state = job.state();

    return new Evaluation(
        new Screening(state, forms, server, credit, job.call().serverPrepared()),
        new Confirmation(
            new Ranking(
                job.standing(), job.rows(), state, job.statement().traits().needsEqualAnswer()),
            state,
            server,
            new Costs(credit, Math.min(longestRun, transaction.longestRun().toNanos()))));
  }
}
