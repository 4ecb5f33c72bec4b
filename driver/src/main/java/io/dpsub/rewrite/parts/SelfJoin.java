package io.dpsub.rewrite.parts;

import io.dpsub.rewrite.Unsound;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.FromItem;
import io.dpsub.sql.bind.ItemColumn;
import io.dpsub.sql.bind.Term;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.syntax.FromSyntax;
import io.dpsub.sql.text.Span;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * A table that is joined to itself by a key, so that each row meets only itself.
 *
 * <pre>
 * FROM t a WHERE EXISTS (SELECT 1 FROM t b, u WHERE b.id = a.id AND u.k = b.k)
 * FROM t a WHERE EXISTS (SELECT 1 FROM u WHERE a.id IS NOT NULL AND u.k = a.k)
 * </pre>
 *
 * @param first stands before the link in its block, or in an enclosing query
 * @param equalities of a column of the link with the same column of the first
 */
public record SelfJoin(
    JoinChain chain, JoinChain.Link link, FromItem first, Map<Span, Expr.Sides> equalities) {
  public static Optional<SelfJoin> of(
      BoundStatement statement, JoinChain chain, JoinChain.Link link) {
    Map<FromItem, Map<Span, Expr.Sides>> found = new LinkedHashMap<>();
    List<JoinChain.Link> later =
        chain.links().subList(chain.links().indexOf(link), chain.links().size());
    for (Term term : chain.conditionsOn(link)) {
      for (Expr.Sides sides : term.expression().equated()) {
        ItemColumn own = statement.column(sides.one());
        ItemColumn other = statement.column(sides.other());
        // One text also means one choice of ONLY.
        if (own != null
            && other != null
            && own.item().equals(link.node())
            && own.name().equals(other.name())
            && own.item().table() != null
            && other.item().table() != null
            && text(statement, own.item()).equals(text(statement, other.item()))
            && later.stream().noneMatch(each -> each.node().items().contains(other.item()))) {
          found
              .computeIfAbsent(other.item(), any -> new LinkedHashMap<>())
              .put(term.expression().span(), sides);
        }
      }
    }
    return found.entrySet().stream()
        .findFirst()
        .map(entry -> new SelfJoin(chain, link, entry.getKey(), entry.getValue()));
  }

  private static String text(BoundStatement statement, FromItem item) {
    return statement.text().at(item.contentSpan());
  }

  public void write(BlockEdit edit) {
    BoundSelect select = edit.select();
    FromItem second = (FromItem) link.node();
    Unsound.ROW_SECURITY.unless(!Objects.requireNonNull(second.table()).rowSecurity());
    Unsound.GROUPING.unless(!select.select().groupingSets());
    // A further condition could leave a left join without its partner.
    Unsound.NULLS.unless(!link.optional() || link.conditions().size() == equalities.size());
    Renaming renaming =
        new Renaming(
            edit,
            select,
            second.relations(),
            value ->
                Sql.column(
                    Objects.requireNonNull(first.name()),
                    Unsound.NOT_A_COLUMN.ifNull(value.column()).name()));
    Set<String> columns = new HashSet<>();
    equalities.forEach(
        (span, sides) -> {
          Unsound.TYPE.unless(edit.properties().compared(sides.one(), sides.other()) != null);
          columns.add(Objects.requireNonNull(edit.statement().column(sides.one())).name());
          renaming.substitute(span, Sql.of("%s IS NOT NULL", Sql.copy(sides.other().span())));
        });
    Unsound.NO_KEY.unless(edit.properties().isKey(second, columns));
    // A NULL does not equal itself, so its row would have no partner either.
    Unsound.NULLS.unless(
        !link.optional()
            || columns.stream()
                .allMatch(name -> edit.properties().storesNoNull(new ItemColumn(second, name))));
    boolean beside = select.fromItems().contains(first);
    if (!beside) {
      requireSameOutside(edit, second);
    }
    FromList from = new FromList();
    for (JoinChain.Link other : chain.linksOf(~second.relations())) {
      long needs = JoinChain.named(other.conditions());
      from.add(
          renaming.from(other.node()),
          other.optional() ? renaming.conjuncts(other.conditions()) : null,
          other.relations(),
          beside && renaming.movesAny(needs) ? needs | first.relations() : needs);
    }
    renaming.applyToOutputs();
    edit.replaceFrom(from.sql(), renaming.conjuncts(chain.filters()));
  }

  /** An outer column would move an aggregate, may be ungrouped, and changes an IN list's type. */
  private void requireSameOutside(BlockEdit edit, FromItem second) {
    BoundSelect select = edit.select();
    BoundStatement statement = edit.statement();
    Unsound.JOINS.unless(
        select.from().joins().stream().noneMatch(j -> j.side() == FromSyntax.Side.FULL));
    Unsound.OUTER_AGGREGATE.unless(!select.grouped());
    Unsound.GROUPING.unless(
        statement.ownSelects().stream()
            .filter(outer -> outer.fromItems().contains(first))
            .anyMatch(
                outer ->
                    !outer.grouped() || outer.select().fromAndWhere().contains(select.span())));
    select
        .terms()
        .forEach(
            term -> PartnerTest.requireSameLists(edit, ~second.relations(), term.expression()));
  }
}
