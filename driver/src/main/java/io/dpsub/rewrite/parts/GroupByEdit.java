package io.dpsub.rewrite.parts;

import io.dpsub.rewrite.Unsound;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.ItemColumn;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.text.Span;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Keeps a SELECT's grouping valid while its FROM changes. GROUP BY a primary key lets a query name
 * the table's other columns, but only while it is a table, so those columns join the keys.
 */
record GroupByEdit(BlockEdit edit, BoundSelect select, Renaming renaming) {
  void write() {
    BoundStatement statement = edit.statement();
    List<BoundSelect.Key> keys = select.groupKeys();
    boolean sets = select.select().groupingSets();
    // Where such a key is rolled up, the server also turns an equal constant of ours into NULL.
    Unsound.GROUPING.unless(
        !sets
            || keys.stream()
                .map(BoundSelect.Key::value)
                .noneMatch(value -> value != null && value.constant() && !isEmptySet(value)));
    List<ItemColumn> grouped =
        keys.stream().map(statement::column).filter(Objects::nonNull).toList();
    Set<ItemColumn> inKeys = new HashSet<>();
    keys.stream()
        .map(BoundSelect.Key::value)
        .filter(Objects::nonNull)
        .forEach(
            value ->
                statement
                    .namesIn(value.span())
                    .forEach(
                        name ->
                            Optional.ofNullable(statement.column(name)).ifPresent(inKeys::add)));
    List<Sql> dependent = new ArrayList<>();
    for (ItemColumn column : keys.isEmpty() ? Set.<ItemColumn>of() : movedOutsideAggregates()) {
      // Beside an expression as a key, such a column may be valid for another reason.
      if (!grouped.contains(column)
          && (!inKeys.contains(column)
              || edit.guesses().determines(select, grouped, 0, column.item().relations()))) {
        Unsound.GROUPING.unless(
            !sets
                && edit.properties().determines(select, grouped, 0, column.item().relations())
                && grouped.size() == keys.size());
        Unsound.TYPE.unless(edit.properties().isGroupable(column));
        dependent.add(renaming.column(column));
      }
    }
    if (!dependent.isEmpty()) {
      Span first = keys.get(0).written().span();
      edit.replace(first, Sql.of("%s, %s", Sql.list(dependent), out -> out.copy(first)));
    }
  }

  private Set<ItemColumn> movedOutsideAggregates() {
    BoundStatement statement = edit.statement();
    List<Expr.Apply> aggregates = statement.aggregates(select);
    return Stream.concat(select.items().stream(), select.rest().stream())
        .flatMap(term -> statement.namesIn(term.expression().span()).stream())
        .filter(
            name ->
                renaming.moves(statement.reference(name).owner())
                    && aggregates.stream().noneMatch(call -> call.span().contains(name.span())))
        .map(name -> Unsound.NOT_A_COLUMN.ifNull(statement.column(name)))
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  private boolean isEmptySet(Expr key) {
    return edit.statement().text().at(key.span()).matches("\\(\\s*\\)");
  }
}
