package io.dpsub.advisor;

import io.dpsub.sql.Analysis;
import io.dpsub.sql.text.Reason;

/** What a statement came to under one generation of the catalog. */
public sealed interface OldReading permits OldReading.Refused, OrderableStatement {
  /** It is sent as written. */
  record Refused(Analysis.Unchanged why) implements OldReading {
    static Refused because(Reason reason) {
      return new Refused(new Analysis.Unchanged(reason, ""));
    }
  }
}
