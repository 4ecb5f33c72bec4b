package io.dpsub.stats.read;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What can be told from the text of an SQL or PL/pgSQL function. Any doubt counts as a query.
 *
 * @param calls the names that may be calls; keywords and fields among them match no function
 */
record FunctionBody(boolean mayRunQuery, Set<RoutineName> calls) {
  static final FunctionBody EMPTY = new FunctionBody(false, Set.of());
  static final FunctionBody UNKNOWN = new FunctionBody(true, Set.of());

  private static final Pattern TOKEN =
      Pattern.compile(
          "(?<comment>--[^\\n\\r]*+|/\\*.*?\\*/)|'[^']*+'|\"(?<quoted>[^\"]*+)\""
              + "|(?<word>[a-zA-Z_\\P{ASCII}][\\w$\\P{ASCII}]*+)|\\$\\d+"
              + "|(?<operator>(?:(?!--|/\\*)[-+*/<>=~!@#%^&|`?]){1,63})|\\S",
          Pattern.DOTALL);

  /** Escaped quotes and Unicode escapes, which this scan would misread. */
  private static final Pattern ESCAPE = Pattern.compile("\\\\'|\"\"|(?i:u)&\"");

  private static final Set<String> QUERY_TOKENS =
      Set.of(
          "table",
          "execute",
          "insert",
          "update",
          "delete",
          "merge",
          "call",
          "do",
          "open",
          "fetch",
          "copy",
          "explain",
          "create",
          "alter",
          "drop",
          "truncate",
          "refresh",
          "$",
          "'",
          "\"");

  private static final Set<String> FUNCTIONS_WITH_FROM =
      Set.of("extract", "substring", "trim", "overlay");

  static FunctionBody scan(String text) {
    if (ESCAPE.matcher(text).find()) {
      return UNKNOWN;
    }
    Set<RoutineName> calls = new HashSet<>();
    Deque<String> openers = new ArrayDeque<>(List.of(""));
    String previous = "";
    String beforePrevious = "";
    boolean query = false;
    for (Matcher match = TOKEN.matcher(text); match.find(); ) {
      if (match.group("comment") != null) {
        query |= match.group().startsWith("/*") && match.group().indexOf("/*", 2) > 0;
        continue;
      }
      String token =
          match.group("word") == null ? match.group() : io.dpsub.sql.text.Names.fold(match.group());
      if (token.equals("(")) {
        calls.add(function(previous));
        openers.push(previous);
      } else if (token.equals(")") && openers.size() > 1) {
        openers.pop();
      } else if (previous.equals(".")) {
        // A function that takes a row can be called as if it were a field of the row.
        calls.add(function(token));
      } else if (match.group("operator") != null) {
        addOperators(token, calls);
      }
      boolean comparison =
          previous.equals("distinct")
              && (beforePrevious.equals("is") || beforePrevious.equals("not"));
      query |= QUERY_TOKENS.contains(token);
      query |= token.equals("from") && !comparison && !FUNCTIONS_WITH_FROM.contains(openers.peek());
      beforePrevious = previous;
      previous = token;
    }
    return new FunctionBody(query, calls);
  }

  private static RoutineName function(String token) {
    return new RoutineName(token.replace("\"", ""), false);
  }

  /** The server reads {@code <-} as two operators, and {@code !=} as {@code <>}. */
  private static void addOperators(String symbols, Set<RoutineName> calls) {
    calls.add(new RoutineName(symbols.equals("!=") ? "<>" : symbols, true));
    int last = symbols.length() - 1;
    if (last > 0 && (symbols.endsWith("+") || symbols.endsWith("-"))) {
      addOperators(symbols.substring(0, last), calls);
      addOperators(symbols.substring(last), calls);
    }
  }
}
