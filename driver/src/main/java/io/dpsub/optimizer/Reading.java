package io.dpsub.optimizer;

import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.Refusal;

/** What reading a statement against the catalog came to. */
public sealed interface Reading permits Reading.Refused, Optimizable {
  /** It is sent as written. The detail names the cause, may be empty, and never holds a literal. */
  record Refused(Reason reason, String detail) implements Reading {
    public Refused(Reason reason) {
      this(reason, "");
    }

    static Refused of(Refusal refusal) {
      return new Refused(refusal.reason(), refusal.detail());
    }

    public String message() {
      return detail.isEmpty() ? reason.description() : reason.description() + ": " + detail;
    }
  }
}
