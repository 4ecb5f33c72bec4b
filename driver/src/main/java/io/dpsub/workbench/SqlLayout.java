package io.dpsub.workbench;

import io.dpsub.sql.text.Lexer;
import io.dpsub.sql.text.Names;
import io.dpsub.sql.text.Token;
import io.dpsub.sql.text.Token.Kind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Breaks a query into lines at its clauses, joins and conditions. Only the spacing changes. */
public final class SqlLayout {
  private static final int WIDTH = 90;
  private static final int DEEPEST_INDENT = 40;
  private static final Set<String> QUERY_STARTS = Set.of("select", "with", "values");
  private static final Set<String> CLAUSES =
      Set.of(
          "select",
          "from",
          "where",
          "group",
          "having",
          "window",
          "order",
          "limit",
          "offset",
          "fetch",
          "union",
          "intersect",
          "except");
  private static final Set<String> JOIN_WORDS =
      Set.of("natural", "inner", "cross", "left", "right", "full", "outer", "join");

  /** After these a clause's keyword is a name, or part of an expression. */
  private static final Set<String> BEFORE_NO_CLAUSE = Set.of(".", "as", "within", "rows");

  /** The text between a pair of brackets, or all of it. */
  private static final class Level {
    final boolean query;
    final int indent;
    boolean inBetween;

    Level(boolean query, int indent) {
      this.query = query;
      this.indent = Math.min(indent, DEEPEST_INDENT);
    }
  }

  private final List<Token> tokens = new ArrayList<>();
  private final List<Boolean> spaced = new ArrayList<>();
  private final Deque<Level> levels = new ArrayDeque<>(List.of(new Level(true, 0)));
  private final StringBuilder out = new StringBuilder();
  private int lineStart;

  private SqlLayout(List<Token> all) {
    boolean gap = false;
    for (Token token : all) {
      if (token.kind().significant()) {
        tokens.add(token);
        spaced.add(gap);
      }
      gap = !token.kind().significant();
    }
  }

  /** Comments are dropped. */
  public static String of(List<Token> tokens) {
    SqlLayout layout = new SqlLayout(tokens);
    for (int i = 0; i < layout.tokens.size(); i++) {
      layout.write(i);
    }
    return layout.out.toString();
  }

  /** Ends in a semicolon. */
  public static String ofStatement(String sql) {
    return of(Lexer.tokens(sql, true)).replaceFirst(";?$", ";");
  }

  /** SQL without its literals and comments. */
  public static String mask(String text) {
    return Lexer.tokens(text, true).stream()
        .map(
            token ->
                switch (token.kind()) {
                  case STRING, NUMBER, INVALID -> "?";
                  case COMMENT -> " ";
                  default -> token.text();
                })
        .collect(Collectors.joining())
        .strip();
  }

  private void write(int i) {
    Level level = levels.element();
    if (i > 0) {
      separate(i, level);
    }
    out.append(tokens.get(i).text());
    switch (word(i)) {
      case "(" -> {
        boolean query = QUERY_STARTS.contains(word(i + 1)) && !word(i + 2).equals(")");
        levels.push(new Level(query, level.indent + (query ? 4 : 0)));
      }
      case ")" -> {
        if (levels.size() > 1) {
          levels.pop();
        }
      }
      case "between" -> level.inBetween = true;
      case "and" -> level.inBetween = false;
      default -> {}
    }
  }

  private void separate(int i, Level level) {
    String before = word(i - 1);
    boolean full = out.length() - lineStart + tokens.get(i).text().length() > WIDTH;
    // Two strings are one only across a line break.
    boolean continued =
        tokens.get(i).kind() == Kind.STRING && tokens.get(i - 1).kind() == Kind.STRING;
    if (level.query && (before.equals("(") || startsClause(i))) {
      newLine(level.indent);
    } else if (startsJoin(i) || (level.query && word(i).equals("and") && !level.inBetween)) {
      newLine(level.indent + 2);
    } else if (spaced.get(i) && (continued || full)) {
      newLine(level.indent + 6);
    } else if (spaced.get(i) && !before.equals("(") && !word(i).equals(")")) {
      out.append(' ');
    }
  }

  private boolean startsClause(int i) {
    return CLAUSES.contains(word(i))
        && !BEFORE_NO_CLAUSE.contains(word(i - 1))
        && !(word(i).equals("from") && word(i - 1).equals("distinct"));
  }

  private boolean startsJoin(int i) {
    return JOIN_WORDS.contains(word(i))
        && !JOIN_WORDS.contains(word(i - 1))
        && !word(i - 1).equals(".")
        && (word(i).equals("join") || JOIN_WORDS.contains(word(i + 1)));
  }

  private void newLine(int indent) {
    lineStart = out.append('\n').length();
    out.append(" ".repeat(indent));
  }

  private String word(int i) {
    return i < tokens.size() ? Names.fold(tokens.get(i).text()) : "";
  }
}
