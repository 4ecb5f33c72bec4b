package io.dpsub.rewrite.rules;

import io.dpsub.rewrite.Resolved;
import io.dpsub.rewrite.Rule;
import io.dpsub.rewrite.Site;
import io.dpsub.rewrite.Sites;
import io.dpsub.sql.bind.BoundCte;
import io.dpsub.sql.bind.BoundQuery;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.text.Edit;
import java.util.List;
import java.util.Set;

/**
 * Computes a CTE once, where the server would put it in its reader's place and perhaps in a loop.
 *
 * <pre>
 * WITH s AS (...) SELECT ... FROM a JOIN s ON ...
 * WITH s AS MATERIALIZED (...) SELECT ... FROM a JOIN s ON ...
 * </pre>
 *
 * <p>The rows are always the same. The reader's filters no longer reach inside, so the body may
 * raise an error on a row that the original never evaluates; the original then runs.
 */
final class MaterializeCte implements Rule {
  @Override
  public String name() {
    return "materialize-cte";
  }

  @Override
  public void offer(Resolved resolved, Sites sites) {
    for (BoundCte cte : resolved.statement().undecidedCtes()) {
      if (resolved.statement().readers(cte).size() == 1) {
        List<Edit> edits = List.of(Edit.suffixing(cte.syntax().as(), " MATERIALIZED "));
        sites.offer(
            cte.query(),
            resolved.variant(cte),
            step -> new Site(step, narrows(cte.query()), edits, Set.of()));
      }
    }
  }

  /** A whole table gains nothing from being copied first. */
  private static boolean narrows(BoundQuery body) {
    return !(body instanceof BoundSelect select
        && select.mergeable()
        && select.where().isEmpty()
        && select.fromItems().size() < 2);
  }
}
