package io.dpsub.rewrite.rules;

import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.Resolved;
import io.dpsub.rewrite.Rule;
import io.dpsub.rewrite.Site;
import io.dpsub.rewrite.Sites;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.Term;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.text.Edit;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Makes the server expect half of the rows from a condition that it has no statistics for. It would
 * expect one in 200, and loop over what it takes for a handful.
 *
 * <pre>
 * JOIN office b ON b.path LIKE a.path || '%'
 * JOIN office b ON coalesce(b.path LIKE a.path || '%', false)
 * </pre>
 *
 * <p>In WHERE and ON, NULL drops a row as false does. One step takes all such conditions, since a
 * single low guess that is left spoils every size above it.
 */
final class RaiseEstimate implements Rule {

  private static final Set<String> MATCHES = Set.of("~~", "~~*", "~", "~*");

  @Override
  public String name() {
    return "raise-estimate";
  }

  @Override
  public Optional<Recipe> unpriced(Stream<Recipe> recipes) {
    return recipes.max(Comparator.comparingInt(recipe -> recipe.steps().size()));
  }

  @Override
  public void offer(Resolved resolved, Sites sites) {
    offer(resolved.statement(), sites, "patterns", RaiseEstimate::matchesVaryingPattern);
    offer(resolved.statement(), sites, "expressions", RaiseEstimate::filtersExpression);
  }

  private static void offer(
      BoundStatement statement, Sites sites, String variant, Predicate<Expr> guessed) {
    List<Edit> edits =
        statement.ownSelects().stream()
            .flatMap(select -> select.conjuncts().stream())
            .map(Term::expression)
            .filter(guessed)
            .map(
                each ->
                    new Edit(
                        each.span(),
                        out -> out.text(" coalesce(").copy(each.span()).text(", false)")))
            .toList();
    if (!edits.isEmpty()) {
      boolean joins =
          statement.selects().stream().anyMatch(select -> select.fromItems().size() > 1);
      sites.offer(statement.query(), variant, step -> new Site(step, joins, edits, Set.of()));
    }
  }

  private static boolean matchesVaryingPattern(Expr condition) {
    return condition instanceof Expr.Apply match
        && match.is(Expr.Form.OPERATOR)
        && MATCHES.contains(match.name())
        && match.arguments().size() == 2
        && !match.arguments().get(1).constant();
  }

  private static boolean filtersExpression(Expr condition) {
    boolean between =
        condition instanceof Expr.Apply test
            && test.is(Expr.Form.BETWEEN)
            && test.name().equals("<=");
    List<Expr> varying = condition.arguments().stream().filter(each -> !each.constant()).toList();
    return (between || condition.isEquality())
        && varying.size() == 1
        && !(varying.get(0).uncast() instanceof Expr.Name)
        && !varying.get(0).is(Expr.Form.ROW)
        && condition.nodes().stream().noneMatch(Expr.Subquery.class::isInstance);
  }
}
