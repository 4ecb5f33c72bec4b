package io.dpsub.rewrite.rules;

import io.dpsub.rewrite.Unsound;
import io.dpsub.rewrite.parts.BlockEdit;
import io.dpsub.rewrite.parts.BlockRule;
import io.dpsub.rewrite.parts.Duplicates;
import io.dpsub.rewrite.parts.FromList;
import io.dpsub.rewrite.parts.JoinChain;
import io.dpsub.rewrite.parts.Renaming;
import io.dpsub.rewrite.parts.SelfJoin;
import io.dpsub.rewrite.parts.SoleReader;
import io.dpsub.rewrite.parts.Sql;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.syntax.QuerySyntax;
import io.dpsub.sql.text.Span;
import java.util.List;
import java.util.Optional;

/**
 * Removes the left joins that nothing reads, where {@linkplain Duplicates duplicates do not show}.
 *
 * <pre>
 * SELECT DISTINCT s.x FROM (SELECT a.x, b.y FROM a LEFT JOIN b ON b.k = a.k) s
 * SELECT DISTINCT s.x FROM (SELECT a.x FROM a) s
 * </pre>
 *
 * <p>Such a join only repeats rows. The precondition still locks its tables in their turn, and asks
 * for the privileges that it needed. {@link SelfJoin} is the rule's other form.
 */
final class DropJoin extends BlockRule {
  @Override
  public String name() {
    return "drop-join";
  }

  @Override
  public boolean removesWork() {
    return true;
  }

  @Override
  protected void offerSites(BoundStatement statement, BoundSelect select, Offer offer) {
    if (select.fromItems().size() < 2) {
      return;
    }
    JoinChain chain = JoinChain.of(statement, select);
    if (chain.links().stream().anyMatch(JoinChain.Link::optional)) {
      offerUnread(statement, select, chain, offer);
    }
    for (JoinChain.Link link : chain.links()) {
      SelfJoin.of(statement, chain, link)
          .ifPresent(join -> offer.site("self", link.node(), join::write));
    }
  }

  private static void offerUnread(
      BoundStatement statement, BoundSelect select, JoinChain chain, Offer offer) {
    Optional<SoleReader> reader =
        SoleReader.of(statement, select)
            .filter(any -> select.mergeable() && !statement.multipliesRows(select));
    long read =
        JoinChain.named(chain.filters())
            | JoinChain.named(select.rest())
            | JoinChain.relations(chain.links().stream().filter(link -> !link.optional()).toList());
    for (QuerySyntax.Item item : select.select().items()) {
      String label = item.alias();
      if (label == null || reader.isEmpty() || reader.get().needs(statement, label)) {
        read |= statement.relationsNamed(select, item.span());
      }
    }
    long kept = chain.withNeeds(read);
    if (!chain.linksOf(~kept).isEmpty()) {
      offer.site("unread", edit -> drop(edit, chain, kept, reader));
    }
  }

  private static void drop(
      BlockEdit edit, JoinChain chain, long kept, Optional<SoleReader> reader) {
    BoundSelect select = edit.select();
    Unsound.DUPLICATES.unless(Duplicates.areHidden(edit.statement(), select));
    List<QuerySyntax.Item> items = select.select().items();
    List<Sql> shown =
        items.stream()
            .filter(item -> (edit.statement().relationsNamed(select, item.span()) & ~kept) == 0)
            .map(item -> Sql.copy(item.span()))
            .toList();
    if (shown.size() < items.size()) {
      // A star or a name that is left open there might need what is dropped.
      edit.of(reader.orElseThrow().select());
      edit.replace(
          new Span(select.select().span().start(), items.get(items.size() - 1).span().end()),
          Sql.of("SELECT %s", shown.isEmpty() ? Sql.text("1 AS dpsub_none") : Sql.list(shown)));
    }
    Renaming renaming = new Renaming(edit, select);
    edit.replaceFrom(
        FromList.of(chain.linksOf(kept), renaming).sql(), renaming.conjuncts(chain.filters()));
    // The server drops a join that has at most one partner by itself.
    long dropped = JoinChain.relations(chain.linksOf(~kept));
    edit.promisingIf(
        !edit.guesses()
            .determines(select, List.of(), JoinChain.relations(chain.linksOf(kept)), dropped));
  }
}
