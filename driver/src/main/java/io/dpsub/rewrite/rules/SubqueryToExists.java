package io.dpsub.rewrite.rules;

import io.dpsub.rewrite.parts.BlockEdit;
import io.dpsub.rewrite.parts.BlockRule;
import io.dpsub.rewrite.parts.CountComparison;
import io.dpsub.rewrite.parts.Membership;
import io.dpsub.rewrite.parts.Renaming;
import io.dpsub.rewrite.parts.Sql;
import io.dpsub.sql.bind.BoundQuery;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.FromItem;
import io.dpsub.sql.syntax.Expr;

/**
 * Lets the server join a correlated subquery, which it otherwise runs once for each row. Under OR
 * it reads even an uncorrelated one for each row, if that is too large to hash.
 *
 * <pre>
 * WHERE x IN (SELECT y FROM t WHERE t.k = a.k)
 * WHERE EXISTS (SELECT 1 FROM t WHERE t.k = a.k AND x = y)
 * </pre>
 *
 * <p>Where IN is NULL, EXISTS is false, so the two must be alike: in WHERE or ON, under AND and OR
 * alone. A subquery that groups, cuts or has windows is compared from outside. {@link
 * CountComparison} is the rule's other form.
 */
final class SubqueryToExists extends BlockRule {
  /** About as many keys as the default work_mem holds. */
  private static final double MOST_HASHED_ROWS = 100_000;

  @Override
  public String name() {
    return "subquery-to-exists";
  }

  @Override
  protected void offerSites(BoundStatement statement, BoundSelect select, Offer offer) {
    for (Expr condition : select.filterTerms()) {
      if (condition instanceof Expr.Subquery in
          && in.use() == Expr.Use.IN
          && (statement.body(in).place().correlated() || isUnderOr(select, in))) {
        offer.site(
            "in",
            in,
            edit -> {
              Membership membership = new Membership(edit, in);
              edit.requireRepeatable(in.arguments().get(0));
              BoundQuery body = statement.body(in);
              if (!body.place().correlated()) {
                edit.requireRepeatable(body);
              }
              edit.promisingIf(
                  body.place().correlated()
                      ? membership.merged()
                      : mayBeTooLargeToHash(statement, body));
              edit.replace(in.span(), membership.exists(membership.equal()));
            });
      }
      if (condition instanceof Expr.Subquery exists
          && exists.use() == Expr.Use.EXISTS
          && isUnderOr(select, exists)
          && statement.body(exists) instanceof BoundSelect body
          && body.place().correlated()
          && body.mergeable()
          && body.syntax().offset() == null
          && !body.fromItems().isEmpty()
          && !statement.multipliesRows(body)) {
        offer.site("probe", exists, edit -> probe(edit, exists, body));
      }
      CountComparison.of(statement, condition)
          .ifPresent(test -> offer.site("count", condition, test::write));
    }
  }

  private static boolean isUnderOr(BoundSelect select, Expr test) {
    return select.conjuncts().stream()
        .noneMatch(term -> term.expression().span().equals(test.span()));
  }

  /** OFFSET keeps the server from hashing all its rows, where a page would ask for a few. */
  private static void probe(BlockEdit edit, Expr.Subquery exists, BoundSelect body) {
    BoundStatement statement = edit.statement();
    Renaming inside = new Renaming(edit, body);
    edit.requireRepeatable(body);
    edit.replace(
        exists.span(),
        Sql.of(
            "EXISTS (SELECT 1 FROM %s%s OFFSET 0)",
            inside.from(), Sql.where(inside.conjuncts(body.where()))));
    edit.promisingIf(
        mayBeTooLargeToHash(statement, body)
            && SortLast.firstKeysOfCuts(statement).anyMatch(SortLast::mayReadInOrder));
  }

  private static boolean mayBeTooLargeToHash(BoundStatement statement, BoundQuery body) {
    return body instanceof BoundSelect select
        && !select.grouped()
        && statement.reach(body).stream()
            .flatMap(query -> query.fromItems().stream())
            .map(FromItem::table)
            .anyMatch(table -> table != null && table.rows() > MOST_HASHED_ROWS);
  }
}
