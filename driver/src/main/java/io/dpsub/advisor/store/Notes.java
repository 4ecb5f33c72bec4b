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
public record Notes(
    long slowestNanos,
    String whyNoGain,
    Map<String, String> joins,
    Usage usage,
    StatementWords words) {
  public static final Notes NONE = ofReason(0, "");

  /**
   * The runs of a millisecond or more and those of winners, and what the application waited for
   * them.
   */
  public record Usage(long calls, long nanos) {
    public static final Usage NONE = new Usage(0, 0);

    public Usage plus(Usage more) {
      return new Usage(calls + more.calls, nanos + more.nanos);
    }
  }

  private static final int LONGEST = 1000;

  public Notes {
    whyNoGain = cut(whyNoGain);
    Map<String, String> sorted = new TreeMap<>(joins);
    sorted.replaceAll((name, text) -> cut(text));
    joins = Collections.unmodifiableMap(sorted);
  }

  public static Notes ofReason(long slowestNanos, String whyNoGain) {
    return new Notes(slowestNanos, whyNoGain, Map.of(), Usage.NONE, StatementWords.NONE);
  }

  public Notes with(Usage other) {
    return new Notes(slowestNanos, whyNoGain, joins, other, words);
  }

  public Notes with(StatementWords others) {
    return new Notes(slowestNanos, whyNoGain, joins, usage, others);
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
    return new Notes(slowestNanos, whyNoGain, named, usage, words);
  }

  public Notes plus(Notes newer) {
    Map<String, String> all = new HashMap<>(joins);
    all.putAll(newer.joins);
    return new Notes(
        Math.max(slowestNanos, newer.slowestNanos),
        newer.whyNoGain.isEmpty() ? whyNoGain : newer.whyNoGain,
        all,
        usage.plus(newer.usage),
        newer.words.equals(StatementWords.NONE) ? words : newer.words);
  }

  /** Without the names of other recipes than these, and without a reason if there is a gain. */
  public Notes about(Collection<Recipe> recipes, boolean gains) {
    Map<String, String> kept = new HashMap<>(joins);
    kept.keySet().retainAll(recipes.stream().map(Recipe::name).collect(Collectors.toSet()));
    return new Notes(slowestNanos, gains ? "" : whyNoGain, kept, usage, words);
  }

  private static String cut(String text) {
    return text.length() <= LONGEST ? text : text.substring(0, LONGEST - 3) + "...";
  }
}
