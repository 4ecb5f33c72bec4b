package io.dpsub.rewrite.rules;

import io.dpsub.rewrite.Resolved;
import io.dpsub.rewrite.Rule;
import io.dpsub.rewrite.Sites;
import io.dpsub.rewrite.Unsound;
import io.dpsub.rewrite.parts.Aliases;
import io.dpsub.rewrite.parts.BlockEdit;
import io.dpsub.rewrite.parts.BlockRule;
import io.dpsub.rewrite.parts.Renaming;
import io.dpsub.rewrite.parts.Sql;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.Origin;
import io.dpsub.sql.bind.Term;
import io.dpsub.sql.syntax.FromSyntax;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Reads the same tables once for several aggregates that differ only in their conditions.
 *
 * <pre>
 * SELECT (SELECT count(*) FROM t WHERE c AND p), (SELECT sum(x) FROM t WHERE c AND q)
 * WITH f AS MATERIALIZED (SELECT count(*) FILTER (WHERE p) AS n, sum(x) FILTER (WHERE q) AS s
 *                         FROM t WHERE c AND (p OR q))
 * SELECT (SELECT n FROM f), (SELECT s FROM f)
 * </pre>
 *
 * <p>Each query must give one row of aggregates, of stored tables alone, and name nothing outside
 * itself. It may be a subquery, a derived table or a CTE.
 */
final class FuseAggregates implements Rule {
  @Override
  public String name() {
    return "fuse-aggregates";
  }

  @Override
  public void offer(Resolved resolved, Sites sites) {
    BoundStatement statement = resolved.statement();
    Map<Object, List<BoundSelect>> byTables = new LinkedHashMap<>();
    for (BoundSelect select : statement.ownSelects()) {
      if (isTotal(statement, select)) {
        List<Object> tables =
            new ArrayList<>(
                select.fromItems().stream()
                    .map(item -> ((Origin.Stored) item.origin()).name())
                    .toList());
        select
            .fromItems()
            .forEach(
                item ->
                    tables.add(statement.text().at(item.contentSpan()).toLowerCase(Locale.ROOT)));
        byTables.computeIfAbsent(tables, key -> new ArrayList<>()).add(select);
      }
    }
    for (List<BoundSelect> selects : byTables.values()) {
      if (selects.size() > 1) {
        new BlockRule.Offer(resolved, selects.get(0), sites)
            .site("totals", edit -> fuse(edit, selects));
      }
    }
  }

  private static boolean isTotal(BoundStatement statement, BoundSelect select) {
    return !select.place().correlated()
        && select.aggregates()
        && select.groupBy() == null
        && !statement.isOutermost(select)
        && !select.fromItems().isEmpty()
        && select.fromItems().stream()
            .allMatch(
                item -> item.origin() instanceof Origin.Stored && item.columnAliases().isEmpty())
        && select.from().joins().stream().allMatch(join -> join.side() == FromSyntax.Side.INNER)
        && select.select().having() == null
        && select.terms().stream().allMatch(term -> term.subqueries().isEmpty());
  }

  private static void fuse(BlockEdit edit, List<BoundSelect> selects) {
    BoundStatement statement = edit.statement();
    BoundSelect first = edit.select();
    Function<BoundSelect, Set<Object>> conditions =
        select ->
            select.conjuncts().stream()
                .map(term -> Aliases.ignoring(statement, select, term.expression().span()))
                .collect(Collectors.toSet());
    Set<Object> common = new HashSet<>(conditions.apply(first));
    selects.forEach(select -> common.retainAll(conditions.apply(select)));
    String name = edit.freshName("fused");
    List<Sql> columns = new ArrayList<>();
    Map<Set<Object>, Sql> alternatives = new LinkedHashMap<>();
    for (BoundSelect select : selects) {
      Renaming shared = Aliases.of(edit, select, first);
      List<Term> own =
          select.conjuncts().stream()
              .filter(
                  term ->
                      !common.contains(
                          Aliases.ignoring(statement, select, term.expression().span())))
              .toList();
      Sql filter = Sql.and(shared.conjuncts(own));
      alternatives.put(conditions.apply(select), Sql.of("(%s)", filter));
      BlockEdit reader = edit.of(select);
      Renaming outputs = new Renaming(reader, select);
      statement
          .aggregates(select)
          .forEach(
              call -> {
                Unsound.NOT_MOVABLE.unless(!Objects.requireNonNull(call.call()).filtered());
                String label = name + "_" + (columns.size() + 1);
                columns.add(
                    Sql.of(
                        "%s FILTER (WHERE %s) AS %s",
                        shared.copy(call.span()), filter, Sql.name(label)));
                outputs.substitute(call, Sql.column(name, label));
              });
      outputs.applyToOutputs();
      reader.replaceFrom(Sql.name(name), List.of());
    }
    Renaming inside = new Renaming(edit, first);
    List<Sql> where =
        inside.conjuncts(
            first.conjuncts().stream()
                .filter(
                    term ->
                        common.contains(
                            Aliases.ignoring(statement, first, term.expression().span())))
                .toList());
    where.add(Sql.of("(%s)", Sql.joined(" OR ", List.copyOf(alternatives.values()))));
    Sql tables = Sql.list(first.fromItems().stream().map(inside::from).toList());
    edit.addCte(
        Sql.of(
            "%s AS MATERIALIZED (SELECT %s FROM %s%s)",
            Sql.name(name), Sql.list(columns), tables, Sql.where(where)));
  }
}
