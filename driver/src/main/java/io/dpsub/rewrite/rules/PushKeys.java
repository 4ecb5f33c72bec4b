package io.dpsub.rewrite.rules;

import io.dpsub.rewrite.parts.BlockEdit;
import io.dpsub.rewrite.parts.BlockRule;
import io.dpsub.rewrite.parts.JoinChain;
import io.dpsub.rewrite.parts.JoinKey;
import io.dpsub.rewrite.parts.KeyArray;
import io.dpsub.rewrite.parts.Lateral;
import io.dpsub.rewrite.parts.Renaming;
import io.dpsub.rewrite.parts.Sql;
import io.dpsub.rewrite.parts.UngroupedExtremes;
import io.dpsub.rewrite.parts.Unsound;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.FromItem;
import io.dpsub.sql.bind.ItemColumn;
import io.dpsub.sql.bind.Origin;
import io.dpsub.sql.bind.OutputColumn;
import io.dpsub.sql.bind.Term;
import io.dpsub.sql.syntax.Expr;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sends a join's keys into a grouped table, a view or a foreign table, which is otherwise computed
 * or fetched whole.
 *
 * <pre>
 * FROM a LEFT JOIN v ON v.k = a.k
 * FROM a LEFT JOIN LATERAL (SELECT * FROM v WHERE v.k = a.k OFFSET 0) v ON true
 * </pre>
 *
 * <p>The conditions stay outside the table's own text, so the server decides how far down they can
 * go, and a view keeps its owner's rights. The table runs once for each key, and so must be
 * repeatable. {@link KeyArray} and {@link UngroupedExtremes} are the rule's other forms.
 */
final class PushKeys extends BlockRule {
  @Override
  public String name() {
    return "push-keys";
  }

  @Override
  protected void offerSites(BoundStatement statement, BoundSelect select, Offer offer) {
    if (select.fromItems().stream()
        .noneMatch(item -> item.query() != null || KeyArray.isRemote(item))) {
      return;
    }
    JoinChain chain = JoinChain.of(statement, select);
    for (JoinChain.Link link : chain.links()) {
      if (!(link.node() instanceof FromItem item) || item.lateralScope() != null) {
        continue;
      }
      List<JoinKey> keys =
          JoinKey.of(statement, select, chain, link).stream()
              .filter(key -> reaches(statement, key.column()))
              .toList();
      if (KeyArray.isRemote(item)) {
        keys.forEach(key -> offer.site(edit -> KeyArray.write(edit, chain, link, key)));
      } else if (UngroupedExtremes.fits(statement, item)) {
        offer.site(edit -> UngroupedExtremes.write(edit, chain, link, keys));
      }
      if (!keys.isEmpty() && item.query() != null) {
        offer.site(edit -> lookUp(edit, chain, link, keys));
      }
    }
    for (Term term : select.conjuncts()) {
      if (term.expression() instanceof Expr.Subquery in && in.use() == Expr.Use.IN) {
        offer.site(edit -> KeyArray.writeMembers(edit, term, in));
      }
    }
  }

  /** Whether a condition on the column can be applied before the work of the query behind it. */
  private static boolean reaches(BoundStatement statement, ItemColumn column) {
    FromItem item = column.item();
    if (item.query() == null) {
      return KeyArray.isRemote(item);
    }
    List<BoundSelect> bodies = column.selects();
    List<OutputColumn> outputs = column.outputs();
    boolean fenced = item.origin() instanceof Origin.Cte read && !read.cte().inlined();
    // The server merges a plain derived table, and looks into a single table by itself.
    boolean hidden =
        bodies.stream()
            .anyMatch(
                body ->
                    !body.plainRows()
                        || (item.origin() instanceof Origin.Stored && body.fromItems().size() > 1));
    return !fenced
        && hidden
        && !outputs.isEmpty()
        && IntStream.range(0, outputs.size())
            .allMatch(i -> passes(statement, bodies.get(i), outputs.get(i).column()));
  }

  private static boolean passes(
      BoundStatement statement, BoundSelect body, @Nullable ItemColumn input) {
    if (input == null
        || body.syntax().limit() != null
        || body.syntax().offset() != null
        || body.select().groupingSets()) {
      return false;
    }
    return (body.distinctOn().isEmpty()
            || body.distinctOn().stream().anyMatch(key -> input.equals(statement.column(key))))
        && Stream.concat(
                body.outputNodes()
                    .filter(node -> node.is(Expr.Form.WINDOW_CALL))
                    .map(
                        call ->
                            Unsound.ifNull(Unsound.ifNull(((Expr.Apply) call).call()).window())),
                body.select().windows().values().stream())
            .allMatch(
                window ->
                    window.base() != null
                        || window.partitionBy().stream()
                            .anyMatch(key -> input.equals(statement.column(key))));
  }

  private static void lookUp(
      BlockEdit edit, JoinChain chain, JoinChain.Link link, List<JoinKey> keys) {
    FromItem item = (FromItem) link.node();
    edit.requireRepeatable(item);
    Lateral lateral = new Lateral(edit, chain, link, keys);
    Renaming renaming = new Renaming(edit, edit.select());
    List<Term> inside = lateral.conditionsInReach();
    lateral.write(
        Sql.of(
            "SELECT * FROM %s%s OFFSET 0",
            renaming.from(item), Sql.where(renaming.conjuncts(inside))),
        inside);
  }
}
