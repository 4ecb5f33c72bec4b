package io.dpsub.sql;

import io.dpsub.plan.JoinKind;
import io.dpsub.plan.Operand;
import io.dpsub.plan.Predicate;
import io.dpsub.plan.Relation;
import io.dpsub.sql.Expr.Form;
import io.dpsub.sql.text.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One term of an ON or WHERE clause.
 *
 * @param text writes it
 * @param scope the names in it, or null for a conjunct that the rewrite itself made
 * @param probe its subquery, if it can become a semi or anti join
 */
record Conjunct(
    Predicate predicate, Consumer<SqlWriter> text, @Nullable Scope scope, @Nullable Probe probe) {
  /** A subquery as the right input of a join, and the columns that the join matches. */
  record Probe(JoinKind kind, Relation relation, List<Pair> keys) {}

  /** An operand of the enclosing block, and the output column of a subquery that it must equal. */
  record Pair(Operand outer, String column) {}

  /** The terms between ANDs, through any parentheses. */
  static List<Expr> split(Expr condition) {
    if (!condition.is(Form.AND)) {
      return List.of(condition);
    }
    List<Expr> terms = new ArrayList<>();
    condition.arguments().forEach(term -> terms.addAll(split(term)));
    return terms;
  }

  /** A span leaves out enclosing parentheses, and OR is all that binds less tightly than AND. */
  static Consumer<SqlWriter> textOf(Expr term) {
    Span span = term.span();
    return term.is(Form.OR) ? out -> out.text("(").copy(span).text(")") : out -> out.copy(span);
  }
}
