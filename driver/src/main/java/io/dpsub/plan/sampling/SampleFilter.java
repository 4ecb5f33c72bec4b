package io.dpsub.plan.sampling;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.dpsub.plan.Condition;
import io.dpsub.plan.Condition.Comparison;
import io.dpsub.plan.Operand.ColumnRef;
import io.dpsub.plan.condition.Conditions;
import io.dpsub.plan.condition.KnownValues;
import io.dpsub.plan.condition.ValueType;
import io.dpsub.plan.selectivity.LikePattern;
import io.dpsub.stats.Column;
import io.dpsub.stats.Table;
import io.dpsub.stats.sample.RowSample;
import io.dpsub.stats.sample.SampleColumn;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Evaluates conditions on a sample, testing each distinct value once. */
final class SampleFilter {
  /** Each term of an OR takes a pass over the sample. */
  private static final int MOST_TERMS = 16;

  private static final Cache<SampleColumn, double[]> POSITIONS =
      Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();

  private final Table table;
  private final RowSample sample;
  private final KnownValues constants;

  SampleFilter(Table table, RowSample sample, KnownValues constants) {
    this.table = table;
    this.sample = sample;
    this.constants = constants;
  }

  /** The rows for which a condition is true, or else false; null if it cannot be evaluated. */
  @Nullable BitSet rows(Condition condition, boolean outcome) {
    if (condition instanceof Condition.Not not) {
      return rows(not.term(), !outcome);
    } else if (condition instanceof Condition.And and) {
      return combine(and.terms(), outcome, outcome);
    } else if (condition instanceof Condition.Or or) {
      return combine(or.terms(), outcome, !outcome);
    }
    Set<ColumnRef> tested = Conditions.columns(condition);
    String name = tested.size() == 1 ? tested.iterator().next().column() : "";
    SampleColumn data = sample.column(name);
    Column column = table.column(name);
    if (data == null || column == null || data.values().isEmpty()) {
      return null;
    }
    IntPredicate test = test(condition, data, ValueType.of(column.type()));
    if (test == null) {
      return null;
    }
    byte[] passes = new byte[data.values().size()];
    for (int code = condition instanceof Condition.IsNull ? 0 : 1; code < passes.length; code++) {
      passes[code] = (byte) (test.test(code) == outcome ? 1 : 0);
    }
    return data.rowsWith(passes);
  }

  private @Nullable BitSet combine(List<Condition> terms, boolean outcome, boolean needsAll) {
    BitSet combined = null;
    for (Condition term : terms) {
      BitSet rows = terms.size() > MOST_TERMS ? null : rows(term, outcome);
      if (rows == null) {
        return null;
      } else if (combined == null) {
        combined = rows;
      } else if (needsAll) {
        combined.and(rows);
      } else {
        combined.or(rows);
      }
    }
    return combined;
  }

  private @Nullable IntPredicate test(Condition condition, SampleColumn data, ValueType type) {
    List<String> values = data.values();
    if (condition instanceof Condition.IsNull) {
      return code -> code == SampleColumn.NULL;
    } else if (condition instanceof Condition.Like like) {
      String text = constants.text(like.pattern());
      if (text == null) {
        return null;
      }
      LikePattern pattern = new LikePattern(text, like.ignoresCase());
      return code -> pattern.matches(values.get(code));
    } else if (condition instanceof Condition.In in) {
      Set<Object> keys = new HashSet<>();
      for (String element : constants.elements(in.values())) {
        if (element == null) {
          return null;
        }
        keys.add(type.key(element));
      }
      return code -> keys.contains(type.key(values.get(code)));
    }
    return condition instanceof Comparison comparison ? compare(comparison, data, type) : null;
  }

  private @Nullable IntPredicate compare(Comparison comparison, SampleColumn data, ValueType type) {
    String text = constants.text(comparison.right());
    double position = text == null ? Double.NaN : type.position(text);
    if (text == null || (type != ValueType.TEXT && Double.isNaN(position))) {
      return null;
    }
    Condition.Operator operator = comparison.operator();
    if (type == ValueType.TEXT) {
      return code -> holds(operator, data.values().get(code).compareTo(text));
    }
    double[] positions = POSITIONS.get(data, key -> type.positions(key.values()));
    return code -> holds(operator, Double.compare(positions[code], position));
  }

  private static boolean holds(Condition.Operator operator, int order) {
    return switch (operator) {
      case EQUAL -> order == 0;
      case NOT_EQUAL -> order != 0;
      case LESS -> order < 0;
      case LESS_OR_EQUAL -> order <= 0;
      case GREATER -> order > 0;
      case GREATER_OR_EQUAL -> order >= 0;
    };
  }
}
