package io.dpsub.rewrite.rules;

import io.dpsub.rewrite.Unsound;
import io.dpsub.rewrite.parts.BlockEdit;
import io.dpsub.rewrite.parts.BlockRule;
import io.dpsub.rewrite.parts.FromList;
import io.dpsub.rewrite.parts.JoinChain;
import io.dpsub.rewrite.parts.Projection;
import io.dpsub.rewrite.parts.Renaming;
import io.dpsub.rewrite.parts.Sql;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.FromItem;
import io.dpsub.sql.bind.ItemColumn;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.syntax.QuerySyntax;
import io.dpsub.sql.text.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Sorts and cuts first, and leaves left joins and the select list's subqueries to the rows that
 * remain.
 *
 * <pre>
 * SELECT ... FROM a LEFT JOIN b ON ... ORDER BY a.x LIMIT 10 OFFSET 20
 * SELECT ... FROM (SELECT ... FROM a ORDER BY a.x FETCH FIRST 30 ROWS WITH TIES) a
 *   LEFT JOIN b ON ... ORDER BY a.x LIMIT 10 OFFSET 20
 * </pre>
 *
 * <p>A left join gives at least one row for each of its left input, so it takes no more of those
 * than limit and offset together; it may give more, so the cut is made again. If no join that is
 * left can give more, the whole cut moves. No filter or sort key may name what comes later, and
 * nothing may see the rows before the cut: DISTINCT, grouping, a window, a set-returning function.
 */
final class PushLimit extends BlockRule {
  @Override
  public String name() {
    return "push-limit";
  }

  @Override
  protected void offerSites(BoundStatement statement, BoundSelect select, Offer offer) {
    if (!select.orderBy().isEmpty()
        && !select.syntax().cuts().isEmpty()
        && select.plainRows()
        && !statement.multipliesRows(select)) {
      offer.site("cut", edit -> push(edit, JoinChain.of(statement, select)));
    }
  }

  private static void push(BlockEdit edit, JoinChain chain) {
    BoundSelect select = edit.select();
    Renaming inside = new Renaming(edit, select);
    long needed =
        JoinChain.named(chain.filters())
            | JoinChain.relations(chain.links().stream().filter(link -> !link.optional()).toList());
    List<Sql> sortKeys = new ArrayList<>();
    for (int i = 0; i < select.orderBy().size(); i++) {
      needed |= addSortKey(edit, inside, i, sortKeys);
    }
    Unsound.CUT.unless(!sortKeys.isEmpty());
    select.syntax().cuts().forEach(cut -> Unsound.CUT.unless(cut.constant()));
    long first = chain.withNeeds(needed);
    List<JoinChain.Link> later = chain.linksOf(~first);
    Unsound.CUT.unless(
        !(chain.linksOf(first).size() == 1
            && chain.links().get(0).node() instanceof FromItem only
            && only.query() instanceof BoundSelect inner
            && inner.syntax().limit() != null));
    Sql cut =
        later.stream().allMatch(PushLimit::keepsRowCount)
                && (later.isEmpty() || select.syntax().offsetCount() != null)
            ? moveWholeCut(edit, !later.isEmpty())
            : enoughRows(edit, first);
    Projection top = new Projection(edit, first, "top");
    Sql query =
        Sql.of(
            "SELECT %s FROM %s%s ORDER BY %s %s",
            top.selectList(),
            FromList.of(chain.linksOf(first), inside).sql(),
            Sql.where(inside.conjuncts(chain.filters())),
            Sql.list(sortKeys),
            cut);
    top.outside().applyToOutputs();
    edit.replaceFrom(
        new FromList().cross(top.table(query), first).add(later, top.outside()).sql(), List.of());
  }

  /** Returns the relations that the key names. */
  private static long addSortKey(BlockEdit edit, Renaming inside, int index, List<Sql> keys) {
    BoundSelect.Key key = edit.select().orderBy().get(index);
    Sql direction = Sql.copy(edit.select().syntax().orderBy().get(index).direction());

    ItemColumn column = edit.statement().column(key);
    if (column != null && edit.select().from().owns(column)) {
      keys.add(Sql.of("%s%s", inside.column(column), direction));
      return column.item().relations();
    }
    Expr value = Unsound.CUT.ifNull(key.value());
    // A bare constant would be a position, or an error.
    Unsound.NOT_MOVABLE.unless(!value.constant() && !value.expands());
    edit.requireRepeatable(value);
    keys.add(Sql.of("%s%s", inside.value(value), direction));
    return edit.statement().relationsNamed(edit.select(), value.span());
  }

  /** Whether a left join gives exactly one row for each of its left input. */
  private static boolean keepsRowCount(JoinChain.Link link) {
    return link.node() instanceof FromItem item
        && item.query() instanceof BoundSelect body
        && body.syntax().limitsToOneRow();
  }

  /** The server already puts off a dear select list, but not past the rows that OFFSET skips. */
  private static Sql moveWholeCut(BlockEdit edit, boolean joinsLater) {
    BoundSelect select = edit.select();
    QuerySyntax syntax = select.syntax();
    Unsound.CUT.unless(
        syntax.offsetCount() != null
            && (joinsLater
                || select.items().stream().anyMatch(item -> !item.subqueries().isEmpty())));
    List<Span> clauses = new ArrayList<>(List.of(Unsound.CUT.ifNull(syntax.offset()).span()));
    Optional.ofNullable(syntax.limit()).ifPresent(limit -> clauses.add(limit.span()));
    clauses.forEach(clause -> edit.replace(clause, Sql.text("")));
    return Sql.joined(" ", clauses.stream().map(Sql::copy).toList());
  }

  private static Sql enoughRows(BlockEdit edit, long first) {
    QuerySyntax syntax = edit.select().syntax();
    Unsound.CUT.ifNull(syntax.limitCount());
    List<Sql> counts =
        syntax.cuts().stream().map(count -> Sql.of("CAST(%s AS bigint)", count(count))).toList();
    boolean small =
        counts.size() == 1
            || syntax.cuts().stream()
                .allMatch(
                    count ->
                        count instanceof Expr.Literal literal
                            && String.valueOf(literal.text()).matches("\\d{1,18}"));
    Sql rows =
        small
            ? Sql.joined(" + ", counts)
            : Sql.of(
                "least(CAST(%s AS numeric) + %s, " + Long.MAX_VALUE + ")",
                counts.get(0),
                counts.get(1));
    // Keeping ties costs the server its top-N sort.
    boolean noTies =
        !Unsound.CUT.ifNull(syntax.limit()).withTies()
            && edit.guesses().sortsWithoutTies(edit.select(), first);
    return Sql.of(noTies ? "LIMIT %s" : "FETCH FIRST (%s) ROWS WITH TIES", rows);
  }

  /** The 1 of FETCH FIRST ROW ONLY is not in the text. */
  private static Sql count(Expr count) {
    return count instanceof Expr.Literal one && "1".equals(one.text())
        ? Sql.text("1")
        : Sql.copy(count.span());
  }
}
