package io.dpsub.rewrite.parts;

import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.FromItem;
import io.dpsub.sql.bind.Origin;
import io.dpsub.sql.bind.Term;
import io.dpsub.sql.syntax.FromSyntax;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** SELECTs that join the same stored tables in the same order, and differ in their conditions. */
public record SameTables(BoundStatement statement, List<BoundSelect> selects) {
  /** Each has several of the wanted SELECTs. They name nothing outside, and have no subquery. */
  public static List<SameTables> in(BoundStatement statement, Predicate<BoundSelect> wanted) {
    Map<Object, List<BoundSelect>> byTables = new LinkedHashMap<>();
    for (BoundSelect select : statement.ownSelects()) {
      if (standsAlone(statement, select) && wanted.test(select)) {
        byTables
            .computeIfAbsent(
                select.fromItems().stream().map(item -> source(statement, item)).toList(),
                key -> new ArrayList<>())
            .add(select);
      }
    }
    return byTables.values().stream()
        .filter(selects -> selects.size() > 1)
        .map(selects -> new SameTables(statement, selects))
        .toList();
  }

  /** Equal for items that read the same stored table, with or without ONLY. */
  public static Object source(BoundStatement statement, FromItem item) {
    return List.of(
        ((Origin.Stored) item.origin()).name(),
        statement.text().at(item.contentSpan()).toLowerCase(Locale.ROOT));
  }

  private static boolean standsAlone(BoundStatement statement, BoundSelect select) {
    return !select.place().correlated()
        && !statement.isOutermost(select)
        && !select.fromItems().isEmpty()
        && select.fromItems().stream()
            .allMatch(
                item -> item.origin() instanceof Origin.Stored && item.columnAliases().isEmpty())
        && select.from().joins().stream().allMatch(join -> join.side() == FromSyntax.Side.INNER)
        && select.terms().stream().allMatch(term -> term.subqueries().isEmpty());
  }

  public BoundSelect first() {
    return selects.get(0);
  }

  /** For each SELECT in turn, the conjuncts that not all of them have. */
  public List<List<Term>> ownConditions() {
    Set<Object> common = texts(first());
    selects.forEach(select -> common.retainAll(texts(select)));
    return selects.stream()
        .map(
            select ->
                select.conjuncts().stream()
                    .filter(term -> !common.contains(text(select, term)))
                    .toList())
        .toList();
  }

  /** FROM and WHERE for all rows that any of them reads, under the names of the first. */
  public Sql rows(BlockEdit edit) {
    List<List<Term>> own = ownConditions();
    Map<Set<Object>, Sql> alternatives = new LinkedHashMap<>();
    for (int i = 0; i < selects.size(); i++) {
      Renaming shared = Aliases.of(edit, selects.get(i), first());
      alternatives.put(
          texts(selects.get(i)), Sql.of("(%s)", Sql.and(shared.conjuncts(own.get(i)))));
    }
    Renaming inside = new Renaming(edit, first());
    List<Sql> where =
        inside.conjuncts(
            first().conjuncts().stream().filter(term -> !own.get(0).contains(term)).toList());
    where.add(Sql.of("(%s)", Sql.joined(" OR ", List.copyOf(alternatives.values()))));
    return Sql.of(
        "FROM %s%s",
        Sql.list(first().fromItems().stream().map(inside::from).toList()), Sql.where(where));
  }

  private Set<Object> texts(BoundSelect select) {
    return select.conjuncts().stream()
        .map(term -> text(select, term))
        .collect(Collectors.toCollection(HashSet::new));
  }

  private Object text(BoundSelect select, Term term) {
    return Aliases.ignoring(statement, select, term.expression().span());
  }
}
