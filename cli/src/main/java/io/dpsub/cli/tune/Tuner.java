package io.dpsub.cli.tune;

import io.dpsub.advisor.history.ObservedRun;
import io.dpsub.advisor.store.NoGain;
import io.dpsub.advisor.store.Notes;
import io.dpsub.advisor.store.PlanStore;
import io.dpsub.advisor.store.StatementId;
import io.dpsub.advisor.store.StoredStatement;
import io.dpsub.advisor.store.StoredVerdict;
import io.dpsub.advisor.store.TriedRecipe;
import io.dpsub.advisor.store.Use;
import io.dpsub.advisor.store.VerdictOrigin;
import io.dpsub.cli.explain.Workbench;
import io.dpsub.cli.keep.KeepOptions;
import io.dpsub.cli.keep.KeptSql;
import io.dpsub.cli.tune.TuneResult.Status;
import io.dpsub.cli.workload.WorkloadQuery;
import io.dpsub.evaluate.Call;
import io.dpsub.evaluate.Findings;
import io.dpsub.evaluate.Standing;
import io.dpsub.optimizer.Optimizable;
import io.dpsub.rewrite.Recipe;
import io.dpsub.sql.text.Fingerprint;
import io.dpsub.sql.text.StatementText;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.postgresql.PGConnection;

/** Finds and stores the winners for queries that share a statement and a size class. */
record Tuner(
    Workbench bench, PlanStore store, List<WorkloadQuery> alike, Duration cap, KeepOptions keep) {
  private static final int MOST_VALUES = 3;

  /** Equal for the queries that one verdict covers. */
  static Object useOf(Workbench bench, WorkloadQuery query) {
    return bench.read(query.text()) instanceof Optimizable statement
        ? List.of(Fingerprint.of(statement.text()), statement.sizeClass(query.values()))
        : query;
  }

  /**
   * Stores nothing unless both ways of running came to a verdict.
   *
   * @param share the time for finding plans; confirming them may go on into the whole budget
   */
  TuneResult tune(Allowance share, Allowance budget) throws SQLException, IOException {
    WorkloadQuery first = alike.get(0);
    try {
      bench.validate(first, cap);
      Optional<StoredStatement> stored = store.read(id(first.text()));
      Set<Recipe> rejected = new HashSet<>();
      List<Recipe> known = new ArrayList<>();
      stored.ifPresent(
          it -> {
            rejected.addAll(it.rejected());
            rejected.addAll(it.retired());
            it.verdicts().forEach(verdict -> known.add(verdict.winner()));
          });
      boolean prepares = bench.connection().unwrap(PGConnection.class).getPrepareThreshold() != 0;
      WinnerSearch plain = new WinnerSearch(bench, false, cap, budget, known, rejected);
      run(plain, prepares ? share.share(0.6) : share, false);
      WinnerSearch prepared = null;
      if (prepares) {
        prepared = new WinnerSearch(bench, true, cap, budget, known, rejected);
        prepared.state.inherit(plain.state);
        run(prepared, share, !plain.standing.originalFinished());
        save(prepared, true);
      }
      save(plain, false);
      return new TuneResult(
          first.name(),
          Status.TUNED,
          "",
          id(first.text()).toString(),
          plain.state.tried().size() + (prepared == null ? 0 : prepared.state.tried().size()),
          times(plain, false),
          prepared == null ? null : times(prepared, true));
    } catch (NotTuned e) {
      return TuneResult.skipped(first.name(), e.status, Objects.toString(e.getMessage()));
    }
  }

  private TuneResult.Times times(WinnerSearch search, boolean prepared) throws NotTuned {
    WorkloadQuery query = alike.get(0);
    Optimizable statement = WinnerSearch.read(bench, query, prepared);
    return TuneResult.Times.of(
        search.standing,
        KeptSql.script(statement, search.standing.winner(), query.values(), keep.withValues()));
  }

  private void run(WinnerSearch search, Allowance share, boolean capped)
      throws SQLException, NotTuned {
    search.search(alike.get(0), share, capped);
    if (search.standing.winner().isNative() && !search.standing.originalFinished()) {
      throw new NotTuned(
          Status.OUT_OF_TIME,
          "the original did not finish in time, and no plan took under a tenth of the cap");
    }
    for (WorkloadQuery other : alike.subList(1, Math.min(alike.size(), MOST_VALUES))) {
      search.recheck(other);
    }
  }

  private void save(WinnerSearch search, boolean prepared) throws IOException, NotTuned {
    WorkloadQuery query = alike.get(0);
    Optimizable statement = WinnerSearch.read(bench, query, prepared);
    Standing standing = search.standing;
    Findings.AnswerSize answer = search.answer;
    StoredVerdict verdict =
        StoredVerdict.of(
            new Use(statement.sizeClass(query.values()), prepared, false),
            VerdictOrigin.TUNED,
            standing,
            search.slowestOriginal,
            answer == null ? StoredVerdict.UNKNOWN_SIZE : answer.rows(),
            answer == null ? StoredVerdict.UNKNOWN_SIZE : answer.bytes(),
            search.state.tried().stream()
                .filter(tried -> !tried.recipe().isNative())
                .filter(tried -> !tried.recipe().equals(standing.winner()))
                .map(TriedRecipe::of)
                .toList());
    StatementId id = id(statement.text());
    StoredStatement blank = StoredStatement.empty(id, Fingerprint.of(statement.text()).shape());
    List<Recipe> recipes = verdict.recipes().toList();
    Call call = Call.of(query.values(), prepared);
    String why =
        standing.originalNanos() < ObservedRun.SLOW_NANOS
            ? "too quick to be worth another plan"
            : NoGain.searched(
                statement, call, verdict.rows(), recipes, Findings.Ending.NOTHING_LEFT);
    Notes notes = Notes.ofReason(0, why).naming(statement, recipes);
    store.update(
        id,
        file ->
            Objects.requireNonNullElse(file, blank).with(List.of(verdict)).noting(notes).revised());
  }

  private StatementId id(StatementText text) {
    return new StatementId(Fingerprint.of(text).digest(), bench.session().context());
  }
}
