package io.dpsub.cli.tune;

import io.dpsub.advisor.Execution;
import io.dpsub.advisor.OldReading;
import io.dpsub.advisor.OrderableStatement;
import io.dpsub.advisor.Rewriting;
import io.dpsub.advisor.learn.History;
import io.dpsub.advisor.learn.PlanKey;
import io.dpsub.advisor.learn.Situation;
import io.dpsub.advisor.learn.Verdict;
import io.dpsub.advisor.store.PlanStore;
import io.dpsub.advisor.store.StoredPlans;
import io.dpsub.cli.answer.Answer;
import io.dpsub.cli.answer.Comparison;
import io.dpsub.cli.explain.ServerPlan;
import io.dpsub.cli.explain.Workbench;
import io.dpsub.cli.tune.TuneResult.Status;
import io.dpsub.cli.workload.WorkloadQuery;
import io.dpsub.sql.text.Reason;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.postgresql.PGConnection;

/** Finds, verifies and stores the winners for queries that share a statement and a size class. */
final class Tuner {
  private static final int MOST_VALUES = 3;
  private static final double MOST_BYTES_AT_ONCE = 32e6;
  private static final double SHARE_FOR_EXPLORING = 0.5;

  private final Workbench bench;
  private final PlanStore store;
  private final List<WorkloadQuery> queries;
  private final String name;
  private boolean streamed;

  /** Ends the work on these queries, with nothing stored. */
  private static final class Stop extends Exception {
    private static final long serialVersionUID = 1;
    private final Status status;

    Stop(Status status, String detail) {
      super(detail);
      this.status = status;
    }
  }

  Tuner(Workbench bench, PlanStore store, List<WorkloadQuery> alike) {
    this.bench = bench;
    this.store = store;
    queries = alike.subList(0, Math.min(alike.size(), MOST_VALUES));
    name = alike.get(0).name();
  }

  /** Equal for the queries that one verdict covers. */
  static Object situationOf(Workbench bench, WorkloadQuery query) {
    Execution execution = bench.execution(query, false);
    return bench.advisor().read(execution, bench.options()) instanceof OrderableStatement statement
        ? List.of(statement.id(), statement.sizeClass(execution))
        : query;
  }

  /**
   * Call it inside a read-only transaction.
   *
   * @param share the time for finding plans; verifying them may go on into the whole budget
   */
  TuneResult tune(Allowance share, Allowance budget) throws SQLException, IOException {
    try {
      bench.validate(queries.get(0));
      Runner first = runner(queries.get(0), false);
      Exploration exploration = explore(first, share, budget);
      Map<OrderableStatement, List<Verdict>> verdicts = new LinkedHashMap<>();
      List<TuneResult.Times> times = new ArrayList<>();
      Set<PlanKey> winners = new HashSet<>();
      // Plain runs come first, because pgjdbc never stops using a statement that it has named.
      for (boolean prepared : prepares() ? List.of(false, true) : List.of(false)) {
        List<Runner> runners = new ArrayList<>();
        for (WorkloadQuery query : queries) {
          runners.add(runner(query, prepared));
        }
        Verdict verdict = race(runners, exploration.finalists(prepared), budget);
        if (!verdict.winner().isNative()) {
          winners.add(verdict.winner());
        }
        verdicts.computeIfAbsent(runners.get(0).statement(), key -> new ArrayList<>()).add(verdict);
        times.add(TuneResult.Times.of(verdict));
      }
      if (!winners.isEmpty()) {
        verify(winners, budget);
      }
      for (var stored : verdicts.entrySet()) {
        save(stored.getKey(), stored.getValue());
      }
      return new TuneResult(
          name,
          Status.TUNED,
          "",
          first.statement().id().toString(),
          exploration.plansTried(),
          times.get(0),
          times.size() > 1 ? times.get(1) : null);
    } catch (Stop stop) {
      return TuneResult.skipped(name, stop.status, Objects.toString(stop.getMessage()));
    }
  }

  private Exploration explore(Runner runner, Allowance share, Allowance budget)
      throws SQLException, Stop {
    OrderableStatement statement = runner.statement();
    Rewriting asWritten = statement.rewriting(PlanKey.NATIVE, runner.execution()).orElseThrow();
    int deadline = budget.deadline(Double.MAX_VALUE);
    ServerPlan original =
        bench
            .analyze(asWritten, runner.execution(), deadline)
            .orElseThrow(
                () ->
                    new Stop(
                        Status.OUT_OF_TIME,
                        "the original did not finish in time, so no answer could be verified"));
    streamed = original.answerBytes() > MOST_BYTES_AT_ONCE;
    Optional<StoredPlans> stored = store.read(statement.id());
    List<PlanKey> known =
        stored.stream()
            .flatMap(plans -> plans.verdicts().stream())
            .map(Verdict::winner)
            .filter(plan -> !plan.isNative())
            .toList();
    Exploration exploration =
        new Exploration(
            bench, statement, runner.execution(), share.share(SHARE_FOR_EXPLORING), original);
    exploration.run(known, stored.map(StoredPlans::rejected).orElse(List.of()));
    return exploration;
  }

  private static Verdict race(List<Runner> runners, List<PlanKey> finalists, Allowance budget)
      throws SQLException, IOException, Stop {
    Runner first = runners.get(0);
    Situation situation =
        new Situation(first.statement().sizeClass(first.execution()), first.prepared());
    Verdict verdict =
        new Race(runners, finalists, budget)
            .run(situation)
            .orElseThrow(() -> new Stop(Status.OUT_OF_TIME, "the budget ran out"));
    return verdict.nativeNanos() < History.TOO_FAST_NANOS
        ? verdict.wonBy(PlanKey.NATIVE, Verdict.Origin.TUNED)
        : verdict;
  }

  private void verify(Set<PlanKey> plans, Allowance budget) throws SQLException, IOException, Stop {
    int cap = (int) budget.cap().toMillis();
    for (WorkloadQuery query : queries) {
      Runner runner = runner(query, false);
      try (Answer expected = runner.run(PlanKey.NATIVE, cap, Answer::read).orElseThrow()) {
        for (PlanKey plan : plans) {
          try (Answer actual =
              runner
                  .run(plan, cap, Answer::read)
                  .orElseThrow(() -> new Stop(Status.FAILED, "the winner did not finish again"))) {
            requireSame(Comparison.of(expected, actual, query, bench.connection()));
          }
        }
      }
    }
  }

  private static void requireSame(Comparison comparison) throws Stop {
    if (comparison.verdict() == Comparison.Verdict.DIFFERENT) {
      throw new Stop(Status.DIFFERENT_ANSWER, comparison.detail());
    }
    if (comparison.verdict() == Comparison.Verdict.UNDECIDED) {
      throw new Stop(Status.LEFT_ALONE, "the answer cannot be verified: " + comparison.detail());
    }
  }

  private void save(OrderableStatement statement, List<Verdict> verdicts) throws IOException {
    StoredPlans blank = StoredPlans.empty(statement.id(), statement.shape());
    store.update(
        statement.id(),
        file -> Objects.requireNonNullElse(file, blank).keepingPins(verdicts).revised());
  }

  private Runner runner(WorkloadQuery query, boolean prepared) throws Stop {
    Execution execution = bench.execution(query, prepared);
    OldReading reading = bench.advisor().read(execution, bench.options());
    if (reading instanceof OldReading.Refused refused) {
      boolean broken = refused.why().reason() == Reason.CATALOG_UNAVAILABLE;
      throw new Stop(broken ? Status.FAILED : Status.LEFT_ALONE, refused.why().message());
    }
    return new Runner(bench, (OrderableStatement) reading, execution, prepared, streamed);
  }

  /** False where the URL turns named statements off, as it may have to for a pooler. */
  private boolean prepares() throws SQLException {
    return bench.connection().unwrap(PGConnection.class).getPrepareThreshold() != 0;
  }
}
