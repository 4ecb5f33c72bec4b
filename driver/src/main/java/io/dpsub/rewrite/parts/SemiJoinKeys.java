package io.dpsub.rewrite.parts;

import io.dpsub.rewrite.Unsound;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.FromItem;
import io.dpsub.sql.bind.ItemColumn;
import io.dpsub.sql.bind.Term;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.text.Span;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;

/**
 * The values that a conjunct with IN or EXISTS allows a column, and perhaps some more.
 *
 * @param rows the FROM and WHERE that give the key. They name nothing of the block
 * @param tables those that they read
 * @param compared the column and the key
 */
public record SemiJoinKeys(
    ItemColumn column, Sql key, Sql rows, List<FromItem> tables, Expr.Sides compared) {
  /** For one who removes duplicates, which must not merge keys that the column tells apart. */
  public Sql distinctSource(BlockEdit edit) {
    Unsound.TYPE.ifNull(edit.properties().compared(compared.one(), compared.other()));
    return Sql.of("DISTINCT %s %s", key, rows);
  }

  /** For a column of the block that is wanted. Throws {@link Unsound} if there is none. */
  public static SemiJoinKeys of(BlockEdit edit, Expr.Subquery test, Predicate<ItemColumn> wanted) {
    BoundSelect body =
        Unsound.NO_KEY.ifNull(
            edit.statement().body(test) instanceof BoundSelect select ? select : null);
    edit.requireRepeatable(body);
    return test.use() == Expr.Use.EXISTS
        ? ofExists(edit, body, wanted)
        : ofIn(edit, test, body, wanted);
  }

  private static SemiJoinKeys ofIn(
      BlockEdit edit, Expr.Subquery in, BoundSelect body, Predicate<ItemColumn> wanted) {
    Unsound.NO_KEY.unless(
        in.use() == Expr.Use.IN && !body.place().correlated() && body.outputs().size() == 1);
    Expr tested = in.arguments().get(0);
    ItemColumn column = Unsound.NO_KEY.ifNull(edit.statement().column(tested));
    Unsound.NO_KEY.unless(edit.select().from().owns(column) && wanted.test(column));
    Expr member = Unsound.NO_KEY.ifNull(body.outputs().get(0).value());
    Sql members = Sql.name(edit.freshName("members"));
    Sql rows = Sql.of("FROM (%s) %s (k)", Sql.copy(in.query().span()), members);
    return new SemiJoinKeys(
        column, Sql.of("%s.k", members), rows, body.fromItems(), new Expr.Sides(tested, member));
  }

  /** Conditions that name the block are left out. Aggregates would give a row without any. */
  private static SemiJoinKeys ofExists(
      BlockEdit edit, BoundSelect body, Predicate<ItemColumn> wanted) {
    BoundStatement statement = edit.statement();
    Predicate<Span> standsAlone = span -> statement.relationsNamed(edit.select(), span) == 0;
    Unsound.NO_KEY.unless(
        !body.grouped()
            && body.ctes().isEmpty()
            && body.fromItems().stream().map(FromItem::span).allMatch(standsAlone)
            && body.from().terms().stream()
                .allMatch(on -> standsAlone.test(on.expression().span())));
    CorrelatedAggregate.Correlation key =
        Unsound.NO_KEY.ifNull(
            body.where().stream()
                .flatMap(
                    term ->
                        CorrelatedAggregate.correlations(
                            statement, edit.select(), body, term.expression())
                            .stream())
                .filter(each -> wanted.test(Objects.requireNonNull(statement.column(each.outer()))))
                .findFirst()
                .orElse(null));

    Renaming inside = new Renaming(edit, body);
    List<Term> filters =
        body.where().stream().filter(term -> standsAlone.test(term.expression().span())).toList();
    return new SemiJoinKeys(
        Objects.requireNonNull(statement.column(key.outer())),
        inside.value(key.inner()),
        Sql.of("FROM %s%s", inside.from(), Sql.where(inside.conjuncts(filters))),
        body.fromItems(),
        new Expr.Sides(key.outer(), key.inner()));
  }
}
