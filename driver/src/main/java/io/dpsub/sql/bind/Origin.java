package io.dpsub.sql.bind;

import io.dpsub.sql.syntax.QuerySyntax;
import io.dpsub.stats.RelationName;
import io.dpsub.stats.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an item of a FROM clause reads. */
public sealed interface Origin {
  /**
   * A table or view, by the name that the text gives it.
   *
   * @param definition null for a table, and for a view whose syntax is not understood
   */
  record Stored(RelationName name, Table table, @Nullable BoundQuery definition)
      implements Origin {}

  /** A derived table or an aliased join. */
  record Derived(BoundQuery query) implements Origin {}

  /** A CTE. */
  record Cte(BoundCte cte) implements Origin {}

  /** A CTE of the WITH RECURSIVE clause that this item stands in. */
  record Recursion(QuerySyntax.Cte cte) implements Origin {}

  /** One function, or those of ROWS FROM. */
  record Functions(List<Term> calls) implements Origin {}
}
