package io.dpsub.reread;

import io.dpsub.sql.text.Lexer;
import io.dpsub.sql.text.Names;
import io.dpsub.sql.text.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Tokens in a row, in which a pair of brackets with its content counts as one. */
record TokenRun(List<Piece> pieces) {
  private static final Piece NONE = new Piece("", null, null);

  /**
   * A token or a pair of brackets.
   *
   * @param symbol punctuation, or in lower case a word that can be a keyword here; otherwise empty
   * @param name what it means as an identifier
   */
  record Piece(String symbol, @Nullable String name, @Nullable TokenRun inside) {}

  /** Reads up to the end, or to a bracket that closes. */
  static TokenRun of(Lexer lexer) {
    List<Piece> pieces = new ArrayList<>();
    while (lexer.hasNext()) {
      Kind kind = lexer.next();
      String text = lexer.text();
      if (kind == Kind.PUNCTUATION) {
        if (")]".contains(text)) {
          break;
        }
        pieces.add(new Piece(text, null, "([".contains(text) ? of(lexer) : null));
      } else if (kind == Kind.WORD || kind == Kind.QUOTED_NAME) {
        String name = Names.parse(text);
        boolean label = new TokenRun(pieces).is(pieces.size() - 1, ".", "as");
        pieces.add(new Piece(kind == Kind.WORD && !label ? name : "", name, null));
      } else if (kind.significant()) {
        pieces.add(NONE);
      }
    }
    return new TokenRun(pieces);
  }

  int size() {
    return pieces.size();
  }

  /** Past either end there is a piece that is nothing. */
  Piece at(int index) {
    return index < 0 || index >= size() ? NONE : pieces.get(index);
  }

  boolean is(int index, String... symbols) {
    return List.of(symbols).contains(at(index).symbol());
  }

  /** What the brackets at this index hold; nothing if there are none. */
  TokenRun inside(int index) {
    TokenRun inside = at(index).inside();
    return inside == null ? new TokenRun(List.of()) : inside;
  }

  /** The first index from the start that passes; the size if none does. */
  int find(int start, IntPredicate wanted) {
    int index = start;
    while (index < size() && !wanted.test(index)) {
      index++;
    }
    return Math.min(index, size());
  }

  int find(int start, String... symbols) {
    return find(start, index -> is(index, symbols));
  }

  TokenRun between(int start, int end) {
    return new TokenRun(pieces.subList(Math.min(start, end), end));
  }

  TokenRun from(int start) {
    return between(start, size());
  }

  List<TokenRun> split(String separator) {
    List<TokenRun> parts = new ArrayList<>();
    int start = 0;
    while (start < size()) {
      int end = find(start, separator);
      parts.add(between(start, end));
      start = end + 1;
    }
    return parts;
  }
}
