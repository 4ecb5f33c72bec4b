package io.dpsub.rewrite.rules;

import io.dpsub.rewrite.parts.BlockRule;
import io.dpsub.rewrite.parts.Projection;
import io.dpsub.rewrite.parts.Renaming;
import io.dpsub.rewrite.parts.Sql;
import io.dpsub.rewrite.parts.UngroupedExtremes;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.ItemColumn;
import io.dpsub.stats.Table;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows first and sorts them afterwards. Under ORDER BY with LIMIT the server likes to
 * read an index in order until it has enough, which takes all of it if the matches are few or late.
 *
 * <pre>
 * SELECT r.id FROM r JOIN m ON ... WHERE ... ORDER BY r.id LIMIT 16
 * SELECT s.id FROM (SELECT r.id FROM r JOIN m ON ... WHERE ... OFFSET 0) s ORDER BY s.id LIMIT 16
 * </pre>
 *
 * <p>Only columns pass the fence, so every expression is computed where it was.
 */
final class SortLast extends BlockRule {
  @Override
  public String name() {
    return "sort-last";
  }

  @Override
  protected void offerSites(BoundStatement statement, BoundSelect select, Offer offer) {
    boolean cuts =
        !select.orderBy().isEmpty() && select.syntax().limitCount() != null && !select.grouped();
    if (select.conjuncts().isEmpty() || !(cuts || takesOnlyExtremes(statement, select))) {
      return;
    }
    offer.site(
        "fence",
        edit -> {
          Projection fence = new Projection(edit, -1, "found");
          Renaming inside = new Renaming(edit, select);
          fence.outside().applyToOutputs();
          edit.replaceFrom(
              fence.table(
                  Sql.of(
                      "SELECT %s FROM %s%s OFFSET 0",
                      fence.selectList(),
                      inside.from(),
                      Sql.where(inside.conjuncts(select.where())))),
              List.of());
          edit.promisingIf(
              cuts
                  ? !select.select().distinct()
                      && mayReadInOrder(statement.column(select.orderBy().get(0)))
                  : statement.aggregates(select).stream()
                      .allMatch(call -> mayReadInOrder(statement.column(call.arguments().get(0)))));
        });
  }

  /** The server reads these of a single table as if they were a sort and a cut. */
  private static boolean takesOnlyExtremes(BoundStatement statement, BoundSelect select) {
    return select.aggregates()
        && select.groupBy() == null
        && select.fromItems().size() == 1
        && statement.aggregates(select).stream()
            .allMatch(call -> UngroupedExtremes.isExtreme(statement, call));
  }

  static boolean mayReadInOrder(@Nullable ItemColumn key) {
    ItemColumn source = key == null ? null : key.source();
    if (source == null) {
      return false;
    }
    Table table = source.item().table();
    return table == null
        || table.indexes().stream()
            .anyMatch(index -> index.ordered() && index.columns().contains(source.name()));
  }

  /** The columns by which the statement's SELECTs with a LIMIT sort first. */
  static Stream<ItemColumn> firstKeysOfCuts(BoundStatement statement) {
    return statement.ownSelects().stream()
        .filter(select -> !select.orderBy().isEmpty() && select.syntax().limitCount() != null)
        .map(select -> statement.column(select.orderBy().get(0)))
        .filter(Objects::nonNull);
  }
}
