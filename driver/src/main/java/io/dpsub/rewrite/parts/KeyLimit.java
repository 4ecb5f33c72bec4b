package io.dpsub.rewrite.parts;

import io.dpsub.rewrite.Derivation;
import io.dpsub.sql.facts.Page;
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

  private static final int MOST = 100_000;

  private static final String COUNTED =
      """
      SELECT CASE WHEN pg_catalog.boolin(pg_catalog.textout(CASE WHEN pg_catalog.row_number() OVER () \
      OPERATOR(pg_catalog.<=) %2$d THEN 't' ELSE '%3$s' END)) THEN %1$s.k END FROM (%%s) %1$s (k)"""
          .formatted(ALIAS, MOST, Page.TOO_MANY);

  private KeyLimit() {}

  /** Later steps may have moved or copied an array, so these cover each that has no LIMIT. */
  public static List<Edit> edits(Derivation text) {
    if (text.steps().stream().noneMatch(step -> step.shape().startsWith("array "))) {
      return List.of();
    }
    return text.statement().ownQueries().stream()
        .flatMap(query -> query.nodes().stream())
        .filter(node -> node.is(Expr.Form.ANY))
        .map(test -> test.arguments().get(1))
        .filter(Expr.Subquery.class::isInstance)
        .map(Expr.Subquery.class::cast)
        .filter(array -> array.use() == Expr.Use.ARRAY && array.query().cuts().isEmpty())
        .map(array -> counted(array.query().span()))
        .toList();
  }

  private static Edit counted(Span query) {
    return Sql.of(COUNTED, out -> out.copy(query)).replacing(query);
  }
}
