package io.dpsub.evaluate;

import io.dpsub.evaluate.explain.Observation;
import io.dpsub.evaluate.explain.PlanProfile;
import io.dpsub.evaluate.explain.ServerPlan;
import io.dpsub.plan.Block;
import io.dpsub.plan.JoinTree;
import io.dpsub.plan.search.JoinOrder;
import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.Setting;
import io.dpsub.rewrite.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the server's plans of one statement have shown so far. */
final class SeenPlans {
  /** Hashes of the values for which a tie crossed the cut. */
  final Set<Integer> tiedPages = new HashSet<>();

  /** A plan without its costs, and the time that it took to make. */
  private record Outline(int shape, long planningNanos) {}

  private static final double USUAL_GAIN_OF_WORKERS = 1.8;
  private static final double MOST_GAIN_OF_WORKERS = 3;
  private static final long START_OF_WORKERS_NANOS = 3_000_000;
  private static final double LEAST_PROMISE = 0.1;
  private static final double PROMISE_OF_A_GAMBLE = 0.3;
  private static final double MOSTLY = 0.5;

  /**
   * A prepared original's time when it is planned for its values; 0 if that is not yet known, and
   * -1 if the server would not plan it so, or it was not quick.
   */
  long customOriginalNanos;

  private final Map<Recipe, Optional<Outline>> outlines = new HashMap<>();
  private final Map<Recipe, PlanProfile> profiles = new HashMap<>();
  private final Set<Recipe> parallel = new HashSet<>();
  private final Map<List<Step>, Map<Integer, Map<Long, Double>>> sizes = new HashMap<>();
  private long orderedPlanning;
  private long unorderedPlanning;
  private long unorderedAtLeast;
  private boolean newSizes;
  private int backend;
  private double answerRows;
  private double gainOfWorkers = USUAL_GAIN_OF_WORKERS;
  private @Nullable Recipe serverOrder;

  /** Of a run of the original; null until it has been screened to its end. */
  private @Nullable PlanProfile original;

  void planned(Recipe recipe, int shape, long planningNanos) {
    outlines.put(recipe, Optional.of(new Outline(shape, planningNanos)));
    if (recipe.orders().isEmpty()) {
      unorderedPlanning = least(unorderedPlanning, planningNanos);
    } else {
      orderedPlanning = least(orderedPlanning, planningNanos);
    }
  }

  /** The original's planning says how long any recipe that leaves the order open needs. */
  void planningOverran(Recipe recipe, long deadlineNanos) {
    if (recipe.isNative()) {
      unorderedAtLeast = Math.max(unorderedAtLeast, deadlineNanos);
    }
  }

  /** Takes over the sizes and planning times, which hold however the statement is run. */
  void inherit(SeenPlans other) {
    other.sizes.forEach(
        (steps, blocks) ->
            blocks.forEach(
                (id, rows) ->
                    sizes
                        .computeIfAbsent(steps, it -> new HashMap<>())
                        .put(id, new HashMap<>(rows))));
    orderedPlanning = other.orderedPlanning;
    unorderedPlanning = other.unorderedPlanning;
    unorderedAtLeast = other.unorderedAtLeast;
    answerRows = other.answerRows;
    original = other.original;
  }

  private static long least(long known, long nanos) {
    return known == 0 ? nanos : Math.min(known, nanos);
  }

  /** True once for each recipe, so that one whose planning overruns is not asked for again. */
  boolean needsOutline(Recipe recipe) {
    return outlines.putIfAbsent(recipe, Optional.empty()) == null;
  }

  /** The least that a recipe of this kind took to plan; 0 if none was planned yet. */
  long planningNanos(Recipe recipe) {
    if (!recipe.orders().isEmpty()) {
      return orderedPlanning;
    }
    return unorderedPlanning > 0 ? unorderedPlanning : Math.max(unorderedAtLeast, orderedPlanning);
  }

  /** The recipes that the server runs just like this one, and plans at most a little slower. */
  List<Recipe> twins(Recipe recipe, long slackNanos) {
    Outline own = outlines.getOrDefault(recipe, Optional.empty()).orElse(null);
    List<Recipe> twins = new ArrayList<>();
    outlines.forEach(
        (other, outline) -> {
          if (own != null
              && !other.equals(recipe)
              && outline.isPresent()
              && outline.get().shape() == own.shape()
              && outline.get().planningNanos() <= own.planningNanos() + slackNanos) {
            twins.add(other);
          }
        });
    return twins;
  }

  /** Whether this server process has yet to plan the statement, and so to load its catalog rows. */
  boolean isFirstOn(int process) {
    boolean first = backend != process;
    backend = process;
    return first;
  }

  /** Keeps the rows that a run counted, for the blocks that its recipe's steps leave. */
  void observe(Recipe recipe, List<Block> blocks, ServerPlan plan) {
    answerRows = plan.root().rows();
    original = recipe.isNative() ? new PlanProfile(plan) : original;
    var byBlock = sizes.computeIfAbsent(recipe.steps(), steps -> new HashMap<>());
    Map<Integer, JoinOrder> orders = new HashMap<>();
    for (Block block : blocks) {
      Observation observation = new Observation(plan, block, blocks);
      Map<Long, Double> rows = byBlock.computeIfAbsent(block.id(), id -> new HashMap<>());
      observation
          .counts()
          .forEach(
              (set, count) -> newSizes |= count.whole() && rows.put(set, count.rows()) == null);
      if (!block.frozen() && block.written() instanceof JoinTree.Join written) {
        orders.put(block.id(), observation.order().orElse(JoinOrder.of(written)));
      }
    }
    boolean mostlyPlans = recipe.orders().isEmpty() && plan.planningNanos() > plan.executionNanos();
    if ((recipe.isNative() || mostlyPlans) && !orders.isEmpty()) {
      serverOrder =
          recipe.withOrders(orders).without(Setting.WIDE_JOIN_SEARCH).with(Setting.NO_JIT);
    }
  }

  Map<Integer, Map<Long, Double>> sizes(Recipe recipe) {
    return sizes.getOrDefault(recipe.steps(), Map.of());
  }

  /** Whether a set of relations was counted for the first time since this was last asked. */
  boolean takeNewSizes() {
    boolean any = newSizes;
    newSizes = false;
    return any;
  }

  /** By the latest plan that finished. */
  double answerRows() {
    return answerRows;
  }

  void profile(Recipe recipe, ServerPlan plan) {
    profiles.put(recipe, new PlanProfile(plan));
  }

  /** From 1 down: less for a plan that keeps the original's dear steps, or may loop without end. */
  double promise(Recipe recipe) {
    PlanProfile plan = profiles.get(recipe);
    if (plan == null) {
      return 1;
    }
    double saved = original == null ? 1 : 1 - original.shareKeptBy(plan);
    return Math.max(LEAST_PROMISE, saved) * (plan.gambles() ? PROMISE_OF_A_GAMBLE : 1);
  }

  /** Whether the original's time goes into nested loops, or before it has finished, may do so. */
  boolean suspectsLoops() {
    PlanProfile planned = profiles.get(Recipe.NATIVE);
    return original != null
        ? original.shareInLoops() > MOSTLY
        : planned != null && planned.gambles();
  }

  Optional<String> dearestStep() {
    return Optional.ofNullable(original).map(PlanProfile::dearestStep);
  }

  void wantsWorkers(Recipe recipe) {
    parallel.add(recipe);
  }

  /** How much longer a recipe's screening takes than a real run, as it gets no parallel workers. */
  double slowdown(Recipe recipe) {
    return parallel.contains(recipe) ? gainOfWorkers : 1;
  }

  /**
   * What a screened run should take in earnest. The original's gain has its workers' start in it.
   */
  long withWorkers(Recipe recipe, long screenedNanos) {
    boolean starts = parallel.contains(recipe) && !recipe.isNative();
    return (long) (screenedNanos / slowdown(recipe)) + (starts ? START_OF_WORKERS_NANOS : 0);
  }

  /** The original has been screened, and so timed both ways. */
  void timedBothWays(long screenedNanos, long realNanos) {
    if (parallel.contains(Recipe.NATIVE) && realNanos > 0) {
      gainOfWorkers =
          Math.max(1, Math.min(MOST_GAIN_OF_WORKERS, (double) screenedNanos / realNanos));
    }
  }

  void forgetSizes() {
    sizes.clear();
  }

  /** Pinned, the server's own order runs as it did, without the time to find it. */
  Optional<Recipe> takeServerOrder() {
    Optional<Recipe> order = Optional.ofNullable(serverOrder);
    serverOrder = null;
    return order;
  }
}
