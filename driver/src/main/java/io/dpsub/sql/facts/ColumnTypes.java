package io.dpsub.sql.facts;

import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.Claim;
import io.dpsub.sql.bind.ItemColumn;
import io.dpsub.sql.bind.Origin;
import io.dpsub.sql.bind.OutputColumn;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.text.Keywords;
import io.dpsub.stats.Column;
import io.dpsub.stats.RelationName;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Works out the types of columns, through derived tables and unions, and gathers the claims that
 * they rest on. It knows only PostgreSQL's own scalar types, whose equality is that of grouping.
 */
public final class ColumnTypes {
  private static final int DEEPEST = 16;
  private static final Set<String> INTEGERS = Keywords.words("int2 int4 int8");
  private static final Set<String> TEXTS = Keywords.words("text varchar");
  private static final Set<String> OTHERS =
      Keywords.words(
          "numeric float4 float8 bpchar uuid bool bytea date time timestamp timestamptz interval");

  private final BoundStatement statement;
  private final Set<Claim> claims;

  /** Claims go into the given set. */
  public ColumnTypes(BoundStatement statement, Set<Claim> claims) {
    this.statement = statement;
    this.claims = claims;
  }

  /**
   * The type in which two types compare without taking different values of either for equal; null
   * if there is none. One char(n), for one, equals several varchars.
   */
  public static @Nullable String common(@Nullable String one, @Nullable String other) {
    if (one == null || other == null || one.equals(other)) {
      return other == null ? null : one;
    }
    if (isExact(one) && isExact(other)) {
      return isInteger(one) && isInteger(other) ? "int8" : "numeric";
    }
    return TEXTS.contains(one) && TEXTS.contains(other) ? "text" : null;
  }

  public static boolean isInteger(@Nullable String type) {
    return type != null && INTEGERS.contains(type);
  }

  public static boolean isExact(@Nullable String type) {
    return isInteger(type) || "numeric".equals(type);
  }

  /** The {@link #common} type of the two columns of {@code a = b}, if they are columns. */
  public @Nullable String compared(Expr one, Expr other) {
    return statement.catalog().isStandardOperator("=") ? common(of(one), of(other)) : null;
  }

  /** Null unless it is a column, or a count, least or greatest value of one. */
  public @Nullable String of(Expr value) {
    return of(value, 0);
  }

  public @Nullable String of(ItemColumn column) {
    return of(column, 0);
  }

  private @Nullable String of(Expr value, int depth) {
    if (value instanceof Expr.Apply call
        && statement.catalog().isAggregate(call)
        && statement.catalog().isStandard(call.name())) {
      String argument =
          call.name().equals("min") || call.name().equals("max")
              ? of(call.arguments().get(0), depth + 1)
              : null;
      return call.name().equals("count") ? "int8" : "varchar".equals(argument) ? "text" : argument;
    }
    ItemColumn column = statement.column(value);
    return column == null ? null : of(column, depth);
  }

  private @Nullable String of(ItemColumn column, int depth) {
    Column entry = column.entry();
    if (entry != null && column.item().origin() instanceof Origin.Stored stored) {
      String type = entry.type();
      if (entry.nondeterministic()
          || !(INTEGERS.contains(type) || TEXTS.contains(type) || OTHERS.contains(type))) {
        return null;
      }
      claims.add(
          new Claim.HasType(
              new RelationName(stored.table().schema(), stored.table().name()),
              column.name(),
              type));
      return type;
    }
    List<String> types = new ArrayList<>();
    for (OutputColumn output : depth < DEEPEST ? column.outputs() : List.<OutputColumn>of()) {
      types.add(
          output.column() != null
              ? of(output.column(), depth + 1)
              : output.value() == null ? null : of(output.value(), depth + 1));
    }
    return types.stream().distinct().count() == 1 ? types.get(0) : null;
  }
}
