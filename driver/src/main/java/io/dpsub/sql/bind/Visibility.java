package io.dpsub.sql.bind;

import io.dpsub.sql.syntax.Mentions;
import io.dpsub.stats.RelationName;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a query can see of the text around it.
 *
 * @param outer where a name is looked for next
 * @param ctes the CTEs in reach, innermost first
 * @param editable false inside a view or policy
 */
record Visibility(@Nullable Scope outer, @Nullable Ctes ctes, Mentions mentions, boolean editable) {
  /** The CTEs of one WITH clause that are in reach so far. */
  record Ctes(Map<String, Cte> byName, @Nullable Ctes enclosing) {}

  /** A CTE as a FROM clause sees it. */
  record Cte(Origin origin, Columns columns) {}

  Visibility within(Scope scope) {
    return new Visibility(scope, ctes, mentions, editable);
  }

  /** For a derived table or CTE: it sees past its block to the outer queries, but not into it. */
  Visibility beside() {
    return outer == null ? this : within(new Scope(Namespace.EMPTY, outer));
  }

  Visibility with(Map<String, Cte> byName) {
    return new Visibility(outer, new Ctes(byName, ctes), mentions, editable);
  }

  Scope scope(Namespace namespace) {
    return new Scope(namespace, outer);
  }

  /** How many scopes enclose the query. */
  int level() {
    return outer == null ? 0 : outer.level() + 1;
  }

  @Nullable Cte cte(RelationName name) {
    for (Ctes level = ctes; level != null && name.schema() == null; level = level.enclosing) {
      Cte cte = level.byName.get(name.name());
      if (cte != null) {
        return cte;
      }
    }
    return null;
  }
}
