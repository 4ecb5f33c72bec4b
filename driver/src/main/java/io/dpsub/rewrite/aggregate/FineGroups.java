package io.dpsub.rewrite.aggregate;

import io.dpsub.rewrite.Unsound;
import io.dpsub.rewrite.parts.Aliases;
import io.dpsub.rewrite.parts.BlockEdit;
import io.dpsub.rewrite.parts.Renaming;
import io.dpsub.rewrite.parts.Sql;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.CatalogFacts;
import io.dpsub.sql.bind.ItemColumn;
import io.dpsub.sql.bind.Term;
import io.dpsub.sql.facts.ValueTypes;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.text.Span;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * A query that groups by every column which some SELECTs name outside their aggregates. They then
 * read its groups in place of their rows, and put their aggregates together from its.
 *
 * <p>A group's rows agree in all that such a SELECT can tell them apart by, so they pass its
 * conditions together and fall into the same groups of its own.
 */
public final class FineGroups {
  private final BlockEdit first;
  private final String name;
  private final Map<Object, Sql> labels = new HashMap<>();
  private final List<Sql> columns = new ArrayList<>();
  private final List<Sql> keys = new ArrayList<>();

  /** The query uses the aliases of this edit's SELECT. */
  public FineGroups(BlockEdit first, String name) {
    this.first = first;
    this.name = name;
  }

  /**
   * Makes a SELECT with GROUP BY read the groups.
   *
   * @param table gives them under their name
   * @param conditions those that it still has to apply
   */
  public void readBy(BlockEdit reader, Sql table, List<Term> conditions) {
    BoundStatement statement = reader.statement();
    BoundSelect select = reader.select();
    // The server would have to find two aggregates equal after they were rewritten.
    Unsound.GROUPING.unless(!select.select().distinct());
    Renaming outside =
        new Renaming(reader, select, -1, moved -> key(Unsound.NOT_A_COLUMN.ifNull(moved.column())));
    List<Span> tested = new ArrayList<>();
    List<Span> combined = new ArrayList<>();
    for (Expr.Apply call : statement.aggregates(select)) {
      AggregateCall known = Unsound.GROUPING.ifNull(AggregateCall.of(statement, select, call));
      if (known.kind() == AggregateCall.Kind.DISTINCT) {
        tested.add(call.span());
      } else {
        combined.add(call.span());
        outside.substitute(call, combination(select, known));
      }
    }
    conditions.forEach(term -> tested.add(term.expression().span()));
    Optional.ofNullable(select.select().having()).ifPresent(having -> tested.add(having.span()));
    for (BoundSelect.Key key : select.groupKeys()) {
      if (statement.column(key) == null) {
        tested.add(Unsound.UNRESOLVED.ifNull(key.value()).span());
      }
    }
    // One of several equal values stands for a group, so nothing that chooses rows may see which.
    tested.stream()
        .flatMap(span -> statement.namesIn(span).stream())
        .filter(each -> combined.stream().noneMatch(call -> call.contains(each.span())))
        .map(statement::column)
        .filter(select.from()::owns)
        .forEach(
            column ->
                Unsound.TYPE.unless(
                    reader.properties().equalIsIdentical(Objects.requireNonNull(column))));
    outside.applyToOutputs();
    reader.replaceFrom(table, outside.conjuncts(conditions));
    // Without a key there would be a group even of no rows.
    Unsound.NO_KEY.unless(!keys.isEmpty());
  }

  /** It is written last, and so has whatever its readers have asked for by then. */
  public Sql query(Sql fromAndWhere) {
    return Sql.of("SELECT %s %s GROUP BY %s", Sql.list(columns), fromAndWhere, Sql.list(keys));
  }

  private Sql key(ItemColumn named) {
    Unsound.TYPE.unless(first.properties().isGroupable(named));
    ItemColumn column =
        new ItemColumn(first.select().fromItems().get(named.item().index()), named.name());
    Sql value = new Renaming(first, first.select()).column(column);
    if (!labels.containsKey(column)) {
      keys.add(value);
    }
    return column(column, value);
  }

  /** It has the type of the call. Over no groups a count is 0, and the others are NULL. */
  private Sql combination(BoundSelect select, AggregateCall call) {
    CatalogFacts catalog = first.statement().catalog();
    Unsound.OVERLOADED.unless(
        catalog.isStandard("sum")
            && catalog.isStandard("count")
            && catalog.isStandardOperator("/"));
    if (call.kind() == AggregateCall.Kind.EXTREME) {
      return ofGroups(select, call, call.function(), call.function());
    } else if (call.kind() == AggregateCall.Kind.COUNT) {
      return Sql.of("coalesce(CAST(%s AS bigint), 0)", ofGroups(select, call, "sum", "count"));
    }
    String type = first.properties().type(Objects.requireNonNull(call.argument()));
    Unsound.TYPE.unless(ValueTypes.isExact(type));
    Sql sum = ofGroups(select, call, "sum", "sum");
    if (call.kind() == AggregateCall.Kind.AVERAGE) {
      return Sql.of("(%s / %s)", sum, ofGroups(select, call, "sum", "count"));
    }
    return "int2".equals(type) || "int4".equals(type) ? Sql.of("CAST(%s AS bigint)", sum) : sum;
  }

  /** One function over the groups' results of another, which has the call's argument and filter. */
  private Sql ofGroups(BoundSelect select, AggregateCall call, String outer, String inner) {
    Renaming inside = Aliases.of(first, select, first.select());
    Expr argument = call.argument();
    Expr filter = call.filter();
    Sql value =
        Sql.of(
            inner + "(%s)%s",
            argument == null ? Sql.text("*") : inside.copy(argument.span()),
            filter == null
                ? Sql.text("")
                : Sql.of(" FILTER (WHERE %s)", inside.copy(filter.span())));
    Object text = Aliases.ignoring(first.statement(), select, call.call().span());
    return Sql.of(outer + "(%s)", column(List.of(inner, text), value));
  }

  private Sql column(Object identity, Sql value) {
    return labels.computeIfAbsent(
        identity,
        absent -> {
          String label = name + "_" + (columns.size() + 1);
          columns.add(Sql.of("%s AS %s", value, Sql.name(label)));
          return Sql.column(name, label);
        });
  }
}
