package io.dpsub.rewrite.rules;

import io.dpsub.rewrite.parts.BlockEdit;
import io.dpsub.rewrite.parts.BlockRule;
import io.dpsub.rewrite.parts.FromList;
import io.dpsub.rewrite.parts.JoinChain;
import io.dpsub.rewrite.parts.Renaming;
import io.dpsub.rewrite.parts.Sql;
import io.dpsub.sql.bind.BoundQuery;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.CatalogFacts;
import io.dpsub.sql.bind.Term;
import io.dpsub.sql.syntax.QuerySyntax;
import io.dpsub.sql.text.Keywords;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Asks only whether a table has a partner, where a join would multiply rows that are then thrown
 * away as duplicates.
 *
 * <pre>
 * SELECT DISTINCT a.x FROM a JOIN b ON b.k = a.k WHERE b.y = 1
 * SELECT DISTINCT a.x FROM a WHERE EXISTS (SELECT 1 FROM b WHERE b.k = a.k AND b.y = 1)
 * </pre>
 *
 * <p>Nothing may count rows: the block has no windows and is DISTINCT or an arm of a set operation
 * without ALL, or it groups and each aggregate ignores duplicates. The tables that move are named
 * only by conditions, which all move with them.
 */
final class JoinToExists extends BlockRule {
  private static final Set<String> IGNORE_DUPLICATES =
      Keywords.words("min max bool_and bool_or every bit_and bit_or");

  @Override
  public String name() {
    return "join-to-exists";
  }

  @Override
  protected void offerSites(BoundStatement statement, BoundSelect select, Offer offer) {
    if (select.fromItems().size() < 2 || !ignoresDuplicates(statement, select)) {
      return;
    }
    JoinChain chain = JoinChain.of(statement, select);
    // Something must stay for the rest to be tested against.
    long stays =
        chain.withNeeds(
            JoinChain.shown(select) == 0
                ? chain.links().get(0).relations()
                : JoinChain.shown(select));
    stays |= chain.linksOf(stays).get(0).optional() ? chain.links().get(0).relations() : 0;
    for (long rest = JoinChain.relations(chain.links()) & ~stays; rest != 0; ) {
      long tested = chain.connected(Long.lowestOneBit(rest), rest);
      rest &= ~tested;
      offer.site("test", chain.linksOf(tested).get(0).node(), edit -> test(edit, chain, tested));
    }
  }

  private static boolean isArmOfSet(BoundStatement statement, BoundSelect select) {
    return select.syntax().cuts().isEmpty()
        && statement.queries().stream()
            .anyMatch(
                query ->
                    query instanceof BoundQuery.Compound compound
                        && !((QuerySyntax.Compound) compound.syntax().body()).countsRows()
                        && compound.arms().stream()
                            .anyMatch(
                                arm ->
                                    select.syntax().span().equals(arm.span())
                                        && arm.place().editable()));
  }

  private static boolean ignoresDuplicates(BoundStatement statement, BoundSelect select) {
    CatalogFacts catalog = statement.catalog();
    if (!select.grouped()) {
      return !select.windows() && (select.select().distinct() || isArmOfSet(statement, select));
    }
    return statement.aggregates(select).stream()
        .allMatch(
            call ->
                catalog.isStandard(call.name())
                    && (IGNORE_DUPLICATES.contains(call.name())
                        || Objects.requireNonNull(call.call()).distinct()));
  }

  private static void test(BlockEdit edit, JoinChain chain, long tested) {
    List<Term> conditions = chain.filters(named -> (named & tested) != 0);
    List<JoinChain.Link> links = chain.linksOf(tested);
    links.forEach(link -> link.node().items().forEach(edit::requireRepeatable));
    Renaming renaming = new Renaming(edit, edit.select());
    List<Sql> where = renaming.conjuncts(chain.filters(named -> (named & tested) == 0));
    where.add(
        Sql.of(
            "EXISTS (SELECT 1 FROM %s%s)",
            FromList.of(links, renaming).sql(), Sql.where(renaming.conjuncts(conditions))));
    renaming.applyToOutputs();
    edit.replaceFrom(FromList.of(chain.linksOf(~tested), renaming).sql(), where);
    edit.promisingIf(
        !edit.guesses()
            .determines(
                edit.select(), List.of(), JoinChain.relations(chain.links()) & ~tested, tested));
  }
}
