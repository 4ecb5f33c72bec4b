package io.dpsub.sql.text;

import java.util.function.Consumer;

/** New text for a span. It may copy spans, and the other edits inside those apply in turn. */
public record Edit(Span span, Consumer<SqlWriter> replacement) {
  public static Edit replacing(Span span, String text) {
    return new Edit(span, out -> out.text(text));
  }

  public static Edit prefixing(Span span, String prefix) {
    return new Edit(span, out -> out.text(prefix).verbatim(span));
  }

  /** The other edits inside the span still apply. */
  public static Edit suffixing(Span span, String suffix) {
    return new Edit(span, out -> out.copy(span).text(suffix));
  }
}
