package io.dpsub.rewrite;

import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.text.Keywords;
import java.util.Set;
import java.util.regex.Pattern;

/** The expressions that a rule may touch. What is not listed here stays where it was written. */
public final class Movable {
  private static final Set<String> SYNTAX =
      Keywords.words(
          """
      coalesce nullif greatest least grouping array extract substring position overlay btrim ltrim
      rtrim timezone overlaps current_date current_time current_timestamp localtime localtimestamp
      current_user current_role session_user user current_catalog current_schema
      """);
  private static final Set<String> NAMELESS_SYNTAX =
      Set.of(
          "",
          Expr.CASE_WITH_ELSE,
          Expr.CASE_WITHOUT_ELSE,
          Expr.COLLATE,
          Expr.SUBSCRIPT,
          Expr.DISTINCT_FROM,
          Expr.ESCAPED_STRING,
          Expr.ESCAPED_CALL);
  private static final Pattern SYMBOL = Pattern.compile("[-+*/<>=~!@#%^&|`?]+");

  private Movable() {}

  /** Whether this node, its arguments aside, is of a kind that may be copied to another clause. */
  public static boolean isListed(Expr node) {
    return !(node instanceof Expr.Apply apply)
        || switch (apply.form()) {
          case AND, OR, NOT, IS_NULL, IS_TRUE, BETWEEN, IN_LIST, CAST, ROW, CALL, WINDOW_CALL ->
              true;
          case OPERATOR, ANY -> SYMBOL.matcher(apply.name()).matches();
          case SYNTAX, SAFE_SYNTAX ->
              SYNTAX.contains(apply.name())
                  || NAMELESS_SYNTAX.contains(apply.name())
                  || apply.name().startsWith(Expr.FIELD)
                  || SYMBOL.matcher(apply.name()).matches();
        };
  }

  /**
   * Whether a value and a column that holds it can stand for each other. A select list gives a
   * string a type, makes COLLATE count for less, and turns a row into a record, whose NULLs compare
   * as equal. A cast reaches into an ARRAY that is written out.
   */
  public static boolean passesSelectList(BoundStatement statement, Expr value) {
    return !value.mayLackType()
        && !value.is(Expr.Form.ROW)
        && !isSyntax(value, "array")
        && !value.expands()
        && value.nodes().stream()
            .allMatch(
                node ->
                    isListed(node)
                        && !isSyntax(node, Expr.COLLATE)
                        && !statement.catalog().returnsSet(node));
  }

  private static boolean isSyntax(Expr node, String name) {
    return node.is(Expr.Form.SAFE_SYNTAX) && ((Expr.Apply) node).name().equals(name);
  }
}
