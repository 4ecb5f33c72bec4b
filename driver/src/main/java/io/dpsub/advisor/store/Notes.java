package io.dpsub.advisor.store;

import io.dpsub.optimizer.Optimizable;
import io.dpsub.plan.Block;
import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.Step;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * What is kept of a statement for people alone, so that showing it needs no server. Nothing is
 * decided by it.
 *
 * @param slowestNanos the slowest run of the original that was seen
 * @param whyNoGain the latest reason; empty if there is none
 * @param joins a recipe's orders with the tables' names, by the recipe's name
 */
public record Notes(long slowestNanos, String whyNoGain, Map<String, String> joins) {
  public static final Notes NONE = new Notes(0, "", Map.of());

  private static final int LONGEST = 1000;

  public Notes {
    whyNoGain = cut(whyNoGain);
    Map<String, String> sorted = new TreeMap<>(joins);
    sorted.replaceAll((name, text) -> cut(text));
    joins = Collections.unmodifiableMap(sorted);
  }

  public static Notes ofReason(long slowestNanos, String whyNoGain) {
    return new Notes(slowestNanos, whyNoGain, Map.of());
  }

  /** Names the orders of those recipes that these notes do not know. */
  public Notes naming(Optimizable statement, Collection<Recipe> recipes) {
    Map<String, String> named = new HashMap<>(joins);
    Map<List<Step>, List<Block>> bySteps = new HashMap<>();
    for (Recipe recipe : recipes) {
      if (!recipe.orders().isEmpty() && !named.containsKey(recipe.name())) {
        List<Block> blocks = bySteps.computeIfAbsent(recipe.steps(), s -> statement.blocks(recipe));
        JoinNames.of(recipe.orders(), blocks).ifPresent(text -> named.put(recipe.name(), text));
      }
    }
    return new Notes(slowestNanos, whyNoGain, named);
  }

  public Notes plus(Notes newer) {
    Map<String, String> all = new HashMap<>(joins);
    all.putAll(newer.joins);
    return new Notes(
        Math.max(slowestNanos, newer.slowestNanos),
        newer.whyNoGain.isEmpty() ? whyNoGain : newer.whyNoGain,
        all);
  }

  /** Without the names of other recipes than these, and without a reason if there is a gain. */
  public Notes about(Collection<Recipe> recipes, boolean gains) {
    Map<String, String> kept = new HashMap<>(joins);
    kept.keySet().retainAll(recipes.stream().map(Recipe::name).collect(Collectors.toSet()));
    return new Notes(slowestNanos, gains ? "" : whyNoGain, kept);
  }

  private static String cut(String text) {
    return text.length() <= LONGEST ? text : text.substring(0, LONGEST - 3) + "...";
  }
}
