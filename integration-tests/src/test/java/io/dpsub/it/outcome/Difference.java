package io.dpsub.it.outcome;

/** How an answer departs from the original's. */
public enum Difference {
  NONE,
  COLUMNS,
  /** A precision, scale or length. */
  MODIFIERS,
  ROWS,
  ORDER,
  /** An error that a row caused, such as a division by zero, where the original has none. */
  ROW_ERROR,
  OTHER_ERROR,
  ANSWERS_INVALID_SQL
}
