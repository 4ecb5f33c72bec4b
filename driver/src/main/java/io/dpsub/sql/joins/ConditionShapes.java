package io.dpsub.sql.joins;

import io.dpsub.plan.Condition;
import io.dpsub.plan.Condition.Comparison;
import io.dpsub.plan.Condition.Operator;
import io.dpsub.plan.Operand;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.FromNode;
import io.dpsub.sql.bind.ItemColumn;
import io.dpsub.sql.bind.OutputColumn;
import io.dpsub.sql.bind.Reference;
import io.dpsub.sql.bind.Scope;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.syntax.Expr.Apply;
import io.dpsub.sql.syntax.Expr.Form;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Translates bound expressions into what the estimator understands. */
public final class ConditionShapes {
  static final Condition TRUE = new Condition.And(List.of());
  static final Condition OPAQUE = new Condition.Opaque();

  /** Past this a list keeps only its length, since cached statements hold on to their shapes. */
  private static final int LONGEST_LIST = 1000;

  private static final Operand SOME_CONSTANT = new Operand.Computed(0);
  private static final Map<String, Operator> COMPARISONS =
      Map.of(
          "=",
          Operator.EQUAL,
          "<>",
          Operator.NOT_EQUAL,
          "<",
          Operator.LESS,
          "<=",
          Operator.LESS_OR_EQUAL,
          ">",
          Operator.GREATER,
          ">=",
          Operator.GREATER_OR_EQUAL);

  private final BoundStatement statement;
  private final long named;
  private final long namedBySubqueries;

  /** The relations are those that any name, and any name in a subquery, may belong to. */
  ConditionShapes(BoundStatement statement, long named, long namedBySubqueries) {
    this.statement = statement;
    this.named = named;
    this.namedBySubqueries = namedBySubqueries;
  }

  ConditionShapes(BoundStatement statement, Scope scope) {
    this(statement, scope.relations(), scope.subqueryRelations());
  }

  public Condition condition(Expr expression) {
    if (expression instanceof Expr.Literal literal && "t".equals(literal.text())) {
      return TRUE;
    }
    if (expression instanceof Expr.Name flag) {
      return new Comparison(operand(flag), Operator.EQUAL, new Operand.Literal("t"));
    }
    if (!(expression instanceof Apply apply) || isTestOfTest(apply)) {
      return OPAQUE;
    }
    List<Expr> terms = apply.arguments();
    if (isKeyArray(apply)) {
      return new Condition.AmongJoinKeys(operand(terms.get(0).arguments().get(0)));
    }
    return switch (apply.form()) {
      case AND -> terms.size() > LONGEST_LIST ? OPAQUE : new Condition.And(conditions(terms));
      case OR -> terms.size() > LONGEST_LIST ? OPAQUE : new Condition.Or(conditions(terms));
      case NOT -> new Condition.Not(condition(terms.get(0)));
      case IS_TRUE -> condition(terms.get(0));
      case IS_NULL -> new Condition.IsNull(operand(terms.get(0)));
      case IN_LIST -> in(terms.get(0), terms.subList(1, terms.size()));
      case ANY -> apply.name().equals("=") ? any(terms.get(0), terms.get(1)) : OPAQUE;
      case BETWEEN ->
          new Condition.And(
              List.of(
                  compare(terms.get(0), Operator.GREATER_OR_EQUAL, terms.get(1)),
                  compare(terms.get(0), Operator.LESS_OR_EQUAL, terms.get(2))));
      case OPERATOR ->
          terms.size() == 2
              ? binary(apply.name().replace(Expr.QUALIFIED, ""), terms.get(0), terms.get(1))
              : OPAQUE;
      default -> OPAQUE;
    };
  }

  public Operand operand(Expr expression) {
    Expr value = expression.uncast();
    if (value instanceof Expr.Name name) {
      return operandOf(name);
    }
    if (value instanceof Expr.Parameter parameter) {
      return new Operand.Parameter(parameter.index());
    }
    if (value instanceof Expr.Literal literal) {
      return new Operand.Literal(literal.text());
    }
    if (value.constant()) {
      return ConstantFolding.fold(value).<Operand>map(Operand.Literal::new).orElse(SOME_CONSTANT);
    }
    return new Operand.Computed(relationsOf(value));
  }

  public Operand operand(OutputColumn output) {
    if (output.value() != null) {
      return operand(output.value());
    }
    ItemColumn column = output.column();
    return column == null
        ? new Operand.Computed(named)
        : new Operand.ColumnRef(column.item().index(), column.name());
  }

  private Operand operandOf(Expr.Name name) {
    Reference reference = statement.reference(name);
    FromNode owner = reference.owner();
    ItemColumn column = reference.column();
    if (owner == null) {
      return new Operand.Computed(named);
    }
    if (column == null || reference.depth() > 1) {
      return new Operand.Computed(reference.depth() == 0 ? owner.relations() : 0);
    }
    return reference.depth() == 0
        ? new Operand.ColumnRef(column.item().index(), column.name())
        : new Operand.OuterRef(column.item().index(), column.name());
  }

  /** Whether it reads {@code k = ANY (ARRAY(keys)) OR (SELECT too many keys)}. */
  private static boolean isKeyArray(Expr condition) {
    List<Expr> arms = condition.is(Form.OR) ? condition.arguments() : List.of();
    return arms.size() == 2
        && arms.get(0).is(Form.ANY)
        && arms.get(0).arguments().get(1) instanceof Expr.Subquery
        && arms.get(1) instanceof Expr.Subquery;
  }

  /** A chain of {@code IS TRUE IS TRUE ...} needs no parentheses, so nothing limits its depth. */
  private static boolean isTestOfTest(Apply test) {
    Expr tested = test.is(Form.IS_TRUE) ? test.arguments().get(0) : test;
    return test.is(Form.IS_TRUE) && (tested.is(Form.IS_TRUE) || tested.is(Form.NOT));
  }

  private long relationsOf(Expr expression) {
    long[] relations = {0};
    expression.forEach(
        node -> {
          if (node instanceof Expr.Name name) {
            relations[0] |= relationsOf(operandOf(name));
          } else if (node instanceof Expr.Subquery) {
            relations[0] |= namedBySubqueries;
          }
        });
    return relations[0];
  }

  static long relationsOf(Operand operand) {
    if (operand instanceof Operand.ColumnRef column) {
      return 1L << column.relation();
    }
    return operand instanceof Operand.Computed computed ? computed.relations() : 0;
  }

  private List<Condition> conditions(List<Expr> terms) {
    return terms.stream().map(this::condition).toList();
  }

  private Condition binary(String operator, Expr left, Expr right) {
    Operator comparison = COMPARISONS.get(operator);
    if (comparison != null) {
      return compare(left, comparison, right);
    }
    if (!operator.contains("~~")) {
      return OPAQUE;
    }
    Condition like = new Condition.Like(operand(left), operand(right), operator.endsWith("*"));
    return operator.startsWith("!") ? new Condition.Not(like) : like;
  }

  private Condition compare(Expr left, Operator operator, Expr right) {
    int width = left.arguments().size();
    if (operator == Operator.EQUAL
        && left.is(Form.ROW)
        && right.is(Form.ROW)
        && right.arguments().size() == width) {
      return new Condition.And(
          IntStream.range(0, width)
              .mapToObj(i -> compare(left.arguments().get(i), operator, right.arguments().get(i)))
              .toList());
    }
    return new Comparison(operand(left), operator, operand(right));
  }

  private Condition any(Expr tested, Expr array) {
    Expr value = array.uncast();
    if (value instanceof Expr.Parameter) {
      return in(tested, List.of(value));
    }
    return value instanceof Apply list && list.name().equals("array")
        ? in(tested, list.arguments())
        : OPAQUE;
  }

  private Condition in(Expr tested, List<Expr> values) {
    return new Condition.In(
        operand(tested),
        values.size() > LONGEST_LIST
            ? Collections.nCopies(values.size(), SOME_CONSTANT)
            : values.stream().map(this::operand).toList());
  }
}
