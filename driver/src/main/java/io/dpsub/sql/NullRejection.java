package io.dpsub.sql;

import io.dpsub.plan.Operand;
import io.dpsub.sql.Expr.Apply;
import io.dpsub.sql.text.Keywords;
import java.util.List;
import java.util.Set;

/** Finds the relations whose NULL-extension keeps a condition from being true. In doubt, none. */
final class NullRejection {
  /** Operator chains can be too long to follow by recursion. */
  private static final int DEEPEST = 32;

  private static final Set<String> PLAIN_TYPES =
      Keywords.words(
          """
          smallint int integer bigint int2 int4 int8 numeric decimal real float float4 float8 double
          text varchar char character bpchar date timestamp timestamptz time interval boolean bool uuid
          """);

  private final Scope scope;
  private final CatalogFacts catalog;

  private NullRejection(Scope scope, CatalogFacts catalog) {
    this.scope = scope;
    this.catalog = catalog;
  }

  static long of(Expr condition, Scope scope, CatalogFacts catalog) {
    return new NullRejection(scope, catalog).notTrue(condition, 0);
  }

  private long notTrue(Expr condition, int depth) {
    List<Expr> terms = condition.arguments();
    if (depth > DEEPEST) {
      return 0;
    }
    if (condition instanceof Expr.Subquery subquery) {
      return subquery.use() == Expr.Use.IN && catalog.isStrictOperator("=")
          ? isNull(terms.get(0), depth)
          : 0;
    }
    if (!(condition instanceof Apply apply)) {
      return isNull(condition, depth);
    }
    return switch (apply.form()) {
      case AND ->
          terms.stream().mapToLong(term -> notTrue(term, depth + 1)).reduce(0, (a, b) -> a | b);
      case OR ->
          terms.stream().mapToLong(term -> notTrue(term, depth + 1)).reduce(-1, (a, b) -> a & b);
      case IS_TRUE -> notTrue(terms.get(0), depth + 1);
      // Over an empty array ANY is false, not NULL, so this does not hold below a NOT.
      case ANY -> catalog.isStrictOperator(apply.name()) ? isNull(terms.get(0), depth) : 0;
      case NOT ->
          isNull(
              terms.get(0).is(Expr.Form.IS_NULL) ? terms.get(0).arguments().get(0) : condition,
              depth);
      default -> isNull(condition, depth);
    };
  }

  /** The relations whose NULL-extension makes this value NULL. */
  private long isNull(Expr value, int depth) {
    if (value instanceof Expr.Name name) {
      return scope.operand(name) instanceof Operand.ColumnRef column ? 1L << column.relation() : 0;
    }
    if (!(value instanceof Apply apply) || apply.constant() || depth > DEEPEST) {
      return 0;
    }
    List<Expr> arguments = apply.arguments();
    int strictArguments =
        switch (apply.form()) {
          case OPERATOR -> catalog.isStrictOperator(apply.name()) ? arguments.size() : 0;
          case CALL -> catalog.isStrictFunction(apply.name()) ? arguments.size() : 0;
          case IN_LIST -> catalog.isStrictOperator(apply.name()) ? 1 : 0;
          case BETWEEN -> isStrictRange(apply) ? 1 : 0;
          case CAST -> PLAIN_TYPES.contains(apply.name()) ? 1 : 0;
          case NOT -> 1;
          default -> 0;
        };
    long relations = 0;
    for (int i = 0; i < strictArguments; i++) {
      relations |= isNull(arguments.get(i), depth + 1);
    }
    return relations;
  }

  /**
   * BETWEEN is named after {@code <=}, or {@code <} when negated, and also uses the mirror of that.
   */
  private boolean isStrictRange(Apply between) {
    return catalog.isStrictOperator(between.name())
        && catalog.isStrictOperator(between.name().replace('<', '>'));
  }
}
