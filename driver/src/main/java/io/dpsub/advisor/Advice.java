package io.dpsub.advisor;

import io.dpsub.sql.text.Reason;

/** What to send for one execution. */
public sealed interface Advice permits Advice.LeaveAlone, Rewrite {
  /** Send the original, byte for byte. */
  record LeaveAlone(Reason reason) implements Advice {}
}
