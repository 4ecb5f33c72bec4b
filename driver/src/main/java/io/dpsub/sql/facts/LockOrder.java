package io.dpsub.sql.facts;

import io.dpsub.sql.bind.BoundQuery;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.FromItem;
import io.dpsub.sql.bind.Origin;
import io.dpsub.sql.bind.Term;
import io.dpsub.stats.RelationName;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The order in which the server's parser locks the tables and views that a text names. */
public final class LockOrder {
  private LockOrder() {}

  public static List<RelationName> of(BoundStatement statement) {
    Set<RelationName> names = new LinkedHashSet<>();
    add(statement, statement.query(), names);
    return List.copyOf(names);
  }

  private static void add(BoundStatement statement, BoundQuery query, Set<RelationName> names) {
    query.ctes().forEach(cte -> add(statement, cte.query(), names));
    if (query instanceof BoundQuery.Compound compound) {
      compound.arms().forEach(arm -> add(statement, arm, names));
    }
    // FROM comes first, and in it everything as written.
    Deque<Term> terms = new ArrayDeque<>(query.terms());
    int fromStart = query.fromItems().isEmpty() ? 0 : query.fromItems().get(0).span().start();
    for (FromItem item : query.fromItems()) {
      while (!terms.isEmpty() && isBetween(terms.getFirst(), fromStart, item.span().start())) {
        add(statement, terms.removeFirst(), names);
      }
      if (item.origin() instanceof Origin.Stored stored) {
        names.add(stored.name());
      } else if (item.origin() instanceof Origin.Derived derived) {
        add(statement, derived.query(), names);
      }
    }
    terms.forEach(term -> add(statement, term, names));
  }

  private static boolean isBetween(Term term, int start, int end) {
    return term.expression().span().start() >= start && term.expression().span().start() < end;
  }

  private static void add(BoundStatement statement, Term term, Set<RelationName> names) {
    term.subqueries().forEach(subquery -> add(statement, statement.body(subquery), names));
  }
}
