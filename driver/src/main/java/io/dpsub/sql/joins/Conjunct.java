package io.dpsub.sql.joins;

import io.dpsub.plan.Block;
import io.dpsub.plan.BlockOutput;
import io.dpsub.plan.JoinKind;
import io.dpsub.plan.Operand;
import io.dpsub.plan.Predicate;
import io.dpsub.plan.Query;
import io.dpsub.plan.Relation;
import io.dpsub.plan.Source;
import io.dpsub.sql.bind.Scope;
import io.dpsub.sql.bind.Term;
import io.dpsub.sql.joins.Translation.Translated;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.text.SqlWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One term of an ON or WHERE clause.
 *
 * @param text writes it
 * @param term null for a conjunct that the rewrite itself made
 * @param probe its subquery, if it can become a semi or anti join
 */
public record Conjunct(
    Predicate predicate, Consumer<SqlWriter> text, @Nullable Term term, @Nullable Probe probe) {

  /** A subquery as the right input of a join, and the columns that the join matches. */
  public record Probe(JoinKind kind, Relation relation, List<Pair> keys) {}

  /** An operand of the enclosing block, and the output column of a subquery that it must equal. */
  public record Pair(Operand outer, String column) {}

  /** Only in a filter can a subquery become a join. */
  static Conjunct of(Term term, boolean filter, Translation translation) {
    Expr expression = term.expression();
    Scope scope = term.scope();
    ConditionShapes shapes = new ConditionShapes(translation.statement, scope);
    Predicate predicate =
        translation.predicate(
            scope.relations(), translation.strictness.of(expression), shapes.condition(expression));
    Expr.Subquery tested = filter && scope.relations() != 0 ? testedSubquery(expression) : null;
    Probe probe = null;
    if (tested != null) {
      Translated body = translation.query(translation.statement.body(tested));
      if (tested.use() == Expr.Use.IN) {
        probe =
            scope.subqueryRelations() == 0 && term.subqueries().size() == 1
                ? probe(JoinKind.SEMI, body, keysOfIn(tested, body.query(), shapes))
                : null;
      } else if (body.simple()) {
        probe =
            probe(
                expression.is(Expr.Form.NOT) ? JoinKind.ANTI : JoinKind.SEMI,
                body,
                body.correlations());
      }
    }
    return new Conjunct(predicate, expression::writeAsConjunct, term, probe);
  }

  /** The subquery of a condition that is EXISTS, NOT EXISTS or IN, and nothing more. */
  static Expr.@Nullable Subquery testedSubquery(Expr condition) {
    boolean negated = condition.is(Expr.Form.NOT);
    return (negated ? condition.arguments().get(0) : condition) instanceof Expr.Subquery subquery
            && (subquery.use() == Expr.Use.EXISTS || (subquery.use() == Expr.Use.IN && !negated))
        ? subquery
        : null;
  }

  /** The names in it, or null for a conjunct that the rewrite itself made. */
  @Nullable Scope scope() {
    return term == null ? null : term.scope();
  }

  private static List<Pair> keysOfIn(Expr.Subquery in, Query body, ConditionShapes shapes) {
    Expr tested = in.arguments().get(0);
    List<Expr> fields = tested.fields();
    List<String> names = outputNames(body);
    List<Pair> keys = new ArrayList<>();
    for (int i = 0; i < fields.size() && i < names.size(); i++) {
      keys.add(new Pair(shapes.operand(fields.get(i)), names.get(i)));
    }
    return keys;
  }

  private static List<String> outputNames(Query query) {
    if (query instanceof Query.SetOperation operation) {
      return outputNames(operation.arms().get(0));
    }
    return query instanceof Block block
        ? block.output().columns().stream().map(BlockOutput.Named::name).toList()
        : List.of("column1");
  }

  private static Probe probe(JoinKind kind, Translated body, List<Pair> keys) {
    String label =
        body.query() instanceof Block block && !block.relations().isEmpty()
            ? block.relations().get(0).label()
            : "subquery";
    return new Probe(
        kind,
        new Relation(
            label, new Source.Nested(body.query(), List.of(), body.simple(), false), false),
        keys);
  }
}
