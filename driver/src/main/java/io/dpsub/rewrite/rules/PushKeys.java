package io.dpsub.rewrite.rules;

import io.dpsub.rewrite.Unsound;
import io.dpsub.rewrite.parts.BlockEdit;
import io.dpsub.rewrite.parts.BlockRule;
import io.dpsub.rewrite.parts.JoinChain;
import io.dpsub.rewrite.parts.JoinKey;
import io.dpsub.rewrite.parts.KeyArray;
import io.dpsub.rewrite.parts.Lateral;
import io.dpsub.rewrite.parts.Membership;
import io.dpsub.rewrite.parts.Renaming;
import io.dpsub.rewrite.parts.SemiJoinKeys;
import io.dpsub.rewrite.parts.Sql;
import io.dpsub.rewrite.parts.UngroupedExtremes;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.FromItem;
import io.dpsub.sql.bind.ItemColumn;
import io.dpsub.sql.bind.Origin;
import io.dpsub.sql.bind.OutputColumn;
import io.dpsub.sql.bind.Term;
import io.dpsub.sql.syntax.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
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
 * repeatable. The keys may also come from IN or EXISTS, or go into the grouped subquery of an IN.
 * {@link KeyArray} and {@link UngroupedExtremes} are the rule's other forms.
 */
final class PushKeys extends BlockRule {
  @Override
  public String name() {
    return "push-keys";
  }

  @Override
  protected void offerSites(BoundStatement statement, BoundSelect select, Offer offer) {
    if (select.fromItems().stream()
        .anyMatch(
            item -> item.query() != null || KeyArray.isRemote(item) || KeyArray.isUnsized(item))) {
      JoinChain chain = JoinChain.of(statement, select);
      offerJoins(statement, select, chain, offer);
      offerSemiJoins(chain, offer);
    }
    for (Term term : select.conjuncts()) {
      if (term.expression() instanceof Expr.Subquery test
          && mayTakeArray(statement, select, test)) {
        offer.site("array", test, edit -> KeyArray.writeMembers(edit, term, test));
      }
    }

    if (UngroupedExtremes.fits(statement, select)) {
      offer.site("extremes", UngroupedExtremes::writeInPlace);
    }
    for (Expr condition : select.filterTerms()) {
      if (condition instanceof Expr.Subquery in
          && in.use() == Expr.Use.IN
          && statement.body(in) instanceof BoundSelect body
          && body.groupBy() != null
          && !body.place().correlated()
          && body.outputs().stream().anyMatch(key -> passes(statement, body, key.column()))) {
        offer.site("member", in, edit -> lookUpMember(edit, in));
      }
    }
  }

  private static void offerJoins(
      BoundStatement statement, BoundSelect select, JoinChain chain, Offer offer) {
    for (JoinChain.Link link : chain.links()) {
      if (!(link.node() instanceof FromItem item) || item.lateralScope() != null) {
        continue;
      }

      List<JoinKey> all = JoinKey.of(statement, select, chain, link);
      List<JoinKey> keys = all.stream().filter(key -> reaches(statement, key.column())).toList();
      for (JoinKey key : all) {
        if (takesArray(select, key)) {
          offer.site(
              "array r" + item.index(),
              key.term().expression(),
              edit -> KeyArray.write(edit, chain, link, key));
        }
      }
      if (!KeyArray.isRemote(item) && UngroupedExtremes.fits(statement, item.query())) {
        offer.site("extremes", item, edit -> UngroupedExtremes.write(edit, chain, link, keys));
      }
      if (!keys.isEmpty() && item.query() != null) {
        offer.site("lookup", item, edit -> lookUp(edit, chain, link, keys));
      }
    }
  }

  private static boolean mayTakeArray(
      BoundStatement statement, BoundSelect select, Expr.Subquery test) {
    return select.fromItems().stream()
            .anyMatch(item -> item.query() != null || KeyArray.isRemote(item))
        || statement.body(test).fromItems().stream().anyMatch(KeyArray::isUnsized);
  }

  /**
   * The server looks keys up in a local table by itself, unless it misjudges how many there are.
   */
  private static boolean takesArray(BoundSelect select, JoinKey key) {
    FromItem item = key.column().item();
    return KeyArray.isRemote(item)
        || (KeyArray.takesLocalKeys(key.column())
            && (item.table() == null
                || select.fromItems().stream()
                    .anyMatch(
                        other ->
                            other.relations() == key.suppliers() && KeyArray.isUnsized(other))));
  }

  private static void offerSemiJoins(JoinChain chain, Offer offer) {

    for (Term term : chain.filters()) {
      if (term.expression() instanceof Expr.Subquery test) {
        offer.site("lookup", test, edit -> lookUpEach(edit, chain, test));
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
                            Objects.requireNonNull(
                                Objects.requireNonNull(((Expr.Apply) call).call()).window())),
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
    if (!showsEachGroupOnce(edit, chain, item, keys)) {
      edit.requireRepeatable(item);
    }
    Lateral lateral = new Lateral(edit, chain, link, keys);
    Renaming renaming = new Renaming(edit, edit.select());
    List<Term> inside = lateral.conditionsInReach();
    lateral.write(
        Sql.of(
            "SELECT * FROM %s%s OFFSET 0",
            renaming.from(item), Sql.where(renaming.conjuncts(inside))),
        inside);
  }

  /**
   * Then an aggregate may choose among ties anew for each key, since no two rows can disagree on
   * it.
   */
  private static boolean showsEachGroupOnce(
      BlockEdit edit, JoinChain chain, FromItem item, List<JoinKey> keys) {
    List<ItemColumn> values = new ArrayList<>();
    if (!(item.query() instanceof BoundSelect body)
        || edit.guesses().isRepeatable(body)
        || body.windows()) {
      return false;
    }
    for (JoinKey key : keys) {
      ItemColumn value = edit.statement().column(key.value());
      if (value != null
          && isGroupKey(edit.statement(), body, key.column())
          && edit.properties().compared(key.written(), key.value()) != null) {
        values.add(value);
      }
    }
    return !values.isEmpty()
        && edit.properties().isRepeatableButForTies(body)
        && edit.properties()
            .determines(
                edit.select(), values, 0, JoinChain.relations(chain.links()) & ~item.relations());
  }

  private static boolean isGroupKey(BoundStatement statement, BoundSelect body, ItemColumn column) {
    OutputColumn output = column.output();
    return output != null
        && (body.distinctOn().isEmpty() ? body.groupKeys() : body.distinctOn())
            .stream().anyMatch(key -> Objects.equals(statement.column(key), output.column()));
  }

  /** The table is read once for each distinct key that IN or EXISTS allows. The test stays. */
  private static void lookUpEach(BlockEdit edit, JoinChain chain, Expr.Subquery test) {
    SemiJoinKeys keys =
        SemiJoinKeys.of(
            edit,
            test,
            column -> column.item().query() != null && reaches(edit.statement(), column));
    FromItem item = keys.column().item();
    JoinChain.Link link = chain.linksOf(item.relations()).get(0);
    Unsound.JOINS.unless(
        link.node().equals(item) && !link.optional() && item.lateralScope() == null);
    edit.requireRepeatable(item);
    Renaming renaming = new Renaming(edit, edit.select());
    Sql key = Sql.name(edit.freshName("key"));
    Sql found = Sql.name(edit.freshName("found"));
    Sql lookup =
        Sql.of(
            "SELECT * FROM %s WHERE %s = %s OFFSET 0",
            renaming.from(item), renaming.column(keys.column()), key);
    new Lateral(edit, chain, link, List.of())
        .write(
            Sql.of(
                "SELECT %s.* FROM (SELECT %s) %s (%s), LATERAL (%s) %s",
                found, keys.distinctSource(edit), key, key, lookup, found),
            List.of());
  }

  /** The fence keeps the server from making a join of it again. */
  private static void lookUpMember(BlockEdit edit, Expr.Subquery in) {
    edit.requireRepeatable(in);
    Membership membership = new Membership(edit, in);
    edit.replace(in.span(), membership.exists(Sql.of("%s OFFSET 0", membership.equal())));
  }
}
