package io.dpsub.rewrite.projection;

import io.dpsub.rewrite.Unsound;
import io.dpsub.rewrite.parts.BlockEdit;
import io.dpsub.sql.bind.BoundQuery;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.FromItem;
import io.dpsub.sql.bind.Origin;
import io.dpsub.sql.facts.ValueTypes;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.syntax.QuerySyntax;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Follows a SELECT's rows up through derived tables, CTEs and UNION ALL. One row can stand for
 * many, with their sums in its columns, if all that reads it only adds those columns up.
 */
record PassedSums(BlockEdit edit, Set<Object> followed) {
  PassedSums(BlockEdit edit) {
    this(edit, new HashSet<>());
  }

  /** The names are the SELECT's mentions of columns that hold sums. */
  void require(BoundSelect select, Set<Expr.Name> sums) {
    edit.of(select);
    Set<Expr> open = new HashSet<>(sums);
    if (select.grouped()) {
      for (Expr.Apply call : edit.statement().aggregates(select)) {
        if (!WeightedAggregates.ignoresRepeats(edit.statement(), call)) {
          Unsound.GROUPING.unless(call.name().equals("sum") && call.values().size() == 1);
          Unsound.TYPE.unless(ValueTypes.isExact(edit.properties().type(call.values().get(0))));
          addUp(call.values().get(0), open);
        }
      }
    } else {
      Unsound.GROUPING.unless(select.plainRows() && select.listsAllOutputs());
      Set<Integer> positions = new HashSet<>();
      for (int i = 0; i < select.outputs().size(); i++) {
        if (open.remove(select.outputs().get(i).value())) {
          positions.add(i);
        }
      }
      requireOfReaders(select, positions);
    }
    Unsound.NOT_COVERED.unless(open.isEmpty());
  }

  private static void addUp(Expr value, Set<Expr> open) {
    if (WeightedAggregates.isCase(value)) {
      ((Expr.Apply) value).results().forEach(result -> addUp(result, open));
    } else if (WeightedAggregates.isOrZero(value)) {
      addUp(value.arguments().get(0), open);
    } else {
      Unsound.GROUPING.unless(open.remove(value) || WeightedAggregates.isNothing(value));
    }
  }

  @SuppressWarnings("ReferenceEquality") // A query is known by its identity.
  private void requireOfReaders(BoundQuery query, Set<Integer> positions) {
    BoundStatement statement = edit.statement();
    Unsound.CUT.unless(Objects.requireNonNull(query.syntax()).cuts().isEmpty());
    if (!followed.add(List.of(query.span(), positions))) {
      return;
    }
    boolean read = false;
    for (BoundQuery reader : statement.ownQueries()) {
      if (reader instanceof BoundQuery.Compound union
          && union.arms().stream().anyMatch(arm -> arm == query)) {
        Unsound.GROUPING.unless(
            union.syntax().body() instanceof QuerySyntax.Compound body && !body.comparesRows());
        requireOfReaders(union, positions);
        read = true;
      }
      for (FromItem item : reader.fromItems()) {
        if (item.query() == query) {
          Unsound.RECURSION.unless(
              !(item.origin() instanceof Origin.Cte cte && cte.cte().recursive()));
          Unsound.UNRESOLVED.unless(reader instanceof BoundSelect && !item.columns().open());
          List<String> labels = item.columns().names();
          require(
              (BoundSelect) reader,
              ProjectedTable.namesOf(statement, item).stream()
                  .filter(
                      name ->
                          positions.contains(
                              labels.indexOf(
                                  Objects.requireNonNull(statement.column(name)).name())))
                  .collect(Collectors.toSet()));
          read = true;
        }
      }
    }
    Unsound.GROUPING.unless(read);
  }
}
