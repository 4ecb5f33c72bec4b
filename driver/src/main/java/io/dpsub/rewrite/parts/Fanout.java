package io.dpsub.rewrite.parts;

import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.FromItem;
import io.dpsub.sql.bind.ItemColumn;
import io.dpsub.sql.bind.Term;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.stats.Table;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Guesses from unique indexes whether joining some relations multiplies rows. No answer rests on
 * it.
 */
public final class Fanout {
  private Fanout() {}

  /** False if a unique index finds at most one row of each, given the block's other relations. */
  public static boolean mayMultiply(BoundStatement statement, JoinChain chain, long relations) {
    List<Term> conditions = new ArrayList<>(chain.filters());
    chain.links().forEach(link -> conditions.addAll(link.conditions()));
    List<FromItem> open =
        chain.linksOf(relations).stream()
            .flatMap(link -> link.node().items().stream())
            .collect(Collectors.toCollection(ArrayList::new));
    for (int round = open.size(); round > 0; round--) {
      Set<ItemColumn> known = new HashSet<>();
      for (Term condition : conditions) {
        List<Expr> sides =
            condition.expression().isEquality() ? condition.expression().arguments() : List.of();
        for (int side = 0; side < sides.size(); side++) {
          boolean fromOutside =
              statement.namesIn(sides.get(1 - side).span()).stream()
                  .noneMatch(
                      name ->
                          statement.reference(name).owner() instanceof FromItem owner
                              && open.contains(owner));
          Optional.ofNullable(fromOutside ? statement.column(sides.get(side)) : null)
              .ifPresent(known::add);
        }
      }
      open.removeIf(item -> isUniqueOn(item, known));
    }
    return !open.isEmpty();
  }

  private static boolean isUniqueOn(FromItem item, Set<ItemColumn> known) {
    Table table = item.table();
    return table != null
        && table.indexes().stream()
            .anyMatch(
                index ->
                    index.unique()
                        && index.columns().stream()
                            .allMatch(name -> known.contains(new ItemColumn(item, name))));
  }
}
