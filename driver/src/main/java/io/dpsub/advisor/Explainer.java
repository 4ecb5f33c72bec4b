package io.dpsub.advisor;

import io.dpsub.advisor.Explanation.Now;
import io.dpsub.advisor.learn.History;
import io.dpsub.advisor.learn.PlanKey;
import io.dpsub.advisor.learn.Situation;
import io.dpsub.advisor.learn.Verdict;
import io.dpsub.advisor.store.PlanStore;
import io.dpsub.config.Mode;
import io.dpsub.optimizer.PinnedOrder;
import io.dpsub.optimizer.explain.TreeNode;
import io.dpsub.plan.Block;
import io.dpsub.plan.JoinTree;
import io.dpsub.plan.planner.JoinPlanner;
import io.dpsub.plan.planner.Plan;
import io.dpsub.plan.planner.PlanInputs;
import io.dpsub.plan.search.ConflictRule;
import io.dpsub.plan.search.JoinGraph;
import io.dpsub.plan.search.OperatorRules;
import io.dpsub.sql.Analysis;
import io.dpsub.sql.text.Reason;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts together the explanation of a statement that can be ordered. */
record Explainer(
    Database database, PlanStore store, OrderableStatement statement, Execution execution) {

  Explanation explain(PlanInputs inputs, Mode mode) {
    Reason obstacle = statement.obstacle(execution);
    if (obstacle != null) {
      return Explanation.leftAlone(new Analysis.Unchanged(obstacle, ""));
    }
    Plan plan = statement.plan(inputs, JoinPlanner::best);
    Rewriting rewriting = statement.write(plan);
    Reason refusal = plan.freezesWorseShape() ? Reason.MERGED_BY_SERVER : null;
    if (database.isRetired(statement, rewriting.plan())) {
      refusal = Reason.RETIRED_AFTER_ERROR;
    }
    Now now =
        switch (mode) {
          case OFF -> new Now("the original (mode off)", null, List.of(), true);
          case ALWAYS ->
              refusal == null
                  ? new Now(
                      "this rewrite (mode always)",
                      rewriting,
                      trees(rewriting, plan.algorithms()),
                      true)
                  : new Now("the original (mode always)", null, List.of(), true);
          case AUTO -> learned(refusal == null ? rewriting.plan() : PlanKey.NATIVE);
        };
    if (refusal != null) {
      return new Explanation(new Analysis.Unchanged(refusal, ""), now, List.of(), List.of(), null);
    }
    return new Explanation(
        null, now, trees(rewriting, plan.algorithms()), plan.unanalyzed(), rewriting);
  }

  private Now learned(PlanKey shown) {
    History history = Dossier.of(store, statement.id()).history;
    long sizeClass = statement.sizeClass(execution);
    Situation own = new Situation(sizeClass, execution.prepareThreshold() > 0);
    String description =
        Stream.of(own, new Situation(sizeClass, !own.prepared()))
            .flatMap(situation -> history.verdict(situation).stream())
            .map(verdict -> describe(verdict, shown))
            .collect(Collectors.joining("; "));
    Rewriting winner = usable(history.incumbent(own));
    return new Now(
        description.isEmpty()
            ? "the original (mode auto: nothing has been measured yet)"
            : description,
        winner,
        winner == null ? List.of() : trees(winner, Map.of()),
        history.isSettled(own));
  }

  private @Nullable Rewriting usable(PlanKey plan) {
    return plan.isNative() || database.isRetired(statement, plan)
        ? null
        : statement.rewriting(plan, execution).orElse(null);
  }

  private String describe(Verdict verdict, PlanKey shown) {
    String how = "mode auto, " + (verdict.situation().prepared() ? "once prepared" : "unprepared");
    PlanKey winner = verdict.winner();
    Rewriting rewriting = usable(winner);
    PinnedOrder order = rewriting == null ? null : rewriting.order();
    boolean pinned = verdict.origin() == Verdict.Origin.PINNED;
    if (order == null) {
      String why = pinned ? "pinned" : Reason.NOT_MEASURED_FASTER.description();
      return "the original (%s: %s, %s)".formatted(how, millis(verdict.nativeNanos()), why);
    }
    String which =
        winner.equals(shown)
            ? "this rewrite"
            : order.joins().entrySet().stream()
                .map(tree -> nesting(tree.getValue(), statement.blocks().get(tree.getKey())))
                .collect(
                    Collectors.joining(
                        " and ",
                        "a rewrite as ",
                        order.nestedLoops() ? "" : " without nested loops"));
    String measured = millis(verdict.winnerNanos()) + " against " + millis(verdict.nativeNanos());
    return "%s (%s: %s)".formatted(which, how, pinned ? "pinned" : measured);
  }

  private static String millis(long nanos) {
    return String.format(Locale.ROOT, "%.1f ms", nanos / 1e6);
  }

  private static String nesting(JoinTree tree, Block block) {
    return tree instanceof JoinTree.Join join
        ? "(" + nesting(join.left(), block) + " " + nesting(join.right(), block) + ")"
        : names(tree.relations(), block);
  }

  private static List<Explanation.Trees> trees(
      Rewriting rewriting, Map<Integer, String> algorithms) {
    PinnedOrder order = Objects.requireNonNull(rewriting.order());
    return order.joins().keySet().stream()
        .map(id -> trees(order, order.blocks().get(id), algorithms.getOrDefault(id, "measured")))
        .toList();
  }

  private static Explanation.Trees trees(PinnedOrder order, Block block, String algorithm) {
    JoinTree chosen = Objects.requireNonNull(order.joins().get(block.id()));
    JoinTree written = Objects.requireNonNull(block.written());
    Function<Long, Double> rows =
        set -> order.rows().getOrDefault(block.id(), Map.of()).getOrDefault(set, 1.0);
    List<String> rules =
        JoinGraph.of(written, block.groups(), List.of()).rules().stream()
            .map(rule -> describe(rule, block))
            .toList();
    return new Explanation.Trees(
        block.id(),
        TreeNode.of(written, block, rows, false),
        TreeNode.of(chosen, block, rows, false),
        algorithm,
        rules);
  }

  private static String describe(OperatorRules rules, Block block) {
    StringBuilder text =
        new StringBuilder(
            "the %s needs %s on its left and %s on its right"
                .formatted(
                    TreeNode.name(rules.kind()),
                    names(rules.left(), block),
                    names(rules.right(), block)));
    for (ConflictRule rule : rules.conflicts()) {
      text.append(
          "; with any of %s it needs %s"
              .formatted(names(rule.ifAny(), block), names(rule.thenAll(), block)));
    }
    return text.toString();
  }

  private static String names(long set, Block block) {
    return BitSet.valueOf(new long[] {set}).stream()
        .mapToObj(relation -> block.relations().get(relation).label())
        .collect(Collectors.joining(", "));
  }
}
