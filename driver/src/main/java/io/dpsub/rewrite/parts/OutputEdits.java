package io.dpsub.rewrite.parts;

import io.dpsub.sql.bind.BoundJoin;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.FromItem;
import io.dpsub.sql.bind.ItemColumn;
import io.dpsub.sql.bind.OutputColumn;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.syntax.QuerySyntax;
import io.dpsub.sql.text.Edit;
import io.dpsub.sql.text.Keywords;
import io.dpsub.sql.text.Names;
import io.dpsub.sql.text.Span;
import io.dpsub.stats.Index;
import io.dpsub.stats.Table;
import io.dpsub.stats.UniqueKey;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps a SELECT's output columns, their labels and its grouping valid while its FROM changes. */
record OutputEdits(BlockEdit edit, BoundSelect select, Renaming renaming) {
  private static final Set<String> UNGROUPABLE = Keywords.words("json xml point _json");

  List<Edit> all() {
    Unsound.unless(!mayGroupByUnknownColumn() && !rollsUpConstant());
    List<Edit> edits = new ArrayList<>();
    for (QuerySyntax.Item item : select.select().items()) {
      if (item.value() instanceof Expr.Name star && star.star()) {
        edits.add(spelledOut(star).replacing(item.span()));
      } else if (item.alias() == null && renaming.hides(Labels.source(item.value()))) {
        String label = Names.quote(Unsound.ifNull(Labels.of(item.value(), edit.statement())));
        edits.add(new Edit(item.span(), out -> out.copy(item.span()).text(" AS " + label)));
      }
    }
    List<Sql> dependent = dependentColumns();
    if (!dependent.isEmpty()) {
      Span first = Objects.requireNonNull(select.groupBy()).get(0).written().span();
      edits.add(0, Sql.of("%s, %s", Sql.list(dependent), out -> out.copy(first)).replacing(first));
    }
    return edits;
  }

  /** Where such a key is rolled up, the server also turns an equal constant of ours into NULL. */
  private boolean rollsUpConstant() {
    return select.select().groupingSets()
        && Objects.requireNonNullElse(select.groupBy(), List.<BoundSelect.Key>of()).stream()
            .map(key -> key.output() == null ? key.written() : key.output().value())
            .anyMatch(value -> value != null && value.constant());
  }

  /** In GROUP BY a column comes before a label, even a column that the driver cannot see. */
  private boolean mayGroupByUnknownColumn() {
    List<BoundSelect.Key> keys = select.groupBy();
    return keys != null
        && keys.stream().anyMatch(key -> key.written() instanceof Expr.Name && key.output() != null)
        && select.fromItems().stream().anyMatch(item -> item.columns().open());
  }

  private Sql spelledOut(Expr.Name star) {
    if (star.path().isEmpty()) {
      Unsound.unless(
          select.hidesOutputs()
              || select.from().joins().stream().noneMatch(BoundJoin::mergesColumns));
      return select.hidesOutputs()
          ? Sql.text("1")
          : Sql.list(select.fromItems().stream().map(this::columnsOf).toList());
    }
    return renaming.ownerInBlock(star) instanceof FromItem item
        ? columnsOf(item)
        : Sql.copy(star.span());
  }

  private Sql columnsOf(FromItem item) {
    if (!renaming.moves(item)) {
      return Sql.text(Unsound.ifNull(select.from().namespace().qualifier(item)) + ".*");
    }
    return Sql.list(
        edit.allColumns(item).stream()
            .map(column -> Sql.of("%s AS %s", renaming.column(column), Sql.name(column.name())))
            .toList());
  }

  /**
   * GROUP BY a primary key lets a query name the table's other columns, but only while it is a
   * table. Those columns join the keys; the server checks on the original that they depend on them.
   */
  private List<Sql> dependentColumns() {
    List<BoundSelect.Key> keys = select.groupBy();
    if (keys == null) {
      return List.of();
    }
    BoundStatement statement = edit.statement();
    List<@Nullable ItemColumn> grouped = new ArrayList<>();
    keys.forEach(key -> grouped.add(statement.column(key)));
    List<Span> aggregates =
        select.outputNodes().filter(statement.catalog()::isAggregate).map(Expr::span).toList();
    Set<ItemColumn> named = new LinkedHashSet<>();
    select.outputs().stream()
        .map(OutputColumn::column)
        .filter(Objects::nonNull)
        .forEach(named::add);
    Stream.concat(select.items().stream(), select.rest().stream())
        .flatMap(term -> statement.namesIn(term.expression().span()).stream())
        .filter(name -> aggregates.stream().noneMatch(call -> call.contains(name.span())))
        .forEach(
            name -> {
              ItemColumn column = statement.column(name);
              Unsound.unless(
                  column != null || !renaming.replaces(name) || name.star() || isMerged(name));
              Optional.ofNullable(column).ifPresent(named::add);
            });
    named.removeIf(
        column ->
            !select.from().owns(column)
                || !renaming.moves(column.item())
                || grouped.contains(column)
                || !isKeyed(column.item(), grouped));
    // Beside an expression as a key, such a column may be valid for another reason.
    Unsound.unless(
        named.isEmpty()
            || (!grouped.contains(null)
                && !select.select().groupingSets()
                && keys.stream().allMatch(BoundSelect.Key::certain)));
    named.forEach(
        column -> Unsound.unless(!UNGROUPABLE.contains(Unsound.ifNull(column.entry()).type())));
    return named.stream().map(renaming::column).toList();
  }

  private boolean isMerged(Expr.Name name) {
    return edit.statement().reference(name).owner() instanceof BoundJoin;
  }

  private static boolean isKeyed(FromItem item, List<@Nullable ItemColumn> grouped) {
    Table table = item.table();
    return table != null
        && Stream.concat(
                table.keys().stream().map(UniqueKey::columns),
                table.indexes().stream().filter(Index::unique).map(Index::columns))
            .anyMatch(
                key -> key.stream().allMatch(name -> grouped.contains(new ItemColumn(item, name))));
  }
}
