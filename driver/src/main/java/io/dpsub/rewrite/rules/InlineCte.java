package io.dpsub.rewrite.rules;

import io.dpsub.rewrite.Rule;
import io.dpsub.rewrite.Site;
import io.dpsub.sql.bind.BoundCte;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.facts.Repeatability;
import io.dpsub.sql.text.Edit;
import java.util.ArrayList;
import java.util.List;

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
  public List<Site> sites(BoundStatement statement) {
    List<Site> sites = new ArrayList<>();
    for (BoundCte cte : statement.undecidedCtes()) {
      if (statement.readers(cte).size() > 1) {
        Edit edit = Edit.suffixing(cte.syntax().as(), " NOT MATERIALIZED ");
        Repeatability.of(statement, cte.query())
            .ifPresent(claims -> sites.add(new Site(true, edit, claims)));
      }
    }
    return sites;
  }
}
