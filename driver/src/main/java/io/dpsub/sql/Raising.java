package io.dpsub.sql;

import io.dpsub.sql.Expr.Apply;
import io.dpsub.sql.text.Keywords;
import java.util.Set;

/** Tells the operations that can fail on one row and succeed on another. In doubt, they can. */
final class Raising {
  private static final Set<String> SAFE_FUNCTIONS = Keywords.words("lower upper length concat");
  private static final Set<String> SAFE_TYPES = Keywords.words("text varchar");

  private Raising() {}

  /** Judges this node alone, not its arguments. */
  static boolean canRaise(Expr node) {
    if (node instanceof Expr.Subquery subquery) {
      return subquery.use() == Expr.Use.SCALAR || subquery.use() == Expr.Use.ARRAY;
    }
    if (!(node instanceof Apply apply) || apply.constant()) {
      return false;
    }
    String name = apply.name();
    return switch (apply.form()) {
      case OPERATOR, ANY ->
          !Shapes.isComparison(name) && !(name.contains("~~") && hasSoundPattern(apply));
      case CALL, WINDOW_CALL -> !SAFE_FUNCTIONS.contains(name) && !RowOrder.isOrderless(name);
      case CAST -> !SAFE_TYPES.contains(name);
      case SYNTAX -> true;
      default -> false;
    };
  }

  /** A pattern that ends in its escape character fails, but only on rows that match up to there. */
  private static boolean hasSoundPattern(Apply like) {
    Expr pattern = like.arguments().get(like.arguments().size() - 1);
    return pattern instanceof Expr.Literal literal
        && pattern.span().end() == like.span().end()
        && !String.valueOf(literal.text()).endsWith("\\");
  }
}
