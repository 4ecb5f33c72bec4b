package io.dpsub.sql.text;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/** Splices one rewritten statement, and follows its pieces and parameter markers as they move. */
public final class SqlWriter {
  private final String body;
  private final int[] markers;
  private final StringBuilder out;
  private final List<Integer> parameterOrder = new ArrayList<>();

  /** By where they start in the new text, the spans of the old one that were copied. */
  private final NavigableMap<Integer, Span> copies = new TreeMap<>();

  private final Set<Edit> underway = Collections.newSetFromMap(new IdentityHashMap<>());
  private NavigableMap<Integer, List<Edit>> edits = new TreeMap<>();
  private int aliases;

  public SqlWriter(StatementText text) {
    body = text.body();
    markers = text.markers();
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

  /** Copies a span under these edits alone. Of two that start together, the longer goes first. */
  public SqlWriter copy(Span span, List<Edit> changes) {
    NavigableMap<Integer, List<Edit>> outer = edits;
    edits = new TreeMap<>();
    changes.stream()
        .sorted(Comparator.comparingInt(edit -> -edit.span().end()))
        .forEach(
            edit ->
                edits.computeIfAbsent(edit.span().start(), start -> new ArrayList<>(1)).add(edit));
    copy(span);
    edits = outer;
    return this;
  }

  /** Copies a span under the edits in force that lie inside it. */
  public SqlWriter copy(Span span) {
    int next = span.start();
    for (var entry = edits.ceilingEntry(next);
        entry != null && entry.getKey() < span.end();
        entry = edits.ceilingEntry(Math.max(next, entry.getKey() + 1))) {
      for (Edit edit : entry.getValue()) {
        if (edit.span().end() <= span.end() && underway.add(edit)) {
          verbatim(new Span(next, entry.getKey()));
          edit.replacement().accept(this);
          underway.remove(edit);
          next = edit.span().end();
          break;
        }
      }
    }
    return verbatim(new Span(next, span.end()));
  }

  public SqlWriter verbatim(Span span) {
    if (span.start() == span.end()) {
      return this;
    }
    separateFrom(body, span.start());
    copies.put(out.length(), span);
    out.append(body, span.start(), span.end());
    int found = Arrays.binarySearch(markers, span.start());
    for (int i = found < 0 ? -found - 1 : found;
        i < markers.length && markers[i] < span.end();
        i++) {
      parameterOrder.add(i);
    }
    return this;
  }

  /** Keeps two pieces from being read as one word, one quoted name, or U&"...". */
  private void separateFrom(String next, int offset) {
    char last = out.isEmpty() ? ' ' : out.charAt(out.length() - 1);
    char first = next.charAt(offset);
    if (first == '"'
        ? last == '"' || last == '&'
        : (isWordy(last) || last == '*') && isWordy(first)) {
      out.append(' ');
    }
  }

  private static boolean isWordy(char c) {
    return Lexer.continuesName(c) || c == '?';
  }

  /** Where in the old text a character of the new one was; -1 if it is no copy. */
  public int oldOffset(int offset) {
    Map.Entry<Integer, Span> copy = copies.floorEntry(offset);
    int old = copy == null ? -1 : copy.getValue().start() + offset - copy.getKey();
    return copy != null && old < copy.getValue().end() ? old : -1;
  }

  public RewrittenSql result() {
    return new RewrittenSql(out.toString(), List.copyOf(parameterOrder));
  }
}
