package io.dpsub.sql.bind;

import io.dpsub.sql.syntax.Expr;
import java.util.ArrayList;
import java.util.List;

/** An expression that stands by itself in a clause, and the scope in which its names were found. */
public record Term(Expr expression, Scope scope) {
  /** Those that it holds directly. */
  public List<Expr.Subquery> subqueries() {
    List<Expr.Subquery> found = new ArrayList<>(0);
    expression.forEach(
        node -> {
          if (node instanceof Expr.Subquery subquery) {
            found.add(subquery);
          }
        });
    return found;
  }
}
