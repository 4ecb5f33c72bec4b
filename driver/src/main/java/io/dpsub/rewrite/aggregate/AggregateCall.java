package io.dpsub.rewrite.aggregate;

import io.dpsub.rewrite.parts.Duplicates;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.joins.NullRejection;
import io.dpsub.sql.syntax.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate that can be put together from the aggregates of groups.
 *
 * @param function as written: without its schema it could find an extension's overload
 * @param argument null for {@code count(*)}
 * @param named the relations that its argument and filter name
 */
record AggregateCall(
    Expr.Apply call,
    String function,
    Kind kind,
    @Nullable Expr argument,
    @Nullable Expr filter,
    long named) {

  /** What it makes of a row that occurs several times. */
  enum Kind {
    COUNT,
    SUM,
    AVERAGE,
    /** Nothing, and it can be applied to its own results. */
    EXTREME,
    /** Nothing, but its results cannot be combined. */
    DISTINCT
  }

  /** Null for any other aggregate, and for one that a user has overloaded. */
  static @Nullable AggregateCall of(BoundStatement statement, BoundSelect select, Expr.Apply call) {
    Expr.Call options = Objects.requireNonNull(call.call());
    List<Expr> arguments = new ArrayList<>(call.arguments());
    Expr filter = options.filtered() ? arguments.remove(arguments.size() - 1) : null;
    Expr argument = arguments.isEmpty() ? null : arguments.get(0);
    Kind kind =
        switch (call.name()) {
          case "count" -> options.distinct() ? Kind.DISTINCT : Kind.COUNT;
          case "sum" -> options.distinct() ? Kind.DISTINCT : Kind.SUM;
          case "avg" -> options.distinct() ? Kind.DISTINCT : Kind.AVERAGE;
          default -> Duplicates.IGNORED_BY.contains(call.name()) ? Kind.EXTREME : null;
        };
    if (kind == null
        || options.sorted()
        || arguments.size() > 1
        || (argument == null ? kind != Kind.COUNT : argument.expands())
        || !statement.catalog().isStandard(call.name())) {
      return null;
    }
    String written = statement.text().at(call.span());
    return new AggregateCall(
        call,
        written.substring(0, written.indexOf('(')).strip(),
        kind,
        argument,
        filter,
        statement.relationsNamed(select, call.span()));
  }

  /** Whether it skips the rows in which these relations are filled with NULLs. */
  boolean skipsPadding(long relations, NullRejection rejection) {
    return call.nodes().stream().noneMatch(Expr.Parameter.class::isInstance)
        && ((argument != null && (rejection.nulledBy(argument) & relations) != 0)
            || (filter != null && (rejection.of(filter) & relations) != 0));
  }
}
