package io.dpsub.workbench;

import io.dpsub.advisor.history.ObservedRun;
import io.dpsub.advisor.store.Barred;
import io.dpsub.advisor.store.NoGain;
import io.dpsub.advisor.store.Notes;
import io.dpsub.advisor.store.PlanStore;
import io.dpsub.advisor.store.StatementId;
import io.dpsub.advisor.store.StoredStatement;
import io.dpsub.advisor.store.StoredVerdict;
import io.dpsub.advisor.store.TriedRecipe;
import io.dpsub.advisor.store.Use;
import io.dpsub.advisor.store.VerdictOrigin;
import io.dpsub.evaluate.Call;
import io.dpsub.evaluate.Findings;
import io.dpsub.evaluate.Standing;
import io.dpsub.optimizer.Optimizable;
import io.dpsub.rewrite.Recipe;
import io.dpsub.sql.text.Fingerprint;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.StatementText;
import io.dpsub.workbench.TuneResult.Status;
import io.dpsub.workbench.workload.WorkloadQuery;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.postgresql.PGConnection;

/** Finds and stores the winners for queries that share a statement and a size class. */
public final class Tuner {
  private static final int MOST_VALUES = 3;

  private final Workbench bench;
  private final PlanStore store;
  private final List<WorkloadQuery> alike;
  private final Duration cap;
  private final boolean keepsValues;
  private final List<Findings.Difference> differing = new ArrayList<>();

  /** The plain search, and the prepared one if the connection prepares. */
  private final List<WinnerSearch> searches = new ArrayList<>();

  public Tuner(
      Workbench bench,
      PlanStore store,
      List<WorkloadQuery> alike,
      Duration cap,
      boolean keepsValues) {
    this.bench = bench;
    this.store = store;
    this.alike = alike;
    this.cap = cap;
    this.keepsValues = keepsValues;
  }

  public String name() {
    return alike.get(0).name();
  }

  /** Whether another call of {@link #tune} has more to try. */
  public boolean hasMore() {
    return searches.stream().anyMatch(search -> !search.over);
  }

  /** Equal for the queries that one verdict covers. */
  public static Object useOf(Workbench bench, WorkloadQuery query) {
    return bench.read(query.text()) instanceof Optimizable statement
        ? List.of(Fingerprint.of(statement.text()), statement.sizeClass(query.values()))
        : query;
  }

  /**
   * Goes on where the last call stopped. Stores nothing unless both ways of running came to a
   * verdict.
   *
   * @param share the time for finding plans; confirming them may go on into the whole budget
   */
  public TuneResult tune(Allowance share, Allowance budget) throws SQLException, IOException {
    WorkloadQuery first = alike.get(0);
    StoredStatement blank = blank(bench, first.text());
    try {
      if (searches.isEmpty()) {
        begin(store.read(blank.id()).orElse(blank), budget);
      }
      WinnerSearch plain = searches.get(0);
      WinnerSearch prepared = searches.size() > 1 ? searches.get(1) : null;
      run(plain, prepared != null && !prepared.over ? share.share(0.6) : share, false);
      if (prepared != null) {
        prepared.state.inherit(plain.state);
        run(prepared, share, !plain.standing.originalFinished());
        save(prepared, true);
      }
      save(plain, false);
      return new TuneResult(
          first.name(),
          Status.TUNED,
          "",
          blank.id().toString(),
          searches.stream().mapToInt(search -> search.state.tried().size()).sum(),
          times(plain, false),
          prepared == null ? null : times(prepared, true));
    } catch (NotTuned e) {
      for (Findings.Difference difference : differing) {
        store.update(
            blank.id(),
            file ->
                Objects.requireNonNullElse(file, blank)
                    .barring(Barred.after(difference))
                    .revised());
      }
      return TuneResult.skipped(first.name(), e.status, Objects.toString(e.getMessage()));
    }
  }

  private void begin(StoredStatement stored, Allowance budget) throws SQLException, NotTuned {
    bench.validate(alike.get(0), cap);
    Reason barred = stored.barred().all();
    if (barred != null) {
      throw new NotTuned(Status.LEFT_ALONE, barred.description());
    }
    searches.add(new WinnerSearch(bench, false, cap, budget, stored, differing::add));
    if (bench.connection().unwrap(PGConnection.class).getPrepareThreshold() != 0) {
      searches.add(new WinnerSearch(bench, true, cap, budget, stored, differing::add));
    }
  }

  private TuneResult.Times times(WinnerSearch search, boolean prepared) throws NotTuned {
    WorkloadQuery query = alike.get(0);
    Optimizable statement = WinnerSearch.read(bench, query, prepared);
    return TuneResult.Times.of(
        search.standing,
        KeptSql.script(statement, search.standing.winner(), query.values(), keepsValues));
  }

  private void run(WinnerSearch search, Allowance share, boolean capped)
      throws SQLException, NotTuned {
    boolean searched = !search.over;
    if (searched) {
      search.search(alike.get(0), share, capped);
    }
    if (search.standing.winner().isNative() && !search.standing.originalFinished()) {
      throw new NotTuned(
          Status.OUT_OF_TIME,
          "the original did not finish in time, and no plan took under half of the cap");
    }
    for (WorkloadQuery other :
        alike.subList(1, searched ? Math.min(alike.size(), MOST_VALUES) : 1)) {
      search.recheck(other);
    }
  }

  private void save(WinnerSearch search, boolean prepared) throws IOException, NotTuned {
    WorkloadQuery query = alike.get(0);
    Optimizable statement = WinnerSearch.read(bench, query, prepared);
    Standing standing = search.standing;

    StoredVerdict verdict =
        StoredVerdict.of(
            new Use(statement.sizeClass(query.values()), prepared, false),
            VerdictOrigin.TUNED,
            standing,
            search.slowestOriginal,
            search.form.rows(),
            search.form.shape(),
            search.state.tried().stream()
                .filter(tried -> !tried.recipe().isNative())
                .filter(tried -> !tried.recipe().equals(standing.winner()))
                .map(TriedRecipe::of)
                .toList());
    StoredStatement blank = blank(bench, statement.text());
    List<Recipe> recipes = verdict.recipes().toList();
    Call call = Call.of(query.values(), prepared);
    String why =
        standing.originalNanos() < ObservedRun.SLOW_NANOS
            ? "too quick to be worth another plan"
            : NoGain.searched(
                statement, call, verdict.rows(), search.state, Findings.Ending.NOTHING_LEFT, 0);
    Notes notes = Notes.ofReason(0, why).naming(statement, recipes);
    store.update(
        blank.id(),
        file ->
            Objects.requireNonNullElse(file, blank).with(List.of(verdict)).noting(notes).revised());
  }

  static StoredStatement blank(Workbench bench, StatementText text) {
    Fingerprint print = Fingerprint.of(text);
    return StoredStatement.unmeasured(
        new StatementId(print.digest(), bench.session().context()), print.shape());
  }
}
