package io.dpsub.it.fuzz.shapes;

/** Values that can be compared with each other. */
enum Family {
  NUMBER,
  TEXT,
  /** Near the limit of its type, so that it is aggregated but never computed with. */
  HUGE,
  FLAG,
  /** An interval. A day equals 24 hours. */
  SPAN,
  /** An average, whose sum could depend on the order of the rows. */
  INEXACT,
  /** A row, an array or the like, which is compared with nothing but itself. */
  OPAQUE
}
