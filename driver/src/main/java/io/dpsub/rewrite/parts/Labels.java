package io.dpsub.rewrite.parts;

import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.syntax.QuerySyntax;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The server's label for a select item without an alias, as far as rewriting it can change that.
 */
public final class Labels {
  private Labels() {}

  /** The part of an expression that gives it its label. */
  static Expr source(Expr value) {
    Expr source = value;
    while (source instanceof Expr.Apply apply
        && (apply.is(Expr.Form.CAST) || passesLabelOn(apply))) {
      source = apply.arguments().get(apply.arguments().size() - 1);
    }
    return source;
  }

  private static boolean passesLabelOn(Expr.Apply apply) {
    return apply.call() == null
        && Set.of(Expr.CASE_WITH_ELSE, Expr.COLLATE, Expr.SUBSCRIPT).contains(apply.name());
  }

  /** Null where it is not certain. */
  public static @Nullable String of(Expr value, BoundStatement statement) {
    Expr source = source(value);
    if (source instanceof Expr.Name name) {
      return name.star() ? null : name.path().get(name.path().size() - 1);
    }
    if (source instanceof Expr.Subquery subquery && subquery.use() == Expr.Use.SCALAR) {
      QuerySyntax.Item first =
          statement.body(subquery) instanceof BoundSelect body && !body.select().items().isEmpty()
              ? body.select().items().get(0)
              : null;
      return first == null
          ? null
          : first.alias() != null ? first.alias() : of(first.value(), statement);
    }
    if (source instanceof Expr.Apply call
        && (call.call() != null
            || Set.of("coalesce", "nullif", "greatest", "least").contains(call.name()))) {
      return call.name();
    }
    // A cast or a CASE names what has no name of its own.
    boolean nameless = source.is(Expr.Form.OPERATOR) || source.isCondition();
    return nameless && source.span().equals(value.span()) ? "?column?" : null;
  }
}
