package io.dpsub.sql.syntax;

import io.dpsub.sql.syntax.FromSyntax.Side;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.parser.SqlParser;

/**
 * Has Calcite turn masked joins, such as {@code P0 LEFT JOIN (P1 CROSS JOIN P2) ON P0}, into a
 * tree, and puts back what the placeholders stand for. Calcite never sees the user's text, some of
 * which it would misread.
 */
final class JoinSkeleton {
  private final List<FromSyntax> items = new ArrayList<>();
  private final List<Expr> conditions = new ArrayList<>();
  private final List<List<String>> usingLists = new ArrayList<>();

  static boolean isJoin(String masked) {
    return masked.indexOf(' ') >= 0;
  }

  String mask(FromSyntax.Item item) {
    return placeholder(items, item);
  }

  String maskOn(Expr condition) {
    return " ON " + placeholder(conditions, condition);
  }

  String maskUsing(List<String> columns) {
    return " USING (" + placeholder(usingLists, columns) + ")";
  }

  FromSyntax parse(String masked) {
    if (!isJoin(masked)) {
      return unmask(items, masked);
    }
    try {
      SqlSelect select = (SqlSelect) SqlParser.create("SELECT * FROM " + masked).parseStmt();
      return tree(Objects.requireNonNull(select.getFrom()));
    } catch (SqlParseException e) {
      throw new IllegalStateException("Calcite rejects the skeleton " + masked, e);
    }
  }

  private FromSyntax tree(SqlNode node) {
    if (!(node instanceof SqlJoin join)) {
      return unmask(items, nameOf(node));
    }
    Side side =
        switch (join.getJoinType()) {
          case LEFT -> Side.LEFT;
          case RIGHT -> Side.RIGHT;
          case FULL -> Side.FULL;
          default -> Side.INNER;
        };
    SqlNode condition = join.getCondition();
    Expr on = null;
    List<String> using = List.of();
    if (condition instanceof SqlNodeList list) {
      using = unmask(usingLists, nameOf(list.get(0)));
    } else if (condition != null) {
      on = unmask(conditions, nameOf(condition));
    }
    return new FromSyntax.Join(
        side, tree(join.getLeft()), tree(join.getRight()), on, using, join.isNatural());
  }

  private static String nameOf(SqlNode placeholder) {
    return ((SqlIdentifier) placeholder).getSimple();
  }

  private static <T> String placeholder(List<T> masked, T value) {
    masked.add(value);
    return "P" + (masked.size() - 1);
  }

  private static <T> T unmask(List<T> masked, String placeholder) {
    return masked.get(Integer.parseInt(placeholder, 1, placeholder.length(), 10));
  }
}
