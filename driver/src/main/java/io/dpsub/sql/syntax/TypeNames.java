package io.dpsub.sql.syntax;

import io.dpsub.sql.text.Keywords;
import io.dpsub.sql.text.Token.Kind;
import io.dpsub.sql.text.TokenCursor;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the name of a type, whose words must not be taken for columns. */
final class TypeNames {
  private static final Set<String> SECOND_WORDS = Keywords.words("precision varying");
  private static final Set<String> INTERVAL_FIELDS =
      Keywords.words("year month day hour minute second");

  private static final Map<String, String> KEYWORDS =
      Stream.of(
              """
      smallint=int2, int=int4, integer=int4, bigint=int8, real=float4, float=float8, \
      double precision=float8, decimal=numeric, dec=numeric, boolean=bool, bit varying=varbit, \
      char=bpchar, character=bpchar, nchar=bpchar, char varying=varchar, \
      character varying=varchar, nchar varying=varchar"""
                  .split(", "))
          .map(pair -> pair.split("=", 2))
          .collect(Collectors.toUnmodifiableMap(pair -> pair[0], pair -> pair[1]));

  private TypeNames() {}

  /** Returns its name in the catalog, with any schema, and {@code []} for an array. */
  static String read(TokenCursor tokens) {
    String keyword = tokens.word(1).equals(".") ? "" : tokens.word(0);
    StringBuilder name = new StringBuilder(part(tokens.name(), tokens));
    while (tokens.accept(".")) {
      name.append('.').append(part(tokens.label(), tokens));
    }
    keyword += SECOND_WORDS.contains(tokens.word(0)) ? " " + tokens.label() : "";
    if (modifiers(tokens).matches("1?\\d|2[0-4]") && keyword.equals("float")) {
      keyword = "real";
    }
    name = new StringBuilder(KEYWORDS.getOrDefault(keyword, name.toString()));
    name.append(tokens.accept("with", "time", "zone") ? "tz" : "");
    tokens.accept("without", "time", "zone");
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

  /** Dots and brackets keep the parts of a type apart, so none may have its own. */
  private static String part(String name, TokenCursor tokens) {
    if (name.contains(".") || name.contains("[]")) {
      throw tokens.unexpected();
    }
    return name;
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
    modifiers(tokens);
    return field;
  }

  private static String modifiers(TokenCursor tokens) {
    return tokens.is("(")
        ? String.join(",", tokens.parenthesized(() -> tokens.list(tokens::take)))
        : "";
  }
}
