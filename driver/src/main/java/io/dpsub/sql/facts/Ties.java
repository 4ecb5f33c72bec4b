package io.dpsub.sql.facts;

import io.dpsub.sql.bind.BoundQuery;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.CatalogFacts;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.text.Keywords;
import io.dpsub.stats.Witness;
import java.util.Collections;
import java.util.HashSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Whether the answer can depend on the plan because rows or values tie. The order of the answer's
 * own rows does not count, and {@link Cuts} judges the cuts that pages are made by.
 *
 * @param picker a construct whose choice is the plan's; null if SQL determines the answer
 * @param witnesses for the keys that rule the ties out
 */
public record Ties(@Nullable String picker, Set<Witness> witnesses) {
  private static final String SPELLING = "the spelling of equal values";
  private static final Set<String> MERGING_WORDS =
      Keywords.words("group distinct union intersect except min max range_agg range_intersect_agg");

  /** For a statement that is known only in outline, and hides the order of its rows. */
  public static Ties of(CatalogFacts catalog) {
    // Each word of an outline is listed as a possible type.
    boolean merges =
        catalog.outlines().stream()
            .anyMatch(outline -> !Collections.disjoint(outline.mentions().types(), MERGING_WORDS));
    return new Ties(merges ? SPELLING : null, Set.of());
  }

  public static Ties of(BoundStatement statement) {
    Notations notations = new Notations(statement);
    Set<Witness> witnesses = new HashSet<>();
    for (BoundQuery query : statement.queries()) {
      String picker = picker(query, notations, witnesses);
      if (picker != null) {
        return new Ties(picker, Set.of());
      }
    }
    return of(statement.catalog()).picker != null || ShownSpellings.any(notations, witnesses)
        ? new Ties(SPELLING, Set.of())
        : new Ties(null, Set.copyOf(witnesses));
  }

  private static @Nullable String picker(BoundQuery query, Notations notations, Set<Witness> used) {
    BoundStatement statement = notations.statement();
    boolean array = query.place().use() == Expr.Use.ARRAY;
    if ((array || (!statement.isOutermost(query) && Cuts.canShow(query)))
        && fails(TieProof.forOrderBy(notations, query), used)
        && (array || query.place().correlated())) {
      return array ? "ARRAY(SELECT)" : "LIMIT";
    }
    if (query instanceof BoundSelect select
        && !select.distinctOn().isEmpty()
        && query.place().use() != Expr.Use.EXISTS
        && fails(TieProof.forDistinctOn(notations, select), used)) {
      return "DISTINCT ON";
    }
    for (Expr.Apply call : RowOrder.calls(query)) {
      if (!RowOrder.dependsOnOrder(call, query, statement.catalog())) {
        continue;
      }
      BoundQuery input = RowOrder.sortedInput(call, query, statement);
      if (!(query instanceof BoundSelect select)
          || fails(
              input == null
                  ? TieProof.forCall(notations, select, call)
                  : TieProof.forOrderBy(notations, input),
              used)) {
        return call.name().toUpperCase(Locale.ROOT);
      }
    }
    return null;
  }

  private static boolean fails(Optional<Set<Witness>> proof, Set<Witness> used) {
    proof.ifPresent(used::addAll);
    return proof.isEmpty();
  }
}
