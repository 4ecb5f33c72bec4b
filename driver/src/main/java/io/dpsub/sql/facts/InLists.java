package io.dpsub.sql.facts;

import io.dpsub.sql.bind.BoundQuery;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.text.SqlWriter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The server compares the members of an IN list one by one if they name its own block, and finds
 * one type for the others. So a list that moves, or whose members do, may compare in another type.
 */
public final class InLists {
  /**
   * One list.
   *
   * @param pooled the positions of the members that get one type
   */
  private record InList(Expr test, List<Integer> pooled) {}

  private InLists() {}

  /** Whether it cannot matter which of its members get one type. */
  public static boolean comparesAlike(Expr test, Properties properties) {
    List<Expr> parts = test.arguments();
    return parts.stream()
        .allMatch(
            part ->
                (part instanceof Expr.Literal literal && literal.untyped())
                    || properties.compared(parts.get(0), part) != null);
  }

  /**
   * Whether each list that the writer has copied compares as it did.
   *
   * @param properties of the text before
   */
  public static boolean areKept(
      BoundStatement before, Properties properties, SqlWriter writer, BoundStatement after) {
    Map<Integer, InList> were = byClosingParenthesis(before);
    return byClosingParenthesis(after).entrySet().stream()
        .allMatch(
            is -> {
              InList was = were.get(writer.oldOffset(is.getKey()));
              return was == null
                  || was.pooled.equals(is.getValue().pooled)
                  || comparesAlike(was.test, properties);
            });
  }

  private static Map<Integer, InList> byClosingParenthesis(BoundStatement statement) {
    Map<Integer, InList> lists = new HashMap<>();
    for (BoundQuery query : statement.ownQueries()) {
      query.nodes().stream()
          .filter(node -> node.is(Expr.Form.IN_LIST))
          .forEach(
              test -> {
                List<Expr> parts = test.arguments();
                List<Integer> pooled =
                    IntStream.range(1, parts.size())
                        .filter(i -> statement.relationsNamed(query, parts.get(i).span()) == 0)
                        .boxed()
                        .toList();
                lists.put(
                    test.span().end() - 1,
                    new InList(test, pooled.size() > 1 ? pooled : List.of()));
              });
    }
    return lists;
  }
}
