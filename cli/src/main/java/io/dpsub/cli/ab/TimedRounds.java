package io.dpsub.cli.ab;

import io.dpsub.cli.console.Messages;
import io.dpsub.cli.report.QueryResult;
import io.dpsub.cli.report.Verdict;
import io.dpsub.evaluate.answer.Comparison;
import io.dpsub.workbench.ab.Connections;
import io.dpsub.workbench.ab.Run;
import io.dpsub.workbench.workload.WorkloadQuery;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One query, native against dpsub: warm up, compare the answers, and time. */
final class TimedRounds {
  private final WorkloadQuery query;
  private final Connections connections;
  private final AbSettings settings;
  private final Contestant baseline;
  private final Contestant dpsub;
  private final TimeBudget budget;
  private int rounds;
  private @Nullable Comparison comparison;

  private record Pair(Run baseline, Run dpsub) {}

  private TimedRounds(
      WorkloadQuery query,
      Connections connections,
      AbSettings settings,
      Contestant baseline,
      Contestant dpsub,
      TimeBudget budget) {
    this.query = query;
    this.connections = connections;
    this.settings = settings;
    this.baseline = baseline;
    this.dpsub = dpsub;
    this.budget = budget;
  }

  /** Throws only when the whole workload cannot go on. */
  static QueryResult run(
      WorkloadQuery query, Connections connections, AbSettings settings, TimeBudget budget)
      throws SQLException, IOException {
    try (Contestant baseline =
            new Contestant(connections, connections.baseline(), query, settings);
        Contestant dpsub = new Contestant(connections, connections.dpsub(), query, settings)) {
      try {
        return new TimedRounds(query, connections, settings, baseline, dpsub, budget).measure();
      } catch (SQLException e) {
        if (connections.bench().interruption().requested() || !connections.alive()) {
          throw e;
        }
        connections.rollback();
        String side = dpsub.failed() ? "dpsub" : "native";
        var failure =
            new QueryResult.Failure(side, String.valueOf(e.getSQLState()), Messages.of(e));
        return QueryResult.failed(query.name(), query.plainSql(), failure);
      }
    }
  }

  private QueryResult measure() throws SQLException, IOException {
    LearningRuns warmUp =
        LearningRuns.run(baseline, dpsub, settings, budget, !query.values().isEmpty());
    Planning planning = new Planning(query, connections, settings);
    Verdict verdict = Verdict.CAPPED;
    if (warmUp.firstNative().capped() && warmUp.lastDpsub().capped()) {
      baseline.sample.add(warmUp.firstNative());
      dpsub.sample.add(warmUp.lastDpsub());
    } else {
      verdict = race(warmUp);
    }
    Planning.Found found = planning.find(dpsub.plan(dpsub.sample.mostlyRewritten()));
    return new QueryObservations(baseline, dpsub, warmUp, comparison, found, dpsub.settled())
        .result(query, settings, verdict);
  }

  private Verdict race(LearningRuns warmUp) throws SQLException, IOException {
    Pair compared = compareAnswers();
    String answered = compared.dpsub().rewritten() ? dpsub.lastRewrite() : "";
    countAsTimed(compared, warmUp);
    while (round(this::runsAgain)) {
      rounds++;
    }
    boolean tookOverSince = dpsub.sample.mostlyRewritten() && !dpsub.lastRewrite().equals(answered);
    if (tookOverSince && comparison != null && !differs()) {
      compareAnswers();
    }
    if (differs()) {
      return Verdict.DIFFERENT;
    }
    if (dpsub.sample.slowerThan(baseline.sample) && slowerAgain()) {
      return Verdict.SLOWER;
    }
    if (baseline.sample.capped() || dpsub.sample.capped()) {
      return Verdict.CAPPED;
    }
    boolean faster = dpsub.sample.mostlyRewritten() && dpsub.sample.fasterThan(baseline.sample);
    return faster ? Verdict.FASTER : Verdict.EVEN;
  }

  private boolean runsAgain(Contestant side) {
    boolean optional = settings.runs() == 0 && side.sample.size() >= 2;
    return Repeats.needed(side.sample, baseline.sample, dpsub.sample, settings.runs())
        && (!optional || budget.allowsRound(dpsub.sample.median()));
  }

  private Pair compareAnswers() throws SQLException, IOException {
    connections.shareSnapshot(settings.cap());
    Pair runs = new Pair(baseline.runForAnswer(), dpsub.runForAnswer());
    comparison = baseline.compare(dpsub).orElse(comparison);
    connections.rollback();
    return runs;
  }

  private boolean differs() {
    return comparison != null && comparison.verdict() == Comparison.Verdict.DIFFERENT;
  }

  /** Spares a slow query some runs. Through a cursor, hashing the rows was part of the time. */
  private void countAsTimed(Pair compared, LearningRuns warmUp) {
    if (!warmUp.streamed() || compared.baseline().capped()) {
      baseline.sample.add(compared.baseline());
    }
    if (!warmUp.streamed() || compared.dpsub().capped()) {
      dpsub.sample.add(compared.dpsub());
    }
    Run first = warmUp.firstNative();
    boolean wasWarmAlready = first.millis() < 1.1 * compared.baseline().millis();
    boolean comparable = !first.capped() && !warmUp.streamed() && !settings.prepared();
    if (comparable
        && wasWarmAlready
        && first.millis() > Repeats.SLOW_MILLIS
        && settings.runs() == 0) {
      baseline.sample.add(first);
    }
  }

  /** Runs the sides that are wanted, each going first in turn. Returns whether any ran. */
  private boolean round(Predicate<Contestant> wanted) throws SQLException, IOException {
    List<Contestant> sides = rounds % 2 == 0 ? List.of(dpsub, baseline) : List.of(baseline, dpsub);
    List<Contestant> running = sides.stream().filter(wanted).toList();
    for (Contestant side : running) {
      side.sample.add(side.run());
    }
    return !running.isEmpty();
  }

  private boolean slowerAgain() throws SQLException, IOException {
    int nativeRuns = baseline.sample.size();
    int dpsubRuns = dpsub.sample.size();
    for (int left = Repeats.toConfirm(dpsub.sample); left > 0; left--, rounds++) {
      round(side -> true);
    }
    return dpsub.sample.after(dpsubRuns).slowerThan(baseline.sample.after(nativeRuns))
        && dpsub.sample.slowerThan(baseline.sample);
  }
}
