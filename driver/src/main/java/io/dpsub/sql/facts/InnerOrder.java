package io.dpsub.sql.facts;

import io.dpsub.sql.bind.BoundQuery;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.FromItem;
import io.dpsub.sql.bind.Origin;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.syntax.QuerySyntax;
import org.jspecify.annotations.Nullable;

/** Follows the rows of an inner query outwards, to find whether anything can see their order. */
public record InnerOrder(BoundStatement statement, Properties properties) {
  /** The caller sees the order of the outermost query, also through those that only pass it on. */
  public boolean isHidden(BoundQuery query) {
    Expr.Use use = query.place().use();
    if (use != null) {
      return use != Expr.Use.ARRAY;
    }
    boolean read = false;
    for (BoundQuery reader : statement.ownQueries()) {
      for (FromItem item : reader.fromItems()) {
        if (item.origin() instanceof Origin.Recursion ahead
            && ahead.cte().query().span().equals(query.span())) {
          return false;
        } else if (isSame(item.query(), query)) {
          read = true;
          if (!hides(reader)) {
            return false;
          }
        }
      }
      if (reader instanceof BoundQuery.Compound compound
          && compound.arms().stream().anyMatch(arm -> isSame(arm, query))) {
        return hides(compound);
      }
    }
    return read;
  }

  /** No join hides it: a nested loop gives the partners of each row in their order. */
  private boolean hides(BoundQuery reader) {
    QuerySyntax syntax = reader.syntax();
    boolean sorts = syntax != null && !syntax.orderBy().isEmpty();
    // Only the outermost cut is checked for ties.
    return properties.ignoresInputOrder(reader)
        && (!Cuts.canShow(reader) || (sorts && statement.isOutermost(reader)))
        && (sorts
            || (reader instanceof BoundSelect select && select.grouped())
            || isHidden(reader));
  }

  @SuppressWarnings("ReferenceEquality") // A query is known by its identity.
  private static boolean isSame(@Nullable BoundQuery one, BoundQuery other) {
    return one == other;
  }
}
