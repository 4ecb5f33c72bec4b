package io.dpsub.advisor;

import io.dpsub.advisor.learn.PlanKey;
import io.dpsub.advisor.store.StatementId;
import io.dpsub.monitor.Monitor;
import io.dpsub.optimizer.PinnedOrder;
import io.dpsub.plan.Block;
import io.dpsub.plan.JoinTree;
import io.dpsub.plan.Relation;
import io.dpsub.plan.Source;
import io.dpsub.plan.estimate.SizeClassifier;
import io.dpsub.plan.planner.JoinPlanner;
import io.dpsub.plan.planner.Plan;
import io.dpsub.plan.planner.PlanInputs;
import io.dpsub.sql.JoinStatement;
import io.dpsub.sql.text.Fingerprint;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.RewrittenSql;
import io.dpsub.sql.text.Script;
import io.dpsub.stats.Table;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A statement whose joins can be ordered, and the rewrites made of it so far. Thread-safe. */
public final class OrderableStatement implements OldReading {
  private static final int MOST_REWRITINGS = 32;
  private static final int BYTES_PER_RELATION = 1500;
  private static final int BYTES_PER_CHARACTER = 24;
  private static final int REWRITTEN_BYTES_PER_RELATION = 450;

  /** Keeps apart the runs that stop after some rows. */
  private static final long ROW_LIMIT = 1L << 62;

  /** A plan of null stands for the best by the estimates. */
  private record Wanted(long sizeClass, @Nullable PlanKey plan) {}

  private final CachedStatement cached;
  private final JoinStatement joins;
  private final long generation;
  private final SizeClassifier classifier;
  private final long sizeClassWithoutParameters;
  private final int relations;
  private final Map<Wanted, Optional<Rewriting>> rewritings = new ConcurrentHashMap<>(2);

  OrderableStatement(CachedStatement cached, JoinStatement joins, long generation) {
    this.cached = cached;
    this.joins = joins;
    this.generation = generation;
    Stage.ESTIMATE.enter();
    classifier = SizeClassifier.of(joins.blocks());
    sizeClassWithoutParameters = classifier.sizeClass(List.of());
    relations = joins.blocks().stream().mapToInt(block -> block.relations().size()).sum();
  }

  public StatementId id() {
    return cached.id();
  }

  /** Its text with every constant masked. */
  public String shape() {
    return Fingerprint.of(cached.text()).shape();
  }

  public List<Block> blocks() {
    return joins.blocks();
  }

  /** Equal for the executions whose times may be compared. */
  public long sizeClass(Execution execution) {
    Stage.ESTIMATE.enter();
    List<@Nullable Object> values = execution.parameters();
    long sizeClass = values.isEmpty() ? sizeClassWithoutParameters : classifier.sizeClass(values);
    return execution.limitsRows() ? sizeClass ^ ROW_LIMIT : sizeClass;
  }

  /** A few plans that really differ, the most promising first. */
  public List<PlanKey> candidates(PlanInputs inputs) {
    return plan(inputs, JoinPlanner::candidates).stream()
        .map(plan -> PlanKeys.of(plan.orders(), plan.nestedLoops()))
        .toList();
  }

  /** The allowed plans that join one relation elsewhere, or switch nested loops; cheapest first. */
  public List<PlanKey> near(PlanKey plan, PlanInputs inputs) {
    return plan(inputs, planner -> Rearrangements.near(plan, blocks(), planner));
  }

  /**
   * Writes a plan out. Nothing unless it fits the statement and the conflict detector allows it.
   */
  public Optional<Rewriting> rewriting(PlanKey plan, Execution execution) {
    return rewriting(plan, sizeClass(execution), execution.parameters());
  }

  Optional<Rewriting> rewriting(PlanKey key, long sizeClass, List<@Nullable Object> values) {
    Wanted wanted = new Wanted(sizeClass, key);
    Optional<Rewriting> known = rewritings.get(wanted);
    if (known != null) {
      return known;
    }
    if (key.isNative()) {
      return remember(wanted, Optional.of(asWritten(values.size())));
    }
    PlanInputs inputs = PlanInputs.DEFAULT.withParameters(values);
    return remember(
        wanted,
        PlanKeys.orders(key)
            .flatMap(orders -> plan(inputs, planner -> planner.replay(orders, key.nestedLoops())))
            .map(this::write));
  }

  /** The plan for when there is only one try. Nothing if the server is better left to merge. */
  Optional<Rewriting> best(long sizeClass, Supplier<PlanInputs> inputs) {
    Wanted wanted = new Wanted(sizeClass, null);
    Optional<Rewriting> known = rewritings.get(wanted);
    if (known != null) {
      return known;
    }
    Plan plan = plan(inputs.get(), JoinPlanner::best);
    return remember(wanted, plan.freezesWorseShape() ? Optional.empty() : Optional.of(write(plan)));
  }

  /** Why this execution must be sent as written although the statement could be ordered. */
  @Nullable Reason obstacle(Execution execution) {
    if (execution.limitsRows() && !joins.ordered()) {
      return Reason.SHOWS_ROW_ORDER;
    }
    return execution.streamed() && joins.canRaise() ? Reason.STREAMED_AND_CAN_RAISE : null;
  }

  long generation() {
    return generation;
  }

  /** Changes when a table has grown or shrunk by much, or its indexes have changed. */
  int tablesOutline() {
    int outline = 1;
    for (Block block : blocks()) {
      for (Relation relation : block.relations()) {
        if (relation.source() instanceof Source.Stored stored) {
          Table table = stored.table();
          long size = Math.round(2 * Math.log(1 + table.rows()));
          outline = 31 * outline + Objects.hash(size, table.analyzed(), table.indexes().size());
        }
      }
    }
    return outline;
  }

  /** Roughly the bytes of heap that this holds, besides the tables' statistics. */
  int weight(int characters) {
    return relations * BYTES_PER_RELATION
        + characters * BYTES_PER_CHARACTER
        + rewritings.size() * (relations * REWRITTEN_BYTES_PER_RELATION + 2 * characters);
  }

  <T> T plan(PlanInputs inputs, Function<JoinPlanner, T> search) {
    long start = System.nanoTime();
    Stage.SEARCH.enter();
    T result = search.apply(new JoinPlanner(blocks(), inputs));
    Monitor.global().addPlanningTime(System.nanoTime() - start);
    return result;
  }

  Rewriting write(Plan plan) {
    Stage.REWRITE.enter();
    RewrittenSql sql = joins.rewrite(plan.joins());
    boolean reordered =
        plan.joins().entrySet().stream()
            .anyMatch(tree -> !sameJoins(tree.getValue(), blocks().get(tree.getKey()).written()));
    return new Rewriting(
        PlanKeys.of(plan.orders(), plan.nestedLoops()),
        sql,
        new PinnedOrder(
            blocks(), plan.joins(), plan.sizes(), plan.nestedLoops(), plan.mergeJoins()),
        reordered);
  }

  private Rewriting asWritten(int parameters) {
    String query = Script.statements(cached.text().body()).get(0);
    List<Integer> unmoved = IntStream.range(0, parameters).boxed().toList();
    return new Rewriting(PlanKey.NATIVE, new RewrittenSql(query, unmoved), null, false);
  }

  private Optional<Rewriting> remember(Wanted wanted, Optional<Rewriting> rewriting) {
    if (rewritings.size() >= MOST_REWRITINGS) {
      rewritings.clear();
    }
    Optional<Rewriting> raced = rewritings.putIfAbsent(wanted, rewriting);
    cached.reweigh();
    return raced == null ? rewriting : raced;
  }

  private static boolean sameJoins(JoinTree one, @Nullable JoinTree other) {
    if (one instanceof JoinTree.Join a && other instanceof JoinTree.Join b) {
      return a.left().relations() == b.left().relations()
          ? sameJoins(a.left(), b.left()) && sameJoins(a.right(), b.right())
          : sameJoins(a.left(), b.right()) && sameJoins(a.right(), b.left());
    }
    return one.equals(other);
  }
}
