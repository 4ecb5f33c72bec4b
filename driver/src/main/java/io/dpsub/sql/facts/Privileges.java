package io.dpsub.sql.facts;

import io.dpsub.sql.bind.BoundQuery;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.Claim;
import io.dpsub.sql.bind.FromItem;
import io.dpsub.sql.bind.ItemColumn;
import io.dpsub.sql.bind.Origin;
import io.dpsub.sql.syntax.Expr;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/** Finds the tables and columns for which the server asks one text's role, but not another's. */
public final class Privileges {
  private Privileges() {}

  /** What a role needs for the first text, and would not need for the second. */
  public static Set<Claim> dropped(BoundStatement before, BoundStatement after) {
    Set<Claim> needed = needed(before, before.ownQueries());
    needed.removeAll(needed(after, planned(after)));
    return needed;
  }

  /** What a star needs, even under EXISTS. */
  public static List<Claim> ofAllColumns(BoundQuery query) {
    return query.fromItems().stream()
        .map(FromItem::origin)
        .filter(Origin.Stored.class::isInstance)
        .<Claim>map(origin -> new Claim.MayRead(((Origin.Stored) origin).name(), "", true))
        .toList();
  }

  /** All queries but the CTEs that nothing reads, and what only those hold. */
  private static List<BoundQuery> planned(BoundStatement statement) {
    Set<BoundQuery> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    List<BoundQuery> found = new ArrayList<>(List.of(statement.query()));
    for (int i = 0; i < found.size(); i++) {
      BoundQuery query = found.get(i);
      // Its own CTEs come first, and come again where it reads them.
      statement.children(query).stream()
          .skip(query.ctes().size())
          .filter(child -> child.place().editable() && seen.add(child))
          .forEach(found::add);
    }
    return found;
  }

  private static Set<Claim> needed(BoundStatement statement, List<BoundQuery> queries) {
    Set<Claim> needed = new HashSet<>();
    Set<FromItem> items = new HashSet<>();
    for (BoundQuery query : queries) {
      for (FromItem item : query.fromItems()) {
        if (item.origin() instanceof Origin.Stored stored) {
          items.add(item);
          needed.add(new Claim.MayRead(stored.name(), "", false));
        }
      }
    }
    for (Expr.Name name : statement.names()) {
      if (statement.reference(name).owner() instanceof FromItem item
          && items.contains(item)
          && item.origin() instanceof Origin.Stored stored) {
        ItemColumn column = statement.column(name);
        needed.add(
            new Claim.MayRead(
                stored.name(),
                column == null ? name.path().toString() : column.name(),
                column == null || column.entry() == null));
      }
    }
    return needed;
  }
}
