package io.dpsub.plan.selectivity;

import io.dpsub.plan.Condition;
import io.dpsub.plan.Condition.Comparison;
import io.dpsub.plan.Condition.Operator;
import io.dpsub.plan.Operand;
import io.dpsub.plan.Operand.ColumnRef;
import io.dpsub.plan.condition.Conditions;
import io.dpsub.plan.condition.Equality;
import io.dpsub.plan.condition.KnownValues;
import io.dpsub.stats.Table;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The fraction of rows that conditions keep. Comparisons must have their column on the left. */
public final class Selectivity {
  // Where statistics say nothing, these are the server's own guesses.
  public static final double UNKNOWN_EQUALITY = 0.005;
  static final double UNKNOWN_RANGE = 1.0 / 3;
  static final double UNKNOWN = 0.5;

  /** Of a longer IN list or OR, this many terms stand for all. */
  private static final int MOST_TERMS = 64;

  private final IntFunction<Table> tables;
  private final KnownValues constants;

  public Selectivity(IntFunction<Table> tables, KnownValues constants) {
    this.tables = tables;
    this.constants = constants;
  }

  /** All of the conditions, taken as independent. */
  public double ofAll(List<Condition> conditions) {
    if (conditions.size() == 1) {
      return of(conditions.get(0));
    }
    double fraction = 1;
    for (double factor : factors(conditions)) {
      fraction *= factor;
    }
    return fraction;
  }

  /** A selectivity for each condition, but one for all bounds on a column. */
  public List<Double> factors(List<Condition> conditions) {
    List<Double> factors = new ArrayList<>();
    Map<ColumnRef, double[]> ranges = new LinkedHashMap<>();
    for (Condition condition : conditions) {
      ColumnRef column = Conditions.boundedColumn(condition);
      if (column != null && condition instanceof Comparison bound) {
        double[] range = ranges.computeIfAbsent(column, key -> new double[] {1, 1});
        int side = Conditions.isUpperBound(bound.operator()) ? 1 : 0;
        range[side] = Math.min(range[side], of(bound));
      } else {
        factors.add(of(condition));
      }
    }
    ranges.forEach((column, range) -> factors.add(between(column, range[0], range[1])));
    return factors;
  }

  public double of(Condition condition) {
    double fraction = UNKNOWN;
    if (condition instanceof Comparison comparison) {
      fraction = comparison(comparison);
    } else if (condition instanceof Condition.In in) {
      fraction = in(in);
    } else if (condition instanceof Condition.Like like) {
      fraction = like(like);
    } else if (condition instanceof Condition.IsNull isNull) {
      Distribution values = distribution(isNull.operand());
      fraction = values == null ? UNKNOWN_EQUALITY : 1 - values.notNull();
    } else if (condition instanceof Condition.AmongJoinKeys) {
      fraction = 1;
    } else if (condition instanceof Condition.And) {
      fraction = ofAll(Conditions.conjuncts(condition));
    } else if (condition instanceof Condition.Or or) {
      fraction = any(or.terms());
    } else if (condition instanceof Condition.Not not) {
      fraction = decided(not.term()) - of(not.term());
    }
    return Math.max(0, Math.min(1, fraction));
  }

  private double between(ColumnRef column, double above, double below) {
    if (above == 1 || below == 1) {
      return above * below;
    }
    if (above == UNKNOWN_RANGE || below == UNKNOWN_RANGE) {
      return 10 * UNKNOWN_EQUALITY;
    }
    return Math.max(
        above + below - notNull(column), Math.min(equalTo(column, null), above * below));
  }

  private double comparison(Comparison comparison) {
    Operator operator = comparison.operator();
    if (operator == Operator.EQUAL) {
      return equality(comparison);
    }
    if (operator == Operator.NOT_EQUAL) {
      return notNull(comparison.left()) - equality(comparison);
    }
    Distribution values = distribution(comparison.left());
    String value = constants.text(comparison.right());
    if (values == null || value == null) {
      return UNKNOWN_RANGE;
    }
    double below =
        values.below(value, operator == Operator.LESS_OR_EQUAL || operator == Operator.GREATER);
    if (Double.isNaN(below)) {
      return UNKNOWN_RANGE;
    }
    return Conditions.isUpperBound(operator) ? below : values.notNull() - below;
  }

  private double equality(Comparison comparison) {
    Equality join = Equality.of(comparison);
    if (join == null) {
      return KnownValues.isConstant(comparison.left()) && KnownValues.isConstant(comparison.right())
          ? 1
          : equalTo(comparison.left(), constants.text(comparison.right()));
    }
    return key(join.left()).fractions(key(join.right()))[0];
  }

  private KeyStatistics key(ColumnRef column) {
    return new KeyStatistics(tables.apply(column.relation()), List.of(column.column()));
  }

  private double equalTo(Operand operand, @Nullable String value) {
    Distribution values = distribution(operand);
    if (values != null) {
      return value == null ? values.equalToAny() : values.equalTo(value);
    }
    return operand instanceof ColumnRef column ? 1 / key(column).distinct() : UNKNOWN_EQUALITY;
  }

  private double in(Condition.In in) {
    List<@Nullable String> values = constants.elements(in.values());
    int tested = Math.min(values.size(), MOST_TERMS);
    Set<String> seen = new HashSet<>();
    double sum = 0;
    for (int i = 0; i < tested; i++) {
      String value = values.get((int) ((long) i * values.size() / tested));
      sum += value == null || seen.add(value) ? equalTo(in.operand(), value) : 0;
    }
    return Math.min(notNull(in.operand()), sum * values.size() / Math.max(1, tested));
  }

  private double like(Condition.Like like) {
    Distribution values = distribution(like.operand());
    String pattern = constants.text(like.pattern());
    return values == null || pattern == null
        ? 10 * UNKNOWN_EQUALITY
        : values.like(new LikePattern(pattern, like.ignoresCase()));
  }

  private double any(List<Condition> terms) {
    int tested = Math.min(terms.size(), MOST_TERMS);
    double none = 1;
    for (Condition term : terms.subList(0, tested)) {
      none *= 1 - of(term);
    }
    return 1 - Math.pow(none, (double) terms.size() / Math.max(1, tested));
  }

  /** The rows on which a condition is true or false, and not NULL. */
  private double decided(Condition condition) {
    if (condition instanceof Comparison comparison) {
      return notNull(comparison.left());
    } else if (condition instanceof Condition.In in) {
      return notNull(in.operand());
    }
    return condition instanceof Condition.Like like ? notNull(like.operand()) : 1;
  }

  private double notNull(Operand operand) {
    Distribution values = distribution(operand);
    return values == null ? 1 : values.notNull();
  }

  private @Nullable Distribution distribution(Operand operand) {
    return operand instanceof ColumnRef column
        ? Distribution.of(tables.apply(column.relation()).column(column.column()))
        : null;
  }
}
