package io.dpsub.rewrite.rules;

import io.dpsub.rewrite.parts.BlockEdit;
import io.dpsub.rewrite.parts.BlockRule;
import io.dpsub.rewrite.parts.FromList;
import io.dpsub.rewrite.parts.JoinChain;
import io.dpsub.rewrite.parts.Membership;
import io.dpsub.rewrite.parts.Projection;
import io.dpsub.rewrite.parts.Renaming;
import io.dpsub.rewrite.parts.Sql;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.Term;
import io.dpsub.sql.syntax.Expr;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Gives each arm of an OR a plan of its own. No index serves an OR across tables or with a
 * subquery.
 *
 * <pre>
 * SELECT f(a.x) FROM a, b WHERE j AND (p OR q)
 * SELECT f(u.x) FROM (SELECT a.x FROM a, b WHERE j AND p
 *                     UNION ALL SELECT a.x FROM a, b WHERE j AND q AND p IS NOT TRUE) u
 * </pre>
 *
 * <p>Each row comes from the first arm that is true for it, so duplicates stay. Only columns pass
 * through the union, below any grouping, DISTINCT or window. FROM and WHERE must be repeatable.
 */
final class SplitOr extends BlockRule {
  private static final int MOST_ARMS = 8;

  @Override
  public String name() {
    return "split-or";
  }

  @Override
  protected void offerSites(BoundStatement statement, BoundSelect select, Offer offer) {
    if (select.conjuncts().stream().noneMatch(term -> term.expression().is(Expr.Form.OR))) {
      return;
    }
    JoinChain chain = JoinChain.of(statement, select);
    for (Term filter : chain.filters()) {
      List<List<Expr>> arms =
          filter.expression().is(Expr.Form.OR)
              ? arms(statement, select, filter.expression())
              : List.of();
      if (arms.size() > 1 && arms.size() <= MOST_ARMS) {
        offer.site("split", filter.expression(), edit -> split(edit, chain, filter, arms));
      }
    }
  }

  /** Terms that only filter the same table stay together, since its indexes can serve them all. */
  private static List<List<Expr>> arms(BoundStatement statement, BoundSelect select, Expr or) {
    Map<Object, List<Expr>> arms = new LinkedHashMap<>();
    for (Expr term : or.disjuncts()) {
      long named = statement.relationsNamed(select, term.span());
      boolean local =
          named == 0
              || (Long.bitCount(named) == 1
                  && term.nodes().stream().noneMatch(Expr.Subquery.class::isInstance));
      // An arm of constants is the server's to fold, and so goes with any other.
      Object key =
          local && named == 0 && !arms.isEmpty()
              ? arms.keySet().iterator().next()
              : local ? named : term.span();
      arms.computeIfAbsent(key, any -> new ArrayList<>()).add(term);
    }
    List<Expr> constants = arms.size() > 1 ? arms.remove(0L) : null;
    // Each arm tests all those before it, so subqueries come last.
    List<List<Expr>> grouped =
        arms.values().stream().sorted(Comparator.comparing(SplitOr::hasSubquery)).toList();
    grouped.get(0).addAll(constants == null ? List.of() : constants);
    return grouped;
  }

  private static void split(BlockEdit edit, JoinChain chain, Term split, List<List<Expr>> arms) {
    BoundSelect select = edit.select();
    select.fromItems().forEach(edit::requireRepeatable);
    select.conjuncts().forEach(term -> edit.requireRepeatable(term.expression()));
    Projection union = new Projection(edit, -1, "union");
    Renaming inside = new Renaming(edit, select);
    Sql from = FromList.of(chain.links(), inside).sql();
    List<Sql> others =
        inside.conjuncts(
            chain.filters().stream().filter(term -> !term.scope().equals(split.scope())).toList());
    List<Sql> selects = new ArrayList<>();
    for (List<Expr> terms : arms) {
      Sql arm =
          Sql.of(
              "(%s)",
              Sql.joined(" OR ", terms.stream().map(term -> inside.copy(term.span())).toList()));
      selects.add(
          Sql.of(
              "SELECT %s FROM %s WHERE %s AND %s",
              union.selectList(), from, arm, Sql.and(List.copyOf(others))));
      others.add(
          terms.size() == 1 && selects.size() < arms.size()
              ? fails(edit, terms.get(0), arm)
              : Sql.of("%s IS NOT TRUE", arm));
    }
    union.outside().applyToOutputs();
    edit.replaceFrom(union.table(Sql.joined(" UNION ALL ", selects)), List.of());
  }

  private static boolean hasSubquery(List<Expr> arm) {
    return arm.get(0).nodes().stream().anyMatch(Expr.Subquery.class::isInstance);
  }

  /** The server joins NOT EXISTS, but may read any other subquery again for each row. */
  private static Sql fails(BlockEdit edit, Expr term, Sql written) {
    if (term instanceof Expr.Subquery subquery && subquery.use() == Expr.Use.EXISTS) {
      return Sql.of("NOT %s", written);
    } else if (term instanceof Expr.Subquery in
        && in.use() == Expr.Use.IN
        && edit.statement().column(in.arguments().get(0)) != null) {
      Membership membership = new Membership(edit, in);
      return Sql.of("NOT %s", membership.exists(membership.equal()));
    }
    return Sql.of("%s IS NOT TRUE", written);
  }
}
