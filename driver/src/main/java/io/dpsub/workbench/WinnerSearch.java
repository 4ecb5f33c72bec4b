package io.dpsub.workbench;

import io.dpsub.advisor.history.ObservedRun;
import io.dpsub.advisor.store.StoredStatement;
import io.dpsub.advisor.store.StoredVerdict;
import io.dpsub.evaluate.Call;
import io.dpsub.evaluate.Evaluator;
import io.dpsub.evaluate.Findings;
import io.dpsub.evaluate.Findings.Ending;
import io.dpsub.evaluate.Job;
import io.dpsub.evaluate.SearchState;
import io.dpsub.evaluate.Standing;
import io.dpsub.evaluate.Tried;
import io.dpsub.evaluate.side.MeasuringTransaction;
import io.dpsub.optimizer.Optimizable;
import io.dpsub.optimizer.Reading;
import io.dpsub.rewrite.Recipe;
import io.dpsub.sql.text.Reason;
import io.dpsub.workbench.TuneResult.Status;
import io.dpsub.workbench.workload.WorkloadQuery;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Has the evaluator find the winner for one way of running a statement: plain or prepared. */
final class WinnerSearch {
  /** Jobs in a row that may end without progress. */
  private static final int MOST_SETBACKS = 3;

  final SearchState state = new SearchState(List.of());
  Standing standing = Standing.ofOriginal(0, true);
  Findings.MeasuredForm form = new Findings.MeasuredForm("", StoredVerdict.UNKNOWN_SIZE);
  long slowestOriginal;

  /** Whether more time would find nothing more. */
  boolean over;

  /** Whether the first clear winner ends the search. */
  boolean hurries;

  private final Workbench bench;
  private final boolean prepared;
  private final Duration cap;
  private final Allowance budget;
  private final StoredStatement stored;

  /** Hears of another answer, which ends the search. */
  private final Consumer<Findings.Difference> differed;

  WinnerSearch(
      Workbench bench,
      boolean prepared,
      Duration cap,
      Allowance budget,
      StoredStatement stored,
      Consumer<Findings.Difference> differed) {
    this.bench = bench;
    this.prepared = prepared;
    this.cap = cap;
    this.budget = budget;
    this.stored = stored;
    this.differed = differed;
  }

  static Optimizable read(Workbench bench, WorkloadQuery query, boolean prepared) throws NotTuned {
    Reading reading = bench.read(query.text(prepared));
    Reading.Refused refused =
        reading instanceof Optimizable statement
            ? statement.obstacle(0)
            : (Reading.Refused) reading;
    if (refused != null) {
      boolean broken = refused.reason() == Reason.CATALOG_UNAVAILABLE;
      throw new NotTuned(broken ? Status.FAILED : Status.LEFT_ALONE, refused.message());
    }
    if (!((Optimizable) reading).traits().measurable()) {
      throw new NotTuned(
          Status.LEFT_ALONE, "it reaches a foreign table or a function that may swallow a cancel");
    }
    return (Optimizable) reading;
  }

  /**
   * Searches on one query's values, and goes on with that if called again.
   *
   * @param share the time for searching; a confirmation may go on into the whole budget
   * @param capped whether the original is known to pass the cap
   */
  void search(WorkloadQuery query, Allowance share, boolean capped) throws SQLException, NotTuned {
    if (standing.originalNanos() == 0) {
      standing = capped ? Standing.ofOriginal(cap.toNanos(), false) : timeOriginal(query, state);
    }
    over = standing.originalNanos() < ObservedRun.SLOW_NANOS;
    if (over) {
      return;
    }
    long credit = share.left();
    for (int setbacks = 0; setbacks < MOST_SETBACKS; ) {
      List<Tried> before = state.tried();
      Findings findings = run(job(query, state, standing, credit), false);
      standing = findings.standing();
      form = Objects.requireNonNullElse(findings.form(), form);
      Ending ending = findings.ending();
      boolean served = !standing.winner().isNative() && standing.compared();
      over = ending == Ending.NOTHING_LEFT;
      if (over || (served && (hurries || ending == Ending.OUT_OF_CREDIT))) {
        return;
      }
      credit = Math.max(share.left(), findings.wantedNanos() * 5 / 4);
      if (credit <= 0 || findings.wantedNanos() > budget.left()) {
        break;
      }
      if (ending == Ending.DISCARDED && standing.winner().isNative()) {
        standing = timeOriginal(query, new SearchState(List.of()));
      }
      setbacks = share.lasts() && !state.tried().equals(before) ? 0 : setbacks + 1;
    }
    if (standing.winner().isNative()) {
      throw share.lasts()
          ? new NotTuned(Status.FAILED, "its measurements were interrupted, or did not agree")
          : NotTuned.outOfTime();
    }
  }

  /** Holds the winner against the original on another query's values. */
  void recheck(WorkloadQuery query) throws SQLException, NotTuned {
    Recipe winner = standing.winner();
    if (winner.isNative() || !budget.lasts()) {
      return;
    }
    SearchState own = new SearchState(List.of());
    Standing original = timeOriginal(query, own);
    Standing asked = original.wonBy(winner, standing.winnerNanos(), false);
    if (read(bench, query, prepared).apply(winner, query.values(), 0).isPresent()) {
      Standing found = run(job(query, own, asked, budget.left()), true).standing();
      standing =
          found.winner().isNative()
              ? standing.withoutWinner()
              : standing.withComparison(standing.compared() || found.compared());
    }
  }

  private Standing timeOriginal(WorkloadQuery query, SearchState into)
      throws SQLException, NotTuned {
    Duration limit = Duration.ofNanos(Math.max(1, Math.min(cap.toNanos(), budget.left())));
    Job job = job(query, into, standing, 0);
    try (MeasuringTransaction transaction =
        bench.beginMeasuring(job.statement().tables(), budget)) {
      Standing timed = new Evaluator(System::nanoTime, limit).timeOriginal(job, transaction);
      if (!timed.originalFinished() && !limit.equals(cap)) {
        throw NotTuned.outOfTime();
      }
      slowestOriginal = Math.max(slowestOriginal, timed.originalNanos());
      return timed;
    }
  }

  private Findings run(Job job, boolean recheck) throws SQLException, NotTuned {
    Evaluator evaluator = new Evaluator(System::nanoTime, cap);
    try (MeasuringTransaction transaction =
        bench.beginMeasuring(job.statement().tables(), budget)) {
      Findings findings =
          recheck
              ? evaluator.recheck(job, transaction)
              : hurries
                  ? evaluator.evaluateInHaste(job, transaction)
                  : evaluator.evaluate(job, transaction);
      findings.differing().forEach(differed);
      if (!findings.differing().isEmpty()) {
        throw new NotTuned(Status.DIFFERENT_ANSWER, findings.differing().get(0).detail());
      }
      return findings;
    }
  }

  private Job job(WorkloadQuery query, SearchState into, Standing from, long creditNanos)
      throws NotTuned {
    return new Job(
        read(bench, query, prepared),
        bench.inputs(query),
        bench.pinMethod(),
        Call.of(query.values(), prepared),
        from,
        -1,
        stored.verdicts().stream().map(StoredVerdict::winner).toList(),
        Stream.concat(stored.rejected().stream(), stored.retired().stream())
            .collect(Collectors.toSet()),
        stored.barred()::covers,
        into,
        creditNanos,
        true);
  }
}
