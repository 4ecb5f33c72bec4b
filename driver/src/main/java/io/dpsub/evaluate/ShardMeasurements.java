package io.dpsub.evaluate;

import io.dpsub.evaluate.explain.Explained;
import io.dpsub.evaluate.explain.PinnedExplain;
import io.dpsub.evaluate.explain.ServerPlan;
import io.dpsub.evaluate.explain.ShardRead;
import io.dpsub.optimizer.Optimizable;
import io.dpsub.rewrite.Recipe;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Runs only the recipes that Citus can plan, and whose plans {@link ShardSnapshots} allows. */
final class ShardMeasurements implements Measurements {
  private static final long PLANNING_NANOS = 10_000_000_000L;

  private final Measurements server;
  private final Job job;
  private final Forms forms;
  private final RunLimits limits;
  private final Map<Recipe, Boolean> allowed = new HashMap<>();
  private @Nullable PinnedExplain explain;
  private @Nullable ShardSnapshots snapshots;
  private boolean cancelledOnce;

  ShardMeasurements(Measurements server, Job job, Forms forms, RunLimits limits) {
    this.server = server;
    this.job = job;
    this.forms = forms;
    this.limits = limits;
  }

  @Override
  public void warmUp(Recipe recipe, long deadlineNanos) throws SQLException {
    allows(recipe);
  }

  @Override
  public boolean plan(Recipe recipe, long deadlineNanos) throws SQLException {
    return !allows(recipe) || server.plan(recipe, deadlineNanos);
  }

  @Override
  public Tried screen(Recipe recipe, long deadlineNanos) throws SQLException {
    if (!allows(recipe)) {
      return Tried.out(recipe);
    }
    Tried tried = server.screen(recipe, deadlineNanos);
    if (cancelledOnce && tried.result() == Tried.Result.OUT) {
      throw new SQLException("An earlier deadline may have broken a worker's transaction");
    }
    cancelledOnce |= tried.result() == Tried.Result.OVERRAN;
    return tried;
  }

  @Override
  public @Nullable String objection(Recipe recipe) throws SQLException {
    return server.objection(recipe);
  }

  @Override
  public boolean answersFromRows(Recipe recipe, long deadlineNanos) throws SQLException {
    return server.answersFromRows(recipe, deadlineNanos);
  }

  /** A winner may have been found on other values, or before its tables were distributed. */
  @Override
  public Runs open(Recipe recipe, long expectedNanos) throws SQLException {
    FormRuns runs = (FormRuns) server.open(recipe, expectedNanos);
    runs.refused = !allows(recipe);
    return runs;
  }

  private boolean allows(Recipe recipe) throws SQLException {
    if (!recipe.isNative() && !allowed.containsKey(recipe)) {
      List<ShardRead> reads = reads(recipe);
      // If the original has no plan either, the fault is the transaction's.
      if (snapshots == null || (reads == null && cancelledOnce)) {
        List<ShardRead> original = reads(Recipe.NATIVE);
        if (original == null) {
          throw new SQLException("Citus gave no plan for the original");
        }
        snapshots = ShardSnapshots.of(job.statement(), original);
      }
      allowed.put(recipe, reads != null && snapshots.allow(recipe, reads));
    }
    return allowed.getOrDefault(recipe, true);
  }

  /** Null if Citus cannot plan it. */
  private @Nullable List<ShardRead> reads(Recipe recipe) throws SQLException {
    Optimizable statement = job.statement();
    if (explain == null) {
      explain =
          new PinnedExplain(
              limits.connection(),
              statement.original().query(),
              statement.text().prepared(),
              job.call().bound());
    }
    Forms.Pinned pinned = forms.of(recipe).orElse(null);
    Explained planned =
        pinned == null
            ? null
            : explain.plan(pinned.pin(), pinned.form().query(), limits.bounded(PLANNING_NANOS));
    limits.requireRunning();
    if (!(planned instanceof ServerPlan plan)) {
      return null;
    } else if (!plan.shardReads().stream().allMatch(ShardRead::shown)) {
      throw new SQLException("A worker gave no plan", "08006");
    }
    return plan.shardReads();
  }
}
