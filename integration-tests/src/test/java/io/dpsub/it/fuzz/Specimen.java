package io.dpsub.it.fuzz;

import io.dpsub.it.outcome.SentQuery;

/**
 * A generated query.
 *
 * @param choosesAmongEquals whether the plan decides which of two equal values is shown
 * @param mayRaise whether it holds something that can raise an error on a row
 */
record Specimen(Fragment text, boolean prepared, boolean choosesAmongEquals, boolean mayRaise) {
  Specimen with(Fragment other) {
    return new Specimen(other, prepared, choosesAmongEquals, mayRaise);
  }

  SentQuery query() {
    return new SentQuery(text.sql(), prepared ? text.parameters() : null);
  }
}
