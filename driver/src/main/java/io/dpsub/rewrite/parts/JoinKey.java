package io.dpsub.rewrite.parts;

import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.ItemColumn;
import io.dpsub.sql.bind.Term;
import io.dpsub.sql.syntax.Expr;
import java.util.ArrayList;
import java.util.List;

/**
 * An equality by which other relations, or an enclosing query, give a column of one relation its
 * value.
 *
 * @param suppliers the relations of the block that the value names
 */
public record JoinKey(Term term, ItemColumn column, Expr written, Expr value, long suppliers) {

  /**
   * The keys of a link that is one relation: from its ON if it is optional, else from the filters.
   */
  public static List<JoinKey> of(
      BoundStatement statement, BoundSelect select, JoinChain chain, JoinChain.Link link) {
    List<JoinKey> keys = new ArrayList<>();
    for (Term term : chain.conditionsOn(link)) {
      for (Expr.Sides sides :
          term.subqueries().isEmpty() ? term.expression().equated() : List.<Expr.Sides>of()) {
        ItemColumn column = statement.column(sides.one());
        Expr value = sides.other();
        long suppliers = statement.relationsNamed(select, value.span());
        if (column != null
            && column.item().equals(link.node())
            && suppliers != 0
            && (suppliers & link.relations()) == 0) {
          keys.add(new JoinKey(term, column, sides.one(), value, suppliers));
        }
      }
    }
    return keys;
  }
}
