package io.dpsub.rewrite.rules;

import io.dpsub.rewrite.Resolved;
import io.dpsub.rewrite.Step;
import io.dpsub.rewrite.aggregate.GroupedBlock;
import io.dpsub.rewrite.aggregate.ListedTrees;
import io.dpsub.rewrite.parts.BlockRule;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import java.util.List;

/**
 * Groups a branch by the columns that the rest of the block names, before it is joined. Each of its
 * rows then carries a weight, and its share of the aggregates.
 *
 * <pre>
 * SELECT count(*), sum(a.x), max(b.y) FROM a JOIN b ON b.k = a.k
 * SELECT sum(g.n), sum(a.x * g.n), max(g.y)
 * FROM a, (SELECT b.k, count(*) AS n, max(b.y) AS y FROM b GROUP BY b.k) g WHERE g.k = a.k
 * FROM a, LATERAL (SELECT count(*) AS n, max(b.y) AS y FROM b WHERE b.k = a.k HAVING count(*) > 0) g
 * </pre>
 *
 * <p>No site looks promising by itself: where to group depends on the order of the joins, so one
 * search chooses both. See {@link GroupedBlock} for the blocks that qualify.
 */
public final class AggregateFirst extends BlockRule {
  public static final String NAME = "aggregate-first";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<Step> variations(Resolved resolved, Step step) {
    return GroupedBlock.of(resolved.statement(), step.site())
        .flatMap(block -> block.graph().parse(step.shape()))
        .stream()
        .flatMap(tree -> tree.variations().stream())
        .map(tree -> Step.at(NAME, step.site(), tree.shape()))
        .toList();
  }

  @Override
  protected void offerSites(BoundStatement statement, BoundSelect select, Offer offer) {
    GroupedBlock block =
        offer.sites().wantsUnpromising() ? GroupedBlock.of(statement, select).orElse(null) : null;
    String asked = offer.sites().askedVariant();
    if (block != null && asked != null) {
      block
          .graph()
          .parse(asked)
          .ifPresent(tree -> offer.site(asked, edit -> block.write(edit, tree)));
    } else if (block != null) {
      ListedTrees.of(block)
          .forEach(tree -> offer.site(tree.shape(), edit -> block.write(edit, tree)));
    }
  }
}
