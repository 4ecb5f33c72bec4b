package io.dpsub.rewrite.rules;

import io.dpsub.rewrite.Rule;
import io.dpsub.rewrite.Site;
import io.dpsub.sql.bind.BoundCte;
import io.dpsub.sql.bind.BoundQuery;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.text.Edit;
import java.util.ArrayList;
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
  public List<Site> sites(BoundStatement statement) {
    List<Site> sites = new ArrayList<>();
    for (BoundCte cte : statement.undecidedCtes()) {
      if (statement.readers(cte).size() == 1) {
        Edit edit = Edit.suffixing(cte.syntax().as(), " MATERIALIZED ");
        sites.add(new Site(narrows(cte.query()), edit, Set.of()));
      }
    }
    return sites;
  }

  /** A whole table gains nothing from being copied first. */
  private static boolean narrows(BoundQuery body) {
    return !(body instanceof BoundSelect select
        && select.mergeable()
        && select.where().isEmpty()
        && select.fromItems().size() < 2);
  }
}
