package io.dpsub.optimizer;

import io.dpsub.plan.Block;
import io.dpsub.plan.planner.JoinPlanner;
import io.dpsub.plan.planner.Plan;
import io.dpsub.plan.planner.PlanInputs;
import io.dpsub.plan.search.JoinOrder;
import io.dpsub.rewrite.Derivation;
import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.Setting;
import io.dpsub.rewrite.rules.UseProjection;
import io.dpsub.sql.bind.BoundQuery;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.FromItem;
import io.dpsub.sql.bind.Origin;
import io.dpsub.sql.facts.Collations;
import io.dpsub.sql.facts.Cuts;
import io.dpsub.sql.facts.RowErrors;
import io.dpsub.sql.joins.JoinBlocks;
import io.dpsub.sql.text.Fingerprint;
import io.dpsub.sql.text.Refusal;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The text that some steps leave, with its blocks and its cuts. */
record Stage(Derivation derivation, JoinBlocks joins, Cuts cuts, boolean canRaise) {
  /** Throws a {@link Refusal} for a cut or semi join that no other plan can serve. */
  Stage(Derivation derivation) {
    this(
        derivation,
        new JoinBlocks(derivation.statement()),
        new Cuts(derivation.statement()),
        // A projection raises an error once it is stale.
        UseProjection.isIn(derivation.steps()) || RowErrors.canRaise(derivation.statement()));
    Collations.requireExactSemiJoins(derivation.statement());
  }

  static Optional<Stage> of(Derivation derivation) {
    try {
      Requirements.requireNoEffect(derivation.statement().catalog());
      return Optional.of(new Stage(derivation));
    } catch (Refusal refusal) {
      return Optional.empty();
    }
  }

  BoundStatement statement() {
    return derivation.statement();
  }

  /** A digest of what steps and orders refer to. */
  String shape() {
    StringBuilder outline = new StringBuilder();
    for (BoundQuery query : statement().queries()) {
      outline.append(query.getClass().getSimpleName()).append(query.place().use());
      query.ctes().forEach(cte -> outline.append(cte.syntax().evaluation()));
      for (FromItem item : query.fromItems()) {
        outline.append(item.origin() instanceof Origin.Stored stored ? stored.name().name() : '?');
        outline.append(item.dependencies()).append(' ');
      }
      if (query instanceof BoundSelect select) {
        outline.append(select.grouped());
        select.from().joins().forEach(join -> outline.append(join.side()).append(join.relations()));
      }
    }
    return Fingerprint.tagOf(Fingerprint.digestOf(outline.toString()));
  }

  boolean hasOrderToChoose() {
    return joins.whyUnordered() == null;
  }

  /** The inputs have the caller's values. */
  JoinPlanner planner(PlanInputs inputs) {
    return new JoinPlanner(
        joins.blocks(), inputs.withParameters(derivation.values(inputs.parameters())));
  }

  /** Its steps alone, with the server ordering the joins. */
  Recipe recipe() {
    return Recipe.NATIVE.withSteps(derivation.steps()).with(Setting.NO_JIT);
  }

  Recipe recipe(Plan plan) {
    Recipe recipe = recipe().withOrders(plan.orders());
    recipe = plan.nestedLoops() ? recipe : recipe.with(Setting.NO_NESTED_LOOPS);
    return plan.mergeJoins() ? recipe : recipe.with(Setting.NO_MERGE_JOINS);
  }

  /** A recipe's orders, whichever side they put each input on; nothing unless they are allowed. */
  Optional<Plan> replay(Recipe recipe, JoinPlanner planner) {
    Map<Integer, JoinOrder> oriented = new HashMap<>();
    for (Block block : joins.blocks()) {
      JoinOrder order = recipe.orders().get(block.id());
      if (order != null && block.written() != null) {
        oriented.put(block.id(), new Rearrangements(block).oriented(order));
      }
    }
    return oriented.size() == recipe.orders().size()
        ? planner.replay(oriented, !recipe.settings().contains(Setting.NO_NESTED_LOOPS))
        : Optional.empty();
  }
}
