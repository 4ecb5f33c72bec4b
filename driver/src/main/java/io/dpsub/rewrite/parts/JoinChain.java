package io.dpsub.rewrite.parts;

import io.dpsub.sql.bind.BoundJoin;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.FromItem;
import io.dpsub.sql.bind.FromNode;
import io.dpsub.sql.bind.Term;
import io.dpsub.sql.joins.NullRejection;
import io.dpsub.sql.syntax.FromSyntax.Side;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A FROM clause as a chain, each link of which is crossed with those before it or left-joined to
 * them, and the filters that follow. A full join stays one link.
 */
public record JoinChain(List<Link> links, List<Term> filters) {

  /**
   * A relation, or a tree of joins that stays whole.
   *
   * @param on the condition of its left join; null if it is crossed
   */
  public record Link(FromNode node, @Nullable List<Term> on) {
    public long relations() {
      return node.relations();
    }

    public boolean optional() {
      return on != null;
    }

    public List<Term> conditions() {
      return on == null ? List.of() : on;
    }
  }

  /** A left join is inner if a filter drops every row that it fills with NULLs. */
  public static JoinChain of(BoundStatement statement, BoundSelect select) {
    List<Link> links = new ArrayList<>();
    List<Term> filters = new ArrayList<>();
    boolean lateral = select.fromItems().stream().anyMatch(item -> item.dependencies() != 0);
    select.from().trees().forEach(tree -> flatten(tree, lateral, links, filters));
    filters.addAll(select.where());
    NullRejection rejection =
        links.stream().anyMatch(Link::optional) ? new NullRejection(statement) : null;
    for (int i = links.size() - 1; rejection != null && i >= 0; i--) {
      Link link = links.get(i);
      if (link.optional()
          && filters.stream()
              .anyMatch(filter -> (rejection.of(filter.expression()) & link.relations()) != 0)) {
        filters.addAll(link.conditions());
        links.set(i, new Link(link.node(), null));
      }
    }
    return new JoinChain(List.copyOf(links), List.copyOf(filters));
  }

  private static void flatten(
      FromNode node, boolean lateral, List<Link> links, List<Term> filters) {
    if (!(node instanceof BoundJoin join)
        || join.side() == Side.FULL
        || (join.side() == Side.RIGHT && lateral)) {
      links.add(new Link(node, null));
    } else if (join.side() == Side.INNER) {
      flatten(join.left(), lateral, links, filters);
      flatten(join.right(), lateral, links, filters);
      filters.addAll(join.on());
    } else {
      boolean mirrored = join.side() == Side.RIGHT;
      flatten(mirrored ? join.right() : join.left(), lateral, links, filters);
      links.add(new Link(mirrored ? join.left() : join.right(), join.on()));
    }
  }

  /** The relations of its block that a conjunct may name. */
  public static long named(Term term) {
    return term.scope().relations();
  }

  public static long named(List<Term> terms) {
    return terms.stream().mapToLong(JoinChain::named).reduce(0, (a, b) -> a | b);
  }

  public static long relations(List<Link> links) {
    return links.stream().mapToLong(Link::relations).reduce(0, (a, b) -> a | b);
  }

  /** The other relations that must stand before a link. */
  public static long needs(Link link) {
    long needed = named(link.conditions());
    for (FromItem item : link.node().items()) {
      needed |= item.dependencies();
    }
    return needed & ~link.relations();
  }

  /** The relations that the select list and the clauses after WHERE may name. */
  public static long shown(BoundSelect select) {
    return named(select.items()) | named(select.rest());
  }

  /** These relations with the whole of each link that has one, and all that those links need. */
  public long withNeeds(long relations) {
    long closed = relations;
    for (int i = links.size() - 1; i >= 0; i--) {
      Link link = links.get(i);
      closed |= (link.relations() & closed) == 0 ? 0 : link.relations() | needs(link);
    }
    return closed;
  }

  /** The relations among some that conditions tie to the first ones, directly or not. */
  public long connected(long first, long among) {
    long found = first;
    for (long tie :
        Stream.concat(
                filters.stream().map(JoinChain::named),
                links.stream().map(link -> link.relations() | needs(link)))
            .toList()) {
      found |= (tie & first) == 0 ? 0 : tie & among;
    }
    return found == first ? first : connected(found, among);
  }

  /** The links that have one of these relations. */
  public List<Link> linksOf(long relations) {
    return links.stream().filter(link -> (link.relations() & relations) != 0).toList();
  }

  public List<Term> filters(LongPredicate byRelationsNamed) {
    return filters.stream().filter(filter -> byRelationsNamed.test(named(filter))).toList();
  }

  /** The conditions that a row of this relation must pass; none if it is inside a larger link. */
  public List<Term> conditionsOn(FromItem item) {
    Link link = linksOf(item.relations()).get(0);
    return link.node().equals(item) ? conditionsOn(link) : List.of();
  }

  /** Its ON if it is optional, and else the filters. */
  public List<Term> conditionsOn(Link link) {
    return link.optional() ? link.conditions() : filters;
  }
}
