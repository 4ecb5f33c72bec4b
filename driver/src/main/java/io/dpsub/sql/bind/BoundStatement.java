package io.dpsub.sql.bind;

import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.syntax.ParsedStatement;
import io.dpsub.sql.syntax.QuerySyntax;
import io.dpsub.sql.text.Edit;
import io.dpsub.sql.text.Span;
import io.dpsub.sql.text.SqlWriter;
import io.dpsub.sql.text.StatementText;
import io.dpsub.stats.Catalog;
import io.dpsub.stats.Column;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A query whose names are resolved. Immutable, and safe to share between threads. */
public final class BoundStatement {
  private final StatementText text;
  private final BoundQuery query;
  private final List<BoundQuery> queries;
  private final List<BoundQuery> ownQueries;
  private final List<BoundSelect> ownSelects;
  private final List<FromItem> fromItems;
  private final IdentityHashMap<Expr.Name, Reference> references;
  private final IdentityHashMap<Expr.Subquery, BoundQuery> bodies;

  /** In the order of the text. */
  private final List<Expr.Name> names;

  private final CatalogFacts catalog;

  /** A cached statement should not keep alive what only rules need. */
  private volatile WeakReference<@Nullable Object> derived = new WeakReference<>(null);

  private BoundStatement(StatementText text, BoundQuery query, QueryBinder binder) {
    this.text = text;
    this.query = query;
    queries = List.copyOf(binder.queries);
    ownSelects = selects().stream().filter(each -> each.place().editable()).toList();
    ownQueries = queries.stream().filter(each -> each.place().editable()).toList();
    fromItems = queries.stream().flatMap(each -> each.fromItems().stream()).toList();
    references = binder.references;
    bodies = binder.bodies;
    binder.editableNames.sort(Comparator.comparingInt(name -> name.span().start()));
    names = List.copyOf(binder.editableNames);
    catalog = binder.catalog;
  }

  /**
   * Throws a {@link io.dpsub.sql.text.Refusal} unless the server is certain to read every name the
   * same way.
   */
  public static BoundStatement of(StatementText text, Catalog catalog) {
    return of(text, ParsedStatement.of(text), catalog);
  }

  public static BoundStatement of(StatementText text, ParsedStatement parsed, Catalog catalog) {
    QueryBinder binder = new QueryBinder(new CatalogFacts(catalog));
    BoundQuery query = binder.statement(parsed);
    binder.catalog.readHiddenCalls(binder.attributes);
    binder.catalog.readTypes(binder.references.values());
    return new BoundStatement(text, query, binder);
  }

  public StatementText text() {
    return text;
  }

  /** Its query with these edits. */
  public SqlWriter edited(List<Edit> edits) {
    return new SqlWriter(text).copy(query.span(), edits);
  }

  /** The outermost query. */
  public BoundQuery query() {
    return query;
  }

  /** Every query, those of views and policies too, each after the queries that it reads. */
  public List<BoundQuery> queries() {
    return queries;
  }

  /** The SELECTs among them. */
  public List<BoundSelect> selects() {
    return queries.stream()
        .filter(BoundSelect.class::isInstance)
        .map(BoundSelect.class::cast)
        .toList();
  }

  /** Every item of every FROM clause. */
  public List<FromItem> fromItems() {
    return fromItems;
  }

  /** What a name in one of its expressions stands for. */
  public Reference reference(Expr.Name name) {
    return references.getOrDefault(name, Reference.UNKNOWN);
  }

  /** The column that an expression is, if it is nothing more and its owner is certain. */
  public @Nullable ItemColumn column(@Nullable Expr expression) {
    return expression instanceof Expr.Name name ? reference(name).column() : null;
  }

  /** The column that a key of ORDER BY or GROUP BY is, if that is certain. */
  public @Nullable ItemColumn column(BoundSelect.Key key) {
    return key.certain() ? asOutput(key).column() : null;
  }

  /** The names in a stretch of its own text that were looked up, those in subqueries too. */
  public Collection<Expr.Name> namesIn(Span span) {
    return names.subList(namesBefore(span.start()), namesBefore(span.end()));
  }

  /** The name that starts at this offset of its own text, if one does. */
  public Expr.@Nullable Name nameAt(int offset) {
    int index = namesBefore(offset);
    return index < names.size() && names.get(index).span().start() == offset
        ? names.get(index)
        : null;
  }

  private int namesBefore(int offset) {
    int low = 0;
    int high = names.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (names.get(middle).span().start() < offset) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** The relations of a query that a stretch of its text names; all if an owner is unknown. */
  public long relationsNamed(BoundQuery query, Span span) {
    long named = 0;
    for (Expr.Name name : namesIn(span)) {
      FromNode owner = reference(name).owner();
      if (owner == null) {
        return -1;
      }
      named |= query.fromItems().contains(owner.items().get(0)) ? owner.relations() : 0;
    }
    return named;
  }

  /** Whether an aggregate in a subquery may belong to an enclosing query, which then is grouped. */
  public boolean mayHaveOuterAggregates() {
    return ownQueries.stream()
        .filter(each -> each.place().seesOuter())
        .anyMatch(
            each ->
                each.nodes().stream()
                    .anyMatch(
                        node ->
                            catalog.isAggregate(node)
                                && !node.constant()
                                && relationsNamed(each, node.span()) <= 0));
  }

  /** The catalog's entry for the column whose values an expression only passes on. */
  public @Nullable Column sourceEntry(Expr expression) {
    ItemColumn column = column(expression);
    return column == null ? null : column.sourceEntry();
  }

  /** An expression as if it were in a select list. */
  public OutputColumn asOutput(Expr value) {
    return new OutputColumn("", value, column(value));
  }

  public OutputColumn asOutput(BoundSelect.Key key) {
    return key.output() == null ? asOutput(key.written()) : key.output();
  }

  public BoundQuery body(Expr.Subquery subquery) {
    return Objects.requireNonNull(bodies.get(subquery));
  }

  /** The queries that a query holds or reads, in the order in which the server's parser does. */
  public List<BoundQuery> children(BoundQuery parent) {
    List<BoundQuery> children = new ArrayList<>();
    parent.ctes().forEach(cte -> children.add(cte.query()));
    if (parent instanceof BoundQuery.Compound compound) {
      children.addAll(compound.arms());
    }
    parent.fromItems().stream()
        .map(FromItem::query)
        .filter(Objects::nonNull)
        .forEach(children::add);
    parent.terms().forEach(term -> term.subqueries().forEach(each -> children.add(body(each))));
    return children;
  }

  /** A query and all that it holds or reads, through CTEs and views, each once. */
  public List<BoundQuery> reach(BoundQuery root) {
    Set<BoundQuery> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    List<BoundQuery> reached = new ArrayList<>(List.of(root));
    for (int i = 0; i < reached.size(); i++) {
      children(reached.get(i)).stream().filter(seen::add).forEach(reached::add);
    }
    return reached;
  }

  /** The FROM items that read a CTE, outside its own recursion. */
  public List<FromItem> readers(BoundCte cte) {
    return fromItems().stream()
        .filter(item -> item.origin() instanceof Origin.Cte read && read.cte().equals(cte))
        .toList();
  }

  /**
   * The CTEs that are ours to edit and not recursive, and whose text leaves their evaluation open.
   */
  public List<BoundCte> undecidedCtes() {
    return ownQueries().stream()
        .flatMap(each -> each.ctes().stream())
        .filter(
            cte -> !cte.recursive() && cte.syntax().evaluation() == QuerySyntax.Evaluation.UNSAID)
        .toList();
  }

  @SuppressWarnings("ReferenceEquality") // A query is known by its identity.
  public boolean isOutermost(BoundQuery other) {
    return other == query;
  }

  /**
   * Whether an aggregate is certain to be its own: one of outer columns alone is the outer query's.
   */
  public boolean aggregatesOwnRows(BoundSelect select) {
    return aggregates(select).stream()
        .anyMatch(
            call ->
                !select.place().correlated()
                    || call.constant()
                    || call.nodes().stream().anyMatch(node -> select.from().owns(column(node))));
  }

  /** The calls of aggregates in a SELECT, outside its subqueries and windows. */
  public List<Expr.Apply> aggregates(BoundSelect select) {
    return select.outputNodes().filter(catalog::isAggregate).map(Expr.Apply.class::cast).toList();
  }

  /** The label that an item of a select list has without an alias; null if that is not certain. */
  public @Nullable String label(Expr value) {
    return Labels.of(value, bodies);
  }

  /** The names in its own text that were looked up. */
  public Collection<Expr.Name> names() {
    return names;
  }

  /** The SELECTs in its own text. */
  public List<BoundSelect> ownSelects() {
    return ownSelects;
  }

  /** The queries in its own text. */
  public List<BoundQuery> ownQueries() {
    return ownQueries;
  }

  /** Whether its own LIMIT or aggregates see to it. */
  public boolean hasAtMostOneRow(BoundQuery body) {
    QuerySyntax syntax = body.syntax();
    return (syntax != null && syntax.limitsToOneRow())
        || (body instanceof BoundSelect select
            && select.groupBy() == null
            && aggregatesOwnRows(select)
            && !multipliesRows(select));
  }

  /** Whether a set-returning function makes several rows of one. */
  public boolean multipliesRows(BoundSelect select) {
    return select.outputNodes().anyMatch(catalog::returnsSet);
  }

  /** What a later stage has derived from it, which all who ask share while one of them holds it. */
  public <T> T derived(Class<T> kind, Supplier<T> derivation) {
    Object known = derived.get();
    T value = kind.isInstance(known) ? kind.cast(known) : derivation.get();
    derived = new WeakReference<>(value);
    return Objects.requireNonNull(value);
  }

  public CatalogFacts catalog() {
    return catalog;
  }
}
