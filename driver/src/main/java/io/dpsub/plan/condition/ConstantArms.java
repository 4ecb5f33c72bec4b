package io.dpsub.plan.condition;

import io.dpsub.plan.Condition;
import io.dpsub.plan.Condition.Operator;
import io.dpsub.plan.Operand;
import io.dpsub.plan.Predicate;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Folds the tests that name no column, as the server does before it plans. Report generators make a
 * filter optional with them: {@code (o.id = 50 OR 50 = -1)} is {@code o.id = 50}, and {@code (? IS
 * NULL OR x = ?)} is {@code x = ?} or nothing. The result feeds estimates only.
 */
public final class ConstantArms {
  public static final Condition TRUE = new Condition.And(List.of());
  private static final Condition FALSE = new Condition.Or(List.of());

  private enum Truth {
    TRUE,
    FALSE,
    NULL,
    OPEN;

    static Truth of(boolean holds) {
      return holds ? TRUE : FALSE;
    }
  }

  private final KnownValues values;

  public ConstantArms(KnownValues values) {
    this.values = values;
  }

  /** Whether some values decide a part of the condition. */
  public static boolean occurIn(Condition condition) {
    if (condition instanceof Condition.And and) {
      return and.terms().stream().anyMatch(ConstantArms::occurIn);
    } else if (condition instanceof Condition.Or or) {
      return or.terms().stream().anyMatch(ConstantArms::occurIn);
    } else if (condition instanceof Condition.Not not) {
      return occurIn(not.term());
    } else if (condition instanceof Condition.Comparison test) {
      return isValue(test.left()) && isValue(test.right());
    } else if (condition instanceof Condition.In in) {
      return isValue(in.operand()) && in.values().stream().allMatch(ConstantArms::isValue);
    }
    return condition instanceof Condition.IsNull test && isValue(test.operand());
  }

  /** The conjuncts that are left, each over the relations that it still names. */
  public List<Predicate> fold(Predicate predicate) {
    if (!occurIn(predicate.condition())) {
      return List.of(predicate);
    }
    List<Predicate> left = new ArrayList<>();
    for (Condition conjunct : Conditions.conjuncts(fold(predicate.condition()))) {
      long named = Conditions.relations(conjunct) & predicate.relations();
      long relations = named == 0 ? predicate.relations() : named;
      left.add(
          new Predicate(
              predicate.id(), relations, predicate.rejectsNullsOf() & relations, conjunct));
    }
    return left;
  }

  /** A condition that keeps the same rows. */
  public Condition fold(Condition condition) {
    return fold(condition, false);
  }

  public boolean keepsNothing(Condition condition) {
    return fold(condition).equals(FALSE);
  }

  /** NULL keeps no row, and neither does its negation. */
  private Condition fold(Condition condition, boolean negated) {
    if (condition instanceof Condition.And and) {
      return combine(and.terms(), negated, TRUE, FALSE, Condition.And::new);
    } else if (condition instanceof Condition.Or or) {
      return combine(or.terms(), negated, FALSE, TRUE, Condition.Or::new);
    } else if (condition instanceof Condition.Not not) {
      Condition term = fold(not.term(), !negated);
      return term.equals(TRUE) ? FALSE : term.equals(FALSE) ? TRUE : new Condition.Not(term);
    }
    return switch (occurIn(condition) ? truth(condition) : Truth.OPEN) {
      case TRUE -> TRUE;
      case FALSE -> FALSE;
      case NULL -> negated ? TRUE : FALSE;
      case OPEN -> condition;
    };
  }

  private Condition combine(
      List<Condition> terms,
      boolean negated,
      Condition neutral,
      Condition decisive,
      Function<List<Condition>, Condition> junction) {
    List<Condition> open =
        terms.stream()
            .map(term -> fold(term, negated))
            .filter(term -> !term.equals(neutral))
            .toList();
    if (open.contains(decisive)) {
      return decisive;
    }
    return open.size() == 1 ? open.get(0) : junction.apply(open);
  }

  private Truth truth(Condition test) {
    if (test instanceof Condition.IsNull isNull) {
      return values.isGiven(isNull.operand())
          ? Truth.of(values.isNull(isNull.operand()))
          : Truth.OPEN;
    }
    if (test instanceof Condition.Comparison comparison) {
      return values.isNull(comparison.left()) || values.isNull(comparison.right())
          ? Truth.NULL
          : compare(
              values.text(comparison.left()),
              comparison.operator(),
              values.text(comparison.right()));
    }
    Condition.In in = (Condition.In) test;
    if (values.isNull(in.operand())) {
      return Truth.NULL;
    }
    String tested = values.text(in.operand());
    List<Truth> matches =
        values.elements(in.values()).stream()
            .map(value -> compare(tested, Operator.EQUAL, value))
            .toList();
    return matches.contains(Truth.TRUE)
        ? Truth.TRUE
        : matches.contains(Truth.OPEN) ? Truth.OPEN : Truth.FALSE;
  }

  /** The values' types are not known, so they are taken for what they look like. */
  private static Truth compare(@Nullable String left, Operator operator, @Nullable String right) {
    if (left == null || right == null) {
      return Truth.OPEN;
    }
    double difference = ValueType.NUMBER.position(left) - ValueType.NUMBER.position(right);
    if (Double.isNaN(difference)) {
      difference = ValueType.TIME.position(left) - ValueType.TIME.position(right);
    }
    boolean equal = difference == 0 || spelling(left).equals(spelling(right));
    if (operator == Operator.EQUAL || operator == Operator.NOT_EQUAL) {
      return Truth.of(equal == (operator == Operator.EQUAL));
    }
    if (equal) {
      return Truth.of(operator == Operator.LESS_OR_EQUAL || operator == Operator.GREATER_OR_EQUAL);
    }
    // The order of texts depends on the collation.
    return Double.isNaN(difference)
        ? Truth.OPEN
        : Truth.of((difference < 0) == Conditions.isUpperBound(operator));
  }

  /** A bound boolean reads "true", and a literal one "t". */
  private static String spelling(String value) {
    return value.equals("true") || value.equals("false") ? value.substring(0, 1) : value;
  }

  private static boolean isValue(Operand operand) {
    return operand instanceof Operand.Literal || operand instanceof Operand.Parameter;
  }
}
