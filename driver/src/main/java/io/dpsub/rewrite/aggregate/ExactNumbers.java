package io.dpsub.rewrite.aggregate;

import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.ItemColumn;
import io.dpsub.sql.bind.OutputColumn;
import io.dpsub.sql.facts.ColumnTypes;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.text.Keywords;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Works out the types of the expressions whose sums do not depend on the order of their terms. */
record ExactNumbers(BoundStatement statement, ColumnTypes columns) {
  private static final int DEEPEST = 32;
  private static final Set<String> ARITHMETIC = Keywords.words("+ - * / %");
  private static final Set<String> CHOICES = Keywords.words("coalesce greatest least");

  /** An expression has the widest type of its parts. */
  enum Width {
    /** A NULL, which takes the type of its neighbours. */
    NONE,
    /** The sum of smallints or integers is a bigint, and that of the wider ones a numeric. */
    INTEGER,
    BIGINT,
    NUMERIC,
    UNKNOWN
  }

  Width of(Expr value) {
    Width width = of(value, 0);
    return width == Width.NONE ? Width.UNKNOWN : width;
  }

  private Width of(Expr value, int depth) {
    if (value instanceof Expr.Literal literal) {
      return literal.text() == null ? Width.NONE : ofNumber(statement.text().at(literal.span()));
    }
    ItemColumn column = statement.column(value);
    if (column != null) {
      return of(column, depth);
    }
    if (!(value instanceof Expr.Apply apply) || depth > DEEPEST) {
      return Width.UNKNOWN;
    }
    if (apply.is(Expr.Form.CAST)) {
      return named(apply.name());
    }
    if (apply.is(Expr.Form.CALL) && statement.catalog().isStandard(apply.name())) {
      return ofCall(apply, depth);
    }
    return operands(apply).stream()
        .map(operand -> of(operand, depth + 1))
        .max(Comparator.naturalOrder())
        .filter(widest -> widest != Width.NONE)
        .orElse(Width.UNKNOWN);
  }

  private Width of(ItemColumn column, int depth) {
    OutputColumn output = column.entry() == null ? column.output() : null;
    if (output == null || output.value() == null) {
      return named(Objects.requireNonNullElse(columns.of(column), ""));
    }
    Width width = depth > DEEPEST ? Width.UNKNOWN : of(output.value(), depth + 1);
    return width == Width.NONE ? Width.UNKNOWN : width;
  }

  private Width ofCall(Expr.Apply call, int depth) {
    if (call.name().equals("count")) {
      return Width.BIGINT;
    }
    Width first = call.arguments().isEmpty() ? Width.NONE : of(call.arguments().get(0), depth + 1);
    if (first == Width.NONE || first == Width.UNKNOWN) {
      return Width.UNKNOWN;
    }
    return switch (call.name()) {
      case "abs", "min", "max" -> first;
      case "sum" -> first == Width.INTEGER ? Width.BIGINT : Width.NUMERIC;
      case "avg" -> Width.NUMERIC;
      case "round", "trunc" -> first == Width.NUMERIC ? first : Width.UNKNOWN;
      default -> Width.UNKNOWN;
    };
  }

  /** The parts that decide its type; none if that is not how it gets one. */
  private List<Expr> operands(Expr.Apply apply) {
    List<Expr> parts = apply.arguments();
    if (apply.is(Expr.Form.OPERATOR)) {
      boolean known =
          ARITHMETIC.contains(apply.name()) && statement.catalog().isStandardOperator(apply.name());
      return known ? parts : List.of();
    }
    if (!apply.is(Expr.Form.SAFE_SYNTAX)) {
      return List.of();
    }
    if (apply.name().equals("nullif")) {
      // Its type is that of its first argument, or the one in which the two are compared.
      return parts.size() == 2
              && parts.get(1) instanceof Expr.Literal zero
              && "0".equals(zero.text())
          ? parts
          : List.of();
    }
    boolean otherwise = apply.name().equals(Expr.CASE_WITH_ELSE);
    if (!otherwise && !apply.name().equals(Expr.CASE_WITHOUT_ELSE)) {
      return CHOICES.contains(apply.name()) ? parts : List.of();
    }
    List<Expr> results = new ArrayList<>(parts.subList(parts.size() - 1, parts.size()));
    for (int i = parts.size() - (otherwise ? 2 : 3); i > 0; i -= 2) {
      results.add(parts.get(i));
    }
    return results;
  }

  /** At the ends of a type's range the sign decides, so those stay unknown. */
  private static Width ofNumber(String text) {
    if (text.matches("-?\\d{1,9}")) {
      return Width.INTEGER;
    }
    if (text.matches("-?[1-9]\\d{10,17}")) {
      return Width.BIGINT;
    }
    return text.matches("-?(\\d+\\.\\d*|\\.\\d+)") ? Width.NUMERIC : Width.UNKNOWN;
  }

  private static Width named(String type) {
    return switch (type) {
      case "int2", "int4", "smallint", "int", "integer" -> Width.INTEGER;
      case "int8", "bigint" -> Width.BIGINT;
      case "numeric", "decimal" -> Width.NUMERIC;
      default -> Width.UNKNOWN;
    };
  }
}
