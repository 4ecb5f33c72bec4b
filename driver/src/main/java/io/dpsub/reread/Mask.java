package io.dpsub.reread;

import io.dpsub.sql.text.Keywords;
import io.dpsub.sql.text.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/**
 * Hides what Calcite would misread. An expression becomes a call {@code e(...)} on its subqueries,
 * and each item between FROM's commas gets parentheses. The words and parentheses of joins stay as
 * they are, so that it is Calcite that nests them.
 */
final class Mask {
  private static final String[] SET_OPERATORS = {"union", "intersect", "except"};
  private static final String[] SORT_AND_CUT = {"order", "limit", "offset", "fetch"};
  private static final String[] JOIN_WORDS = {
    "natural", "cross", "inner", "left", "right", "full", "outer", "join"
  };

  private Mask() {}

  static String of(TokenRun query) {
    StringBuilder out = new StringBuilder();
    int start = query.is(0, "with") ? with(query, out) : 0;
    int end = query.find(start, SORT_AND_CUT);
    while (start < end) {
      int operator = Math.min(query.find(start, SET_OPERATORS), end);
      out.append(arm(query.between(start, operator)));
      if (operator < end) {
        out.append(' ').append(query.at(operator).symbol()).append(' ');
      }
      start = operator + (query.is(operator + 1, "all", "distinct") ? 2 : 1);
    }
    return end == query.size() ? out.toString() : out + " ORDER BY " + expression(query.from(end));
  }

  /** Gives the index at which the main query starts. */
  private static int with(TokenRun query, StringBuilder out) {
    boolean recursive = query.is(1, "recursive");
    int at = recursive ? 1 : 0;
    StringJoiner ctes = new StringJoiner(", ", recursive ? "WITH RECURSIVE " : "WITH ", " ");
    do {
      String name = name(query, at + 1);
      at = query.find(query.find(at + 1, "as"), "(");
      // The checks in a form are never run, and one of them is the whole original.
      ctes.add(
          name
              + " AS ("
              + (name.startsWith("\"dpsub_check") ? "SELECT 0" : of(query.inside(at)))
              + ")");
    } while (query.is(++at, ","));
    out.append(ctes);
    return at;
  }

  private static String arm(TokenRun arm) {
    return switch (arm.at(0).symbol()) {
      case "(" -> "(" + of(arm.inside(0)) + ")";
      case "values" -> "VALUES (0)";
      case "table" -> "SELECT 0 FROM " + relation(arm.from(1));
      case "select" -> select(arm);
      default -> throw new UnknownSyntaxException("a query that starts with no known word");
    };
  }

  private static String select(TokenRun select) {
    int from =
        select.find(
            0,
            at ->
                select.is(at, "from")
                    && !(select.is(at - 1, "distinct") && select.is(at - 2, "is", "not")));
    String list = "SELECT " + expression(select.between(1, from));
    if (from == select.size()) {
      return list;
    }
    int rest =
        select.find(
            from,
            at ->
                select.is(at, "where", "having", "window")
                    || (select.is(at, "group") && select.is(at + 1, "by")));
    String items =
        select.between(from + 1, rest).split(",").stream()
            .map(item -> nextJoin(item, 0) < item.size() ? "(" + joins(item) + ")" : joins(item))
            .collect(Collectors.joining(", "));
    return list + " FROM " + items + " WHERE " + expression(select.from(rest));
  }

  private static String joins(TokenRun item) {
    StringJoiner out = new StringJoiner(" ");
    int start = 0;
    while (start < item.size()) {
      int end = item.find(start + 1, at -> isJoinWord(item, at) || item.is(at, "on", "using"));
      if (isJoinWord(item, start)) {
        out.add(item.at(start).symbol());
        end = start + 1;
      } else if (item.is(start, "on")) {
        out.add("ON " + expression(item.between(start + 1, end)));
      } else {
        out.add(item.is(start, "using") ? "USING (c)" : relation(item.between(start, end)));
      }
      start = end;
    }
    return out.toString();
  }

  private static int nextJoin(TokenRun item, int start) {
    return item.find(start, at -> isJoinWord(item, at));
  }

  /** LEFT and RIGHT are functions too. */
  private static boolean isJoinWord(TokenRun item, int at) {
    return item.is(at, JOIN_WORDS) && (item.is(at, "join") || item.is(at + 1, JOIN_WORDS));
  }

  private static String relation(TokenRun item) {
    if (item.is(0, "lateral", "only")) {
      return relation(item.from(1));
    }
    if (item.is(0, "(")) {
      TokenRun inside = item.inside(0);
      String alias = alias(item.from(1));
      if (isQuery(inside)) {
        return "(" + of(inside) + ")" + alias;
      }
      if (nextJoin(inside, 0) == inside.size()) {
        return relation(new TokenRun(concat(inside, item.from(1))));
      }
      // Calcite has no alias for a join, which is a block of its own.
      return (alias.isEmpty() ? "(" : "(SELECT 0 FROM ") + joins(inside) + ")" + alias;
    }
    int name = item.is(0, "rows") && item.is(1, "from") ? 1 : 0;
    StringJoiner qualified = new StringJoiner(".").add(name(item, name));
    while (item.is(name + 1, ".")) {
      name += 2;
      qualified.add(name(item, name));
    }
    return item.is(name + 1, "(")
        ? "TABLE(" + expression(item.between(name, name + 2)) + ")" + alias(item.from(name + 2))
        : qualified + alias(item.from(name + 1));
  }

  private static List<TokenRun.Piece> concat(TokenRun first, TokenRun second) {
    List<TokenRun.Piece> both = new ArrayList<>(first.pieces());
    both.addAll(second.pieces());
    return both;
  }

  /** Of what follows a relation's name or brackets. */
  private static String alias(TokenRun rest) {
    int at =
        rest.find(
            0, each -> rest.at(each).name() != null && !rest.is(each, "as", "with", "ordinality"));
    return at == rest.size() || rest.is(at, "tablesample") || rest.is(at - 1, "(")
        ? ""
        : " AS " + name(rest, at);
  }

  private static String name(TokenRun run, int at) {
    String name = run.at(at).name();
    if (name == null) {
      throw new UnknownSyntaxException("something else where a name should be");
    }
    return Names.alwaysQuote(name);
  }

  /** A leading NOT stays, since it tells an anti join from a semi join. */
  private static String expression(TokenRun expression) {
    if (expression.size() == 1 && expression.is(0, "(") && !isQuery(expression.inside(0))) {
      return expression(expression.inside(0));
    }
    StringJoiner call = new StringJoiner(", ", expression.is(0, "not") ? "NOT e(" : "e(", ")");
    addSubqueries(expression, call.add("0"));
    return call.toString();
  }

  private static void addSubqueries(TokenRun expression, StringJoiner call) {
    for (int at = 0; at < expression.size(); at++) {
      TokenRun inside = expression.inside(at);
      if (expression.is(at, "(") && isQuery(inside) && !isSortedArgument(expression, at)) {
        call.add("(" + of(inside) + ")");
      } else {
        addSubqueries(inside, call);
      }
    }
  }

  /** As in {@code array_agg((SELECT ...) ORDER BY x)}. */
  private static boolean isSortedArgument(TokenRun expression, int at) {
    String function = expression.at(at - 1).name();
    return function != null
        && !Keywords.isReserved(function)
        && !function.equals("exists")
        && expression.inside(at).is(0, "(")
        && expression.inside(at).is(1, "order");
  }

  private static boolean isQuery(TokenRun run) {
    if (run.is(0, "(")) {
      return (run.size() == 1 || run.is(1, SET_OPERATORS) || run.is(1, SORT_AND_CUT))
          && isQuery(run.inside(0));
    }
    return run.is(0, "select", "with", "table") || (run.is(0, "values") && run.is(1, "("));
  }
}
