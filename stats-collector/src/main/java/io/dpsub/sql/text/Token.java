package io.dpsub.sql.text;

/** A piece of SQL text, and its offset. */
public record Token(Kind kind, String text, int start) {
  /** What a token is. */
  public enum Kind {
    WHITESPACE,
    COMMENT,
    /** A keyword or an unquoted name. */
    WORD,
    QUOTED_NAME,
    STRING,
    NUMBER,
    /** JDBC's {@code ?}. */
    MARKER,
    /** The server's {@code $1}. */
    NUMBERED_MARKER,
    OPERATOR,
    /** Brackets, comma, dot, semicolon, colon, {@code ::} and {@code :=}. */
    PUNCTUATION,
    /** A stray character, or a string, name or comment that never ends. */
    INVALID;

    public boolean significant() {
      return this != WHITESPACE && this != COMMENT;
    }
  }
}
