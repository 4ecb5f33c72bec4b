package io.dpsub.jdbc.session;

import io.dpsub.sql.text.Lexer;
import io.dpsub.sql.text.Names;
import io.dpsub.sql.text.Token.Kind;
import org.jspecify.annotations.Nullable;

/** Walks over the significant tokens of a text of several statements, keeping only one. */
final class StatementTokens {
  private final String sql;
  private final Lexer lexer;
  private final boolean standardStrings;
  private @Nullable Kind kind;
  private int markers;

  /** Starts at the first token. */
  StatementTokens(String sql, boolean standardStrings) {
    this.sql = sql;
    this.standardStrings = standardStrings;
    lexer = new Lexer(sql, true, standardStrings);
    advance();
  }

  void advance() {
    markers += kind == Kind.MARKER ? 1 : 0;
    do {
      kind = lexer.hasNext() ? lexer.next() : null;
    } while (kind != null && !kind.significant());
  }

  boolean atEndOfText() {
    return kind == null;
  }

  boolean atEndOfStatement() {
    return kind == null || is(";");
  }

  boolean is(Kind wanted) {
    return kind == wanted;
  }

  /** Whether the token is this word, in any letter case, or this symbol. */
  boolean is(String text) {
    return kind != null
        && lexer.end() - lexer.start() == text.length()
        && sql.regionMatches(true, lexer.start(), text, 0, text.length());
  }

  /** Moves past the token if it is this one. */
  boolean accept(String text) {
    boolean found = is(text);
    if (found) {
      advance();
    }
    return found;
  }

  String text() {
    return lexer.text();
  }

  /** How many markers come before this token. */
  int markersPassed() {
    return markers;
  }

  /** The name that the token stands for, if it is one. */
  @Nullable String name() {
    if (kind == Kind.WORD) {
      return Names.fold(text());
    }
    return kind == Kind.QUOTED_NAME && sql.charAt(lexer.start()) == '"'
        ? Names.unquote(text())
        : null;
  }

  /** The value of a string without escapes; null for any other token. */
  @Nullable String string() {
    if (kind != Kind.STRING) {
      return null;
    }
    String text = text();
    if (text.charAt(0) == '$') {
      int tag = text.indexOf('$', 1) + 1;
      return text.substring(tag, text.length() - tag);
    }
    int quote = text.indexOf('\'');
    boolean escapes = quote > 0 || !standardStrings;
    if (quote > (Character.toLowerCase(text.charAt(0)) == 'e' ? 1 : 0)
        || (escapes && text.indexOf('\\') >= 0)) {
      return null;
    }
    return text.substring(quote + 1, text.length() - 1).replace("''", "'");
  }
}
