package io.dpsub.plan.condition;

import io.dpsub.plan.Condition;
import io.dpsub.plan.Condition.Comparison;
import io.dpsub.plan.Condition.Operator;
import io.dpsub.plan.Operand;
import io.dpsub.plan.Operand.ColumnRef;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Ways to take conditions apart. */
public final class Conditions {
  private Conditions() {}

  public static long relations(Operand operand) {
    if (operand instanceof ColumnRef column) {
      return 1L << column.relation();
    }
    return operand instanceof Operand.Computed computed ? computed.relations() : 0;
  }

  /** The relations that a condition may name: all, if a part of it is not understood. */
  static long relations(Condition condition) {
    long relations = hasOpaquePart(condition) ? -1L : 0;
    for (Operand operand : operands(condition, Operand.class)) {
      relations |= relations(operand);
    }
    return relations;
  }

  /** Whether it tests only columns and constants, and so holds no correlated subquery. */
  public static boolean isPlain(Condition condition) {
    return !hasOpaquePart(condition)
        && operands(condition, Operand.Computed.class).stream().allMatch(KnownValues::isConstant);
  }

  private static boolean hasOpaquePart(Condition condition) {
    if (condition instanceof Condition.And and) {
      return and.terms().stream().anyMatch(Conditions::hasOpaquePart);
    } else if (condition instanceof Condition.Or or) {
      return or.terms().stream().anyMatch(Conditions::hasOpaquePart);
    }
    return condition instanceof Condition.Not not
        ? hasOpaquePart(not.term())
        : condition instanceof Condition.Opaque;
  }

  /** The terms of nested ANDs. */
  public static List<Condition> conjuncts(Condition condition) {
    if (!(condition instanceof Condition.And and)) {
      return List.of(condition);
    }
    List<Condition> conjuncts = new ArrayList<>();
    and.terms().forEach(term -> conjuncts.addAll(conjuncts(term)));
    return conjuncts;
  }

  /** The condition with each operand replaced, and each comparison with its column on the left. */
  static Condition map(Condition condition, UnaryOperator<Operand> change) {
    if (condition instanceof Comparison comparison) {
      Operand left = change.apply(comparison.left());
      Operand right = change.apply(comparison.right());
      return right instanceof ColumnRef && !(left instanceof ColumnRef)
          ? new Comparison(right, mirrored(comparison.operator()), left)
          : new Comparison(left, comparison.operator(), right);
    } else if (condition instanceof Condition.In in) {
      return new Condition.In(
          change.apply(in.operand()), in.values().stream().map(change).toList());
    } else if (condition instanceof Condition.Like like) {
      return new Condition.Like(
          change.apply(like.operand()), change.apply(like.pattern()), like.ignoresCase());
    } else if (condition instanceof Condition.IsNull isNull) {
      return new Condition.IsNull(change.apply(isNull.operand()));
    } else if (condition instanceof Condition.AmongJoinKeys keys) {
      return new Condition.AmongJoinKeys(change.apply(keys.operand()));
    } else if (condition instanceof Condition.And and) {
      return new Condition.And(and.terms().stream().map(term -> map(term, change)).toList());
    } else if (condition instanceof Condition.Or or) {
      return new Condition.Or(or.terms().stream().map(term -> map(term, change)).toList());
    } else if (condition instanceof Condition.Not not) {
      return new Condition.Not(map(not.term(), change));
    }
    return condition;
  }

  /** The columns that a condition tests. */
  public static Set<ColumnRef> columns(Condition condition) {
    return operands(condition, ColumnRef.class);
  }

  public static boolean hasParameter(Condition condition) {
    return !operands(condition, Operand.Parameter.class).isEmpty();
  }

  private static <T extends Operand> Set<T> operands(Condition condition, Class<T> kind) {
    Set<T> found = new LinkedHashSet<>();
    Condition unused =
        map(
            condition,
            operand -> {
              if (kind.isInstance(operand)) {
                found.add(kind.cast(operand));
              }
              return operand;
            });
    return found;
  }

  /** The column that the condition sets equal to a constant, or null. */
  public static @Nullable ColumnRef fixedColumn(Condition condition) {
    return condition instanceof Comparison comparison
            && comparison.operator() == Operator.EQUAL
            && comparison.left() instanceof ColumnRef column
            && KnownValues.isConstant(comparison.right())
        ? column
        : null;
  }

  /** The column that the condition bounds by a constant, from one side, or null. */
  public static @Nullable ColumnRef boundedColumn(Condition condition) {
    return condition instanceof Comparison comparison
            && comparison.operator() != Operator.EQUAL
            && comparison.operator() != Operator.NOT_EQUAL
            && comparison.left() instanceof ColumnRef column
            && KnownValues.isConstant(comparison.right())
        ? column
        : null;
  }

  public static boolean isUpperBound(Operator operator) {
    return operator == Operator.LESS || operator == Operator.LESS_OR_EQUAL;
  }

  private static Operator mirrored(Operator operator) {
    return switch (operator) {
      case EQUAL, NOT_EQUAL -> operator;
      case LESS -> Operator.GREATER;
      case LESS_OR_EQUAL -> Operator.GREATER_OR_EQUAL;
      case GREATER -> Operator.LESS;
      case GREATER_OR_EQUAL -> Operator.LESS_OR_EQUAL;
    };
  }
}
