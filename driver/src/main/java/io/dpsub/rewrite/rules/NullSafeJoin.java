package io.dpsub.rewrite.rules;

import io.dpsub.rewrite.Unsound;
import io.dpsub.rewrite.parts.BlockRule;
import io.dpsub.rewrite.parts.Sql;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.ItemColumn;
import io.dpsub.sql.bind.Term;
import io.dpsub.sql.syntax.Expr;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Gives a join on IS NOT DISTINCT FROM an equality that the server can hash.
 *
 * <pre>
 * ON a.k IS NOT DISTINCT FROM b.k        ON a.k = b.k OR (a.k IS NULL AND b.k IS NULL)
 * ON ARRAY[CAST(a.k AS int8)] = ARRAY[CAST(b.k AS int8)]
 * </pre>
 *
 * <p>Arrays take two NULLs for equal. They compare by their one element type's default equality, so
 * both columns must be of PostgreSQL's own scalar types, with a common one that loses nothing.
 */
final class NullSafeJoin extends BlockRule {
  @Override
  public String name() {
    return "null-safe-join";
  }

  @Override
  protected void offerSites(BoundStatement statement, BoundSelect select, Offer offer) {
    for (Term term : select.conjuncts()) {
      List<Expr> sides = comparedSides(statement, term.expression());
      if (!sides.isEmpty()) {
        offer.site(
            "array",
            term.expression(),
            edit -> {
              Unsound.NO_KEY.unless(
                  !Unsound.NOT_A_COLUMN
                      .ifNull(statement.column(sides.get(0)))
                      .item()
                      .equals(Unsound.NOT_A_COLUMN.ifNull(statement.column(sides.get(1))).item()));
              Sql type =
                  Sql.text(
                      Unsound.TYPE.ifNull(edit.properties().compared(sides.get(0), sides.get(1))));
              String array = "ARRAY[CAST(%s AS pg_catalog.%s)]";
              edit.replace(
                  term.expression().span(),
                  Sql.of(
                      array + " = " + array,
                      Sql.copy(sides.get(0).span()),
                      type,
                      Sql.copy(sides.get(1).span()),
                      type));
            });
      }
    }
  }

  /** None unless the condition is one of the spellings. */
  private static List<Expr> comparedSides(BoundStatement statement, Expr condition) {
    List<Expr> terms = condition.arguments();
    if (condition.is(Expr.Form.NOT)
        && terms.get(0) instanceof Expr.Apply test
        && test.is(Expr.Form.SAFE_SYNTAX)
        && test.name().equals(Expr.DISTINCT_FROM)) {
      return test.arguments();
    }
    if (!condition.is(Expr.Form.OR) || terms.size() != 2) {
      return List.of();
    }
    int equality = terms.get(0).isEquality() ? 0 : 1;
    List<Expr> tests = terms.get(1 - equality).conjuncts();
    boolean spelledOut =
        terms.get(equality).isEquality()
            && tests.stream().allMatch(test -> test.is(Expr.Form.IS_NULL))
            && columns(statement, tests.stream().map(test -> test.arguments().get(0)))
                .equals(columns(statement, terms.get(equality).arguments().stream()));
    return spelledOut ? terms.get(equality).arguments() : List.of();
  }

  private static Set<Optional<ItemColumn>> columns(BoundStatement statement, Stream<Expr> values) {
    return values
        .map(value -> Optional.ofNullable(statement.column(value)))
        .collect(Collectors.toSet());
  }
}
