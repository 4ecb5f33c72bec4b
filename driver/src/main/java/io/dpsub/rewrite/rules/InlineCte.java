package io.dpsub.rewrite.rules;

import io.dpsub.rewrite.Resolved;
import io.dpsub.rewrite.Rule;
import io.dpsub.rewrite.Site;
import io.dpsub.rewrite.Sites;
import io.dpsub.rewrite.Unsound;
import io.dpsub.sql.bind.BoundCte;
import io.dpsub.sql.bind.Claim;
import io.dpsub.sql.text.Edit;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Gives each reader of a CTE its own copy, so that its filters and keys reach inside.
 *
 * <pre>
 * WITH s AS (...) SELECT ... FROM s x, s y
 * WITH s AS NOT MATERIALIZED (...) SELECT ... FROM s x, s y
 * </pre>
 *
 * <p>The copies must agree, so the body must be repeatable. A CTE with one reader is inlined
 * anyway, a recursive one cannot be, and what the text says itself stays.
 */
final class InlineCte implements Rule {
  @Override
  public String name() {
    return "inline-cte";
  }

  @Override
  public boolean opensWay() {
    return true;
  }

  @Override
  public void offer(Resolved resolved, Sites sites) {
    for (BoundCte cte : resolved.statement().undecidedCtes()) {
      if (resolved.statement().readers(cte).size() > 1) {
        sites.offer(
            cte.query(),
            resolved.variant(cte),
            step -> {
              Set<Claim> claims = new HashSet<>();
              Unsound.NOT_REPEATABLE.unless(
                  resolved.properties().claiming(claims).isRepeatable(cte.query()));
              return new Site(
                  step,
                  true,
                  List.of(Edit.suffixing(cte.syntax().as(), " NOT MATERIALIZED ")),
                  claims);
            });
      }
    }
  }
}
