package io.dpsub.evaluate.side;

import io.dpsub.sql.text.Reason;

/** A transaction to measure in, or why there is none now. */
public sealed interface Admission permits MeasuringTransaction, Admission.Refused {
  record Refused(Reason reason) implements Admission {}
}
