package io.dpsub.plan.condition;

import io.dpsub.plan.Condition;
import io.dpsub.plan.Operand.ColumnRef;
import org.jspecify.annotations.Nullable;

/** An equality between columns of two relations. */
public record Equality(ColumnRef left, ColumnRef right) {
  /** Null for any other condition. */
  public static @Nullable Equality of(Condition condition) {
    return condition instanceof Condition.Comparison comparison
            && comparison.operator() == Condition.Operator.EQUAL
            && comparison.left() instanceof ColumnRef a
            && comparison.right() instanceof ColumnRef b
            && a.relation() != b.relation()
        ? new Equality(a, b)
        : null;
  }

  /** The same equality with its column from the given relations on the right. */
  public Equality towards(long relations) {
    boolean inOrder = (Conditions.relations(right) & relations) != 0;
    return new Equality(inOrder ? left : right, inOrder ? right : left);
  }
}
