package io.dpsub.sql.facts;

import io.dpsub.sql.bind.BoundQuery;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.Claim;
import io.dpsub.sql.bind.FromItem;
import io.dpsub.sql.bind.ItemColumn;
import io.dpsub.sql.bind.Origin;
import io.dpsub.sql.bind.OutputColumn;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.text.Keywords;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Tells whether two copies of a query, each with a plan of its own, give the same rows. */
public final class Repeatability {
  private static final int DEEPEST = 32;
  private static final Set<String> EXACT_TYPES =
      Keywords.words("smallint int integer bigint int2 int4 int8 numeric decimal");
  private static final Set<String> FLOAT_MAKERS =
      Keywords.words("^ |/ ||/ corr covar_pop covar_samp");
  private static final Set<String> EXACT_FUNCTIONS = Keywords.words("abs count sum avg min max");

  private final BoundStatement statement;
  private final Set<Claim> claims = new HashSet<>();

  private Repeatability(BoundStatement statement) {
    this.statement = statement;
  }

  /** What a copy relies on; nothing if copies could disagree, through CTEs and views too. */
  public static Optional<Set<Claim>> of(BoundStatement statement, BoundQuery query) {
    Repeatability judge = new Repeatability(statement);
    return statement.reach(query).stream().allMatch(judge::isRepeatable)
        ? Optional.of(judge.claims)
        : Optional.empty();
  }

  private boolean isRepeatable(BoundQuery query) {
    return !Cuts.canShow(query)
        && !RowOrder.choosesAmongTies(query, statement.catalog())
        && query.fromItems().stream().noneMatch(Repeatability::isUnread)
        && RowOrder.calls(query).stream()
            .allMatch(call -> !RowOrder.sums(call.name()) || sumsExactly(call));
  }

  /** Whether it is a view of which only the outline is known. */
  public static boolean isUnread(FromItem item) {
    return item.origin() instanceof Origin.Stored stored
        && stored.table().viewDefinition() != null
        && stored.definition() == null;
  }

  private boolean sumsExactly(Expr.Apply call) {
    return !FLOAT_MAKERS.contains(call.name())
        && !call.name().startsWith("regr_")
        && !call.arguments().isEmpty()
        && isExact(call.arguments().get(0), 0);
  }

  private boolean isExact(Expr value, int depth) {
    if (depth == DEEPEST || !(value instanceof Expr.Apply apply)) {
      ItemColumn column = statement.column(value);
      return value instanceof Expr.Literal
          || (column != null && depth < DEEPEST && isExact(column, depth + 1));
    }
    List<Expr> arguments = apply.arguments();
    return switch (apply.form()) {
      case CAST ->
          EXACT_TYPES.contains(apply.name())
              && statement.catalog().types(Set.of(apply.name())).isEmpty();
      case CALL ->
          EXACT_FUNCTIONS.contains(apply.name())
              && statement.catalog().isStandard(apply.name())
              && (apply.name().equals("count")
                  || (!arguments.isEmpty() && isExact(arguments.get(0), depth + 1)));
      case OPERATOR ->
          !FLOAT_MAKERS.contains(apply.name())
              && statement.catalog().isStandardOperator(apply.name())
              && arguments.stream().allMatch(side -> isExact(side, depth + 1));
      case SAFE_SYNTAX ->
          !arguments.isEmpty()
              && arguments.stream()
                  .allMatch(part -> part.isCondition() || isExact(part, depth + 1));
      default -> false;
    };
  }

  private boolean isExact(ItemColumn column, int depth) {
    if (column.entry() != null) {
      return ColumnTypes.isExact(new ColumnTypes(statement, claims).of(column));
    }
    List<OutputColumn> outputs = column.outputs();
    return depth < DEEPEST
        && !outputs.isEmpty()
        && outputs.stream()
            .allMatch(
                output ->
                    output.column() != null
                        ? isExact(output.column(), depth + 1)
                        : output.value() != null && isExact(output.value(), depth + 1));
  }
}
