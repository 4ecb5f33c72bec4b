package io.dpsub.rewrite.rules;

import io.dpsub.rewrite.Unsound;
import io.dpsub.rewrite.parts.BlockEdit;
import io.dpsub.rewrite.parts.BlockRule;
import io.dpsub.rewrite.parts.Sql;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.ItemColumn;
import io.dpsub.sql.bind.Term;
import io.dpsub.sql.facts.Properties;
import io.dpsub.sql.facts.ValueTypes;
import io.dpsub.sql.syntax.Expr;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Compares a column itself, so that its index and statistics serve, and an outer join can become an
 * inner one.
 *
 * <pre>
 * WHERE coalesce(a.x, 0) = ?
 * WHERE a.x IN (?) OR (a.x IS NULL AND CAST(0 AS int4) = ?)
 * </pre>
 *
 * <p>In a filter, NULL and false are alike. The server drops a second arm that its values make
 * false. Between two whole numbers that is done here, where other rules can build on it.
 */
final class DropCoalesce extends BlockRule {
  @Override
  public String name() {
    return "drop-coalesce";
  }

  @Override
  public boolean opensWay() {
    return true;
  }

  @Override
  protected void offerSites(BoundStatement statement, BoundSelect select, Offer offer) {
    for (Term term : select.conjuncts()) {
      if (term.expression() instanceof Expr.Apply test
          && (test.is(Expr.Form.IN_LIST) || (test.isComparison() && test.is(Expr.Form.OPERATOR)))) {
        List<Expr> varying = test.arguments().stream().filter(each -> !each.constant()).toList();
        if (varying.size() == 1
            && isDefaultedColumn(statement, varying.get(0))
            && (test.is(Expr.Form.OPERATOR) || !test.arguments().get(0).constant())) {
          offer.site("default", test, edit -> split(edit, test, varying.get(0)));
        }
      }
    }
  }

  private static boolean isDefaultedColumn(BoundStatement statement, Expr value) {
    return value instanceof Expr.Apply call
        && call.is(Expr.Form.SAFE_SYNTAX)
        && call.name().equals("coalesce")
        && call.arguments().size() == 2
        && statement.column(call.arguments().get(0)) != null
        && call.arguments().get(1).constant();
  }

  private static void split(BlockEdit edit, Expr.Apply test, Expr coalesce) {
    Expr value = coalesce.arguments().get(0);
    Unsound.OVERLOADED.unless(edit.statement().catalog().isStandardOperator(test.name()));
    Properties properties = edit.properties();
    String type = Unsound.TYPE.ifNull(properties.type(coalesce));
    // A string or a marker takes its type from the other side, which therefore must keep its own.
    Unsound.TYPE.unless(
        type.equals(properties.type(value))
            || test.arguments().stream()
                .allMatch(each -> ValueTypes.isExact(properties.type(each))));
    // Alone, the default lacks the column's collation, which only an order would show.
    Unsound.TYPE.unless(
        !(type.equals("text") || type.endsWith("char"))
            || test.name().equals("=")
            || test.name().equals("<>"));

    Sql own = Sql.copy(value.span());
    Sql fallback =
        Sql.of(
            "CAST(%s AS pg_catalog.%s)",
            Sql.copy(coalesce.arguments().get(1).span()), Sql.text(type));
    Expr other = test.arguments().get(test.arguments().get(0).constant() ? 0 : 1);
    // Under transform_null_equals, x = NULL would find the NULLs that the default hid.
    Sql present =
        test.isEquality() && other.mayLackType()
            ? Sql.of("%s IN (%s)", own, Sql.copy(other.span()))
            : Sql.copy(test.span(), List.of(own.replacing(coalesce.span())));
    Sql absent = Sql.copy(test.span(), List.of(fallback.replacing(coalesce.span())));
    edit.replace(
        test.span(),
        defaultFails(properties, test, coalesce)
            ? present
            : Sql.of("(%s OR (%s IS NULL AND %s))", present, own, absent));

    ItemColumn column = Objects.requireNonNull(edit.statement().column(value));
    edit.promisingIf(
        edit.select().from().owns(column)
            && (SortLast.mayReadInOrder(column) || edit.select().fromItems().size() > 1));
  }

  private static boolean defaultFails(Properties properties, Expr.Apply test, Expr coalesce) {
    List<@Nullable Long> sides =
        test.arguments().stream()
            .<@Nullable Long>map(
                each -> whole(properties, each.constant() ? each : coalesce.arguments().get(1)))
            .toList();
    Long left = sides.get(0);
    Long right = sides.get(1);
    return test.is(Expr.Form.OPERATOR)
        && left != null
        && right != null
        && !test.name().contains(left < right ? "<" : left > right ? ">" : "=");
  }

  private static @Nullable Long whole(Properties properties, Expr value) {
    return value instanceof Expr.Literal literal
            && String.valueOf(properties.type(value)).startsWith("int")
        ? Long.valueOf(String.valueOf(literal.text()))
        : null;
  }
}
