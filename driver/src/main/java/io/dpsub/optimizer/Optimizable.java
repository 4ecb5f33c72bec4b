package io.dpsub.optimizer;

import io.dpsub.plan.Block;
import io.dpsub.plan.estimate.SizeClassifier;
import io.dpsub.plan.planner.JoinPlanner;
import io.dpsub.plan.planner.Plan;
import io.dpsub.plan.planner.PlanInputs;
import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.Setting;
import io.dpsub.sql.JoinStatement;
import io.dpsub.sql.text.RewrittenSql;
import io.dpsub.sql.text.Script;
import io.dpsub.sql.text.StatementText;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A statement that other plans can be tried on. Immutable, and safe to share between threads. */
public final class Optimizable implements Reading {
  private final StatementText text;
  private final JoinStatement joins;
  private final SizeClassifier classifier;

  Optimizable(StatementText text, JoinStatement joins) {
    this.text = text;
    this.joins = joins;
    classifier = SizeClassifier.of(joins.blocks());
  }

  public StatementText text() {
    return text;
  }

  public Traits traits() {
    return new Traits(false, true, true, true, null);
  }

  /** The blocks as written, those of views too. None if the syntax was not understood. */
  public List<Block> blocks() {
    return joins.blocks();
  }

  /** The blocks that a recipe's steps leave, which its orders refer to. */
  public List<Block> blocks(Recipe recipe) {
    return joins.blocks();
  }

  /** Equal for values whose runs may be compared. It reveals none of them. */
  public long sizeClass(List<@Nullable Object> values) {
    return classifier.sizeClass(values);
  }

  /** Why no form can serve a call with this {@code setMaxRows}, where 0 is none; or null. */
  public Reading.@Nullable Refused obstacle(int maxRows) {
    return null;
  }

  /** The few recipes that are worth measuring, the most promising first. */
  public List<Recipe> propose(PlanInputs inputs) {
    return new JoinPlanner(blocks(), inputs)
        .candidates().stream().map(Optimizable::recipe).toList();
  }

  /** Recipes that differ from a good one in one step, setting or join, the most promising first. */
  public List<Recipe> near(Recipe recipe, PlanInputs inputs) {
    return List.of();
  }

  /** The recipe for when there is only one try; nothing if the estimates promise no gain. */
  public Optional<Recipe> best(PlanInputs inputs) {
    return Optional.of(recipe(new JoinPlanner(blocks(), inputs).best()));
  }

  /** Every sound recipe, promising or not: each site of each rule alone, then the proposed ones. */
  public List<Recipe> all(PlanInputs inputs) {
    return propose(inputs);
  }

  /** The statement as written, for measuring. */
  public Form original() {
    String query = Script.statements(text.body()).get(0);
    int markers =
        joins
            .rewrite(new JoinPlanner(blocks(), PlanInputs.DEFAULT).best().joins())
            .parameterOrder()
            .size();
    RewrittenSql sql = new RewrittenSql(query, IntStream.range(0, markers).boxed().toList());
    return new Form(Recipe.NATIVE, sql, sql, null, "", false, null, false);
  }

  /**
   * Writes a recipe out. Nothing if a site is gone, an order is not allowed, or the cut cannot be
   * served. The result is right for any values, which only feed its estimates.
   *
   * @param maxRows the caller's {@code setMaxRows}, or 0
   */
  public Optional<Form> apply(Recipe recipe, List<@Nullable Object> values, int maxRows) {
    if (recipe.isNative()) {
      return Optional.of(original());
    }
    boolean loops = !recipe.settings().contains(Setting.NO_NESTED_LOOPS);
    return new JoinPlanner(blocks(), PlanInputs.DEFAULT.withParameters(values))
        .replay(recipe.orders(), loops)
        .map(
            plan -> {
              RewrittenSql sql = joins.rewrite(plan.joins());
              PinnedOrder order =
                  new PinnedOrder(
                      blocks(),
                      plan.joins(),
                      plan.sizes(),
                      loops,
                      !recipe.settings().contains(Setting.NO_MERGE_JOINS));
              return new Form(recipe, sql, sql, order, "", joins.canRaise(), null, true);
            });
  }

  private static Recipe recipe(Plan plan) {
    Recipe recipe = Recipe.NATIVE.withOrders(plan.orders()).with(Setting.NO_JIT);
    recipe = plan.nestedLoops() ? recipe : recipe.with(Setting.NO_NESTED_LOOPS);
    return plan.mergeJoins() ? recipe : recipe.with(Setting.NO_MERGE_JOINS);
  }
}
