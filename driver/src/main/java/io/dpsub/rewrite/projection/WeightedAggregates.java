package io.dpsub.rewrite.projection;

import io.dpsub.rewrite.Unsound;
import io.dpsub.rewrite.parts.Sql;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.facts.ValueTypes;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.text.Keywords;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Writes the aggregates of a SELECT as sums of each group's share, with the types that they had.
 */
record WeightedAggregates(ProjectedTable table) {
  private static final Set<String> SUMS = Keywords.words("count sum avg");
  private static final Set<String> EXTREMES =
      Keywords.words("min max bool_and bool_or every bit_and bit_or");

  /** Whether it gives the same however often each of its rows occurs. */
  static boolean ignoresRepeats(BoundStatement statement, Expr.Apply call) {
    Unsound.OVERLOADED.unless(statement.catalog().isStandard(call.name()));
    return EXTREMES.contains(call.name())
        || (SUMS.contains(call.name()) && Objects.requireNonNull(call.call()).distinct());
  }

  static boolean isCase(Expr value) {
    return value instanceof Expr.Apply apply
        && apply.is(Expr.Form.SAFE_SYNTAX)
        && (apply.name().equals(Expr.CASE_WITH_ELSE)
            || apply.name().equals(Expr.CASE_WITHOUT_ELSE));
  }

  /** NULL or 0, which many rows add up to as well. */
  static boolean isNothing(Expr value) {
    return value instanceof Expr.Literal literal
        && (literal.text() == null || (!literal.untyped() && literal.text().matches("0(\\.0*)?")));
  }

  /** Whether it is {@code coalesce(x, 0)}. */
  static boolean isOrZero(Expr value) {
    return value instanceof Expr.Apply call
        && call.is(Expr.Form.SAFE_SYNTAX)
        && call.name().equals("coalesce")
        && call.arguments().size() == 2
        && call.arguments().get(1) instanceof Expr.Literal zero
        && !zero.untyped()
        && "0".equals(zero.text());
  }

  void write() {
    BoundStatement statement = table.statement;
    Unsound.OVERLOADED.unless(
        statement.catalog().isStandard("sum")
            && Stream.of("*", "/").allMatch(statement.catalog()::isStandardOperator));
    for (Expr.Apply call : statement.aggregates(table.edit.select())) {
      if (!ignoresRepeats(statement, call)) {
        Unsound.GROUPING.unless(
            SUMS.contains(call.name())
                && !Objects.requireNonNull(call.call()).sorted()
                && call.values().size() <= 1);
        table.edit.requireRepeatable(call);
        table.edit.replace(call.span(), whole(call));
      }
    }
  }

  private Sql whole(Expr.Apply call) {
    Expr value = call.values().isEmpty() ? null : call.values().get(0);
    Sql filter =
        Objects.requireNonNull(call.call()).filtered()
            ? Sql.of(
                " FILTER (WHERE %s)",
                table.copy(call.arguments().get(call.arguments().size() - 1), List.of()))
            : Sql.text("");
    List<Expr> stored = new ArrayList<>();
    Supplier<Sql> count =
        () ->
            Sql.of(
                "sum(%s)%s", value == null ? table.weight() : share(value, false, stored), filter);
    Sql whole;
    if (value == null || call.name().equals("count")) {
      whole = Sql.of("coalesce(CAST(%s AS bigint), 0)", count.get());
    } else {
      int measure = table.measureOf(value);
      String type =
          measure > 0 && table.summedType(measure) != null
              ? table.summedType(measure)
              : table.edit.properties().type(value);
      Unsound.TYPE.unless(ValueTypes.isExact(type));
      Sql sum = Sql.of("sum(%s)%s", share(value, true, stored), filter);
      whole =
          call.name().equals("avg")
              ? Sql.of("(%s / %s)", sum, count.get())
              : "int2".equals(type) || "int4".equals(type)
                  ? Sql.of("CAST(%s AS bigint)", sum)
                  : sum;
    }
    stored.forEach(table::close);
    return whole;
  }

  /**
   * What one group adds to the sum, or to the count, of a value. It is a bigint or a numeric.
   *
   * @param stored gets the parts that the projection has summed
   */
  private Sql share(Expr value, boolean sum, List<Expr> stored) {
    Unsound.NOT_MOVABLE.unless(!value.expands());
    if (!table.isOpen(value)) {
      return constantShare(value, sum);
    }
    int measure = table.measureOf(value);
    if (measure > 0 && (!sum || table.summedType(measure) != null)) {
      stored.add(value);
      return table.column((sum ? "sum" : "count") + measure);
    } else if (isOrZero(value)) {
      Sql inner = share(value.arguments().get(0), sum, stored);
      return sum ? Sql.of("coalesce(%s, 0)", inner) : table.weight();
    }
    // The conditions stay as they are, and so must not be open.
    Unsound.NOT_COVERED.unless(isCase(value));
    return table.copy(
        value,
        ((Expr.Apply) value)
            .results().stream()
                .map(result -> share(result, sum, stored).replacing(result.span()))
                .toList());
  }

  private Sql constantShare(Expr value, boolean sum) {
    if (value instanceof Expr.Literal literal && literal.text() == null) {
      return Sql.text("CAST(NULL AS bigint)");
    }
    Unsound.TYPE.unless(!value.mayLackType() || (!sum && value instanceof Expr.Literal));
    Sql copy = table.copy(value, List.of());
    // IS NOT NULL would look into the fields of a row.
    return sum
        ? Sql.of("(CAST(%s AS numeric) * %s)", copy, table.weight())
        : Sql.of("CASE WHEN %s IS DISTINCT FROM NULL THEN %s END", copy, table.weight());
  }
}
