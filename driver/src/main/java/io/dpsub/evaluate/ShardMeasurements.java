package io.dpsub.evaluate;

import io.dpsub.evaluate.explain.ServerPlan;
import io.dpsub.evaluate.explain.ShardRead;
import io.dpsub.rewrite.Recipe;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Runs only the recipes that Citus can plan, and whose plans {@link ShardSnapshots} allows. */
final class ShardMeasurements implements Measurements {
  private static final long PLANNING_NANOS = 10_000_000_000L;

  private final ServerMeasurements server;
  private final Job job;
  private final Map<Recipe, Boolean> allowed = new HashMap<>();
  private @Nullable ShardSnapshots snapshots;

  /** Whether a run was cancelled or has failed, which can break a worker's transaction. */
  private boolean disturbed;

  ShardMeasurements(ServerMeasurements server, Job job) {
    this.server = server;
    this.job = job;
  }

  /** One look for each recipe is enough here, since only {@link #open} leads to a winner. */
  @Override
  public void warmUp(Recipe recipe, long deadlineNanos) throws SQLException {
    if (!recipe.isNative() && job.state().plans.needsOutline(recipe)) {
      allows(recipe);
    }
  }

  @Override
  public boolean plansInWarmUp() {
    return true;
  }

  @Override
  public boolean plan(Recipe recipe, long deadlineNanos) throws SQLException {
    return server.plan(recipe, deadlineNanos);
  }

  @Override
  public Tried screen(Recipe recipe, long deadlineNanos) throws SQLException {
    if (!allowed.getOrDefault(recipe, true)) {
      return Tried.out(recipe);
    }
    return trusted(server.screen(recipe, deadlineNanos));
  }

  Tried trusted(Tried tried) throws SQLException {
    if (disturbed && tried.result() == Tried.Result.OUT) {
      throw new SQLException("An earlier run may have broken a worker's transaction");
    }
    disturbed |= !tried.finished();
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
    runs.shards = this;
    return runs;
  }

  private boolean allows(Recipe recipe) throws SQLException {
    if (!recipe.isNative() && !allowed.containsKey(recipe)) {
      List<ShardRead> reads = reads(recipe);
      // If the original has no plan either, the fault is a worker's or the transaction's.
      if (snapshots == null || reads == null) {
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

  /** Null if the coordinator or a worker cannot plan it. */
  private @Nullable List<ShardRead> reads(Recipe recipe) throws SQLException {
    return server.planned(recipe, false, PLANNING_NANOS) instanceof ServerPlan plan
            && plan.shardReads().stream().allMatch(ShardRead::shown)
        ? plan.shardReads()
        : null;
  }
}
