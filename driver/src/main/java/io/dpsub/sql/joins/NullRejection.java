package io.dpsub.sql.joins;

import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.CatalogFacts;
import io.dpsub.sql.bind.ItemColumn;
import io.dpsub.sql.bind.Reference;
import io.dpsub.sql.facts.ValueTypes;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.syntax.Expr.Apply;
import io.dpsub.stats.Routine;
import io.dpsub.stats.Witness;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds the relations whose NULL-extension keeps a condition from being true. In doubt, none. */
public final class NullRejection {
  /** Operator chains can be too long to follow by recursion. */
  private static final int DEEPEST = 32;

  private final BoundStatement statement;
  private final CatalogFacts catalog;
  private final boolean hasOuterJoins;

  /** A user's cast can stand between any value and its use, even as a condition, unwritten. */
  private final boolean strictCasts;

  private boolean reliedOnMarker;

  public NullRejection(BoundStatement statement) {
    this.statement = statement;
    catalog = statement.catalog();
    strictCasts = catalog.conversions().stream().allMatch(Routine::strict);
    hasOuterJoins = statement.ownQueries().stream().anyMatch(query -> query.from().nullable() != 0);
  }

  public long of(Expr condition) {
    return strictCasts ? notTrue(condition, 0) : 0;
  }

  /** The relations whose NULL-extension makes a value NULL. */
  public long nulledBy(Expr value) {
    return isNull(value, 0);
  }

  boolean isStrictOperator(String symbol) {
    Routine routine = catalog.operator(symbol);
    return routine != null && routine.strict() && strictCasts;
  }

  /** Whether an outer join may have been simplified or moved because of {@code x = ?}. */
  boolean reliedOnMarker() {
    return reliedOnMarker && hasOuterJoins;
  }

  /** Those of the users' casts whose strictness an outer join may have been moved by. */
  Set<Witness> witnesses() {
    return catalog.conversions().stream()
        .filter(conversion -> hasOuterJoins)
        .flatMap(conversion -> conversion.witnesses().stream())
        .collect(Collectors.toUnmodifiableSet());
  }

  private boolean isStrictFunction(String name) {
    Routine routine = catalog.function(name);
    return routine != null && routine.builtIn() && routine.strict() && !routine.aggregate();
  }

  /** Under transform_null_equals the server reads {@code x = NULL} as {@code x IS NULL}. */
  private boolean mayBeNullTest(Apply operator) {
    if (!operator.isEquality()) {
      return false;
    }
    reliedOnMarker |= operator.arguments().stream().anyMatch(Expr.Parameter.class::isInstance);
    return operator.arguments().stream()
        .anyMatch(side -> side instanceof Expr.Literal literal && literal.text() == null);
  }

  private long notTrue(Expr condition, int depth) {
    List<Expr> terms = condition.arguments();
    if (depth > DEEPEST) {
      return 0;
    }
    if (condition instanceof Expr.Subquery subquery) {
      return subquery.use() == Expr.Use.IN && isStrictOperator("=")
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
      case ANY -> isStrictOperator(apply.name()) ? isNull(terms.get(0), depth) : 0;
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
      Reference named = statement.reference(name);
      ItemColumn column = named.column();
      return column != null && named.depth() == 0 ? column.item().relations() : 0;
    }
    if (!(value instanceof Apply apply) || apply.constant() || depth > DEEPEST) {
      return 0;
    }
    List<Expr> arguments = apply.arguments();
    int strictArguments =
        switch (apply.form()) {
          case OPERATOR ->
              isStrictOperator(apply.name()) && !mayBeNullTest(apply) ? arguments.size() : 0;
          case CALL -> isStrictFunction(apply.name()) ? arguments.size() : 0;
          case IN_LIST -> isStrictOperator(apply.name()) ? 1 : 0;
          case BETWEEN -> isStrictRange(apply) ? 1 : 0;
          case CAST -> ValueTypes.isKnown(apply.name()) ? 1 : 0;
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
    return isStrictOperator(between.name()) && isStrictOperator(between.name().replace('<', '>'));
  }
}
