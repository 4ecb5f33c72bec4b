package io.dpsub.rewrite.rules;

import io.dpsub.rewrite.Movable;
import io.dpsub.rewrite.Unsound;
import io.dpsub.rewrite.parts.BlockEdit;
import io.dpsub.rewrite.parts.BlockRule;
import io.dpsub.rewrite.parts.FromList;
import io.dpsub.rewrite.parts.JoinChain;
import io.dpsub.rewrite.parts.Renaming;
import io.dpsub.rewrite.parts.Sql;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.FromItem;
import io.dpsub.sql.bind.ItemColumn;
import io.dpsub.sql.bind.Origin;
import io.dpsub.sql.bind.OutputColumn;
import io.dpsub.sql.syntax.Expr;
import java.util.Collections;
import java.util.List;

/**
 * Pulls the joins of a derived table, or of a CTE with one reader, into the block that reads it, so
 * that one search orders them all, or a projection can serve its aggregates.
 *
 * <pre>
 * SELECT s.n FROM a JOIN (SELECT b.k, c.z + 1 AS n FROM b, c WHERE p) s ON s.k = a.k
 * SELECT (c.z + 1) AS n FROM a, b, c WHERE p AND b.k = a.k
 * </pre>
 *
 * <p>The derived table must only join and filter. Where an outer join can fill it with NULLs, only
 * its plain columns may be named: a constant or a {@code coalesce} would not turn NULL. Grouping
 * sets would take two columns with one source for the same.
 */
final class MergeDerived extends BlockRule {
  @Override
  public String name() {
    return "merge-derived";
  }

  @Override
  protected void offerSites(BoundStatement statement, BoundSelect select, Offer offer) {
    for (FromItem item : select.fromItems()) {
      boolean inPlace =
          item.origin() instanceof Origin.Derived
              || (item.origin() instanceof Origin.Cte read && read.cte().inlined());
      if (inPlace
          && !select.select().groupingSets()
          && item.lateralScope() == null
          && item.query() instanceof BoundSelect body
          && ((select.fromItems().size() > 1 && body.fromItems().size() > 1)
              || UseProjection.mayServe(body))
          && body.mergeable()
          && body.syntax().offset() == null
          && !statement.multipliesRows(body)) {
        offer.site("merge", item, edit -> merge(edit, item, body));
      }
    }
  }

  private static void merge(BlockEdit edit, FromItem item, BoundSelect body) {
    JoinChain chain = JoinChain.of(edit.statement(), edit.select());
    JoinChain.Link link = chain.linksOf(item.relations()).get(0);
    Unsound.JOINS.unless(link.node() instanceof FromItem);
    Renaming inside = new Renaming(edit, body);
    Renaming outside =
        new Renaming(
            edit,
            edit.select(),
            item.relations(),
            value -> output(edit, inside, value, link.optional()));
    List<Sql> trees = body.from().trees().stream().map(inside::from).toList();
    List<Sql> where = outside.conjuncts(chain.filters());
    List<Sql> conditions = link.optional() ? outside.conjuncts(link.conditions()) : where;
    conditions.addAll(inside.conjuncts(body.where()));
    int position = chain.links().indexOf(link);
    FromList from = FromList.of(chain.links().subList(0, position), outside);
    Sql joined =
        trees.size() == 1 ? trees.get(0) : Sql.of("(%s)", Sql.joined(" CROSS JOIN ", trees));
    from.add(
        joined,
        link.optional() ? conditions : null,
        item.relations(),
        JoinChain.named(link.conditions()));
    from.add(chain.links().subList(position + 1, chain.links().size()), outside);
    outside.applyToOutputs();
    edit.replaceFrom(from.sql(), where);
    if (UseProjection.mayServe(body)
        && item.origin() instanceof Origin.Cte read
        && edit.statement().readers(read.cte()).size() == 1) {
      // The estimates would go on charging for the table in a CTE that nothing reads.
      edit.replace(
          body.span(),
          Sql.text(
              "SELECT "
                  + String.join(
                      ", ", Collections.nCopies(read.cte().syntax().columns().size(), "NULL"))));
    }
  }

  private static Sql output(
      BlockEdit edit, Renaming inside, Renaming.Moved named, boolean nullable) {
    ItemColumn column = Unsound.NOT_A_COLUMN.ifNull(named.column());
    OutputColumn output = Unsound.NOT_A_COLUMN.ifNull(column.output());
    if (output.column() != null && column.selects().get(0).from().owns(output.column())) {
      return inside.column(output.column());
    }
    Expr value = Unsound.NOT_A_COLUMN.ifNull(output.value());
    BoundStatement statement = edit.statement();
    // The server matches a grouped expression only outside subqueries, and no two markers at all.
    Unsound.GROUPING.unless(!(named.inSubquery() && edit.select().grouped()));
    Unsound.NOT_MOVABLE.unless(
        !nullable
            && (value.mayLackType() || Movable.passesSelectList(statement, value))
            && value.nodes().stream()
                .noneMatch(node -> node instanceof Expr.Parameter || node instanceof Expr.Subquery)
            && statement.namesIn(value.span()).stream()
                .allMatch(
                    name ->
                        statement.reference(name).depth() == 0 && statement.column(name) != null));
    if (!value.constant()) {
      return Sql.of("(%s)", inside.copy(value.span()));
    }
    // An aggregate that is left with outer columns alone belongs to the outer query.
    Unsound.OUTER_AGGREGATE.unless(
        !(edit.select().aggregates() && edit.select().place().seesOuter()));
    // In ORDER BY or GROUP BY a bare number would be a position.
    return Sql.of(
        value.mayLackType() ? "(CAST(%s AS pg_catalog.text))" : "(coalesce(%s))",
        inside.copy(value.span()));
  }
}
