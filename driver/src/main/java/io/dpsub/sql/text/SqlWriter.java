package io.dpsub.sql.text;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Splices one rewritten statement, and follows its parameter markers as they move. */
public final class SqlWriter {
  private final String body;
  private final int[] markers;
  private final NavigableMap<Integer, Edit> edits = new TreeMap<>();
  private final StringBuilder out;
  private final List<Integer> parameterOrder = new ArrayList<>();
  private int aliases;

  /** No two of the edits may start at the same place. */
  public SqlWriter(StatementText text, List<Edit> changes) {
    body = text.body();
    markers = text.markers();
    for (Edit edit : changes) {
      if (edits.put(edit.span().start(), edit) != null) {
        throw new IllegalStateException("two edits start at the same place");
      }
    }
    out = new StringBuilder(body.length() + body.length() / 2);
  }

  /** A name that this writer has not given before. */
  public String freshName(String stem) {
    return stem + ++aliases;
  }

  public SqlWriter text(String text) {
    if (!text.isEmpty()) {
      separateFrom(text, 0);
    }
    out.append(text);
    return this;
  }

  /** Copies the original text, with the edits that start inside the span. */
  public SqlWriter copy(Span span) {
    int next = span.start();
    for (var entry = edits.ceilingEntry(next);
        entry != null && entry.getKey() < span.end();
        entry = edits.ceilingEntry(next)) {
      verbatim(new Span(next, entry.getKey()));
      entry.getValue().replacement().accept(this);
      next = entry.getValue().span().end();
    }
    return verbatim(new Span(next, span.end()));
  }

  public SqlWriter verbatim(Span span) {
    if (span.start() < span.end()) {
      separateFrom(body, span.start());
    }
    out.append(body, span.start(), span.end());
    int found = Arrays.binarySearch(markers, span.start());
    for (int i = found < 0 ? -found - 1 : found;
        i < markers.length && markers[i] < span.end();
        i++) {
      parameterOrder.add(i);
    }
    return this;
  }

  /** Keeps two words apart that the original text had a bracket or a star between. */
  private void separateFrom(String next, int offset) {
    char last = out.isEmpty() ? ' ' : out.charAt(out.length() - 1);
    if ((isWordy(last) || last == '*') && isWordy(next.charAt(offset))) {
      out.append(' ');
    }
  }

  private static boolean isWordy(char c) {
    return Lexer.continuesName(c) || c == '?';
  }

  /** A marker may have been copied, but none may be lost. */
  public RewrittenSql result() {
    if (new HashSet<>(parameterOrder).size() != markers.length) {
      throw new IllegalStateException("a parameter was lost");
    }
    return new RewrittenSql(out.toString(), List.copyOf(parameterOrder));
  }
}
