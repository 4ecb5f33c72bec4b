package io.dpsub.sql;

import io.dpsub.sql.text.Span;
import java.util.function.Consumer;

/** New text for a span. It may copy spans that start later, and their edits apply in turn. */
record Edit(Span span, Consumer<SqlWriter> replacement) {
  static Edit replacing(Span span, String text) {
    return new Edit(span, out -> out.text(text));
  }

  static Edit prefixing(Span span, String prefix) {
    return new Edit(span, out -> out.text(prefix).verbatim(span));
  }
}
