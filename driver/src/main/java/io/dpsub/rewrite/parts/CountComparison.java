package io.dpsub.rewrite.parts;

import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.syntax.Expr;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A count that is only compared with none, for which one row is enough.
 *
 * <pre>
 * (SELECT count(y) FROM t WHERE t.k = a.k) &gt; 0
 * EXISTS (SELECT 1 FROM t WHERE t.k = a.k AND y IS DISTINCT FROM NULL)
 * </pre>
 *
 * <p>The subquery must always yield its one row, and the number must be a literal.
 *
 * @param none whether the comparison holds when nothing is counted
 */
public record CountComparison(Expr comparison, BoundSelect body, Expr.Apply count, boolean none) {
  private static final Set<String> SOME =
      Set.of("n > 0", "0 < n", "n <> 0", "0 <> n", "n >= 1", "1 <= n");
  private static final Set<String> NONE = Set.of("n = 0", "0 = n", "n < 1", "1 > n");

  public static Optional<CountComparison> of(BoundStatement statement, Expr condition) {
    if (!(condition instanceof Expr.Apply comparison)
        || !comparison.is(Expr.Form.OPERATOR)
        || !comparison.isComparison()
        || !statement.catalog().isStandardOperator(comparison.name())) {
      return Optional.empty();
    }
    List<Expr> sides = comparison.arguments();
    String shape =
        sides.stream()
            .map(side -> side instanceof Expr.Literal number ? String.valueOf(number.text()) : "n")
            .collect(Collectors.joining(" " + comparison.name() + " "));
    return (SOME.contains(shape) || NONE.contains(shape))
            && sides.get(shape.startsWith("n") ? 0 : 1) instanceof Expr.Subquery subquery
            && subquery.use() == Expr.Use.SCALAR
            && statement.body(subquery) instanceof BoundSelect body
            && yieldsOneValue(body)
            && body.select().items().get(0).value() instanceof Expr.Apply count
            && isPlainCount(statement, count)
        ? Optional.of(new CountComparison(comparison, body, count, NONE.contains(shape)))
        : Optional.empty();
  }

  private static boolean yieldsOneValue(BoundSelect body) {
    return body.select().items().size() == 1
        && !body.fromItems().isEmpty()
        && body.groupBy() == null
        && body.rest().isEmpty()
        && body.ctes().isEmpty();
  }

  private static boolean isPlainCount(BoundStatement statement, Expr.Apply call) {
    return call.is(Expr.Form.CALL)
        && call.name().equals("count")
        && statement.catalog().isStandard("count")
        && call.arguments().size() < 2
        && !Objects.requireNonNull(call.call()).filtered()
        && call.arguments().stream()
            .allMatch(value -> value instanceof Expr.Literal || statement.column(value) != null);
  }

  public void write(BlockEdit edit) {
    Renaming inside = new Renaming(edit, body);
    List<Sql> where = inside.conjuncts(body.where());
    count
        .arguments()
        .forEach(value -> where.add(Sql.of("%s IS DISTINCT FROM NULL", inside.value(value))));
    edit.replace(
        comparison.span(),
        Sql.of(
            (none ? "NOT " : "") + "EXISTS (SELECT 1 FROM %s%s)", inside.from(), Sql.where(where)));
  }
}
