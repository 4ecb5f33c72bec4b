package io.dpsub.rewrite.parts;

import io.dpsub.rewrite.Unsound;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.Term;
import io.dpsub.sql.facts.InLists;
import io.dpsub.sql.joins.NullRejection;
import io.dpsub.sql.syntax.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Writes filters without one of their block's relations, as questions about its rows.
 *
 * <pre>
 * a LEFT JOIN g ON g.id IN (a.x, '*') WHERE p OR g.id IS NOT NULL
 * a WHERE p OR EXISTS (SELECT 1 FROM g WHERE g.id IN ('*') AND g.id IS NOT NULL)
 *           OR a.x IN (SELECT g.id FROM g WHERE g.id IS NOT NULL)
 * </pre>
 *
 * <p>"Some row" distributes over OR, and passes the conjuncts that do not name that row. A left
 * join always has some row, and its row of NULLs does not count for a condition that rejects it.
 */
public final class PartnerTest {
  private static final int MOST_ARMS = 8;

  private final BlockEdit edit;
  private final BoundStatement statement;
  private final JoinChain.Link link;
  private final Renaming renaming;

  /** One alternative of a condition; with its two sides if it is an equality. */
  private record Arm(Sql condition, List<Expr> sides) {}

  public PartnerTest(BlockEdit edit, JoinChain.Link link) {
    this.edit = edit;
    this.link = link;
    statement = edit.statement();
    renaming = new Renaming(edit, edit.select());
  }

  /**
   * Whether a condition joins by one of several equalities, which the server can only loop over.
   */
  public static boolean hasArms(
      BoundStatement statement, BoundSelect select, long relations, Expr condition) {
    List<Expr> terms = condition.disjuncts();
    int arms = terms.stream().mapToInt(term -> Math.max(1, listed(term).size())).sum();
    return arms > 1
        && terms.size() <= MOST_ARMS
        && terms.stream()
            .filter(term -> term.isEquality() || !listed(term).isEmpty())
            .map(term -> statement.relationsNamed(select, term.span()))
            .anyMatch(named -> (named & relations) != 0 && (named & ~relations) != 0);
  }

  /** The values of an IN list; none for any other expression. */
  private static List<Expr> listed(Expr term) {
    List<Expr> parts = term.arguments();
    return term.is(Expr.Form.IN_LIST)
            && ((Expr.Apply) term).name().equals("=")
            && !parts.get(0).mayLackType()
        ? parts.subList(1, parts.size())
        : List.of();
  }

  /** For a condition that goes into a subquery with these relations. See {@link InLists}. */
  public static void requireSameLists(BlockEdit edit, long moved, Expr condition) {
    for (Expr node : condition.nodes()) {
      List<Expr> parts = node.is(Expr.Form.IN_LIST) ? node.arguments() : List.of();
      if (parts.size() > 2
          && parts.stream()
              .skip(1)
              .map(part -> edit.statement().relationsNamed(edit.select(), part.span()))
              .anyMatch(named -> named != 0 && (named & moved) == 0)) {
        Unsound.TYPE.unless(InLists.comparesAlike(node, edit.properties()));
      }
    }
  }

  /** Conjuncts that hold where these do for some row of the link. */
  public List<Sql> without(List<Expr> conjuncts) {
    List<Expr> inside = conjuncts.stream().filter(this::namesLink).toList();
    List<Sql> written = new ArrayList<>();
    conjuncts.stream()
        .filter(each -> !namesLink(each))
        .forEach(each -> written.add(renaming.conjunct(each)));
    NullRejection rejection = new NullRejection(statement);
    if (inside.isEmpty()) {
      return written;
    } else if (!link.optional()
        || inside.stream().anyMatch(each -> (rejection.of(each) & link.relations()) != 0)) {
      written.add(
          someRow(
              Stream.concat(link.conditions().stream().map(Term::expression), inside.stream())
                  .toList()));
    } else {
      Unsound.NULLS.unless(inside.size() == 1 && inside.get(0).is(Expr.Form.OR));
      written.add(
          either(inside.get(0).disjuncts().stream().map(arm -> Sql.and(without(arm.conjuncts())))));
    }
    return written;
  }

  private Sql someRow(List<Expr> conditions) {
    conditions.forEach(edit::requireRepeatable);
    List<Expr> shared = new ArrayList<>(conditions);
    Optional<Expr> split =
        conditions.stream()
            .filter(each -> hasArms(statement, edit.select(), link.relations(), each))
            .findFirst();
    split.ifPresent(each -> shared.removeIf(other -> other.span().equals(each.span())));
    shared.forEach(each -> requireSameLists(edit, link.relations(), each));
    List<Sql> where = shared.stream().map(renaming::conjunct).toList();
    // The server hashes only a subquery that is the same for all rows.
    boolean once =
        link.node().items().stream().allMatch(item -> item.dependencies() == 0)
            && shared.stream().allMatch(each -> (named(each) & ~link.relations()) == 0);
    return split.isEmpty()
        ? exists(where.stream())
        : either(
            split.get().disjuncts().stream()
                .flatMap(this::arms)
                .map(arm -> someRow(arm, where, once)));
  }

  /** The constants of a list stay together, since they share a type. They are asked for first. */
  private Stream<Arm> arms(Expr term) {
    if (listed(term).isEmpty()) {
      requireSameLists(edit, link.relations(), term);
      return Stream.of(
          new Arm(renaming.conjunct(term), term.isEquality() ? term.arguments() : List.of()));
    }
    Expr tested = term.arguments().get(0);
    List<List<Expr>> lists = new ArrayList<>();
    lists.add(listed(term).stream().filter(value -> named(value) == 0).toList());
    listed(term).stream().filter(value -> named(value) != 0).forEach(v -> lists.add(List.of(v)));
    return lists.stream()
        .filter(values -> !values.isEmpty())
        .map(
            values ->
                new Arm(
                    Sql.of(
                        "%s IN (%s)",
                        renaming.value(tested),
                        Sql.list(values.stream().map(renaming::value).toList())),
                    values.size() == 1 ? List.of(tested, values.get(0)) : List.of()));
  }

  private Sql someRow(Arm arm, List<Sql> where, boolean once) {
    for (int i = 0; once && i < arm.sides.size(); i++) {
      Expr own = arm.sides.get(i);
      Expr other = arm.sides.get(1 - i);
      if (statement.column(own) != null
          && namesLink(own)
          && named(other) != 0
          && !namesLink(other)
          && edit.properties().compared(own, other) != null) {
        return Sql.of(
            "%s IN (SELECT %s FROM %s%s)",
            renaming.value(other),
            renaming.value(own),
            renaming.from(link.node()),
            Sql.where(where));
      }
    }
    return exists(Stream.concat(Stream.of(arm.condition), where.stream()));
  }

  private Sql exists(Stream<Sql> where) {
    return Sql.of(
        "EXISTS (SELECT 1 FROM %s%s)", renaming.from(link.node()), Sql.where(where.toList()));
  }

  private static Sql either(Stream<Sql> arms) {
    return Sql.of("(%s)", Sql.joined(" OR ", arms.toList()));
  }

  private boolean namesLink(Expr value) {
    return (named(value) & link.relations()) != 0;
  }

  private long named(Expr value) {
    return statement.relationsNamed(edit.select(), value.span());
  }
}
