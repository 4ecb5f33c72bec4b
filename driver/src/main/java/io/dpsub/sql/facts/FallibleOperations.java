package io.dpsub.sql.facts;

import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.syntax.Expr.Apply;
import io.dpsub.sql.syntax.Expr.Form;
import io.dpsub.sql.text.Keywords;
import io.dpsub.stats.Column;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells the operations that can fail on one row and succeed on another. In doubt, they can. */
record FallibleOperations(BoundStatement statement) {
  private static final int DEEPEST = 16;

  private static final Set<String> LIKES = Keywords.words("~~ !~~ ~~* !~~*");
  private static final Set<String> CASE_FOLDERS = Keywords.words("lower upper");
  private static final Set<String> TOTAL_FUNCTIONS =
      Keywords.words(
          """
          lower upper initcap length char_length concat concat_ws btrim ltrim rtrim left right replace
          strpos starts_with unnest cardinality array_length row_number rank dense_rank
          """);
  private static final Set<String> TOTAL_SYNTAX =
      Keywords.words("btrim ltrim rtrim position extract");
  private static final Set<String> TEXT_TYPES = Keywords.words("text varchar bpchar");
  private static final Set<String> DATE_TYPES = Keywords.words("date timestamp timestamptz");
  private static final Set<String> INTEGER_TYPES = Keywords.words("int2 int4 int8");
  private static final Set<String> WIDE_TYPES = Keywords.words("int8 float8");

  /** Judges this node alone, not its arguments. */
  boolean canRaise(Expr node) {
    if (node instanceof Expr.Subquery subquery) {
      return subquery.use() == Expr.Use.ARRAY
          || ((subquery.use() == Expr.Use.SCALAR || subquery.use() == Expr.Use.COMPARED_ROW)
              && !statement.hasAtMostOneRow(statement.body(subquery)));
    }
    // An expression of constants has one outcome for all rows.
    if (!(node instanceof Apply apply) || apply.constant()) {
      return false;
    }
    return switch (apply.form()) {
      case OPERATOR, ANY -> !isTotalOperator(apply);
      case IN_LIST, BETWEEN -> !isStandard(apply.name());
      case CALL, WINDOW_CALL -> !isTotalCall(apply);
      case CAST -> !isTotalCast(apply.arguments().get(0), apply.name());
      case SYNTAX -> !TOTAL_SYNTAX.contains(apply.name());
      default -> false;
    };
  }

  private boolean isStandard(String operator) {
    return statement.catalog().isStandardOperator(operator);
  }

  private boolean isTotalOperator(Apply operator) {
    String name = operator.name();
    if (!isStandard(name) || operator.arguments().size() != 2) {
      return false;
    }
    if (name.equals("||")) {
      return operator.arguments().stream().anyMatch(side -> isText(side, 0));
    }
    return operator.isComparison()
        || (LIKES.contains(name) && operator.is(Form.OPERATOR) && hasSoundPattern(operator));
  }

  private boolean isTotalCall(Apply call) {
    List<Expr> arguments = call.arguments();
    boolean total =
        switch (call.name()) {
          case "date" -> arguments.size() == 1 && isTotalCast(arguments.get(0), "date");
          case "date_trunc", "date_part" -> arguments.size() == 2 && arguments.get(0).constant();
          default -> TOTAL_FUNCTIONS.contains(call.name());
        };
    return (total && statement.catalog().isStandard(call.name()))
        || RowOrder.isOrderless(call.name(), statement.catalog());
  }

  private boolean isTotalCast(Expr value, String target) {
    String source = typeOf(value);
    boolean total =
        TEXT_TYPES.contains(target)
            || (target.equals("date") && DATE_TYPES.contains(source))
            || (WIDE_TYPES.contains(target) && INTEGER_TYPES.contains(source));
    return total && statement.catalog().types(Set.copyOf(List.of(source, target))).isEmpty();
  }

  /** Beside a text, {@code ||} joins neither arrays of different shapes nor anything else odd. */
  private boolean isText(Expr value, int depth) {
    if (value instanceof Apply apply && depth < DEEPEST) {
      return apply.is(Form.CAST)
          ? TEXT_TYPES.contains(apply.name())
          : apply.name().equals("||")
              && apply.arguments().stream()
                  .allMatch(side -> side.constant() || isText(side, depth + 1));
    }
    return TEXT_TYPES.contains(typeOf(value));
  }

  private String typeOf(Expr value) {
    Column entry = statement.sourceEntry(value);
    return entry == null ? "" : entry.type();
  }

  /** A pattern that ends in its escape character fails, but only on rows that match up to there. */
  private boolean hasSoundPattern(Apply like) {
    Expr escape = like.escape();
    if (escape instanceof Expr.Literal none && "".equals(none.text())) {
      return true;
    }
    String ending = ending(like.arguments().get(1), 0);
    String escapeCharacter =
        escape == null ? "\\" : escape instanceof Expr.Literal literal ? literal.text() : null;
    return ending != null
        && escapeCharacter != null
        && !ending.contains("\\")
        && !ending.toLowerCase(Locale.ROOT).endsWith(escapeCharacter.toLowerCase(Locale.ROOT));
  }

  /** A literal that the value is certain to end in, or to be. */
  private @Nullable String ending(Expr pattern, int depth) {
    Expr value =
        pattern.is(Form.CAST) && ((Apply) pattern).name().equals("text")
            ? pattern.arguments().get(0)
            : pattern;
    if (value instanceof Expr.Literal literal) {
      return depth > 0 && "".equals(literal.text()) ? null : literal.text();
    }
    if (!(value instanceof Apply apply) || apply.arguments().isEmpty() || depth == DEEPEST) {
      return null;
    }
    boolean keepsEnding =
        apply.is(Form.OPERATOR)
            ? apply.name().equals("||") && isStandard("||")
            : (apply.name().equals("concat") || CASE_FOLDERS.contains(apply.name()))
                && statement.catalog().isStandard(apply.name());
    return keepsEnding
        ? ending(apply.arguments().get(apply.arguments().size() - 1), depth + 1)
        : null;
  }
}
