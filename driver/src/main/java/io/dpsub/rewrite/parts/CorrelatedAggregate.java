package io.dpsub.rewrite.parts;

import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.CatalogFacts;
import io.dpsub.sql.bind.FromItem;
import io.dpsub.sql.bind.ItemColumn;
import io.dpsub.sql.bind.Origin;
import io.dpsub.sql.bind.Term;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.syntax.QuerySyntax;
import io.dpsub.sql.text.Keywords;
import io.dpsub.sql.text.Span;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A scalar or lateral subquery that aggregates the rows whose columns equal columns of the
 * enclosing block, and names that block nowhere else in its FROM, WHERE or aggregates. It yields at
 * most one row: any GROUP BY is on those columns.
 *
 * @param span of the scalar subquery with its parentheses, or of the lateral one without
 * @param filters the conjuncts of its WHERE that are more than a correlation
 */
public record CorrelatedAggregate(
    Span span,
    BoundSelect body,
    List<Correlation> correlations,
    List<Term> filters,
    List<Expr.Apply> aggregates) {

  /** Over no rows count is 0, and all the others are NULL. */
  private static final Set<String> KNOWN_WHEN_EMPTY =
      Keywords.words(
          """
          count sum avg min max bool_and bool_or every bit_and bit_or stddev stddev_pop stddev_samp
          variance var_pop var_samp string_agg array_agg json_agg jsonb_agg
          """);

  /**
   * Two columns that are equal in every row that it reads.
   *
   * @param conditions say so: a conjunct, or one in each arm of an OR
   */
  public record Correlation(Expr inner, Expr outer, List<Expr> conditions) {}

  public static Optional<CorrelatedAggregate> of(
      BoundStatement statement, BoundSelect enclosing, Expr.Subquery subquery) {
    return subquery.use() == Expr.Use.SCALAR
            && statement.body(subquery) instanceof BoundSelect body
            && body.select().items().size() == 1
        ? of(statement, enclosing, subquery.span(), body)
        : Optional.empty();
  }

  public static Optional<CorrelatedAggregate> of(
      BoundStatement statement, BoundSelect enclosing, FromItem item) {
    return item.origin() instanceof Origin.Derived && item.query() instanceof BoundSelect body
        ? of(statement, enclosing, body.syntax().span(), body)
        : Optional.empty();
  }

  private static Optional<CorrelatedAggregate> of(
      BoundStatement statement, BoundSelect enclosing, Span span, BoundSelect body) {
    if (!onlyAggregates(statement, body)) {
      return Optional.empty();
    }
    List<Correlation> correlations = new ArrayList<>();
    List<Term> filters = new ArrayList<>();
    for (Term term : body.where()) {
      correlations.addAll(correlations(statement, enclosing, body, term.expression()));
      if (!term.expression().isEquality()
          || statement.relationsNamed(enclosing, term.expression().span()) == 0) {
        filters.add(term);
      }
    }
    List<Expr.Apply> aggregates = statement.aggregates(body);
    CorrelatedAggregate found =
        new CorrelatedAggregate(span, body, correlations, filters, aggregates);
    return !correlations.isEmpty() && found.namesNothingElse(statement, enclosing)
        ? Optional.of(found)
        : Optional.empty();
  }

  private static boolean onlyAggregates(BoundStatement statement, BoundSelect body) {
    CatalogFacts catalog = statement.catalog();
    return body.aggregates()
        && body.place().correlated()
        && !body.windows()
        && !body.select().groupingSets()
        && body.ctes().isEmpty()
        && body.syntax().offset() == null
        && (body.syntax().limit() == null || body.syntax().limitsToOneRow())
        && !statement.multipliesRows(body)
        && body.select().items().stream().map(QuerySyntax.Item::value).noneMatch(Expr::expands)
        && body.outputNodes().noneMatch(Expr.Subquery.class::isInstance)
        && statement.aggregates(body).stream()
            .map(Expr.Apply::name)
            .allMatch(name -> KNOWN_WHEN_EMPTY.contains(name) && catalog.isStandard(name));
  }

  /** Those that one conjunct of a subquery implies. */
  static List<Correlation> correlations(
      BoundStatement statement, BoundSelect enclosing, BoundSelect body, Expr condition) {
    Map<List<ItemColumn>, Correlation> common = null;
    for (Expr arm : condition.disjuncts()) {
      Map<List<ItemColumn>, Correlation> found = new LinkedHashMap<>();
      for (Expr term : arm.conjuncts()) {
        for (Expr.Sides sides : term.equated()) {
          Expr inner = sides.one();
          Expr outer = sides.other();
          ItemColumn own = statement.column(inner);
          ItemColumn partner = statement.column(outer);
          if (own != null
              && partner != null
              && body.from().owns(own)
              && enclosing.from().owns(partner)) {
            found.put(
                List.of(own, partner),
                new Correlation(inner, outer, new ArrayList<>(List.of(term))));
          }
        }
      }
      if (common == null) {
        common = found;
      } else {
        common.keySet().retainAll(found.keySet());
        common.forEach(
            (columns, correlation) ->
                correlation
                    .conditions()
                    .addAll(Objects.requireNonNull(found.get(columns)).conditions()));
      }
    }
    return common == null ? List.of() : List.copyOf(common.values());
  }

  private boolean namesNothingElse(BoundStatement statement, BoundSelect enclosing) {
    List<Span> correlating =
        correlations.stream().flatMap(each -> each.conditions().stream()).map(Expr::span).toList();
    List<Span> calls = aggregates.stream().map(Expr::span).toList();
    List<Span> outputs =
        Stream.concat(
                body.select().items().stream().map(QuerySyntax.Item::value),
                Stream.ofNullable(body.select().having()))
            .map(Expr::span)
            .toList();
    for (Expr.Name name : statement.namesIn(body.syntax().span())) {
      boolean aggregated = calls.stream().anyMatch(call -> call.contains(name.span()));
      boolean computedOutside =
          !aggregated && outputs.stream().anyMatch(output -> output.contains(name.span()));
      BoundSelect barred = computedOutside ? body : enclosing;
      if (correlating.stream().noneMatch(condition -> condition.contains(name.span()))
          && statement.relationsNamed(barred, name.span()) != 0) {
        return false;
      }
    }
    List<@Nullable ItemColumn> keys = new ArrayList<>();
    correlations.forEach(each -> keys.add(statement.column(each.inner())));
    return body.groupBy() == null
        || body.groupBy().stream()
            .allMatch(key -> statement.column(key) != null && keys.contains(statement.column(key)));
  }

  public boolean isLateral() {
    return body.place().use() == null;
  }

  /**
   * Equal for subqueries that read the same rows for each row of the enclosing block. The text is
   * not enough: a lateral subquery sees only the relations before it, so a name can mean another.
   */
  public Object rowsRead(BoundStatement statement) {
    return List.of(
        Aliases.ignoring(statement, body, body.select().fromAndWhere()),
        correlations.stream().map(each -> statement.column(each.outer())).toList());
  }
}
