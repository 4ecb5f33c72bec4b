package io.dpsub.rewrite.parts;

import io.dpsub.rewrite.Movable;
import io.dpsub.rewrite.Unsound;
import io.dpsub.sql.bind.BoundQuery;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.syntax.QuerySyntax;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The two sides of {@code x IN (SELECT y ...)}, for asking with EXISTS about the subquery's rows.
 * Conditions go into the subquery's own WHERE if it only joins and filters, since the server joins
 * only such an EXISTS when it is correlated, and would carry out a needless DISTINCT or ORDER BY.
 * Otherwise they stand outside it.
 */
public final class Membership {
  private final List<Sql> tested = new ArrayList<>();
  private final List<Sql> members = new ArrayList<>();
  private final List<Expr> testedValues;
  private final Sql from;
  private final List<Sql> where;
  private final boolean merged;

  public Membership(BlockEdit edit, Expr.Subquery subquery) {
    BoundQuery body = edit.statement().body(subquery);
    testedValues = subquery.arguments().get(0).fields();
    Renaming outer = new Renaming(edit, edit.select());
    for (Expr value : testedValues) {
      // Rows inside rows compare by other rules, and a star is several values.
      Unsound.NOT_MOVABLE.unless(!value.is(Expr.Form.ROW) && !value.expands());
      tested.add(outer.value(value));
    }
    Unsound.NOT_MOVABLE.unless(!tested.isEmpty());
    merged =
        body instanceof BoundSelect select
            && (body.place().correlated() || !select.mergeable())
            && takesConditions(edit.statement(), select);
    if (merged && body instanceof BoundSelect select) {
      Renaming inner = new Renaming(edit, select);
      select.select().items().forEach(item -> members.add(inner.value(item.value())));
      from = inner.from();
      where = inner.conjuncts(select.where());
    } else {
      String alias = edit.freshName("members");
      List<String> labels =
          IntStream.rangeClosed(1, tested.size()).mapToObj(i -> alias + "_" + i).toList();
      labels.forEach(label -> members.add(Sql.column(alias, label)));
      from =
          Sql.of(
              "(%s) %s (%s)",
              Sql.copy(subquery.query().span()),
              Sql.name(alias),
              Sql.text(String.join(", ", labels)));
      where = List.of();
    }
  }

  private boolean takesConditions(BoundStatement statement, BoundSelect body) {
    List<QuerySyntax.Item> items = body.select().items();
    return !body.grouped()
        && !body.windows()
        && body.distinctOn().isEmpty()
        && body.syntax().limit() == null
        && body.syntax().offset() == null
        && body.ctes().isEmpty()
        && !body.fromItems().isEmpty()
        && !statement.multipliesRows(body)
        && items.size() == testedValues.size()
        && items.stream().allMatch(item -> Movable.passesSelectList(statement, item.value()));
  }

  /** Whether the conditions go into the subquery's own WHERE. */
  public boolean merged() {
    return merged;
  }

  public List<Sql> tested() {
    return tested;
  }

  public List<Sql> members() {
    return members;
  }

  /** Column by column. Under transform_null_equals, = would take a NULL for a test of IS NULL. */
  public Sql equal() {
    List<Sql> equalities = new ArrayList<>();
    for (int i = 0; i < tested.size(); i++) {
      equalities.add(
          Sql.of(
              testedValues.get(i).mayLackType() ? "%s IN (%s)" : "%s = %s",
              tested.get(i),
              members.get(i)));
    }
    return Sql.and(equalities);
  }

  public Sql exists(Sql... conditions) {
    return Sql.of(
        "EXISTS (SELECT 1 FROM %s%s)",
        from, Sql.where(Stream.concat(where.stream(), Stream.of(conditions)).toList()));
  }
}
