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
    for (Term term : link.optional() ? link.conditions() : chain.filters()) {
      List<Expr> sides =
          term.expression().isEquality() && term.subqueries().isEmpty()
              ? term.expression().arguments()
              : List.of();
      for (int side = 0; side < sides.size(); side++) {
        ItemColumn column = statement.column(sides.get(side));
        Expr value = sides.get(1 - side);
        long suppliers = statement.relationsNamed(select, value.span());
        if (column != null
            && column.item().equals(link.node())
            && suppliers != 0
            && (suppliers & link.relations()) == 0) {
          keys.add(new JoinKey(term, column, sides.get(side), value, suppliers));
        }
      }
    }
    return keys;
  }
}
