package io.dpsub.it.fuzz;

import io.dpsub.it.outcome.Outcome;
import io.dpsub.rewrite.Recipe;
import org.jspecify.annotations.Nullable;

/**
 * Something wrong with a query.
 *
 * @param kind what shrinking must keep the same
 * @param rule the one that shows it by a single step, so that shrinking need try no other
 */
record Finding(String kind, String detail, @Nullable String rule) {
  Finding(String kind, String detail) {
    this(kind, detail, null);
  }

  Finding by(Recipe recipe) {
    return recipe.steps().size() == 1 && recipe.orders().isEmpty() && recipe.settings().size() == 1
        ? new Finding(kind, detail, recipe.rules().get(0))
        : this;
  }

  static Finding of(String kind, Object form, Outcome expected, Outcome actual) {
    return new Finding(
        kind, "form:     %s%n  expected: %s%n  actual:   %s".formatted(form, expected, actual));
  }
}
