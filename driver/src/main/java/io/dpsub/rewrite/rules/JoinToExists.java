package io.dpsub.rewrite.rules;

import io.dpsub.rewrite.parts.BlockEdit;
import io.dpsub.rewrite.parts.BlockRule;
import io.dpsub.rewrite.parts.Duplicates;
import io.dpsub.rewrite.parts.FromList;
import io.dpsub.rewrite.parts.JoinChain;
import io.dpsub.rewrite.parts.PartnerTest;
import io.dpsub.rewrite.parts.Renaming;
import io.dpsub.rewrite.parts.Sql;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.Term;
import io.dpsub.sql.syntax.Expr;
import java.util.List;
import java.util.stream.Stream;

/**
 * Asks only whether a table has a partner, where a join would multiply rows that are then thrown
 * away as duplicates.
 *
 * <pre>
 * SELECT DISTINCT a.x FROM a JOIN b ON b.k = a.k WHERE b.y = 1
 * SELECT DISTINCT a.x FROM a WHERE EXISTS (SELECT 1 FROM b WHERE b.k = a.k AND b.y = 1)
 * </pre>
 *
 * <p>Nothing may {@linkplain Duplicates count rows}. The tables that move are named only by
 * conditions, which all move with them. {@link PartnerTest} is the form for a left join, and for a
 * join on one of several equalities.
 */
final class JoinToExists extends BlockRule {
  @Override
  public String name() {
    return "join-to-exists";
  }

  @Override
  public boolean opensWay() {
    return true;
  }

  @Override
  protected void offerSites(BoundStatement statement, BoundSelect select, Offer offer) {
    if (select.fromItems().size() < 2 || !Duplicates.areHidden(statement, select)) {
      return;
    }
    JoinChain chain = JoinChain.of(statement, select);
    for (JoinChain.Link link : chain.links()) {
      if (hasArms(statement, select, chain, link)) {
        offer.site("arms", link.node(), edit -> testArms(edit, chain, link));
      }
    }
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

  /** Whether only filters name a link, and not as a semi join would. */
  private static boolean hasArms(
      BoundStatement statement, BoundSelect select, JoinChain chain, JoinChain.Link link) {
    long own = link.relations();
    List<JoinChain.Link> others = chain.linksOf(~own);
    return !others.isEmpty()
        && !others.get(0).optional()
        && (chain.withNeeds(JoinChain.shown(select) | JoinChain.relations(others)) & own) == 0
        && chain.filters(named -> (named & own) != 0).stream()
            .anyMatch(
                filter ->
                    link.optional()
                        || PartnerTest.hasArms(statement, select, own, filter.expression()));
  }

  private static void testArms(BlockEdit edit, JoinChain chain, JoinChain.Link link) {
    link.node().items().forEach(edit::requireRepeatable);
    List<Expr> filters = chain.filters().stream().map(Term::expression).toList();
    replace(edit, chain, link.relations(), new PartnerTest(edit, link).without(filters));
  }

  private static void test(BlockEdit edit, JoinChain chain, long tested) {
    List<Term> conditions = chain.filters(named -> (named & tested) != 0);
    List<JoinChain.Link> links = chain.linksOf(tested);
    links.forEach(link -> link.node().items().forEach(edit::requireRepeatable));
    Stream.concat(conditions.stream(), links.stream().flatMap(link -> link.conditions().stream()))
        .forEach(term -> PartnerTest.requireSameLists(edit, tested, term.expression()));
    Renaming renaming = new Renaming(edit, edit.select());
    List<Sql> where = renaming.conjuncts(chain.filters(named -> (named & tested) == 0));
    where.add(
        Sql.of(
            "EXISTS (SELECT 1 FROM %s%s)",
            FromList.of(links, renaming).sql(), Sql.where(renaming.conjuncts(conditions))));
    replace(edit, chain, tested, where);
    // The server stops at the first row of a subquery's join by itself.
    edit.promisingIf(edit.select().place().use() == null || !edit.select().plainRows());
  }

  private static void replace(BlockEdit edit, JoinChain chain, long tested, List<Sql> where) {
    Renaming renaming = new Renaming(edit, edit.select());
    renaming.applyToOutputs();
    edit.replaceFrom(FromList.of(chain.linksOf(~tested), renaming).sql(), where);
    edit.promisingIf(
        !edit.guesses()
            .determines(
                edit.select(), List.of(), JoinChain.relations(chain.links()) & ~tested, tested));
  }
}
