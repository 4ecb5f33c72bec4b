package io.dpsub.rewrite.parts;

import io.dpsub.sql.bind.BoundQuery;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.syntax.QuerySyntax;
import io.dpsub.sql.text.Keywords;
import java.util.Objects;
import java.util.Set;

/** Finds the blocks in which it does not matter how often a joined row occurs. */
public final class Duplicates {
  /** The aggregates that ignore them. */
  public static final Set<String> IGNORED_BY =
      Keywords.words("min max bool_and bool_or every bit_and bit_or");

  private Duplicates() {}

  /** Whether neither the SELECT nor anything that reads it counts its joined rows. */
  public static boolean areHidden(BoundStatement statement, BoundSelect select) {
    if (!select.grouped()) {
      return !select.windows() && (select.select().distinct() || isReadAsSet(statement, select));
    }
    return statement.aggregates(select).stream()
        .allMatch(
            call ->
                statement.catalog().isStandard(call.name())
                    && (IGNORED_BY.contains(call.name())
                        || Objects.requireNonNull(call.call()).distinct()));
  }

  private static boolean isReadAsSet(BoundStatement statement, BoundQuery query) {
    if (!Objects.requireNonNull(query.syntax()).cuts().isEmpty()) {
      return false;
    }
    for (BoundQuery other : statement.ownQueries()) {
      if (other instanceof BoundQuery.Compound compound
          && compound.arms().stream().anyMatch(arm -> arm.span().equals(query.span()))) {
        QuerySyntax.Compound run = (QuerySyntax.Compound) compound.syntax().body();
        return !run.countsRows() || (!run.comparesRows() && isReadAsSet(statement, compound));
      }
    }
    return query.place().use() == Expr.Use.EXISTS
        || query.place().use() == Expr.Use.IN
        || SoleReader.of(statement, query)
            .filter(reader -> areHidden(statement, reader.select()))
            .isPresent();
  }
}
