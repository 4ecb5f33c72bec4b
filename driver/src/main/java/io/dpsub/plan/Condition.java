package io.dpsub.plan;

import java.util.List;

/** The shape of a predicate, for estimates. BETWEEN arrives as two comparisons under an And. */
public sealed interface Condition {
  /** The operators of a {@link Comparison}. */
  enum Operator {
    EQUAL,
    NOT_EQUAL,
    LESS,
    LESS_OR_EQUAL,
    GREATER,
    GREATER_OR_EQUAL
  }

  /** Either side may be the column. */
  record Comparison(Operand left, Operator operator, Operand right) implements Condition {}

  /** An IN list. For {@code = ANY (?)} the one value is a parameter that holds an array. */
  record In(Operand operand, List<Operand> values) implements Condition {}

  /** LIKE, or ILIKE when it ignores case. */
  record Like(Operand operand, Operand pattern, boolean ignoresCase) implements Condition {}

  /** IS NULL; IS NOT NULL is its {@link Not}. */
  record IsNull(Operand operand) implements Condition {}

  /**
   * A foreign table's column is among the keys that its join can match. That spares the network
   * rows, and removes none that the join would keep.
   */
  record AmongJoinKeys(Operand operand) implements Condition {
    /** With more keys than this, the test passes every row. */
    public static final int MOST = 10_000;
  }

  /** All of the terms. */
  record And(List<Condition> terms) implements Condition {}

  /** Any of the terms. */
  record Or(List<Condition> terms) implements Condition {}

  /** The negation of a term. */
  record Not(Condition term) implements Condition {}

  /** Anything not understood for certain. */
  record Opaque() implements Condition {}
}
