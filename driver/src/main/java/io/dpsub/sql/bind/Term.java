package io.dpsub.sql.bind;

import io.dpsub.sql.syntax.Expr;
import java.util.ArrayList;
import java.util.List;

/** An expression that stands by itself in a clause, and the scope in which its names were found. */
public final class Term {
  private final Expr expression;
  private final Scope scope;
  private final List<Expr> nodes;
  private final List<Expr.Subquery> subqueries;

  Term(Expr expression, Scope scope) {
    this.expression = expression;
    this.scope = scope;
    nodes = List.copyOf(expression.nodes());
    List<Expr.Subquery> found = new ArrayList<>(0);
    for (Expr node : nodes) {
      if (node instanceof Expr.Subquery subquery) {
        found.add(subquery);
      }
    }
    subqueries = List.copyOf(found);
  }

  public Expr expression() {
    return expression;
  }

  public Scope scope() {
    return scope;
  }

  /** Those of its expression. */
  public List<Expr> nodes() {
    return nodes;
  }

  /** Those that it holds directly. */
  public List<Expr.Subquery> subqueries() {
    return subqueries;
  }
}
