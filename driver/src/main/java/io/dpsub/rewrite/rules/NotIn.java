package io.dpsub.rewrite.rules;

import io.dpsub.rewrite.Unsound;
import io.dpsub.rewrite.parts.BlockEdit;
import io.dpsub.rewrite.parts.BlockRule;
import io.dpsub.rewrite.parts.Membership;
import io.dpsub.rewrite.parts.Sql;
import io.dpsub.sql.bind.BoundQuery;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.CatalogFacts;
import io.dpsub.sql.bind.ItemColumn;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.stats.Routine;
import io.dpsub.stats.Sharding;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns NOT IN, and {@code <> ALL}, into an anti join. The server cannot, because of NULLs.
 *
 * <pre>
 * WHERE x NOT IN (SELECT y FROM t)
 * WHERE NOT EXISTS (SELECT 1 FROM t WHERE x = y)
 *   AND NOT EXISTS (SELECT 1 FROM t WHERE y IS NULL)
 *   AND (x IS NOT NULL OR NOT EXISTS (SELECT 1 FROM t))
 * </pre>
 *
 * <p>A row with a NULL is still unequal to one that differs in another column, so for rows the last
 * two tests compare as well. It needs a term of WHERE or ON under AND and OR alone, the standard
 * operators, which are NULL for NULLs alone, and two sides that can be repeated.
 */
final class NotIn extends BlockRule {
  @Override
  public String name() {
    return "not-in";
  }

  @Override
  protected void offerSites(BoundStatement statement, BoundSelect select, Offer offer) {
    for (Expr condition : select.filterTerms()) {
      boolean negated = condition.is(Expr.Form.NOT);
      if ((negated ? condition.arguments().get(0) : condition) instanceof Expr.Subquery subquery
          && subquery.use() == (negated ? Expr.Use.IN : Expr.Use.DIFFERENT_FROM_ALL)) {
        offer.site(
            "anti", condition, edit -> edit.replace(condition.span(), antiJoin(edit, subquery)));
      }
    }
  }

  private static Sql antiJoin(BlockEdit edit, Expr.Subquery subquery) {
    CatalogFacts catalog = edit.statement().catalog();
    Unsound.OVERLOADED.unless(
        catalog.isStandardOperator("=")
            && catalog.isStandardOperator("<>")
            && catalog.conversions().stream().allMatch(Routine::strict));
    Expr tested = subquery.arguments().get(0);
    // A marker or a string without a type has none to be tested for NULL by.
    Unsound.TYPE.unless(tested.fields().stream().noneMatch(Expr::mayLackType));
    edit.requireRepeatable(subquery);
    Membership sides = new Membership(edit, subquery);
    // Citus would answer the two tests for NULL from snapshots of their own.
    if (Sharding.isAmong(catalog.tables())
        && neverNull(edit, tested, edit.statement().body(subquery))) {
      return Sql.of("(NOT %s)", sides.exists(sides.equal()));
    }
    // Unlike IS NULL, this does not look into a composite value.
    Sql someMemberIsNull = each(sides.members(), "%s IS NOT DISTINCT FROM NULL", " OR ");
    Sql noTestedIsNull = each(sides.tested(), "%s IS DISTINCT FROM NULL", " AND ");
    Sql mayBeEqual = Sql.of("(%s) IS NOT FALSE", sides.equal());
    boolean single = sides.tested().size() == 1;
    return Sql.of(
        "(NOT %s AND NOT %s AND (%s OR NOT %s))",
        sides.exists(sides.equal()),
        single
            ? sides.exists(someMemberIsNull)
            : sides.exists(Sql.of("(%s)", someMemberIsNull), mayBeEqual),
        noTestedIsNull,
        single ? sides.exists() : sides.exists(mayBeEqual));
  }

  private static boolean neverNull(BlockEdit edit, Expr tested, BoundQuery body) {
    return body instanceof BoundSelect inner
        && !inner.select().groupingSets()
        && neverNull(edit, edit.select(), edit.statement().column(tested))
        && inner.outputs().stream().allMatch(member -> neverNull(edit, inner, member.column()));
  }

  private static boolean neverNull(
      BlockEdit edit, BoundSelect select, @Nullable ItemColumn column) {
    return column != null
        && select.from().owns(column)
        && (select.from().nullable() & column.item().relations()) == 0
        && edit.properties().storesNoNull(column);
  }

  private static Sql each(List<Sql> values, String test, String separator) {
    return Sql.joined(separator, values.stream().map(value -> Sql.of(test, value)).toList());
  }
}
