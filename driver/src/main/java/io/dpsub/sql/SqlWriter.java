package io.dpsub.sql;

import io.dpsub.plan.JoinTree;
import io.dpsub.sql.text.Lexer;
import io.dpsub.sql.text.RewrittenSql;
import io.dpsub.sql.text.Span;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;

/** Splices one rewritten statement, and follows its parameter markers as they move. */
final class SqlWriter {
  private final String body;
  private final int[] markers;
  private final NavigableMap<Integer, Edit> edits;
  private final Map<Integer, JoinTree> joins;
  private final StringBuilder out;
  private final List<Integer> parameterOrder = new ArrayList<>();
  private int aliases;

  SqlWriter(
      String body, int[] markers, NavigableMap<Integer, Edit> edits, Map<Integer, JoinTree> joins) {
    this.body = body;
    this.markers = markers;
    this.edits = edits;
    this.joins = joins;
    out = new StringBuilder(body.length() + body.length() / 2);
  }

  JoinTree joins(int blockId) {
    return Objects.requireNonNull(joins.get(blockId), "a block was given no order");
  }

  String freshAlias() {
    return StatementBuilder.FILTER_NAME + ++aliases;
  }

  SqlWriter text(String text) {
    if (!text.isEmpty()) {
      separateFrom(text, 0);
    }
    out.append(text);
    return this;
  }

  /** Copies the original text, with the edits that start inside the span. */
  SqlWriter copy(Span span) {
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

  SqlWriter verbatim(Span span) {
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

  RewrittenSql result() {
    if (parameterOrder.size() != markers.length
        || new HashSet<>(parameterOrder).size() != markers.length) {
      throw new IllegalStateException("a parameter was lost or repeated");
    }
    return new RewrittenSql(out.toString(), List.copyOf(parameterOrder));
  }
}
