package io.dpsub.rewrite.aggregate;

import io.dpsub.rewrite.Movable;
import io.dpsub.rewrite.parts.Aliases;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.ItemColumn;
import io.dpsub.sql.syntax.Expr;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Where a block's GROUP BY keys stand in its text. There a group may hand over any one of the equal
 * values, as the block itself would, and may compute an expression.
 *
 * @param columns the keys that are plain columns
 * @param uses the outermost occurrences that a group may supply
 */
record GroupKeys(Set<ItemColumn> columns, List<Use> uses) {
  /**
   * One occurrence.
   *
   * @param key the same for all occurrences of a key
   */
  record Use(Expr written, Expr key) {}

  static GroupKeys of(BoundStatement statement, BoundSelect select) {
    Set<ItemColumn> columns = new LinkedHashSet<>();
    List<Expr> expressions = new ArrayList<>();
    for (BoundSelect.Key key : select.groupKeys()) {
      ItemColumn column = statement.column(key);
      Expr value = key.value();
      if (column != null) {
        columns.add(column);
      } else if (value instanceof Expr.Apply && !value.constant()) {
        expressions.add(value);
      }
    }
    Finder finder = new Finder(statement, select, columns, expressions);
    finder.findAll();
    boolean computable = finder.expressionsStandAlone();
    // The server tests such a HAVING on each row, so there equal values can be told apart.
    Expr having = select.select().having();
    List<Expr> tested =
        finder.uses.stream()
            .filter(use -> having != null && having.span().contains(use.written.span()))
            .map(Use::key)
            .toList();
    boolean untested = tested.stream().allMatch(Expr.Name.class::isInstance);
    return new GroupKeys(
        columns,
        finder.uses.stream()
            .filter(
                use ->
                    use.key instanceof Expr.Name
                        ? having == null || !having.span().contains(use.written.span())
                        : computable && untested && canMove(statement, use.key))
            .toList());
  }

  private static boolean canMove(BoundStatement statement, Expr key) {
    return Movable.passesSelectList(statement, key)
        && key.nodes().stream().noneMatch(node -> node instanceof Expr.Subquery || node.expands());
  }

  private static final class Finder {
    private final BoundStatement statement;
    private final BoundSelect select;
    private final Set<ItemColumn> columns;
    private final List<Expr> expressions;
    private final List<Use> uses = new ArrayList<>();

    /** Columns that are named outside aggregates and outside the keys that are expressions. */
    private final Set<ItemColumn> elsewhere = new HashSet<>();

    Finder(
        BoundStatement statement,
        BoundSelect select,
        Set<ItemColumn> columns,
        List<Expr> expressions) {
      this.statement = statement;
      this.select = select;
      this.columns = columns;
      this.expressions = expressions;
    }

    void findAll() {
      Deque<Expr> pending = new ArrayDeque<>();
      Stream.concat(select.items().stream(), select.rest().stream())
          .forEach(term -> pending.add(term.expression()));
      while (!pending.isEmpty()) {
        Expr node = pending.remove();
        Expr key = expressions.stream().filter(each -> isSame(each, node)).findFirst().orElse(null);
        ItemColumn column = statement.column(node);
        if (key != null) {
          uses.add(new Use(node, key));
        } else if (column != null) {
          elsewhere.add(column);
          if (columns.contains(column)) {
            uses.add(new Use(node, node));
          }
        } else if (!statement.catalog().isAggregate(node)) {
          elsewhere.addAll(node instanceof Expr.Subquery ? named(node) : Set.of());
          pending.addAll(node.arguments());
        }
      }
    }

    /** The server also matches a key that is spelled in another way, and none must be missed. */
    boolean expressionsStandAlone() {
      Set<ItemColumn> taken = new HashSet<>(elsewhere);
      taken.addAll(columns);
      for (Expr key : expressions) {
        if (!Collections.disjoint(taken, named(key))
            || key.is(Expr.Form.ROW)
            || key.nodes().stream()
                .anyMatch(node -> node instanceof Expr.Name && statement.column(node) == null)) {
          return false;
        }
        taken.addAll(select.select().groupingSets() ? named(key) : Set.of());
      }
      return true;
    }

    private Set<ItemColumn> named(Expr value) {
      return statement.namesIn(value.span()).stream()
          .map(statement::column)
          .filter(Objects::nonNull)
          .collect(Collectors.toSet());
    }

    private boolean isSame(Expr key, Expr node) {
      return node instanceof Expr.Apply apply
          && apply.name().equals(((Expr.Apply) key).name())
          && Aliases.ignoring(statement, select, key.span())
              .equals(Aliases.ignoring(statement, select, node.span()));
    }
  }
}
