package io.dpsub.stats.read;

import io.dpsub.sql.text.Keywords;
import io.dpsub.sql.text.Lexer;
import io.dpsub.sql.text.Names;
import io.dpsub.sql.text.Token;
import io.dpsub.sql.text.Token.Kind;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What can be told from the text of an SQL or PL/pgSQL function. Any doubt counts as a query.
 *
 * @param catchesErrors whether it has an EXCEPTION clause
 * @param readsSettings whether it may read a setting that is not an application's own
 * @param calls the names that may be calls or types; keywords and variables among them match
 *     nothing
 */
record FunctionBody(
    boolean mayRunQuery, boolean catchesErrors, boolean readsSettings, Set<RoutineName> calls) {
  static final FunctionBody EMPTY = new FunctionBody(false, false, false, Set.of());
  static final FunctionBody UNKNOWN = new FunctionBody(true, true, true, Set.of());

  private static final Set<String> QUERY_WORDS =
      Keywords.words(
          """
          table execute insert update delete merge call do open fetch copy explain create alter drop
          truncate refresh pg_show_all_settings""");
  private static final Pattern APPLICATION_SETTING =
      Pattern.compile("'(?!dpsub\\.|pg_)[\\w$]+\\.[\\w$.]+'", Pattern.CASE_INSENSITIVE);
  private static final Set<String> FUNCTIONS_WITH_FROM =
      Keywords.words("extract substring trim overlay");
  private static final Map<String, Set<String>> OPERATORS_BEHIND_WORDS =
      Map.of(
          "like", Set.of("~~", "!~~"),
          "ilike", Set.of("~~*", "!~~*"),
          "similar", Set.of("~", "!~"),
          "between", Set.of("<", "<=", ">", ">="),
          "in", Set.of("=", "<>"),
          "case", Set.of("="),
          "nullif", Set.of("="),
          "distinct", Set.of("="));

  /** Scans a body, or an expression; null is one that cannot be shown. */
  static FunctionBody scan(@Nullable String text) {
    if (text == null) {
      return UNKNOWN;
    }
    List<Token> tokens = Lexer.serverTokens(text, true);
    // The caller's standard_conforming_strings decides where such a string ends.
    if (text.contains("\\'") && !tokens.equals(Lexer.serverTokens(text, false))) {
      return UNKNOWN;
    }
    Set<RoutineName> calls = new HashSet<>();
    Deque<String> openers = new ArrayDeque<>(List.of(""));
    String previous = "";
    String beforePrevious = "";
    String previousName = null;
    boolean query = false;
    boolean catches = false;
    boolean settings = false;
    for (Token token : tokens) {
      if (isUnreadable(token)) {
        return UNKNOWN;
      }
      if (!token.kind().significant()) {
        continue;
      }
      boolean isName = token.kind() == Kind.WORD || token.kind() == Kind.QUOTED_NAME;
      String name = isName ? Names.parse(token.text()) : null;
      String word = token.kind() == Kind.WORD ? Names.fold(token.text()) : token.text();
      if (name != null) {
        addName(name, word, previous, calls);
      } else if (token.kind() == Kind.OPERATOR) {
        calls.add(RoutineName.operator(word.equals("!=") ? "<>" : word));
      } else if (word.equals("(")) {
        openers.push(previous);
        if (previousName != null) {
          calls.add(RoutineName.function(previousName));
        }
      } else if (word.equals(")") && openers.size() > 1) {
        openers.pop();
      }
      boolean comparison =
          previous.equals("distinct")
              && (beforePrevious.equals("is") || beforePrevious.equals("not"));
      query |= QUERY_WORDS.contains(word);
      query |= word.equals("from") && !comparison && !FUNCTIONS_WITH_FROM.contains(openers.peek());
      settings |=
          previous.equals("(")
              && beforePrevious.replace("\"", "").equals("current_setting")
              && !APPLICATION_SETTING.matcher(word).matches();
      catches |= word.equals("exception") && !previous.equals("raise");
      beforePrevious = previous;
      previous = word;
      previousName = name;
    }
    return new FunctionBody(query, catches, settings, calls);
  }

  /** The same, with more that it may run. */
  FunctionBody calling(Set<RoutineName> more) {
    Set<RoutineName> all = new HashSet<>(calls);
    all.addAll(more);
    return new FunctionBody(mayRunQuery, catchesErrors, readsSettings, all);
  }

  private static void addName(String name, String word, String previous, Set<RoutineName> calls) {
    // A declaration or a typed literal names a type with nothing to mark it as one.
    if (!Keywords.isReserved(word) || previous.equals(".")) {
      calls.add(RoutineName.type(name));
    }
    // A function that takes a row can be called as if it were a field of the row.
    if (previous.equals(".")) {
      calls.add(RoutineName.function(name));
    }
    OPERATORS_BEHIND_WORDS
        .getOrDefault(word, Set.of())
        .forEach(symbol -> calls.add(RoutineName.operator(symbol)));
  }

  /** Stray characters, and names with Unicode escapes or with bytes that are not UTF-8. */
  private static boolean isUnreadable(Token token) {
    return switch (token.kind()) {
      case INVALID -> true;
      case WORD -> ServerText.isMangled(token.text());
      case QUOTED_NAME -> !token.text().startsWith("\"") || ServerText.isMangled(token.text());
      default -> false;
    };
  }
}
