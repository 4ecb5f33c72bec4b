package io.dpsub.rewrite.rules;

import io.dpsub.rewrite.aggregate.FineGroups;
import io.dpsub.rewrite.parts.BlockEdit;
import io.dpsub.rewrite.parts.BlockRule;
import io.dpsub.rewrite.parts.Sql;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import java.util.List;

/**
 * Groups once at the finest level, and makes the grouping sets from those groups. The server would
 * add each row to every set, and cannot share that work among its workers.
 *
 * <pre>
 * SELECT a, b, avg(x) FROM t GROUP BY ROLLUP (a, b)
 * SELECT a, b, sum(s) / sum(n)
 * FROM (SELECT a, b, sum(x) AS s, count(x) AS n FROM t GROUP BY a, b) g GROUP BY ROLLUP (a, b)
 * </pre>
 *
 * <p>The sets stay as written, and with them GROUPING and the total over no rows. {@link
 * FineGroups} says which aggregates and keys qualify.
 */
final class RollupLast extends BlockRule {
  @Override
  public String name() {
    return "rollup-last";
  }

  @Override
  public boolean opensWay() {
    return true;
  }

  @Override
  protected void offerSites(BoundStatement statement, BoundSelect select, Offer offer) {
    boolean readsGroups =
        select.fromItems().size() == 1
            && select.fromItems().get(0).query() instanceof BoundSelect input
            && input.grouped();
    if (select.select().groupingSets() && !readsGroups) {
      offer.site("sets", RollupLast::groupFirst);
    }
  }

  private static void groupFirst(BlockEdit edit) {
    String name = edit.freshName("finest");
    FineGroups groups = new FineGroups(edit, name);
    Sql rows = Sql.copy(edit.select().select().fromAndWhere());
    groups.readBy(edit, Sql.of("(%s) %s", groups.query(rows), Sql.name(name)), List.of());
  }
}
