package io.dpsub.rewrite.rules;

import io.dpsub.rewrite.Unsound;
import io.dpsub.rewrite.parts.BlockEdit;
import io.dpsub.rewrite.parts.BlockRule;
import io.dpsub.rewrite.parts.Sql;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.facts.InnerOrder;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.syntax.QuerySyntax;
import io.dpsub.sql.text.Span;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Removes an inner ORDER BY whose order nothing can see. The server carries it out all the same,
 * and keeps that query apart from the joins around it.
 *
 * <pre>
 * SELECT count(*) FROM a JOIN (SELECT ... ORDER BY b.x) s ON ...
 * SELECT count(*) FROM a JOIN (SELECT ...) s ON ...
 * </pre>
 *
 * <p>The rows are the same unless a cut or DISTINCT ON chooses by that order, or a key does more
 * than sort. Report tools rely on the order of {@code SELECT x.* FROM (... ORDER BY ...) x}, so
 * {@link InnerOrder} must find something that hides it.
 */
final class DropSort extends BlockRule {
  private static final Pattern KEYWORDS = Pattern.compile("(?i)order\\s+by\\s*$");

  @Override
  public String name() {
    return "drop-sort";
  }

  @Override
  public boolean removesWork() {
    return true;
  }

  @Override
  public boolean opensWay() {
    return true;
  }

  @Override
  protected void offerSites(BoundStatement statement, BoundSelect select, Offer offer) {
    // Under EXISTS the server drops it.
    if (!select.orderBy().isEmpty()
        && !statement.isOutermost(select)
        && select.place().use() != Expr.Use.EXISTS) {
      offer.site("sort", DropSort::drop);
    }
  }

  private static void drop(BlockEdit edit) {
    BoundStatement statement = edit.statement();
    BoundSelect select = edit.select();
    Unsound.CUT.unless(select.syntax().limit() == null && select.syntax().offsetCount() == null);
    Unsound.ORDER.unless(
        select.distinctOn().isEmpty()
            && new InnerOrder(statement, edit.properties()).isHidden(select));
    for (BoundSelect.Key key : select.orderBy()) {
      // Being a key makes a string text, where a union might have given it another type.
      Unsound.TYPE.unless(!Unsound.UNRESOLVED.ifNull(key.value()).mayLackType());
      for (Expr node : key.written().nodes()) {
        Unsound.GROUPING.unless(
            !statement.catalog().returnsSet(node)
                && (select.groupBy() != null || !statement.catalog().isAggregate(node)));
      }
    }
    List<QuerySyntax.SortKey> keys = select.syntax().orderBy();
    Matcher keywords =
        KEYWORDS
            .matcher(statement.text().body())
            .region(
                /* start= */ select.select().span().end(), /* end= */ keys.get(0).span().start());
    Unsound.UNRESOLVED.unless(keywords.find());
    edit.replace(new Span(keywords.start(), keys.get(keys.size() - 1).span().end()), Sql.text(""));
    // Groups are few, and often sorted anyway.
    edit.promisingIf(!select.grouped());
  }
}
