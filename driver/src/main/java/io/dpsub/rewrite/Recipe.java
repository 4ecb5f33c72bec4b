package io.dpsub.rewrite;

import io.dpsub.plan.search.JoinOrder;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;

/**
 * A plan: all that learning and stores know of one. It holds no SQL and no values, so a damaged
 * recipe can cost time but never rows.
 *
 * @param orders by block, in the text that the steps leave; none if the server orders the joins
 */
public record Recipe(List<Step> steps, Map<Integer, JoinOrder> orders, Set<Setting> settings) {
  /** The statement as written, under the session's own settings. */
  public static final Recipe NATIVE = new Recipe(List.of(), Map.of(), Set.of());

  private static final int NAME_LENGTH = 6;

  public Recipe {
    steps = List.copyOf(steps);
    orders = Collections.unmodifiableMap(new TreeMap<>(orders));
    settings = Collections.unmodifiableSet(new TreeSet<>(settings));
  }

  public boolean isNative() {
    return steps.isEmpty() && orders.isEmpty() && settings.isEmpty();
  }

  public Recipe withSteps(List<Step> others) {
    return new Recipe(others, orders, settings);
  }

  public Recipe withOrders(Map<Integer, JoinOrder> others) {
    return new Recipe(steps, others, settings);
  }

  public Recipe with(Setting... more) {
    Set<Setting> all = new HashSet<>(settings);
    all.addAll(List.of(more));
    return new Recipe(steps, orders, all);
  }

  public Recipe without(Setting setting) {
    Set<Setting> rest = new HashSet<>(settings);
    rest.remove(setting);
    return new Recipe(steps, orders, rest);
  }

  /** The names of its rules, each once. */
  public List<String> rules() {
    return steps.stream().map(Step::rule).distinct().toList();
  }

  /** All that the server is told, by name: the settings, and what makes it keep the orders. */
  public SortedMap<String, String> serverSettings() {
    SortedMap<String, String> byName = new TreeMap<>();
    settings.forEach(setting -> byName.putAll(setting.assignments()));
    if (!orders.isEmpty()) {
      byName.put("join_collapse_limit", "1");
    }
    return byName;
  }

  /** Equal for recipes that the server runs alike: it picks the sides of each join itself. */
  public Object effect() {
    Map<Integer, Set<Long>> joined = new HashMap<>();
    orders.forEach((block, order) -> joined.put(block, order.joinedSets()));
    return List.of(steps, joined, settings);
  }

  /**
   * Equal for recipes that one rejection covers. The search tries each recipe both with a kept plan
   * and planned for each run, and the server may give the two the same plan.
   */
  public Object effectHoweverPlanned() {
    Recipe kept = without(Setting.CUSTOM_PLAN);
    return kept.isNative() ? effect() : kept.effect();
  }

  /** A short name that depends on the recipe alone. */
  public String name() {
    byte[] text = toString().getBytes(StandardCharsets.UTF_8);
    return isNative()
        ? "native"
        : UUID.nameUUIDFromBytes(text).toString().substring(0, NAME_LENGTH);
  }

  @Override
  public String toString() {
    StringJoiner parts = new StringJoiner("; ").setEmptyValue("native");
    steps.forEach(step -> parts.add(step.toString()));
    orders.forEach((block, order) -> parts.add(block + "=" + order));
    settings.forEach(setting -> parts.add(setting.toString()));
    return parts.toString();
  }
}
