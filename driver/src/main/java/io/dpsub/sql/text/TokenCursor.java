package io.dpsub.sql.text;

import io.dpsub.sql.text.Token.Kind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** A parser's position in the significant tokens of a text. */
public final class TokenCursor {
  private static final int FIRST_CAPACITY = 256;

  private final String sql;
  private final boolean commentAfterSemicolon;
  private final Map<String, String> spellings = new HashMap<>();
  private Kind[] kinds = new Kind[FIRST_CAPACITY];
  private String[] words = new String[FIRST_CAPACITY];
  private int[] starts = new int[FIRST_CAPACITY];
  private int[] ends = new int[FIRST_CAPACITY];
  private int[] closers = new int[FIRST_CAPACITY];
  private int count;
  private int position;
  private int depth;

  public TokenCursor(StatementText text) {
    sql = text.body();
    commentAfterSemicolon = text.hasCommentAfterSemicolon();
    if (sql.length() > Limits.LENGTH) {
      throw new Refusal(Reason.TOO_LONG);
    }
    Lexer lexer = text.lexer();
    Deque<Integer> open = new ArrayDeque<>();
    while (lexer.hasNext()) {
      Kind kind = lexer.next();
      if (kind.significant()) {
        add(kind, lexer);
        matchParenthesis(open);
      }
    }
  }

  public boolean atEnd() {
    return position >= count;
  }

  public Kind kind(int ahead) {
    return position + ahead < count ? kinds[position + ahead] : Kind.INVALID;
  }

  /** A keyword in lower case, an operator or punctuation; empty for any other token. */
  public String word(int ahead) {
    return position + ahead < count ? words[position + ahead] : "";
  }

  /** How far ahead the parenthesis that is this far ahead closes. */
  public int closer(int ahead) {
    return closers[position + ahead] - position;
  }

  public boolean is(String word) {
    return word(0).equals(word);
  }

  public boolean isName(int ahead) {
    return kind(ahead) == Kind.QUOTED_NAME
        || (kind(ahead) == Kind.WORD && !Keywords.isReserved(word(ahead)));
  }

  /** Moves past these words if all of them come next. */
  public boolean accept(String... sequence) {
    for (int i = 0; i < sequence.length; i++) {
      if (!word(i).equals(sequence[i])) {
        return false;
      }
    }
    position += sequence.length;
    return true;
  }

  public boolean acceptAny(Set<String> choices) {
    return choices.contains(word(0)) && accept(word(0));
  }

  public void expect(String... sequence) {
    if (!accept(sequence)) {
      throw unexpected();
    }
  }

  /** Moves past the next token, and returns it as written. */
  public String take() {
    if (atEnd()) {
      throw unexpected();
    }
    position++;
    return sql.substring(starts[position - 1], ends[position - 1]);
  }

  /** Moves past the next token, or past all that it puts in parentheses. */
  public void skip() {
    position += is("(") ? closer(0) + 1 : 1;
  }

  /** Only semicolons may be left. To pgjdbc even a comment after one is a further statement. */
  public void expectEnd() {
    boolean closed = false;
    while (accept(";")) {
      closed = true;
    }
    if (!atEnd() || commentAfterSemicolon) {
      throw closed ? new Refusal(Reason.SEVERAL_STATEMENTS) : unexpected();
    }
  }

  /** A name where reserved words are not allowed. */
  public String name() {
    if (!isName(0)) {
      throw unexpected();
    }
    return label();
  }

  /** A name after a dot or AS, where any word will do. */
  public String label() {
    if (kind(0) == Kind.WORD) {
      return words[position++];
    }
    if (kind(0) != Kind.QUOTED_NAME || sql.charAt(starts[position]) != '"') {
      throw unexpected();
    }
    return Names.unquote(take());
  }

  /** One or more items between commas. */
  public <T> List<T> list(Supplier<T> item) {
    List<T> items = new ArrayList<>();
    do {
      items.add(item.get());
    } while (accept(","));
    return items;
  }

  public <T> T parenthesized(Supplier<T> content) {
    expect("(");
    T result = content.get();
    expect(")");
    return result;
  }

  /** Counts a level of recursion, so that no text can overflow the stack. */
  public void descend() {
    if (++depth > Limits.NESTING) {
      throw new Refusal(Reason.TOO_DEEP);
    }
  }

  public void ascend() {
    depth--;
  }

  public int offset() {
    return atEnd() ? sql.length() : starts[position];
  }

  /** From an earlier {@link #offset} to the end of the last token taken. */
  public Span since(int start) {
    return new Span(start, ends[position - 1]);
  }

  public Refusal unexpected() {
    String found =
        atEnd() ? "the end" : word(0).isEmpty() ? "character " + (offset() + 1) : word(0);
    return new Refusal(Reason.NOT_UNDERSTOOD, "at " + found);
  }

  private void add(Kind kind, Lexer lexer) {
    if (count == Limits.TOKENS) {
      throw new Refusal(Reason.TOO_LONG);
    }
    if (count == kinds.length) {
      kinds = Arrays.copyOf(kinds, count * 2);
      words = Arrays.copyOf(words, count * 2);
      starts = Arrays.copyOf(starts, count * 2);
      ends = Arrays.copyOf(ends, count * 2);
      closers = Arrays.copyOf(closers, count * 2);
    }
    kinds[count] = runsIntoPrevious(kind, lexer.start()) ? Kind.INVALID : kind;
    words[count] =
        switch (kinds[count]) {
          case WORD, OPERATOR, PUNCTUATION -> spellings.computeIfAbsent(lexer.text(), Names::fold);
          default -> "";
        };
    starts[count] = lexer.start();
    ends[count] = lexer.end();
    count++;
  }

  /** The server may reject "1AND" or "AND?", and a rewrite must not mend them with a space. */
  private boolean runsIntoPrevious(Kind kind, int start) {
    if (count == 0 || ends[count - 1] != start) {
      return false;
    }
    Kind previous = kinds[count - 1];
    return kind == Kind.WORD
        ? previous == Kind.NUMBER || previous == Kind.MARKER
        : kind == Kind.MARKER && previous == Kind.WORD;
  }

  private void matchParenthesis(Deque<Integer> open) {
    int last = count - 1;
    if (words[last].equals("(")) {
      open.push(last);
      closers[last] = last;
      if (open.size() > Limits.NESTING) {
        throw new Refusal(Reason.TOO_DEEP);
      }
    } else if (words[last].equals(")") && !open.isEmpty()) {
      closers[open.pop()] = last;
    }
  }
}
