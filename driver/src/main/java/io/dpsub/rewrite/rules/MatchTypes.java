package io.dpsub.rewrite.rules;

import io.dpsub.rewrite.Rule;
import io.dpsub.rewrite.Unsound;
import io.dpsub.rewrite.parts.BlockEdit;
import io.dpsub.rewrite.parts.BlockRule;
import io.dpsub.rewrite.parts.Renaming;
import io.dpsub.rewrite.parts.Sql;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.CatalogFacts;
import io.dpsub.sql.facts.Properties;
import io.dpsub.sql.facts.ValueTypes;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.text.Keywords;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Adds a range in an integer column's own type, since no index serves a comparison in numeric.
 *
 * <pre>
 * WHERE a.id &lt;= ?
 * WHERE (a.id &lt;= ?) IS TRUE AND NOT a.id &gt; CASE WHEN fits(?) THEN CAST(? AS bigint) ELSE max END
 * </pre>
 *
 * <p>The comparison stays, and implies the range: rounding moves a value past no integer. A value
 * that does not fit gives no bound. That is NULL, NaN, one near the end of bigint, and a float so
 * large that several integers equal it. In a filter, NULL and false are alike.
 */
final class MatchTypes extends BlockRule {
  private static final Set<String> INTEGERS = Keywords.words("int2 int4 int8");
  private static final int MOST_VALUES = 16;
  private static final String BOUND =
      "CASE WHEN 9e18 > %s AND %s + 9e18 > 0 AND %s + 0.25 > %s THEN CAST(%s AS bigint) ELSE CAST('%s' AS bigint) END";

  private final List<@Nullable Object> values;

  MatchTypes(List<@Nullable Object> values) {
    this.values = values;
  }

  @Override
  public String name() {
    return "match-types";
  }

  @Override
  public boolean removesWork() {
    return true;
  }

  @Override
  public Rule knowing(List<@Nullable Object> bound) {
    return new MatchTypes(bound);
  }

  /** The least and the greatest value that a test lets pass; null where there is none. */
  private record Bounds(@Nullable Expr low, @Nullable Expr high) {}

  @Override
  protected void offerSites(BoundStatement statement, BoundSelect select, Offer offer) {
    Properties guesses = offer.resolved().properties();
    for (Expr test : select.filterTerms()) {
      List<Expr> parts = test.arguments();
      boolean mirrored =
          test.is(Expr.Form.OPERATOR) && parts.size() == 2 && parts.get(0).constant();
      List<Bounds> ranges = test instanceof Expr.Apply apply ? ranges(apply, mirrored) : List.of();
      Expr column = ranges.isEmpty() ? null : parts.get(mirrored ? 1 : 0);
      List<Expr> others = parts.stream().filter(Expr::constant).toList();
      if (column != null
          && statement.column(column) != null
          && others.size() == parts.size() - 1
          && others.stream()
              .anyMatch(
                  each -> each instanceof Expr.Parameter || "numeric".equals(guesses.type(each)))
          && INTEGERS.contains(String.valueOf(guesses.type(column)))) {
        offer.site("range", test, edit -> bound(edit, (Expr.Apply) test, column, ranges));
      }
    }
  }

  private static List<Bounds> ranges(Expr.Apply test, boolean mirrored) {
    List<Expr> parts = test.arguments();
    if (test.is(Expr.Form.BETWEEN) && test.name().equals("<=")) {
      return List.of(new Bounds(parts.get(1), parts.get(2)));
    } else if (test.is(Expr.Form.IN_LIST)
        && test.name().equals("=")
        && parts.size() <= MOST_VALUES + 1) {
      return parts.stream().skip(1).map(value -> new Bounds(value, value)).toList();
    } else if (!test.is(Expr.Form.OPERATOR) || !test.isComparison() || test.name().equals("<>")) {
      return List.of();
    }
    Expr value = parts.get(mirrored ? 0 : 1);
    return List.of(
        test.isEquality()
            ? new Bounds(value, value)
            : test.name().startsWith("<") == mirrored
                ? new Bounds(value, null)
                : new Bounds(null, value));
  }

  private void bound(BlockEdit edit, Expr.Apply test, Expr column, List<Bounds> ranges) {
    CatalogFacts catalog = edit.statement().catalog();
    Unsound.OVERLOADED.unless(
        Stream.of(test.name(), test.is(Expr.Form.BETWEEN) ? ">=" : ">", ">", "+")
            .allMatch(catalog::isStandardOperator));
    Properties properties = edit.properties();
    Unsound.TYPE.unless(
        test.arguments().stream()
            .allMatch(
                part ->
                    part instanceof Expr.Parameter || ValueTypes.isExact(properties.type(part))));
    Renaming renaming = new Renaming(edit, edit.select());
    Sql own = renaming.value(column);
    List<Sql> arms = new ArrayList<>();
    for (Bounds range : ranges) {
      // The server takes NOT a > b for a <= b, an operator that we have not looked up.
      List<Sql> ends = new ArrayList<>();
      if (range.low != null) {
        ends.add(Sql.of("NOT %s > %s", rounded(renaming.value(range.low), Long.MIN_VALUE), own));
      }
      if (range.high != null) {
        ends.add(Sql.of("NOT %s > %s", own, rounded(renaming.value(range.high), Long.MAX_VALUE)));
      }
      arms.add(Sql.and(ends));
    }
    if (test.is(Expr.Form.IN_LIST)
        && test.arguments().stream().anyMatch(Expr.Parameter.class::isInstance)) {
      // One float in a list makes floats of all its values.
      Sql widest =
          Sql.of(
              "greatest(%s, 9e18)",
              Sql.list(test.arguments().stream().skip(1).map(renaming::value).toList()));
      arms.add(Sql.of("NOT %s + 1 > %s", widest, widest));
    }
    edit.replace(
        test.span(),
        Sql.of("((%s) IS TRUE AND (%s))", Sql.copy(test.span()), Sql.joined(" OR ", arms)));
    edit.promisingIf(
        SortLast.mayReadInOrder(edit.statement().column(column))
            && test.arguments().stream().anyMatch(part -> isDecimal(properties, part)));
  }

  private static Sql rounded(Sql value, long otherwise) {
    return Sql.of(BOUND, value, value, value, value, value, Sql.text(Long.toString(otherwise)));
  }

  private boolean isDecimal(Properties properties, Expr value) {
    return value instanceof Expr.Parameter marker
        ? marker.index() < values.size()
            && values.get(marker.index()) instanceof Number number
            && (number instanceof BigDecimal
                || number instanceof BigInteger
                || number instanceof Double)
        : "numeric".equals(properties.type(value));
  }
}
