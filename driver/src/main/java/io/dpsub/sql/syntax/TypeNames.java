package io.dpsub.sql.syntax;

import io.dpsub.sql.text.Keywords;
import io.dpsub.sql.text.Token.Kind;
import io.dpsub.sql.text.TokenCursor;
import java.util.Set;

/** Reads the name of a type, whose words must not be taken for columns. */
final class TypeNames {
  private static final Set<String> SECOND_WORDS = Keywords.words("precision varying");
  private static final Set<String> INTERVAL_FIELDS =
      Keywords.words("year month day hour minute second");

  private TypeNames() {}

  /** Returns the first word, with the schema if there is one, and {@code []} for an array. */
  static String read(TokenCursor tokens) {
    StringBuilder name = new StringBuilder(tokens.name());
    while (tokens.accept(".")) {
      name.append('.').append(tokens.label());
    }
    tokens.acceptAny(SECOND_WORDS);
    skipModifiers(tokens);
    if (!tokens.accept("with", "time", "zone")) {
      tokens.accept("without", "time", "zone");
    }
    if ("interval".contentEquals(name)) {
      intervalFields(tokens);
    }
    if (tokens.accept("array") || tokens.is("[")) {
      name.append("[]");
    }
    while (tokens.accept("[")) {
      if (tokens.kind(0) == Kind.NUMBER) {
        tokens.take();
      }
      tokens.expect("]");
    }
    return name.toString();
  }

  /** Whether a type comes next with a string after it, as in {@code date '2020-01-01'}. */
  static boolean atTypedLiteral(TokenCursor tokens) {
    int next = tokens.word(1).equals(".") ? 3 : SECOND_WORDS.contains(tokens.word(1)) ? 2 : 1;
    if (tokens.word(next).equals("(")) {
      next = tokens.closer(next) + 1;
    }
    if (tokens.word(next + 1).equals("time") && tokens.word(next).startsWith("with")) {
      next += 3;
    }
    return tokens.isName(0) && tokens.kind(next) == Kind.STRING;
  }

  /** Reads {@code DAY} or {@code DAY TO SECOND(3)}, and returns the first field or nothing. */
  static String intervalFields(TokenCursor tokens) {
    String field = tokens.word(0);
    if (!tokens.acceptAny(INTERVAL_FIELDS)) {
      return "";
    }
    if (tokens.accept("to")) {
      tokens.take();
    }
    skipModifiers(tokens);
    return field;
  }

  private static void skipModifiers(TokenCursor tokens) {
    if (tokens.is("(")) {
      tokens.parenthesized(() -> tokens.list(tokens::take));
    }
  }
}
