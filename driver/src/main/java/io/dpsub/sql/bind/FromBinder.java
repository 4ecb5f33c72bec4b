package io.dpsub.sql.bind;

import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.syntax.FromSyntax;
import io.dpsub.sql.syntax.FromSyntax.Item;
import io.dpsub.sql.syntax.FromSyntax.Side;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.Refusal;
import io.dpsub.stats.RelationName;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Resolves one FROM clause. */
final class FromBinder {
  private final QueryBinder queries;
  private final Visibility around;
  private final boolean starred;
  private final List<FromItem> items = new ArrayList<>();
  private final List<Term> terms = new ArrayList<>();

  /** With {@code starred}, the block shows all its columns in their order. */
  FromBinder(QueryBinder queries, Visibility around, boolean starred) {
    this.queries = queries;
    this.around = around;
    this.starred = starred;
  }

  FromClause bind(List<FromSyntax> written) {
    List<FromNode> trees = new ArrayList<>();
    for (FromSyntax tree : written) {
      trees.add(bind(tree, new Namespace(List.copyOf(trees))));
    }
    return new FromClause(trees, items, terms);
  }

  private FromNode bind(FromSyntax syntax, Namespace toTheLeft) {
    if (syntax instanceof Item item) {
      return item(item, toTheLeft);
    }
    FromSyntax.Join join = (FromSyntax.Join) syntax;
    FromNode left = bind(join.left(), toTheLeft);
    FromNode right = bind(join.right(), toTheLeft.and(left));
    List<Term> on = queries.conjuncts(join.on(), around, new Namespace(List.of(left, right)));
    terms.addAll(on);
    BoundJoin bound = new BoundJoin(join.side(), left, right, join.using(), join.merging(), on);
    requireValidInAnyForm(bound);
    return bound;
  }

  /** The server rejects these joins unless it simplifies them away, which a rewrite can change. */
  private void requireValidInAnyForm(BoundJoin join) {
    if (join.side().extendsLeft()
        && itemsOf(join.right().relations())
            .anyMatch(item -> (item.dependencies() & join.left().relations()) != 0)) {
      throw new Refusal(Reason.NOT_UNDERSTOOD, "LATERAL on the right of a RIGHT or FULL join");
    }
    if (itemsOf(join.nullable()).anyMatch(item -> item.origin() instanceof Origin.Recursion)) {
      throw new Refusal(Reason.NOT_UNDERSTOOD, "a recursive reference inside an outer join");
    }
    if (join.side() == Side.FULL
        && !join.on().stream()
            .allMatch(
                term ->
                    term.expression() instanceof Expr.Literal literal && "t".equals(literal.text()))
        && join.on().stream().noneMatch(term -> equatesSides(term.expression(), join))) {
      throw new Refusal(Reason.NOT_UNDERSTOOD, "a FULL JOIN without an equality");
    }
  }

  private boolean equatesSides(Expr condition, BoundJoin join) {
    List<Expr> sides = condition.arguments();
    if (!condition.isEquality() || sides.get(0).is(Expr.Form.ROW)) {
      return false;
    }
    return (readsOnly(sides.get(0), join.left()) && readsOnly(sides.get(1), join.right()))
        || (readsOnly(sides.get(0), join.right()) && readsOnly(sides.get(1), join.left()));
  }

  private boolean readsOnly(Expr value, FromNode side) {
    long read = 0;
    for (Expr node : value.nodes()) {
      Reference named = node instanceof Expr.Name name ? queries.references.get(name) : null;
      FromNode owner = named == null ? null : named.owner();
      if (node instanceof Expr.Subquery || (named != null && owner == null)) {
        return false;
      }
      read |= owner != null && named != null && named.depth() == 0 ? owner.relations() : 0;
    }
    return read != 0 && (read & ~side.relations()) == 0;
  }

  private Stream<FromItem> itemsOf(long relations) {
    return items.stream().filter(item -> (item.relations() & relations) != 0);
  }

  /** What an item reads, before its alias applies. */
  private record Content(
      @Nullable String name, Origin origin, Columns columns, @Nullable Scope lateral) {
    Content(BoundQuery query, @Nullable Scope lateral) {
      this(null, new Origin.Derived(query), query.columns(), lateral);
    }
  }

  private FromItem item(Item syntax, Namespace toTheLeft) {
    Content content = content(syntax, toTheLeft);
    FromSyntax.Alias alias = syntax.alias();
    queries.countRelation();
    FromItem item =
        new FromItem(
            items.size(),
            syntax,
            alias == null ? content.name : alias.name(),
            content.origin,
            content.columns.renamed(alias == null ? List.of() : alias.columns()),
            content.lateral,
            around.editable());
    items.add(item);
    return item;
  }

  private Content content(Item item, Namespace toTheLeft) {
    if (item.content() instanceof FromSyntax.Named named) {
      return named(named.name());
    }
    if (item.content() instanceof FromSyntax.Derived derived) {
      Scope lateral = derived.lateral() ? around.scope(toTheLeft) : null;
      Visibility inside = lateral == null ? around.beside() : around.within(lateral);
      return new Content(queries.bind(derived.query(), inside, null), lateral);
    }
    if (item.content() instanceof FromSyntax.Functions functions) {
      Scope scope = around.scope(toTheLeft);
      List<Term> calls =
          functions.calls().stream().map(call -> queries.term(call, around, scope)).toList();
      terms.addAll(calls);
      String name =
          functions.calls().get(0) instanceof Expr.Apply call && call.is(Expr.Form.CALL)
              ? call.name()
              : null;
      return new Content(name, new Origin.Functions(calls), Columns.UNKNOWN, scope);
    }
    FromSyntax.Alias alias = Objects.requireNonNull(item.alias());
    boolean showsOrder =
        starred || !alias.columns().isEmpty() || around.mentions().mayBeWholeRow(alias.name());
    return new Content(aliasedJoin((FromSyntax.AliasedJoin) item.content(), showsOrder), null);
  }

  private BoundQuery aliasedJoin(FromSyntax.AliasedJoin join, boolean showsOrder) {
    Visibility inside = around.beside();
    return queries.nested(
        inside,
        null,
        place -> {
          FromClause from = new FromBinder(queries, inside, showsOrder).bind(List.of(join.join()));
          if (from.items().stream().anyMatch(item -> item.lateralScope() != null)) {
            throw new Refusal(
                Reason.NOT_UNDERSTOOD, "LATERAL or a function inside an aliased join");
          }
          SelectList outputs = new SelectList();
          outputs.addAll(from);
          return new BoundQuery.AliasedJoin(
              place.get(), join.span(), from, outputs.outputs(), outputs.columns(), showsOrder);
        });
  }

  private Content named(RelationName name) {
    Visibility.Cte cte = around.cte(name);
    if (cte != null) {
      return new Content(name.name(), cte.origin(), cte.columns(), null);
    }
    Origin.Stored stored = queries.stored(name);
    return new Content(name.name(), stored, queries.catalog.columns(name), null);
  }
}
