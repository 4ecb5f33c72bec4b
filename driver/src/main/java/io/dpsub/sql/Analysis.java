package io.dpsub.sql;

import io.dpsub.sql.text.Reason;

/** What reading a statement came to: joins that can be ordered, or a reason to leave it alone. */
public sealed interface Analysis permits Analysis.Unchanged, JoinStatement {
  /** The detail names the cause, such as a function; it may be empty, and never holds a literal. */
  record Unchanged(Reason reason, String detail) implements Analysis {
    public String message() {
      return detail.isEmpty() ? reason.description() : reason.description() + ": " + detail;
    }
  }
}
