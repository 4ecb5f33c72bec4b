package io.dpsub.advisor.history;

import io.dpsub.sql.text.Reason;

/** What serves a use of a statement now. */
public sealed interface Choice permits Winner, Choice.Original {

  /** The original, for this reason. */
  record Original(Reason reason) implements Choice {}
}
