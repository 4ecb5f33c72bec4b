package io.dpsub.sql.text;

import io.dpsub.sql.text.Token.Kind;
import java.util.ArrayList;
import java.util.List;

/** Splits a text of several statements. */
public final class Script {
  private Script() {}

  /**
   * The statements between top-level semicolons, trimmed and with their comments. A piece that
   * holds only comments is no statement.
   */
  public static List<String> statements(String script) {
    List<String> statements = new ArrayList<>();
    Lexer lexer = new Lexer(script, true, true);
    int start = 0;
    int depth = 0;
    boolean empty = true;
    while (lexer.hasNext()) {
      Kind kind = lexer.next();
      char symbol = kind == Kind.PUNCTUATION ? script.charAt(lexer.start()) : ' ';
      if (symbol == ';' && depth <= 0) {
        if (!empty) {
          statements.add(script.substring(start, lexer.start()).trim());
        }
        start = lexer.end();
        depth = 0;
        empty = true;
      } else {
        depth += symbol == '(' ? 1 : symbol == ')' ? -1 : 0;
        empty &= !kind.significant();
      }
    }
    if (!empty) {
      statements.add(script.substring(start).trim());
    }
    return statements;
  }
}
