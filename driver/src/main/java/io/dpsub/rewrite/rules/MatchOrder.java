package io.dpsub.rewrite.rules;

import io.dpsub.rewrite.Unsound;
import io.dpsub.rewrite.parts.BlockRule;
import io.dpsub.rewrite.parts.Sql;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.ItemColumn;
import io.dpsub.sql.text.Span;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Lets an index give the order, which it does only if it puts NULLs where the query does.
 *
 * <pre>
 * SELECT a.x FROM a ORDER BY a.id DESC NULLS LAST
 * SELECT a.x FROM a ORDER BY a.id DESC
 * </pre>
 *
 * <p>The key must be a column that has no NULL, not even from an outer join or a grouping set.
 */
final class MatchOrder extends BlockRule {
  private static final Pattern UNUSUAL_NULLS =
      Pattern.compile(
          "\\s*(?:(desc)\\s+nulls\\s+last|(?:asc\\s+)?nulls\\s+first)", Pattern.CASE_INSENSITIVE);

  @Override
  public String name() {
    return "match-order";
  }

  @Override
  public boolean removesWork() {
    return true;
  }

  @Override
  protected void offerSites(BoundStatement statement, BoundSelect select, Offer offer) {
    for (int i = 0; i < select.orderBy().size(); i++) {
      Span direction = select.syntax().orderBy().get(i).direction();
      Matcher unusual = UNUSUAL_NULLS.matcher(statement.text().at(direction));
      BoundSelect.Key key = select.orderBy().get(i);
      if (unusual.matches()) {
        offer.site(
            "key " + i,
            edit -> {
              ItemColumn column = Unsound.NOT_A_COLUMN.ifNull(statement.column(key));
              Unsound.GROUPING.unless(!select.select().groupingSets());
              Unsound.NULLS.unless(
                  select.from().owns(column) && edit.properties().isNotNull(select, column));
              edit.replace(direction, Sql.text(unusual.group(1) == null ? " " : " DESC "));
              edit.promisingIf(SortLast.mayReadInOrder(column));
            });
      }
    }
  }
}
