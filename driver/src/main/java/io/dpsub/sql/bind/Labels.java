package io.dpsub.sql.bind;

import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.syntax.Expr.Apply;
import io.dpsub.sql.syntax.Expr.Form;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The labels of select items without an alias, as the server's {@code FigureColname} gives them.
 */
final class Labels {
  static final String NONE = "?column?";

  private static final Set<String> PASS_ON =
      Set.of(Expr.CASE_WITH_ELSE, Expr.COLLATE, Expr.SUBSCRIPT);
  private static final Pattern WORD = Pattern.compile("[a-z_]+");

  private Labels() {}

  /** Null where it depends on the server's version, or on what pgjdbc writes. */
  static @Nullable String of(Expr value, Map<Expr.Subquery, BoundQuery> bodies) {
    // The outermost cast or CASE names what has no name of its own.
    String weak = null;
    Expr source = value;
    while (source instanceof Apply apply
        && apply.call() == null
        && (apply.is(Form.CAST) || PASS_ON.contains(apply.name()))) {
      weak = weak == null ? weakLabel(apply) : weak;
      source = apply.arguments().get(apply.arguments().size() - 1);
    }
    String otherwise = weak == null ? NONE : weak;
    if (source instanceof Expr.Name name) {
      return name.path().get(name.path().size() - 1);
    }
    if (source instanceof Expr.Subquery subquery) {
      Columns columns = Objects.requireNonNull(bodies.get(subquery)).columns();
      return switch (subquery.use()) {
        case EXISTS -> "exists";
        case ARRAY -> "array";
        case SCALAR -> columns.open() || columns.names().isEmpty() ? null : columns.names().get(0);
        default -> otherwise;
      };
    }
    if (!(source instanceof Apply apply)) {
      // PostgreSQL 14 takes a truth value for a cast.
      boolean truth =
          source instanceof Expr.Literal literal
              && !literal.untyped()
              && ("t".equals(literal.text()) || "f".equals(literal.text()));
      return truth ? weak : otherwise;
    }
    if (apply.call() != null || WORD.matcher(apply.name()).matches()) {
      return apply.name();
    }
    if (apply.name().startsWith(Expr.FIELD)) {
      return apply.expands() ? null : apply.name().substring(Expr.FIELD.length());
    }
    return switch (apply.name()) {
      case Expr.ESCAPED_CALL -> null;
      case Expr.PREFIXED_STRING -> weak;
      case Expr.CASE_WITHOUT_ELSE -> weak == null ? "case" : weak;
      default -> apply.is(Form.ROW) ? "row" : otherwise;
    };
  }

  private static @Nullable String weakLabel(Apply apply) {
    String name = apply.name();
    return apply.is(Form.CAST)
        ? name.substring(name.lastIndexOf('.') + 1).replace("[]", "")
        : name.equals(Expr.CASE_WITH_ELSE) ? "case" : null;
  }
}
