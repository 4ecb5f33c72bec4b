package io.dpsub.optimizer.explain;

import io.dpsub.optimizer.Form;
import io.dpsub.optimizer.Optimizable;
import io.dpsub.optimizer.PinnedOrder;
import io.dpsub.optimizer.Reading;
import io.dpsub.plan.planner.JoinPlanner;
import io.dpsub.plan.planner.Plan;
import io.dpsub.plan.planner.PlanInputs;
import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.Setting;
import io.dpsub.sql.text.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One form of a statement, or why it has none.
 *
 * @param unchanged why it is left alone, or null if it has a form
 * @param blocks the blocks whose joins the form orders
 * @param unanalyzed the tables that need ANALYZE before their joins can be ordered by cost
 */
public record Explanation(
    Reading.@Nullable Refused unchanged,
    @Nullable Form form,
    List<BlockTrees> blocks,
    List<String> unanalyzed) {

  private static final Reading.Refused NOTHING_TO_ORDER =
      new Reading.Refused(Reason.TOO_FEW_TABLES, "nothing to order");

  public static Explanation leftAlone(Reading.Refused why) {
    return new Explanation(why, null, List.of(), List.of());
  }

  /**
   * The form that the estimates favour, which is the one that mode {@code always} sends.
   *
   * @param maxRows the caller's {@code setMaxRows}, or 0
   */
  public static Explanation ofBest(Reading reading, PlanInputs inputs, int maxRows) {
    if (!(reading instanceof Optimizable statement)) {
      return leftAlone((Reading.Refused) reading);
    }
    Reading.Refused obstacle = statement.obstacle(maxRows);
    if (obstacle != null) {
      return leftAlone(obstacle);
    }
    return statement
        .best(inputs)
        .flatMap(recipe -> statement.apply(recipe, inputs.parameters(), maxRows))
        .map(form -> of(form, inputs))
        .orElseGet(() -> withoutBest(statement.whyNoBest()));
  }

  /** Few tables are no reason to a reader, whose statement may lack an index or have a cast. */
  private static Explanation withoutBest(Reading.Refused why) {
    return leftAlone(why.reason() == Reason.TOO_FEW_TABLES ? NOTHING_TO_ORDER : why);
  }

  /** The form that runs now, if one does; or else the one that the estimates favour. */
  public static Explanation of(Reading reading, @Nullable Form running, PlanInputs inputs) {
    return running == null || reading instanceof Reading.Refused
        ? ofBest(reading, inputs, 0)
        : of(running, inputs);
  }

  /** Any form, such as a measured winner. */
  public static Explanation of(Form form, PlanInputs inputs) {
    PinnedOrder order = form.order();
    if (order == null) {
      return new Explanation(null, form, List.of(), List.of());
    }
    // A form's own estimates know nothing of samples, nor of how its order was found.
    JoinPlanner planner = new JoinPlanner(order.blocks(), inputs);
    Plan best = planner.best();
    Recipe recipe = form.recipe();
    boolean estimated = recipe.withOrders(best.orders()).effect().equals(recipe.effect());
    Map<Integer, Map<Long, Double>> sizes =
        planner
            .replay(recipe.orders(), !recipe.settings().contains(Setting.NO_NESTED_LOOPS))
            .map(Plan::sizes)
            .orElse(order.rows());
    List<BlockTrees> blocks = new ArrayList<>();
    new TreeMap<>(order.joins())
        .forEach(
            (id, tree) ->
                blocks.add(
                    BlockTrees.of(
                        order.blocks().get(id),
                        tree,
                        sizes.getOrDefault(id, Map.of()),
                        estimated ? best.algorithms().getOrDefault(id, "measured") : "measured")));
    return new Explanation(null, form, blocks, best.unanalyzed());
  }

  /** A form in a few words: its rules, its orders by the relations' names, and its settings. */
  public static String describe(Form form) {
    if (form.recipe().isNative()) {
      return "the original";
    }
    StringJoiner words = new StringJoiner(" ").add("a rewrite");
    if (!form.recipe().steps().isEmpty()) {
      words.add("by " + String.join(", ", form.recipe().rules()));
    }
    PinnedOrder order = form.order();
    if (order != null && !order.joins().isEmpty()) {
      words.add(
          new TreeMap<>(order.joins())
              .entrySet().stream()
                  .map(
                      tree ->
                          BlockTrees.nesting(tree.getValue(), order.blocks().get(tree.getKey())))
                  .collect(Collectors.joining(" and ", "as ", "")));
    }
    String settings = ListedForm.settings(form.recipe());
    return (settings.isEmpty() ? words : words.add("under " + settings)).toString();
  }

  /** The names of the form's rules. */
  public List<String> rules() {
    return form == null ? List.of() : form.recipe().rules();
  }

  /** What the server is told while the form runs, by name. */
  public Map<String, String> settings() {
    return form == null ? Map.of() : form.recipe().serverSettings();
  }

  /** Starts with {@code rewritten} or {@code unchanged:}. */
  public String headline() {
    if (unchanged != null) {
      return unchanged.equals(NOTHING_TO_ORDER)
          ? "unchanged: no other plan looks better. If it is slow, 'dpsub advise' may help"
          : "unchanged: " + unchanged.message();
    }
    if (blocks.isEmpty()) {
      return rules().isEmpty()
          ? "rewritten: only settings differ"
          : "rewritten: the server orders the joins";
    }
    int relations = blocks.stream().mapToInt(b -> Long.bitCount(b.chosen().relations())).sum();
    return "rewritten: %s relations in %s %s"
        .formatted(relations, blocks.size(), blocks.size() == 1 ? "block" : "blocks");
  }

  /** The headline, what runs now, the rules and settings, and the tables that need ANALYZE. */
  public List<String> summary(String runsNow) {
    List<String> lines = new ArrayList<>(List.of(headline(), "runs now: " + runsNow));
    if (!unanalyzed.isEmpty()) {
      lines.add(
          "no statistics, so only cross joins were eliminated: run ANALYZE on "
              + String.join(", ", unanalyzed));
    }
    if (form != null) {
      lines.add("rules: " + (rules().isEmpty() ? "none" : String.join(", ", rules())));
      lines.add(
          "settings: " + (settings().isEmpty() ? "none" : ListedForm.settings(form.recipe())));
    }
    return lines;
  }

  /** The rows of EXPLAIN DPSUB that come before the server's plan. */
  public List<String> lines(String runsNow) {
    List<String> lines = summary(runsNow);
    for (BlockTrees trees : blocks) {
      lines.add("join tree of block " + trees.block() + " (" + trees.algorithm() + "):");
      trees.chosen().lines().forEach(line -> lines.add("  " + line));
    }
    if (form != null) {
      lines.add("SQL:");
      form.sql().text().lines().forEach(line -> lines.add("  " + line));
    }
    return lines;
  }
}
