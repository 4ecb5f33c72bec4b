package io.dpsub.sql.text;

import org.jspecify.annotations.Nullable;

/** Rules out most statements in one pass over their characters, without allocating. */
public final class QuickReject {
  private QuickReject() {}

  public static @Nullable Reason reason(String sql) {
    int start = skipBlanks(sql, 0);
    int query = start;
    if (isWord(sql, start, "insert") || isWord(sql, start, "create")) {
      query = find(sql, start, "select");
    } else if (!sql.startsWith("(", start)
        && !isWord(sql, start, "select")
        && !isWord(sql, start, "with")
        && !isWord(sql, start, "values")) {
      return afterExplainDpsub(sql) > 0 ? null : Reason.NOT_A_QUERY;
    }
    if (query < 0) {
      return Reason.NOT_A_QUERY;
    }
    if (sql.length() > Limits.LENGTH) {
      return Reason.TOO_LONG;
    }
    return find(sql, query, "from") < 0 ? Reason.TOO_FEW_TABLES : null;
  }

  /** Whether this word, in lower case, is the first. */
  public static boolean startsWith(String sql, String word) {
    return afterWord(sql, 0, word) > 0;
  }

  /** The offset just past a leading EXPLAIN DPSUB and any ALL, or 0. */
  static int afterExplainDpsub(String sql) {
    int explain = afterWord(sql, 0, "explain");
    int dpsub = explain == 0 ? 0 : afterWord(sql, explain, "dpsub");
    return dpsub == 0 ? 0 : Math.max(dpsub, afterWord(sql, dpsub, "all"));
  }

  /**
   * A second table needs a comma, a JOIN or another FROM somewhere after the first FROM. A
   * projection may serve a single one that is aggregated.
   */
  static boolean mayJoin(String sql) {
    int from = find(sql, 0, "from");
    return from >= 0
        && (sql.indexOf(',', from) >= 0
            || find(sql, from, "join") >= 0
            || find(sql, from + 1, "from") >= 0
            || find(sql, 0, "count") >= 0
            || find(sql, 0, "sum") >= 0
            || find(sql, 0, "avg") >= 0
            || find(sql, from, "group") >= 0);
  }

  private static int afterWord(String sql, int offset, String word) {
    int start = skipBlanks(sql, offset);
    return isWord(sql, start, word) ? start + word.length() : 0;
  }

  /** Where the word may stand, were it in a string or at the end of a name; or -1. */
  private static int find(String sql, int start, String word) {
    char first = word.charAt(0);
    for (int i = start; i < sql.length(); i++) {
      if ((sql.charAt(i) | 0x20) == first && isWord(sql, i, word)) {
        return i;
      }
    }
    return -1;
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
