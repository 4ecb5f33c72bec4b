package io.dpsub.rewrite.aggregate;

import io.dpsub.rewrite.Movable;
import io.dpsub.rewrite.parts.Sql;
import io.dpsub.sql.syntax.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes one aggregate at each level of a form. The deepest group that has all its relations
 * computes it, and each level above repeats that group's result as often as the other groups say.
 */
record PartialAggregate(TreeWriting writing, AggregateCall call) {
  /** The aggregate with the type that it had. Over no rows a count is 0, and a sum NULL. */
  Sql whole(GroupedSelect top) {
    return switch (call.kind()) {
      case COUNT -> Sql.of("coalesce(%s, 0)", count(top));
      case SUM -> sum(top);
      case AVERAGE -> Sql.of("(CAST(%s AS numeric) / %s)", sum(top), count(top));
      case EXTREME, DISTINCT -> extreme(top);
    };
  }

  /** The group among a SELECT's parts that can compute it, if any. */
  @Nullable GroupedSelect holder(GroupedSelect select) {
    GroupedSelect group = select.holder(call.named());
    return group == null
            || !Movable.passesSelectList(writing.block().statement, call.call())
            || (group.optional
                && !call.skipsPadding(group.tree.relations(), writing.block().rejection))
        ? null
        : group;
  }

  private Sql extreme(GroupedSelect select) {
    GroupedSelect group = holder(select);
    return group == null
        ? select.renaming.copy(call.call().span())
        : Sql.of(call.function() + "(%s)", group.columns().value(extreme(group)));
  }

  private Sql count(GroupedSelect select) {
    GroupedSelect group = holder(select);
    List<Sql> factors = weights(select, group);
    if (group != null) {
      factors.add(0, group.columns().value(count(group)));
      return bigint(sumOf(select, factors, List.of()));
    }
    Expr argument = call.argument();
    List<Sql> filter = filter(select);
    if (factors.isEmpty()) {
      Sql counted = argument == null ? Sql.text("*") : select.renaming.copy(argument.span());
      return filtered(Sql.of("count(%s)", counted), filter);
    }
    if (argument != null) {
      // IS NOT NULL would look into the fields of a row.
      filter.add(Sql.of("%s IS DISTINCT FROM NULL", select.renaming.value(argument)));
    }
    return bigint(sumOf(select, factors, filter));
  }

  /** A sum of integers is a bigint and so are its products; all others are exact in numeric. */
  private Sql sum(GroupedSelect select) {
    Expr argument = Objects.requireNonNull(call.argument());
    String type = writing.edit().properties().type(argument);
    boolean narrow = "int2".equals(type) || "int4".equals(type);
    GroupedSelect group = holder(select);
    List<Sql> factors = weights(select, group);
    boolean weighted = !factors.isEmpty();
    Sql value = group == null ? select.renaming.value(argument) : group.columns().value(sum(group));
    boolean widens = group == null && weighted && "int8".equals(type);
    factors.add(0, widens ? Sql.of("CAST(%s AS numeric)", value) : value);
    Sql sum = sumOf(select, factors, group == null ? filter(select) : List.of());
    return narrow && (weighted || group != null) ? bigint(sum) : sum;
  }

  /** How many rows each of the other groups stands for. A missing partner leaves one. */
  private static List<Sql> weights(GroupedSelect select, @Nullable GroupedSelect except) {
    List<Sql> weights = new ArrayList<>();
    for (GroupedSelect group : select.groups) {
      if (!group.equals(except)) {
        Sql rows =
            group.groups.isEmpty()
                ? Sql.text("count(*)")
                : bigint(sumOf(group, weights(group, null), List.of()));
        Sql weight = group.columns().value(rows);
        weights.add(group.optional ? Sql.of("coalesce(%s, 1)", weight) : weight);
      }
    }
    return weights;
  }

  private List<Sql> filter(GroupedSelect select) {
    Expr filter = call.filter();
    return new ArrayList<>(filter == null ? List.of() : List.of(select.renaming.conjunct(filter)));
  }

  private static Sql sumOf(GroupedSelect select, List<Sql> factors, List<Sql> filter) {
    Sql sum = Sql.of("sum(%s)", Sql.joined(" * ", factors));
    return out ->
        filtered(sum, Stream.concat(filter.stream(), select.countsOnlyIf.stream()).toList())
            .accept(out);
  }

  private static Sql filtered(Sql aggregate, List<Sql> filter) {
    return filter.isEmpty()
        ? aggregate
        : Sql.of("%s FILTER (WHERE %s)", aggregate, Sql.and(filter));
  }

  private static Sql bigint(Sql value) {
    return Sql.of("CAST(%s AS bigint)", value);
  }
}
