package io.dpsub.evaluate;

import io.dpsub.evaluate.Forms.Pinned;
import io.dpsub.evaluate.answer.ComparedQuery;
import io.dpsub.evaluate.answer.RowLayout;
import io.dpsub.evaluate.explain.Explained;
import io.dpsub.evaluate.explain.PinnedExplain;
import io.dpsub.evaluate.explain.ServerPlan;
import io.dpsub.evaluate.explain.ShardRead;
import io.dpsub.evaluate.side.MeasuringTransaction;
import io.dpsub.monitor.Monitor;
import io.dpsub.optimizer.Form;
import io.dpsub.optimizer.Optimizable;
import io.dpsub.pin.Errors;
import io.dpsub.pin.Pin;
import io.dpsub.reread.SecondReader;
import io.dpsub.rewrite.Recipe;
import io.dpsub.sql.text.RewrittenSql;
import io.dpsub.sql.text.StatementText;
import io.dpsub.stats.Table;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/** One job's runs on a measuring transaction. */
final class ServerMeasurements implements Measurements {
  /** What a prepared statement's planning gets at least; it is paid only once. */
  private static final long PLANNING_NANOS = 200_000_000;

  /** A quicker prepared statement is run once more, in place of asking what planning it takes. */
  private static final long QUICK_NANOS = 50_000_000;

  private static final long DESCRIBING_NANOS = 10_000_000_000L;

  /** What it takes Citus to send, plan and explain a task that reads nothing. */
  private static final long TASK_NANOS = 500_000;

  private final Job job;
  private final Forms forms;
  private final RunLimits limits;
  private final Credit credit;
  private @Nullable PinnedExplain explain;
  private FormRuns.@Nullable Answers answers;

  /** What the latest screening that finished showed, in this snapshot and for these values. */
  private final Map<Recipe, Boolean> fromRows = new HashMap<>();

  private boolean cancelledOnce;
  private Explained.@Nullable Failed failure;

  ServerMeasurements(Job job, Forms forms, MeasuringTransaction transaction, Credit credit) {
    this.job = job;
    this.forms = forms;
    limits = new RunLimits(transaction);
    this.credit = credit;
  }

  @Override
  public void warmUp(Recipe recipe, long deadlineNanos) throws SQLException {
    int process = limits.connection().unwrap(PGConnection.class).getBackendPID();
    if (job.state().plans.isFirstOn(process) && !job.call().serverPrepared()) {
      plan(recipe, deadlineNanos);
    }
  }

  @Override
  public boolean plan(Recipe recipe, long deadlineNanos) throws SQLException {
    Explained result = planned(recipe, job.call().serverPrepared(), deadlineNanos);
    if (result instanceof Explained.Overran) {
      job.state().plans.planningOverran(recipe, deadlineNanos);
    }
    return !(result instanceof Explained.Overran);
  }

  Explained planned(Recipe recipe, boolean prepared, long deadlineNanos) throws SQLException {
    long idle = idleNanos();
    Pinned pinned = pinned(recipe);
    RewrittenSql query = pinned.form().query();
    Explained result =
        prepared
            ? explain().prepare(pinned.pin(), query, limits.bounded(deadlineNanos), 0).plan()
            : explain().plan(pinned.pin(), query, limits.bounded(deadlineNanos));
    note(recipe, result);
    credit.refund(idleNanos() - idle);
    return result;
  }

  @Override
  public Tried screen(Recipe recipe, long deadlineNanos) throws SQLException {
    long idle = idleNanos();
    Tried tried = analyze(recipe, deadlineNanos);
    credit.refund(idleNanos() - idle);
    return tried;
  }

  /** Grows while the time goes into writing SQL and reading plans, which is not charged. */
  private long idleNanos() throws SQLException {
    long busy = explain().busyNanos();
    return credit.spent() - busy;
  }

  private Tried analyze(Recipe recipe, long deadlineNanos) throws SQLException {
    Pinned pinned = pinned(recipe);
    Pin pin = pinned.pin();
    RewrittenSql query = pinned.form().query();
    SeenPlans seen = job.state().plans;
    double slowdown = seen.slowdown(recipe);
    long deadline = limits.bounded((long) (slowdown * deadlineNanos));
    Explained result;
    if (job.call().serverPrepared()) {
      PinnedExplain.Prepared prepared =
          explain()
              .prepare(pin, query, limits.bounded(Math.max(deadline, PLANNING_NANOS)), deadline);
      note(recipe, prepared.plan());
      if (prepared.run() == null) {
        return failed(recipe);
      }
      result = prepared.run();
      limits.requireRunning();
    } else {
      result = explain().analyze(pin, query, deadline);
      note(recipe, result);
    }
    if (result instanceof ServerPlan plan) {
      seen.observe(recipe, job.statement().blocks(recipe), plan);
      fromRows.put(recipe, plan.answersFromRows());
      if (recipe.isNative() && job.standing().originalFinished()) {
        seen.timedBothWays(plan.totalNanos(), job.standing().originalNanos());
      }
      return Tried.took(
          recipe, plan.planningNanos() + seen.withWorkers(recipe, plan.executionNanos()));
    }
    failure = result instanceof Explained.Failed error ? error : null;
    if (failure != null && Errors.gaveUp(failure.asException())) {
      return FormRuns.tied(job, recipe);
    }
    cancelledOnce |= result instanceof Explained.Overran;
    return result instanceof Explained.Overran
        ? Tried.overran(recipe, deadlineNanos)
        : failed(recipe);
  }

  /** What the latest screening failed with. */
  SQLException failure() {
    return failure == null ? new SQLException("the statement failed") : failure.asException();
  }

  private Tried failed(Recipe recipe) throws SQLException {
    requireUnbroken();
    return Tried.out(recipe);
  }

  /** A cancel can break postgres_fdw's remote transaction, and then every later run fails. */
  private void requireUnbroken() throws SQLException {
    if (cancelledOnce
        && job.statement().tables().stream()
            .anyMatch(table -> table.foreign() != Table.Foreign.NONE)) {
      throw new SQLException("An earlier deadline may have broken a remote transaction");
    }
  }

  private void note(Recipe recipe, Explained result) throws SQLException {
    limits.requireRunning();
    if (result instanceof ServerPlan plan) {
      job.state().plans.planned(recipe, plan.shape(), plan.planningNanos() + tasksNanos(plan));
      job.state().plans.profile(recipe, plan);
      if (plan.wantsWorkers() && !isSerial()) {
        job.state().plans.wantsWorkers(recipe);
      }
    }
  }

  /** No plan of Citus meets a shorter deadline. It is a guess, and so must leave room for a run. */
  private long tasksNanos(ServerPlan plan) {
    long tasks = plan.shardReads().stream().mapToLong(ShardRead::tasks).sum();
    return Math.min(tasks * TASK_NANOS, job.standing().originalNanos() / 4);
  }

  @Override
  public @Nullable String objection(Recipe recipe) throws SQLException {
    String mismatch = columnMismatch(recipe);
    if (mismatch != null) {
      return mismatch;
    }
    Form form = pinned(recipe).form();
    SecondReader.Opinion opinion = credit.uncharged(() -> SecondReader.read(job.statement(), form));
    if (opinion.verdict() == SecondReader.Verdict.SYNTAX_UNKNOWN) {
      Monitor.global().countNotReadBack();
    }
    return opinion.verdict() == SecondReader.Verdict.DISAGREES ? opinion.detail() : null;
  }

  /** Null if the server describes a recipe's columns as it does the original's. */
  @Nullable String columnMismatch(Recipe recipe) throws SQLException {
    FormRuns.Answers known = answers();
    RewrittenSql form = pinned(recipe).form().query();
    return describing(
            () ->
                Optional.ofNullable(
                    known.layout().mismatch(known.query(), form, limits.connection())))
        .orElse(null);
  }

  private FormRuns.Answers answers() throws SQLException {
    if (answers == null) {
      StatementText written = job.statement().text();
      RewrittenSql original = job.statement().original().query();
      ComparedQuery query =
          ComparedQuery.of(
              StatementText.of(original.text(), written.prepared(), written.standardStrings()),
              job.statement(),
              job.call().bound(),
              job.call().maxRows());
      answers =
          new FormRuns.Answers(
              query, describing(() -> RowLayout.reduced(query, original, limits.connection())));
    }
    return answers;
  }

  private <T> T describing(RunLimits.Work<T> work) throws SQLException {
    return limits.undone(RunLimits.millis(limits.bounded(DESCRIBING_NANOS)), false, work);
  }

  @Override
  public boolean answersFromRows(Recipe recipe, long deadlineNanos) throws SQLException {
    if (!fromRows.containsKey(recipe)) {
      screen(recipe, deadlineNanos);
    }
    return fromRows.getOrDefault(recipe, false);
  }

  @Override
  public Runs open(Recipe recipe, long expectedNanos) throws SQLException {
    requireUnbroken();
    Pinned pinned = pinned(recipe);
    FormRuns.Caching caching = FormRuns.Caching.NONE;
    if (job.call().serverPrepared()) {
      caching = caching(pinned, expectedNanos);
    }

    restrictWorkers();
    return new FormRuns(job, pinned, caching, answers(), limits, credit.clock());
  }

  /** The application's statement is past its first runs, and ours must not need as many. */
  private FormRuns.Caching caching(Pinned pinned, long expectedNanos) throws SQLException {
    RewrittenSql query = pinned.form().query();
    if (query.parameterOrder().isEmpty() && expectedNanos < QUICK_NANOS) {
      return new FormRuns.Caching(true, Long.MAX_VALUE);
    } else if (!query.parameterOrder().isEmpty() && job.statement().isSharded()) {
      // The workers plan each run anyway, and asking would take six round trips to them.
      return FormRuns.Caching.NONE;
    }
    PinnedExplain.Prepared prepared =
        explain()
            .prepare(pinned.pin(), query, limits.bounded(expectedNanos + 5 * PLANNING_NANOS), 0);
    limits.requireRunning();
    return new FormRuns.Caching(
        prepared.generic(),
        prepared.plan() instanceof ServerPlan plan ? plan.planningNanos() : Long.MAX_VALUE);
  }

  private Pinned pinned(Recipe recipe) throws SQLException {
    return forms.of(recipe).orElseThrow(() -> new SQLException("The recipe no longer applies"));
  }

  private PinnedExplain explain() throws SQLException {
    if (explain == null) {
      restrictWorkers();
      Optimizable statement = job.statement();
      explain =
          new PinnedExplain(
              limits.connection(),
              statement.original().query(),
              statement.text().prepared(),
              job.call().bound());
      matchGenericPlans(explain);
    }
    return explain;
  }

  /**
   * Earlier values can have made the server settle on a generic plan that these values would not
   * get. The sign is an original that is far quicker here, and rewrites would meet the same fate.
   * Citus has no generic plan over several shards, and fails if one is forced.
   */
  private void matchGenericPlans(PinnedExplain with) throws SQLException {
    Form original = job.statement().original();
    Standing standing = job.standing();
    if (!job.call().serverPrepared()
        || job.statement().isSharded()
        || original.query().parameterOrder().isEmpty()
        || !standing.isFarAbove(0)) {
      return;
    }
    SeenPlans seen = job.state().plans;
    if (seen.customOriginalNanos == 0) {
      long deadline = limits.bounded(standing.originalNanos() / Standing.FAR);
      long planning = limits.bounded(PLANNING_NANOS);
      boolean generic = with.prepare(Pin.NONE, original.query(), planning, 0).generic();
      Explained run = generic ? null : with.analyze(Pin.NONE, original.query(), deadline);
      limits.requireRunning();
      seen.customOriginalNanos = run instanceof ServerPlan plan ? plan.totalNanos() : -1;
    }
    if (seen.customOriginalNanos > 0 && standing.isFarAbove(seen.customOriginalNanos)) {
      setLocal("plan_cache_mode = force_generic_plan");
    }
  }

  /** A write gets a plan without workers. A cursor or cap gets the usual plan, but no workers. */
  private void restrictWorkers() throws SQLException {
    boolean writes = job.statement().traits().writes();
    if (explain == null && isSerial()) {
      setLocal("max_parallel_workers" + (writes ? "_per_gather" : "") + " = 0");
    }
  }

  private boolean isSerial() {
    return job.statement().traits().writes()
        || job.call().fetchSize() > 0
        || job.call().maxRows() > 0;
  }

  private void setLocal(String assignment) throws SQLException {
    try (Statement set = limits.connection().createStatement()) {
      set.execute("SET LOCAL " + assignment);
    }
  }
}
