package io.dpsub.rewrite.parts;

import io.dpsub.sql.text.Edit;
import io.dpsub.sql.text.Names;
import io.dpsub.sql.text.Span;
import io.dpsub.sql.text.SqlWriter;
import java.util.List;
import java.util.function.Consumer;

/** A piece of a rewritten statement. What the user wrote is only ever copied into it. */
public interface Sql extends Consumer<SqlWriter> {
  /** The template is ours, and has a {@code %s} for each part. */
  static Sql of(String template, Sql... parts) {
    String[] between = template.split("%s", -1);
    return out -> {
      for (int i = 0; i < parts.length; i++) {
        parts[i].accept(out.text(between[i]));
      }
      out.text(between[parts.length]);
    };
  }

  /** Text that is SQL already. */
  static Sql text(String sql) {
    return out -> out.text(sql);
  }

  static Sql name(String name) {
    return text(Names.quote(name));
  }

  static Sql column(String relation, String column) {
    return text(Names.quote(relation) + "." + Names.quote(column));
  }

  /** A span of the statement, as it was written. */
  static Sql copy(Span span) {
    return out -> out.verbatim(span);
  }

  static Sql copy(Span span, List<Edit> edits) {
    return out -> out.copy(span, edits);
  }

  static Sql joined(String separator, List<Sql> parts) {
    return out -> {
      for (int i = 0; i < parts.size(); i++) {
        parts.get(i).accept(i == 0 ? out : out.text(separator));
      }
    };
  }

  static Sql list(List<Sql> parts) {
    return joined(", ", parts);
  }

  static Sql and(List<Sql> conjuncts) {
    return conjuncts.isEmpty() ? text("true") : joined(" AND ", conjuncts);
  }

  /** A WHERE clause after a space, or nothing. */
  static Sql where(List<Sql> conjuncts) {
    return conjuncts.isEmpty() ? text("") : of(" WHERE %s", and(conjuncts));
  }

  default Edit replacing(Span span) {
    return new Edit(span, this);
  }
}
