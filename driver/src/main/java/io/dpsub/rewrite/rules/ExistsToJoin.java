package io.dpsub.rewrite.rules;

import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.Setting;
import io.dpsub.rewrite.Unsound;
import io.dpsub.rewrite.parts.BlockEdit;
import io.dpsub.rewrite.parts.BlockRule;
import io.dpsub.rewrite.parts.Renaming;
import io.dpsub.rewrite.parts.Sql;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.FromItem;
import io.dpsub.sql.bind.ItemColumn;
import io.dpsub.sql.bind.Term;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.syntax.QuerySyntax;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Lets a subquery's keys give the order. The server takes the order of a semi join only from its
 * outer table, which under LIMIT it then walks from the start, however late the matches come.
 *
 * <pre>
 * FROM a WHERE EXISTS (SELECT 1 FROM t WHERE t.k = a.id AND p) ORDER BY a.id LIMIT 10
 * FROM a, (SELECT DISTINCT t.k FROM t WHERE p) s WHERE s.k = a.id ORDER BY a.id LIMIT 10
 * </pre>
 *
 * <p>The equality must be that of DISTINCT, so that a row meets at most one key. The subquery only
 * joins and filters, and nothing else in it ties its rows to the block's. Also for IN.
 */
final class ExistsToJoin extends BlockRule {

  @Override
  public String name() {
    return "exists-to-join";
  }

  /** A merge join would walk the other table from its start again. */
  @Override
  public Optional<Recipe> unpriced(Stream<Recipe> recipes) {
    return recipes.findFirst().map(recipe -> recipe.with(Setting.NO_MERGE_JOINS));
  }

  @Override
  protected void offerSites(BoundStatement statement, BoundSelect select, Offer offer) {
    for (Term term : select.where()) {
      if (term.expression() instanceof Expr.Subquery test
          && statement.body(test) instanceof BoundSelect body
          && body.mergeable()
          && !body.fromItems().isEmpty()
          && !statement.multipliesRows(body)) {
        keys(test, body)
            .filter(key -> body.from().owns(statement.column(key.one())))
            .filter(key -> select.from().owns(statement.column(key.other())))
            .findFirst()
            .ifPresent(key -> offer.site("keys", test, edit -> join(edit, test, body, key)));
      }
    }
  }

  private static Stream<Expr.Sides> keys(Expr.Subquery test, BoundSelect body) {
    List<QuerySyntax.Item> items = body.select().items();
    return test.use() == Expr.Use.IN && items.size() == 1
        ? Stream.of(new Expr.Sides(items.get(0).value(), test.arguments().get(0)))
        : body.where().stream()
            .filter(term -> test.use() == Expr.Use.EXISTS)
            .flatMap(term -> term.expression().equated().stream());
  }

  private static void join(BlockEdit edit, Expr.Subquery test, BoundSelect body, Expr.Sides key) {
    BoundStatement statement = edit.statement();
    BoundSelect select = edit.select();
    Unsound.TYPE.unless(edit.properties().compared(key.one(), key.other()) != null);
    edit.requireRepeatable(body);
    Unsound.JOINS.unless(
        Stream.concat(
                body.fromItems().stream().map(FromItem::span),
                body.from().terms().stream().map(term -> term.expression().span()))
            .allMatch(span -> statement.relationsNamed(select, span) == 0));
    Renaming outside = new Renaming(edit, select);
    Renaming inside = new Renaming(edit, body);
    List<Sql> where =
        outside.conjuncts(
            select.where().stream()
                .filter(term -> !term.expression().span().equals(test.span()))
                .toList());
    List<Sql> own = new ArrayList<>();
    for (Term term : body.where()) {
      Expr condition = term.expression();
      if (statement.relationsNamed(select, condition.span()) == 0) {
        own.add(inside.conjunct(condition));
      } else if (!condition.equated().contains(key)) {
        // What drop-join leaves of a key needs no row of the subquery.
        Unsound.JOINS.unless(
            statement.relationsNamed(body, condition.span()) == 0
                && condition.nodes().stream().noneMatch(node -> node.is(Expr.Form.IN_LIST)));
        where.add(inside.conjunct(condition));
      }
    }
    String alias = edit.freshName("keys");
    where.add(Sql.of("%s = %s", Sql.column(alias, alias + "_1"), outside.value(key.other())));
    edit.replaceFrom(
        Sql.of(
            "%s, (SELECT DISTINCT %s AS %s FROM %s%s) %s",
            outside.from(),
            inside.value(key.one()),
            Sql.name(alias + "_1"),
            inside.from(),
            Sql.where(own),
            Sql.name(alias)),
        where);
    edit.promisingIf(
        SortLast.mayReadInOrder(statement.column(key.one()))
            && SortLast.firstKeysOfCuts(statement)
                .map(ItemColumn::source)
                .anyMatch(Objects.requireNonNull(statement.column(key.other()))::equals));
  }
}
