package io.dpsub.sql.text;

import io.dpsub.stats.RelationName;

/** Names as the server stores them, from names as statements spell them, and back. */
public final class Names {
  private static final int LONGEST_IN_BYTES = 63;

  private Names() {}

  /** The server folds only ASCII letters in a UTF-8 database. */
  public static String fold(String word) {
    char[] letters = word.toCharArray();
    for (int i = 0; i < letters.length; i++) {
      letters[i] = letters[i] < 128 ? Character.toLowerCase(letters[i]) : letters[i];
    }
    return truncate(new String(letters));
  }

  /** The name that one identifier stands for, quoted or not. */
  public static String parse(String identifier) {
    boolean quoted =
        identifier.length() > 1 && identifier.startsWith("\"") && identifier.endsWith("\"");
    return quoted ? unquote(identifier) : fold(identifier);
  }

  public static String unquote(String quoted) {
    return truncate(quoted.substring(1, quoted.length() - 1).replace("\"\"", "\""));
  }

  public static String quote(String name) {
    boolean plain = !name.isEmpty() && !Keywords.isReserved(name);
    for (int i = 0; plain && i < name.length(); i++) {
      char c = name.charAt(i);
      plain = (c >= 'a' && c <= 'z') || c == '_' || (i > 0 && c >= '0' && c <= '9');
    }
    return plain ? name : alwaysQuote(name);
  }

  public static String alwaysQuote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  public static String quote(RelationName name) {
    String schema = name.schema();
    return (schema == null ? "" : quote(schema) + ".") + quote(name.name());
  }

  private static String truncate(String name) {
    if (name.length() * 3 <= LONGEST_IN_BYTES) {
      return name;
    }
    int bytes = 0;
    for (int i = 0; i < name.length(); i = name.offsetByCodePoints(i, 1)) {
      int c = name.codePointAt(i);
      bytes += c < 0x80 ? 1 : c < 0x800 ? 2 : c < 0x10000 ? 3 : 4;
      if (bytes > LONGEST_IN_BYTES) {
        return name.substring(0, i);
      }
    }
    return name;
  }
}
