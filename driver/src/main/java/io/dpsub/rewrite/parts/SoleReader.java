package io.dpsub.rewrite.parts;

import io.dpsub.sql.bind.BoundQuery;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.FromItem;
import io.dpsub.sql.bind.Origin;
import java.util.List;
import java.util.Optional;

/** The one SELECT that reads a derived table or a CTE, and the item by which it does. */
public record SoleReader(BoundSelect select, FromItem item) {
  @SuppressWarnings("ReferenceEquality") // A query is known by its identity.
  public static Optional<SoleReader> of(BoundStatement statement, BoundQuery query) {
    List<FromItem> items =
        statement.fromItems().stream().filter(item -> item.query() == query).toList();
    // A CTE under RECURSIVE can have readers that are not bound to it.
    if (items.size() != 1
        || (items.get(0).origin() instanceof Origin.Cte read && read.cte().recursive())) {
      return Optional.empty();
    }
    return statement.ownSelects().stream()
        .filter(select -> select.fromItems().contains(items.get(0)))
        .findFirst()
        .map(select -> new SoleReader(select, items.get(0)));
  }

  /** Whether it could tell if the output with this label were gone. */
  public boolean needs(BoundStatement statement, String label) {
    return !item.columnAliases().isEmpty()
        || (item.origin() instanceof Origin.Cte read && !read.cte().syntax().columns().isEmpty())
        || statement.namesIn(select.span()).stream()
            .map(statement::reference)
            .filter(named -> item.equals(named.owner()))
            .anyMatch(named -> named.column() == null || named.column().name().equals(label));
  }
}
