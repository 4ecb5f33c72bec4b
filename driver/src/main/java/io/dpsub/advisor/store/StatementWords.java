package io.dpsub.advisor.store;

import io.dpsub.sql.text.Keywords;
import io.dpsub.sql.text.Lexer;
import io.dpsub.sql.text.Token;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * What a statement can be recognised by. An ORM's select lists all look alike, so of those only the
 * functions count.
 *
 * @param tables in the order of their first mention
 * @param words its other names, and the keywords that shape its answer
 */
public record StatementWords(List<String> tables, List<String> words) {
  public static final StatementWords NONE = new StatementWords(List.of(), List.of());

  private static final int MOST = 60;
  private static final Set<String> TELLING =
      Keywords.words(
          "distinct group order limit offset fetch union intersect except not or in having desc null");
  private static final Set<String> DULL =
      Keywords.words("by first next rows row nulls last recursive insert");
  private static final Set<String> ENDING_FROM =
      Keywords.words(
          "where group having order limit offset fetch union intersect except window for");

  private enum Clause {
    SELECT,
    FROM,
    OTHER
  }

  public StatementWords {
    tables = tables.stream().limit(MOST).toList();
    words = words.stream().limit(MOST).toList();
  }

  /** Of a text whose constants are masked. It may have been cut short. */
  public static StatementWords of(String shape) {
    List<Token> tokens =
        Lexer.tokens(shape, true).stream().filter(token -> token.kind().significant()).toList();
    Set<String> tables = new LinkedHashSet<>();
    Set<String> words = new LinkedHashSet<>();
    Set<String> labels = new HashSet<>();
    Deque<Clause> outer = new ArrayDeque<>();
    Clause clause = Clause.OTHER;
    boolean tableNext = false;
    for (int i = 0; i < tokens.size(); i++) {
      String text = tokens.get(i).text();
      String next = i + 1 < tokens.size() ? tokens.get(i + 1).text() : "";
      String before = i > 0 ? tokens.get(i - 1).text() : "";
      boolean name =
          tokens.get(i).kind() == Token.Kind.QUOTED_NAME
              || (tokens.get(i).kind() == Token.Kind.WORD && !Keywords.isReserved(text));
      if (text.equals("(")) {
        outer.push(clause);
        clause = tableNext || clause != Clause.FROM ? clause : Clause.OTHER;
      } else if (text.equals(")")) {
        clause = outer.isEmpty() ? clause : outer.pop();
      } else if (text.equals("select") || ENDING_FROM.contains(text)) {
        clause = text.equals("select") ? Clause.SELECT : Clause.OTHER;
        tableNext = false;
      } else if (text.equals("join")
          || text.equals("into")
          || (text.equals("from") && !before.equals("distinct") && !isInCall(tokens, i))) {
        clause = Clause.FROM;
        tableNext = true;
      } else if (text.equals(",")) {
        tableNext = clause == Clause.FROM;
      } else if (name && !next.equals(".")) {
        if (tableNext) {
          tables.add(text);
        } else if (next.equals("as") && clause == Clause.OTHER) {
          labels.add(text);
        } else if (clause == Clause.OTHER || next.equals("(")) {
          words.add(text);
        }
        tableNext = false;
      }
      if (TELLING.contains(text)) {
        words.add(text);
      }
    }
    tables.removeAll(labels);
    words.removeAll(DULL);
    return new StatementWords(List.copyOf(tables), List.copyOf(words));
  }

  /** As in {@code extract(year from day)}. */
  private static boolean isInCall(List<Token> tokens, int from) {
    return from > 1
        && tokens.get(from - 2).text().equals("(")
        && !tokens.get(from - 1).text().equals("select");
  }
}
