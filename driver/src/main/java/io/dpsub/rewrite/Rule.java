package io.dpsub.rewrite;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns a statement in normal form into another with the same answer, from text to text. The result
 * is bound afresh, so a rule needs no knowledge of the others.
 */
public interface Rule {
  /** Public: options, plans and explanations use it. */
  String name();

  /** Offers every place where the rule may be sound, whatever the statistics say. */
  void offer(Resolved resolved, Sites sites);

  /** Whether other rules can gain from its result where it gains nothing itself. */
  default boolean opensWay() {
    return false;
  }

  /** For a rule with too many forms to offer them all, those that are one change from a step's. */
  default List<Step> variations(Resolved resolved, Step step) {
    return List.of();
  }

  /** Whether it never adds much work, so that it is applied wherever it promises anything. */
  default boolean removesWork() {
    return false;
  }

  /**
   * For a rule whose gain the estimates cannot see, the recipe to measure early all the same.
   *
   * @param recipes those that use the rule, the cheapest first
   */
  default Optional<Recipe> unpriced(Stream<Recipe> recipes) {
    return Optional.empty();
  }

  /** The same rule, judging what is worth measuring by the values of the text's markers. */
  default Rule knowing(List<@Nullable Object> values) {
    return this;
  }
}
