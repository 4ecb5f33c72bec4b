package io.dpsub.sql.facts;

import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.CatalogFacts;
import io.dpsub.sql.bind.Claim;
import io.dpsub.sql.bind.ItemColumn;
import io.dpsub.sql.bind.Origin;
import io.dpsub.sql.bind.OutputColumn;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.text.Keywords;
import io.dpsub.stats.Column;
import io.dpsub.stats.RelationName;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Works out the types of values, through derived tables and unions. It knows only PostgreSQL's own
 * scalar types under an exact collation, whose equality is that of grouping.
 */
public final class ValueTypes {
  private static final int DEEPEST = 64;

  /** Each holds all the values of those before it. */
  private static final List<String> EXACT = List.of("int2", "int4", "int8", "numeric");

  private static final Set<String> TEXTS = Keywords.words("text varchar");
  private static final Set<String> OTHERS =
      Keywords.words(
          "float4 float8 bpchar uuid bool bytea date time timestamp timestamptz interval");
  private static final Set<String> ARITHMETIC = Keywords.words("+ - * / %");
  private static final Set<String> TYPED_BY_VALUE =
      Keywords.words("min max abs sum avg round trunc");
  private static final Pattern NUMBER = Pattern.compile("-?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?");
  private static final Pattern WHOLE = Pattern.compile("-?\\d+");

  private final BoundStatement statement;
  private final Map<ItemColumn, Derived<String>> known = new HashMap<>();
  private int depth;

  ValueTypes(BoundStatement statement) {
    this.statement = statement;
  }

  public static boolean isKnown(String type) {
    return EXACT.contains(type) || TEXTS.contains(type) || OTHERS.contains(type);
  }

  /** Whether its sums do not depend on the order of their terms. */
  public static boolean isExact(@Nullable String type) {
    return type != null && EXACT.contains(type);
  }

  /**
   * The type in which two types compare without taking different values of either for equal; null
   * if there is none. One char(n), for one, equals several varchars.
   */
  static @Nullable String common(@Nullable String one, @Nullable String other) {
    if (one == null || other == null || one.equals(other)) {
      return other == null ? null : one;
    }
    if (isExact(one) && isExact(other)) {
      return one.equals("numeric") || other.equals("numeric") ? "numeric" : "int8";
    }
    return TEXTS.contains(one) && TEXTS.contains(other) ? "text" : null;
  }

  @Nullable String of(ItemColumn column, Set<Claim> claims) {
    return Derived.once(known, column, claims, own -> derive(column, own));
  }

  @Nullable String of(OutputColumn output, Set<Claim> claims) {
    return output.column() != null
        ? of(output.column(), claims)
        : output.value() == null ? null : of(output.value(), claims);
  }

  @Nullable String of(Expr value, Set<Claim> claims) {
    ItemColumn column = statement.column(value);
    if (column != null) {
      return of(column, claims);
    }
    if (value instanceof Expr.Literal literal) {
      return literal.untyped() ? null : ofNumber(String.valueOf(literal.text()));
    }
    if (!(value instanceof Expr.Apply apply) || depth > DEEPEST) {
      return null;
    }
    depth++;
    String type = derive(apply, claims);
    depth--;
    return type;
  }

  private @Nullable String derive(ItemColumn column, Set<Claim> claims) {
    Column entry = column.entry();
    if (entry != null && column.item().origin() instanceof Origin.Stored stored) {
      if (entry.nondeterministic() || !isKnown(entry.type())) {
        return null;
      }
      // A column that a view reads cannot change its type, and the role may have no right to it.
      if (column.item().editable()) {
        claims.add(
            new Claim.HasType(
                new RelationName(stored.table().schema(), stored.table().name()),
                column.name(),
                entry.type()));
      }
      return entry.type();
    }
    Set<@Nullable String> types = new HashSet<>();
    if (++depth <= DEEPEST) {
      column.outputs().forEach(output -> types.add(of(output, claims)));
    }
    depth--;
    return types.size() == 1 ? types.iterator().next() : null;
  }

  private @Nullable String derive(Expr.Apply apply, Set<Claim> claims) {
    CatalogFacts catalog = statement.catalog();
    String name = apply.name();
    List<Expr> parts = apply.values();
    return switch (apply.form()) {
      case CAST -> {
        // A cast to a string keeps the collation of its value.
        boolean collated =
            (TEXTS.contains(name) || name.equals("bpchar"))
                && !parts.get(0).mayLackType()
                && of(parts.get(0), claims) == null;
        yield isKnown(name) && !collated && catalog.types(Set.of(name)).isEmpty() ? name : null;
      }
      case CALL, WINDOW_CALL -> catalog.isStandard(name) ? ofCall(name, parts, claims) : null;
      case OPERATOR -> {
        String type =
            ARITHMETIC.contains(name) && catalog.isStandardOperator(name)
                ? widest(parts, claims)
                : null;
        yield isExact(type) ? type : null;
      }
      case SAFE_SYNTAX ->
          switch (name) {
            case "coalesce", "greatest", "least", Expr.CASE_WITH_ELSE, Expr.CASE_WITHOUT_ELSE ->
                widest(apply.results(), claims);
            case "nullif" -> {
              // Its first value is widened only if the comparison needs that.
              String type = widest(parts, claims);
              yield !isExact(type)
                  ? null
                  : "numeric".equals(type) ? type : of(parts.get(0), claims);
            }
            default -> null;
          };
      default -> null;
    };
  }

  private @Nullable String ofCall(String name, List<Expr> values, Set<Claim> claims) {
    if (name.equals("count") || values.isEmpty()) {
      return name.equals("count") ? "int8" : null;
    }
    String first = TYPED_BY_VALUE.contains(name) ? of(values.get(0), claims) : null;
    return switch (name) {
      case "min", "max" -> "varchar".equals(first) ? "text" : first;
      case "abs", "sum", "avg" -> ofArithmetic(name, first);
      case "round", "trunc" -> "numeric".equals(first) ? "numeric" : null;
      default -> null;
    };
  }

  private static @Nullable String ofArithmetic(String function, @Nullable String type) {
    if (!isExact(type) || function.equals("abs")) {
      return isExact(type) ? type : null;
    }
    return function.equals("sum") && EXACT.indexOf(type) < EXACT.indexOf("int8")
        ? "int8"
        : "numeric";
  }

  /** A NULL or a string takes the type of its neighbours. */
  private @Nullable String widest(List<Expr> values, Set<Claim> claims) {
    String widest = null;
    for (Expr value : values) {
      if (!(value instanceof Expr.Literal literal && literal.untyped())) {
        String type = of(value, claims);
        if (type == null
            || !(widest == null || widest.equals(type) || (isExact(widest) && isExact(type)))) {
          return null;
        }
        widest = widest == null || EXACT.indexOf(type) > EXACT.indexOf(widest) ? type : widest;
      }
    }
    return widest;
  }

  private static @Nullable String ofNumber(String text) {
    if (!WHOLE.matcher(text).matches()) {
      return NUMBER.matcher(text).matches() ? "numeric" : null;
    }
    int bits = text.length() > 40 ? Long.SIZE : new BigInteger(text).bitLength();
    return bits < Integer.SIZE ? "int4" : bits < Long.SIZE ? "int8" : "numeric";
  }
}
