package io.dpsub.rewrite.rules;

import io.dpsub.rewrite.Step;
import io.dpsub.rewrite.Unsound;
import io.dpsub.rewrite.parts.BlockRule;
import io.dpsub.rewrite.projection.ProjectedTable;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.FromItem;
import io.dpsub.stats.Table;
import io.dpsub.stats.TableProjection;
import java.util.Comparator;
import java.util.List;

/**
 * Reads a projection in place of its table. Each of its rows stands for a group of the table's rows
 * that agree in all that the query looks at outside its sums.
 *
 * <pre>
 * SELECT s.day, count(*), sum(s.price) FROM sale s GROUP BY s.day
 * SELECT s.day, sum(s.weight), sum(s.sum1)
 * FROM (SELECT key2 AS day, weight, sum1 FROM dpsub.daily) s GROUP BY s.day
 * </pre>
 */
public final class UseProjection extends BlockRule {
  public static final String NAME = "use-projection";

  @Override
  public String name() {
    return NAME;
  }

  public static boolean isIn(List<Step> steps) {
    return !steps.isEmpty() && steps.stream().anyMatch(step -> step.rule().equals(NAME));
  }

  /** Whether one of a SELECT's tables has a projection at all. */
  static boolean mayServe(BoundSelect select) {
    return select.fromItems().stream()
        .map(FromItem::table)
        .anyMatch(table -> table != null && !table.projections().isEmpty());
  }

  @Override
  protected void offerSites(BoundStatement statement, BoundSelect select, Offer offer) {
    for (FromItem item : select.fromItems()) {
      Table table = item.table();
      if (table != null) {
        table.projections().stream()
            .sorted(Comparator.comparingDouble(TableProjection::rows))
            .forEach(
                projection ->
                    offer.site(
                        projection.name().replace('_', '-'),
                        item,
                        edit -> {
                          Unsound.STALE.unless(projection.fresh());
                          new ProjectedTable(edit, item, projection).write();
                          edit.promisingIf(2 * projection.rows() < table.rows());
                        }));
      }
    }
  }
}
