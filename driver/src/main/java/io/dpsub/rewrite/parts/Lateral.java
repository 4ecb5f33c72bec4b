package io.dpsub.rewrite.parts;

import io.dpsub.rewrite.Unsound;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.FromItem;
import io.dpsub.sql.bind.ItemColumn;
import io.dpsub.sql.bind.Scope;
import io.dpsub.sql.bind.Term;
import io.dpsub.sql.syntax.Expr;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Puts a lateral query in place of one relation, after the relations that supply its keys. */
public final class Lateral {
  private final BlockEdit edit;
  private final JoinChain chain;
  private final JoinChain.Link link;
  private final long supplied;
  private final List<JoinChain.Link> before = new ArrayList<>();
  private final List<JoinChain.Link> after = new ArrayList<>();

  /** It moves no further than the first supplier of each key column. */
  public Lateral(BlockEdit edit, JoinChain chain, JoinChain.Link link, List<JoinKey> keys) {
    this.edit = edit;
    this.chain = chain;
    this.link = link;
    Map<ItemColumn, Long> suppliers = new HashMap<>();
    keys.forEach(key -> suppliers.merge(key.column(), key.suppliers(), Math::min));
    supplied = suppliers.values().stream().reduce(link.relations(), (a, b) -> a | b);
    long missing = supplied;
    for (JoinChain.Link other : chain.links()) {
      boolean itself = other.relations() == link.relations();
      if (!itself) {
        Unsound.JOINS.unless(missing == 0 || (JoinChain.needs(other) & link.relations()) == 0);
        (missing == 0 ? after : before).add(other);
      }
      missing &= ~other.relations();
    }
  }

  /** Its conditions that name it, and otherwise only its suppliers. */
  public List<Term> conditionsInReach() {
    return chain.conditionsOn(link).stream()
        .filter(
            term ->
                (JoinChain.named(term) & link.relations()) != 0
                    && (JoinChain.named(term) & ~supplied) == 0
                    && term.subqueries().isEmpty())
        .toList();
  }

  /** The query has the relation's columns, and has applied the given conditions. */
  public void write(Sql query, List<Term> applied) {
    FromItem item = (FromItem) link.node();
    BoundStatement statement = edit.statement();
    // Its row would be of another type, and it would have no system columns.
    Unsound.NOT_A_COLUMN.unless(
        statement.namesIn(edit.select().syntax().span()).stream()
            .noneMatch(
                name ->
                    item.equals(statement.reference(name).owner())
                        && statement.column(name) == null
                        && !isOutputStar(name)));
    Renaming renaming = new Renaming(edit, edit.select());
    Set<Scope> done = applied.stream().map(Term::scope).collect(Collectors.toSet());
    Function<List<Term>, List<Sql>> rest =
        terms ->
            renaming.conjuncts(
                terms.stream().filter(term -> !done.contains(term.scope())).toList());
    Sql table = Sql.of("LATERAL (%s) %s", query, Sql.name(Objects.requireNonNull(item.name())));
    FromList from =
        FromList.of(before, renaming)
            .add(
                table,
                link.optional() ? rest.apply(link.conditions()) : null,
                link.relations(),
                JoinChain.named(link.conditions()) | supplied);
    renaming.applyToOutputs();
    edit.replaceFrom(from.add(after, renaming).sql(), rest.apply(chain.filters()));
  }

  private boolean isOutputStar(Expr.Name name) {
    return name.star()
        && edit.select().select().items().stream()
            .anyMatch(each -> each.value().span().equals(name.span()));
  }
}
