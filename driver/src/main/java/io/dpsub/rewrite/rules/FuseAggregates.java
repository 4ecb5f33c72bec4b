package io.dpsub.rewrite.rules;

import io.dpsub.rewrite.Resolved;
import io.dpsub.rewrite.Rule;
import io.dpsub.rewrite.Sites;
import io.dpsub.rewrite.Unsound;
import io.dpsub.rewrite.parts.Aliases;
import io.dpsub.rewrite.parts.BlockEdit;
import io.dpsub.rewrite.parts.BlockRule;
import io.dpsub.rewrite.parts.Renaming;
import io.dpsub.rewrite.parts.SameTables;
import io.dpsub.rewrite.parts.Sql;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.Term;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;

/**
 * Reads the same tables once for several aggregates that differ only in their conditions.
 *
 * <pre>
 * SELECT (SELECT count(*) FROM t WHERE c AND p), (SELECT sum(x) FROM t WHERE c AND q)
 * WITH f AS MATERIALIZED (SELECT count(*) FILTER (WHERE p) AS n, sum(x) FILTER (WHERE q) AS s
 *                         FROM t WHERE c AND (p OR q))
 * SELECT (SELECT n FROM f), (SELECT s FROM f)
 * </pre>
 *
 * <p>Each query must give one row of aggregates, of stored tables alone, and name nothing outside
 * itself. It may be a subquery, a derived table or a CTE.
 */
final class FuseAggregates implements Rule {
  @Override
  public String name() {
    return "fuse-aggregates";
  }

  @Override
  public void offer(Resolved resolved, Sites sites) {

    for (SameTables same : SameTables.in(resolved.statement(), FuseAggregates::isTotal)) {
      new BlockRule.Offer(resolved, same.first(), sites).site("totals", edit -> fuse(edit, same));
    }
  }

  private static boolean isTotal(BoundSelect select) {
    return select.aggregates() && select.groupBy() == null && select.select().having() == null;
  }

  private static void fuse(BlockEdit edit, SameTables same) {
    BoundStatement statement = edit.statement();
    String name = edit.freshName("fused");
    List<Sql> columns = new ArrayList<>();
    Iterator<List<Term>> own = same.ownConditions().iterator();
    for (BoundSelect select : same.selects()) {
      Renaming shared = Aliases.of(edit, select, same.first());
      Sql filter = Sql.and(shared.conjuncts(own.next()));
      BlockEdit reader = edit.of(select);
      Renaming outputs = new Renaming(reader, select);
      statement
          .aggregates(select)
          .forEach(
              call -> {
                Unsound.NOT_MOVABLE.unless(!Objects.requireNonNull(call.call()).filtered());
                String label = name + "_" + (columns.size() + 1);
                columns.add(
                    Sql.of(
                        "%s FILTER (WHERE %s) AS %s",
                        shared.copy(call.span()), filter, Sql.name(label)));
                outputs.substitute(call, Sql.column(name, label));
              });
      outputs.applyToOutputs();
      reader.replaceFrom(Sql.name(name), List.of());
    }
    edit.addCte(
        Sql.of(
            "%s AS MATERIALIZED (SELECT %s %s)",
            Sql.name(name), Sql.list(columns), same.rows(edit)));
  }
}
