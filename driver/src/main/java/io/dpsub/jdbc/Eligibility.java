package io.dpsub.jdbc;

import io.dpsub.advisor.statement.Execution;
import io.dpsub.sql.text.Reason;

/** Whether the state of a statement and its session allows a rewrite, whatever the text says. */
sealed interface Eligibility {
  record Ineligible(Reason reason) implements Eligibility {}

  record Eligible(Execution execution) implements Eligibility {}
}
