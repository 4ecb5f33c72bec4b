package io.dpsub.rewrite.parts;

import io.dpsub.rewrite.Resolved;
import io.dpsub.rewrite.Rule;
import io.dpsub.rewrite.Sites;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.FromNode;
import io.dpsub.sql.syntax.Expr;
import java.util.function.Consumer;

/** A rule that rewrites one SELECT at a time. */
public abstract class BlockRule implements Rule {
  /** Offers the places in one SELECT where the rule may apply. */
  protected abstract void offerSites(BoundStatement statement, BoundSelect select, Offer offer);

  /** Takes the writing of each site in one SELECT, under the name of what it acts on. */
  public record Offer(Resolved resolved, BoundSelect select, Sites sites) {
    public void site(String variant, Consumer<BlockEdit> writing) {
      sites.offer(select, variant, step -> BlockEdit.site(step, resolved, select, writing));
    }

    /** For one of the block's relations. */
    public void site(String variant, FromNode relation, Consumer<BlockEdit> writing) {
      site(variant + " r" + relation.items().get(0).index(), writing);
    }

    /** For a condition in ON or WHERE. */
    public void site(String variant, Expr condition, Consumer<BlockEdit> writing) {
      site(
          variant + " c" + select.filterTerms().indexOf(condition.junctionTerms().get(0)), writing);
    }
  }

  @Override
  public final void offer(Resolved resolved, Sites sites) {
    for (BoundSelect select : resolved.statement().ownSelects()) {
      if (sites.wants(select) && !select.fromItems().isEmpty()) {
        offerSites(resolved.statement(), select, new Offer(resolved, select, sites));
      }
    }
  }
}
