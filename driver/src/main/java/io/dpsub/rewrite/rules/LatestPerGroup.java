package io.dpsub.rewrite.rules;

import io.dpsub.rewrite.Unsound;
import io.dpsub.rewrite.parts.BlockEdit;
import io.dpsub.rewrite.parts.BlockRule;
import io.dpsub.rewrite.parts.FirstRows;
import io.dpsub.rewrite.parts.Projection;
import io.dpsub.rewrite.parts.Renaming;
import io.dpsub.rewrite.parts.Sql;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.CatalogFacts;
import io.dpsub.sql.bind.ItemColumn;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/**
 * Steps from key to key along an index and looks up the first rows of each, where DISTINCT ON or a
 * filter on {@code row_number} or {@code rank} would read all rows.
 *
 * <pre>
 * SELECT DISTINCT ON (k) ... FROM t WHERE p ORDER BY k, x
 * SELECT DISTINCT ON (k) ... FROM (
 *   WITH RECURSIVE keys AS (the least k UNION ALL the next greater k)
 *   SELECT f.* FROM keys, LATERAL (SELECT ... FROM t WHERE p AND k = keys.k
 *                                  ORDER BY x FETCH FIRST 1 ROWS WITH TIES) f
 *   UNION ALL SELECT ... FROM t WHERE p AND k IS NULL) t ORDER BY k, x
 * </pre>
 *
 * <p>It only leaves out rows that cannot come first. The choice among the rest, ties and NULL keys
 * included, is still made by what was written.
 */
final class LatestPerGroup extends BlockRule {
  @Override
  public String name() {
    return "latest-per-group";
  }

  @Override
  protected void offerSites(BoundStatement statement, BoundSelect select, Offer offer) {
    if (FirstRows.fits(select)) {
      offer.site("first", edit -> lookUp(edit, FirstRows.of(statement, select)));
    }
  }

  private static void lookUp(BlockEdit edit, FirstRows first) {
    BoundSelect select = edit.select();
    CatalogFacts catalog = edit.statement().catalog();
    Unsound.OVERLOADED.unless(catalog.isStandardOperator("=") && catalog.isStandardOperator(">"));
    select.where().forEach(term -> edit.requireRepeatable(term.expression()));
    Renaming inside = new Renaming(edit, select);
    List<String> indexed = new ArrayList<>();
    List<Sql> keys = new ArrayList<>();
    for (ItemColumn key : first.keys()) {
      Unsound.TYPE.unless(edit.properties().equalIsIdentical(key));
      keys.add(inside.column(key));
      indexed.add(key.name());
    }
    List<Sql> order = new ArrayList<>();
    for (FirstRows.SortedBy key : first.order()) {
      ItemColumn column = key.column();
      if (!first.keys().contains(column)) {
        order.add(Sql.of("%s%s", inside.column(column), Sql.copy(key.direction())));
        indexed.add(column.name());
      }
    }
    Unsound.NO_KEY.unless(!keys.isEmpty() && !order.isEmpty());
    Sql rows = Sql.of("FROM %s WHERE %s", inside.from(), Sql.and(inside.conjuncts(select.where())));
    String steps = edit.freshName("keys");
    Sql found = Sql.name(edit.freshName("found"));
    Sql key = Sql.list(keys);
    Sql previous =
        Sql.list(indexed.stream().limit(keys.size()).map(name -> Sql.column(steps, name)).toList());

    Sql least =
        Sql.of(
            "SELECT %s %s AND %s",
            key, rows, Sql.and(keys.stream().map(each -> Sql.of("%s IS NOT NULL", each)).toList()));
    Projection latest = new Projection(edit, -1, "latest");
    Sql query =
        Sql.joined(
            " ",
            List.of(
                Sql.of(
                    "WITH RECURSIVE %s AS ((%s ORDER BY %s LIMIT 1)", Sql.name(steps), least, key),
                Sql.of(
                    "UNION ALL SELECT %s.* FROM %s, LATERAL (%s AND (%s) > (%s) ORDER BY %s LIMIT 1) %s)",
                    found, Sql.name(steps), least, key, previous, key, found),
                Sql.of(
                    "SELECT %s.* FROM %s, LATERAL (SELECT %s %s AND (%s) = (%s) ORDER BY %s",
                    found,
                    Sql.name(steps),
                    latest.selectList(),
                    rows,
                    key,
                    previous,
                    Sql.list(order)),
                Sql.of("FETCH FIRST " + first.count() + " ROWS WITH TIES) %s", found),
                Sql.of(
                    "UNION ALL SELECT %s %s AND (%s)",
                    latest.selectList(),
                    rows,
                    Sql.joined(
                        " OR ", keys.stream().map(each -> Sql.of("%s IS NULL", each)).toList()))));
    latest.outside().applyToOutputs();
    edit.replaceFrom(latest.table(query), List.of());
    edit.promisingIf(
        Objects.requireNonNull(select.fromItems().get(0).table()).indexes().stream()
            .anyMatch(
                index ->
                    index.ordered()
                        && Collections.indexOfSubList(
                                index.columns(), indexed.subList(0, keys.size() + 1))
                            >= 0));
  }
}
