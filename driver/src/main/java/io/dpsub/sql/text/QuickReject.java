package io.dpsub.sql.text;

import org.jspecify.annotations.Nullable;

/** Rules out most statements in one pass over their characters, without allocating. */
public final class QuickReject {
  private QuickReject() {}

  public static @Nullable Reason reason(String sql, int minTables) {
    int start = skipBlanks(sql, 0);
    if (afterExplainDpsub(sql) > 0) {
      return null;
    }
    if (!sql.startsWith("(", start)
        && !isWord(sql, start, "select")
        && !isWord(sql, start, "with")
        && !isWord(sql, start, "values")) {
      return Reason.NOT_A_QUERY;
    }
    if (sql.length() > Limits.LENGTH) {
      return Reason.TOO_LONG;
    }
    return mayJoin(sql, start, minTables) ? null : Reason.TOO_FEW_TABLES;
  }

  /** The offset just past a leading EXPLAIN DPSUB, or 0. */
  static int afterExplainDpsub(String sql) {
    int first = skipBlanks(sql, 0);
    if (!isWord(sql, first, "explain")) {
      return 0;
    }
    int second = skipBlanks(sql, first + "explain".length());
    return isWord(sql, second, "dpsub") ? second + "dpsub".length() : 0;
  }

  /** Each further table needs a comma, a JOIN or a subquery somewhere after the first FROM. */
  private static boolean mayJoin(String sql, int start, int minTables) {
    int tables = 0;
    for (int i = start; i < sql.length() && tables < minTables; i++) {
      char c = sql.charAt(i);
      int letter = c | 0x20;
      if (tables == 0) {
        tables = letter == 'f' && isWord(sql, i, "from") ? 1 : 0;
      } else if (c == ','
          || (letter == 'j' && isWord(sql, i, "join"))
          || (letter == 's' && isWord(sql, i, "select"))) {
        tables++;
      }
    }
    return tables >= minTables;
  }

  private static int skipBlanks(String sql, int offset) {
    int i = offset;
    while (i >= 0 && i < sql.length()) {
      if (Lexer.isSpace(sql.charAt(i))) {
        i++;
      } else if (Lexer.startsComment(sql, i)) {
        i = Lexer.commentEnd(sql, i);
      } else {
        return i;
      }
    }
    return sql.length();
  }

  private static boolean isWord(String sql, int offset, String word) {
    int end = offset + word.length();
    if (end > sql.length()) {
      return false;
    }
    for (int i = 0; i < word.length(); i++) {
      if ((sql.charAt(offset + i) | 0x20) != word.charAt(i)) {
        return false;
      }
    }
    return end == sql.length() || !Lexer.continuesName(sql.charAt(end));
  }
}
