package io.dpsub.sql.text;

import io.dpsub.sql.text.Token.Kind;
import java.util.ArrayList;
import java.util.List;

/** Cuts text into tokens by PostgreSQL's rules and pgjdbc's. It accepts any text. */
public final class Lexer {
  private static final String OPERATOR_CHARACTERS = "+-*/<>=~!@#%^&|`?";
  private static final String STANDARD_OPERATOR_CHARACTERS = "+-*/<>=";
  private static final int LONGEST_OPERATOR = 64;

  private final String sql;
  private final boolean markers;
  private final boolean standardStrings;
  private int start;
  private int end;

  /** Without markers, as in a plain Statement, a question mark is part of an operator. */
  public Lexer(String sql, boolean markers, boolean standardStrings) {
    this.sql = sql;
    this.markers = markers;
    this.standardStrings = standardStrings;
  }

  /** All tokens, whitespace and comments too, so that they concatenate to the text. */
  public static List<Token> tokens(String sql, boolean standardStrings) {
    return tokens(new Lexer(sql, true, standardStrings));
  }

  /** The same for text that never passes through JDBC, and so has no markers. */
  public static List<Token> serverTokens(String sql, boolean standardStrings) {
    return tokens(new Lexer(sql, false, standardStrings));
  }

  private static List<Token> tokens(Lexer lexer) {
    List<Token> tokens = new ArrayList<>();
    while (lexer.hasNext()) {
      tokens.add(new Token(lexer.next(), lexer.text(), lexer.start));
    }
    return tokens;
  }

  public boolean hasNext() {
    return end < sql.length();
  }

  public int start() {
    return start;
  }

  public int end() {
    return end;
  }

  public String text() {
    return sql.substring(start, end);
  }

  public Kind next() {
    start = end;
    char first = sql.charAt(end++);
    char second = at(end);
    if (isSpace(first)) {
      while (isSpace(at(end))) {
        end++;
      }
      return Kind.WHITESPACE;
    }
    if (startsComment(sql, start)) {
      return closedAt(commentEnd(sql, start), Kind.COMMENT);
    }
    if (startsName(first)) {
      return wordOrPrefixedQuote(Character.toLowerCase(first), second);
    }
    if (isDigit(first) || (first == '.' && isDigit(second))) {
      return number();
    }
    return switch (first) {
      case '\'' -> quoted('\'', !standardStrings, Kind.STRING);
      case '"' -> quoted('"', false, Kind.QUOTED_NAME);
      case '$' -> dollar();
      case ':' -> closedAt(second == ':' || second == '=' ? end + 1 : end, Kind.PUNCTUATION);
      case '(', ')', '[', ']', '{', '}', ',', ';', '.' -> Kind.PUNCTUATION;
      default -> {
        if (isMarker(start)) {
          yield Kind.MARKER;
        }
        yield OPERATOR_CHARACTERS.indexOf(first) < 0 ? Kind.INVALID : operator();
      }
    };
  }

  static boolean startsComment(String sql, int offset) {
    return sql.startsWith("--", offset) || sql.startsWith("/*", offset);
  }

  /** Where the comment at this offset ends, or -1 if it never does. Block comments nest. */
  static int commentEnd(String sql, int offset) {
    int i = offset + 2;
    if (sql.charAt(offset) == '-') {
      while (i < sql.length() && sql.charAt(i) != '\n' && sql.charAt(i) != '\r') {
        i++;
      }
      return i;
    }
    int depth = 1;
    while (depth > 0 && i < sql.length()) {
      int change = sql.startsWith("/*", i) ? 1 : sql.startsWith("*/", i) ? -1 : 0;
      depth += change;
      i += change == 0 ? 1 : 2;
    }
    return depth == 0 ? i : -1;
  }

  static boolean isSpace(char c) {
    return c == ' ' || c == '\n' || c == '\t' || c == '\r' || c == '\f';
  }

  public static boolean continuesName(char c) {
    return startsName(c) || isDigit(c) || c == '$';
  }

  private Kind wordOrPrefixedQuote(char first, char second) {
    if (second == '\'' && "ebxn".indexOf(first) >= 0) {
      end++;
      return quoted('\'', first == 'e' || (first == 'n' && !standardStrings), Kind.STRING);
    }
    char quote = at(end + 1);
    if (first == 'u' && second == '&' && (quote == '\'' || quote == '"')) {
      end += 2;
      return quoted(quote, false, quote == '"' ? Kind.QUOTED_NAME : Kind.STRING);
    }
    while (continuesName(at(end))) {
      end++;
    }
    return Kind.WORD;
  }

  private Kind quoted(char quote, boolean backslashEscapes, Kind kind) {
    while (end < sql.length()) {
      char c = sql.charAt(end++);
      if (c == quote && at(end) != quote) {
        return kind;
      }
      if (c == quote || (c == '\\' && backslashEscapes)) {
        end++;
      }
    }
    return closedAt(-1, kind);
  }

  private Kind dollar() {
    if (isDigit(at(end))) {
      skipDigits();
      return Kind.NUMBERED_MARKER;
    }
    int tagEnd = end;
    while (startsName(at(tagEnd)) || isDigit(at(tagEnd))) {
      tagEnd++;
    }
    if (at(tagEnd) != '$') {
      return Kind.INVALID;
    }
    String tag = sql.substring(start, tagEnd + 1);
    int closing = sql.indexOf(tag, tagEnd + 1);
    return closedAt(closing < 0 ? -1 : closing + tag.length(), Kind.STRING);
  }

  private Kind number() {
    end = start;
    if (at(end) == '0' && "xXoObB".indexOf(at(end + 1)) >= 0) {
      end += 2;
      while (Character.digit(at(end), 16) >= 0 || at(end) == '_') {
        end++;
      }
      return Kind.NUMBER;
    }
    skipDigits();
    if (at(end) == '.' && at(end + 1) != '.') {
      end++;
      skipDigits();
    }
    int exponent = at(end + 1) == '+' || at(end + 1) == '-' ? end + 2 : end + 1;
    if ((at(end) == 'e' || at(end) == 'E') && isDigit(at(exponent))) {
      end = exponent;
      skipDigits();
    }
    return Kind.NUMBER;
  }

  private Kind operator() {
    end = start;
    boolean standard = true;
    while (end - start < LONGEST_OPERATOR
        && OPERATOR_CHARACTERS.indexOf(at(end)) >= 0
        && !startsComment(sql, end)
        && !isMarker(end)) {
      standard &= STANDARD_OPERATOR_CHARACTERS.indexOf(at(end)) >= 0;
      end += sql.startsWith("??", end) ? 2 : 1;
    }
    // As in "a<-1", a sign after a standard operator belongs to the operand.
    while (standard && end - start > 1 && (at(end - 1) == '+' || at(end - 1) == '-')) {
      end--;
    }
    return Kind.OPERATOR;
  }

  private Kind closedAt(int offset, Kind kind) {
    end = offset < 0 ? sql.length() : offset;
    return offset < 0 ? Kind.INVALID : kind;
  }

  private void skipDigits() {
    while (isDigit(at(end)) || (at(end) == '_' && isDigit(at(end + 1)))) {
      end++;
    }
  }

  private boolean isMarker(int offset) {
    return markers && at(offset) == '?' && at(offset + 1) != '?';
  }

  private char at(int offset) {
    return offset < sql.length() ? sql.charAt(offset) : '\0';
  }

  private static boolean startsName(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c >= 0x80;
  }

  private static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }
}
