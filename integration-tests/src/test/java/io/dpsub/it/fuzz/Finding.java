package io.dpsub.it.fuzz;

import io.dpsub.it.outcome.Outcome;

/**
 * Something wrong with a query.
 *
 * @param kind what shrinking must keep the same
 */
record Finding(String kind, String detail) {
  static Finding of(String kind, Object form, Outcome expected, Outcome actual) {
    return new Finding(
        kind, "form:     %s%n  expected: %s%n  actual:   %s".formatted(form, expected, actual));
  }
}
