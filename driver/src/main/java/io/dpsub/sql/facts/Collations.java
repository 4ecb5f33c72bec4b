package io.dpsub.sql.facts;

import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.Term;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.Refusal;
import io.dpsub.stats.Column;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The server may remove a semi join's duplicates by one collation and compare by another. If that
 * one is not deterministic, some plans repeat rows, and so no plan can stand in for another.
 */
public final class Collations {
  private Collations() {}

  public static void requireExactSemiJoins(BoundStatement statement) {
    if (!mayBeInexact(statement)
        || nodes(statement)
            .noneMatch(
                node -> bringsCollation(statement, node) || isLoose(statement.sourceEntry(node)))) {
      return;
    }
    Properties properties = new Properties(statement);
    if (nodes(statement)
        .filter(Expr.Subquery.class::isInstance)
        .flatMap(subquery -> keys(statement, (Expr.Subquery) subquery))
        .anyMatch(key -> !key.constant() && properties.type(key) == null)) {
      throw new Refusal(Reason.INEXACT_COLLATION);
    }
  }

  /** Whether any string in the statement could have a collation that is not deterministic. */
  static boolean mayBeInexact(BoundStatement statement) {
    return statement.catalog().tables().stream()
            .flatMap(table -> table.columns().stream())
            .anyMatch(Column::nondeterministic)
        || nodes(statement).anyMatch(node -> bringsCollation(statement, node));
  }

  /** COLLATE does, and so may a cast to a domain. Neither is looked up. */
  private static boolean bringsCollation(BoundStatement statement, Expr node) {
    if (!(node instanceof Expr.Apply apply)) {
      return false;
    }
    String type = apply.name().substring(apply.name().lastIndexOf('.') + 1);
    return apply.name().equals(Expr.COLLATE)
        || (apply.is(Expr.Form.CAST)
            && Notation.ofType(type).equals(Notation.UNKNOWN)
            && !statement.catalog().types(Set.of(type)).isEmpty());
  }

  private static Stream<Expr> nodes(BoundStatement statement) {
    return statement.queries().stream().flatMap(query -> query.nodes().stream());
  }

  private static boolean isLoose(@Nullable Column entry) {
    return entry != null && entry.nondeterministic();
  }

  /** The values that a subquery could be joined on. */
  private static Stream<Expr> keys(BoundStatement statement, Expr.Subquery subquery) {
    if (subquery.use() != Expr.Use.IN && subquery.use() != Expr.Use.EXISTS) {
      return Stream.empty();
    }
    Stream<Expr> tested = subquery.arguments().stream().flatMap(value -> value.fields().stream());
    Stream<Expr> compared =
        statement.body(subquery).terms().stream()
            .map(Term::expression)
            .filter(
                term -> term.isEquality() && term.arguments().stream().noneMatch(Expr::constant))
            .flatMap(equality -> equality.arguments().stream());
    return Stream.concat(tested, compared);
  }
}
