package io.dpsub.plan;

import org.jspecify.annotations.Nullable;

/** A value in a {@link Condition} or an {@link BlockOutput}, as far as estimates can use it. */
public sealed interface Operand {
  /** A column of one of the block's own relations, possibly under a cast. */
  record ColumnRef(int relation, String column) implements Operand {}

  /** A column of the directly enclosing block: one unknown value for each run of this block. */
  record OuterRef(int relation, String column) implements Operand {}

  /** A constant in its text form, without quotes or cast; null for NULL. */
  record Literal(@Nullable String text) implements Operand {}

  /** A bound value, by the caller's index counted from 0. */
  record Parameter(int index) implements Operand {}

  /** Any other expression, over the given relations. With none it is an unknown constant. */
  record Computed(long relations) implements Operand {}
}
