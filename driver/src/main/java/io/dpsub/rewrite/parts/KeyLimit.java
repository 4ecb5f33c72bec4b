package io.dpsub.rewrite.parts;

import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.facts.GiveUp;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.text.Edit;
import io.dpsub.sql.text.Span;
import java.util.List;

/**
 * Bounds the {@linkplain KeyArray arrays of keys} for local tables. The server keeps an array in
 * memory whatever its size, so with one key too many the form gives up, and the original runs.
 */
public final class KeyLimit {
  /** The alias of the level that is put around an array's query. */
  public static final String ALIAS = "dpsub_row_keys";

  /** Marks an array that is to be bounded. Every later step keeps a query's labels. */
  static final String LABEL = "dpsub_key";

  private static final int MOST = 100_000;
  private static final String COUNTED =
      "SELECT CASE WHEN %2$s THEN %1$s.k END FROM (%%s) %1$s (k)"
          .formatted(
              ALIAS,
              GiveUp.unless("pg_catalog.row_number() OVER () OPERATOR(pg_catalog.<=) " + MOST));

  private KeyLimit() {}

  /** For the finished text, since later steps may move or copy an array. */
  public static List<Edit> edits(BoundStatement statement) {
    return statement.ownQueries().stream()
        .filter(query -> query.place().use() == Expr.Use.ARRAY)
        .filter(query -> query.columns().names().equals(List.of(LABEL)))
        .map(query -> counted(query.span()))
        .toList();
  }

  private static Edit counted(Span query) {
    return Sql.of(COUNTED, out -> out.copy(query)).replacing(query);
  }
}
