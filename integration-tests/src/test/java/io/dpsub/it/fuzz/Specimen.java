package io.dpsub.it.fuzz;

import io.dpsub.it.outcome.SentQuery;

/**
 * A generated query.
 *
 * @param choosesAmongEquals whether the plan decides which of two equal values is shown
 */
record Specimen(Fragment text, boolean prepared, boolean choosesAmongEquals) {
  Specimen with(Fragment other) {
    return new Specimen(other, prepared, choosesAmongEquals);
  }

  SentQuery query() {
    return new SentQuery(text.sql(), prepared ? text.parameters() : null);
  }
}
