package io.dpsub.it.fuzz.shapes;

/** Values that can be compared with each other. */
enum Family {
  NUMBER,
  TEXT,
  /** Near the limit of its type, so that it is aggregated but never computed with. */
  HUGE,
  FLAG,
  /** An average, whose sum could depend on the order of the rows. */
  INEXACT
}
