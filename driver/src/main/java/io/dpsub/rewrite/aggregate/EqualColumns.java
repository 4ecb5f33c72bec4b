package io.dpsub.rewrite.aggregate;

import io.dpsub.rewrite.parts.JoinChain;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.ItemColumn;
import io.dpsub.sql.bind.Term;
import io.dpsub.sql.facts.Properties;
import io.dpsub.sql.syntax.Expr;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * Columns that a block's filters make equal, each comparison being the one that grouping uses.
 *
 * @param terms the filters that say so
 */
record EqualColumns(List<ItemColumn> columns, List<Term> terms) {
  static List<EqualColumns> of(BoundStatement statement, BoundSelect select, JoinChain chain) {
    Properties properties = new Properties(statement);
    long optional =
        JoinChain.relations(chain.links().stream().filter(JoinChain.Link::optional).toList());
    List<EqualColumns> classes = new ArrayList<>();
    for (Term term : chain.filters()) {
      List<ItemColumn> sides = sides(statement, select, term, properties);
      // Two collations that each win against the default one cannot be compared with each other.
      if (!sides.isEmpty()
          && properties.collateAlike(sides.get(0), sides.get(1))
          && (JoinChain.named(term) & optional) == 0) {
        List<EqualColumns> merged =
            classes.stream().filter(each -> !Collections.disjoint(each.columns, sides)).toList();
        classes.removeIf(each -> !Collections.disjoint(each.columns, sides));
        classes.add(
            new EqualColumns(
                Stream.concat(
                        merged.stream().flatMap(each -> each.columns.stream()), sides.stream())
                    .distinct()
                    .toList(),
                Stream.concat(merged.stream().flatMap(each -> each.terms.stream()), Stream.of(term))
                    .toList()));
      }
    }
    return classes;
  }

  /** The columns of two relations that a condition equates as grouping would; else none. */
  static List<ItemColumn> sides(
      BoundStatement statement, BoundSelect select, Term term, Properties properties) {
    if (!term.expression().isEquality()) {
      return List.of();
    }
    List<Expr> sides = term.expression().arguments();
    ItemColumn left = statement.column(sides.get(0));
    ItemColumn right = statement.column(sides.get(1));
    return left != null
            && right != null
            && select.from().owns(left)
            && select.from().owns(right)
            && !left.item().equals(right.item())
            && properties.compared(sides.get(0), sides.get(1)) != null
        ? List.of(left, right)
        : List.of();
  }

  long relations() {
    return columns.stream().mapToLong(each -> each.item().relations()).reduce(0, (a, b) -> a | b);
  }

  List<ItemColumn> among(long relations) {
    return columns.stream().filter(each -> (each.item().relations() & relations) != 0).toList();
  }

  boolean holds(Term term) {
    return terms.stream().anyMatch(own -> own.scope().equals(term.scope()));
  }
}
