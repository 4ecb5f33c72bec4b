package io.dpsub.sql.bind;

import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.syntax.Outline;
import io.dpsub.sql.syntax.ParsedStatement;
import io.dpsub.sql.syntax.QuerySyntax;
import io.dpsub.sql.text.Limits;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.Refusal;
import io.dpsub.sql.text.StatementText;
import io.dpsub.stats.RelationName;
import io.dpsub.stats.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Resolves the queries of one statement: its CTEs, set operations, views and policies. */
final class QueryBinder {
  final CatalogFacts catalog;
  final List<BoundQuery> queries = new ArrayList<>();
  final IdentityHashMap<Expr.Name, Reference> references = new IdentityHashMap<>();
  final IdentityHashMap<Expr.Subquery, BoundQuery> bodies = new IdentityHashMap<>();
  final List<Expr.Name> editableNames = new ArrayList<>();

  /**
   * Names after a row's that may be no column: {@code t.f} and {@code (t).f} can mean {@code f(t)}.
   */
  final Set<String> attributes = new HashSet<>();

  private final Map<RelationName, Optional<BoundQuery>> definitions = new HashMap<>();
  private int depth;
  private int relations;

  /** The level of the outermost scope in which the query being bound has found a name. */
  private int outermostLevelNamed = Integer.MAX_VALUE;

  QueryBinder(CatalogFacts catalog) {
    this.catalog = catalog;
  }

  BoundQuery statement(ParsedStatement parsed) {
    return text(parsed, true);
  }

  private BoundQuery text(ParsedStatement parsed, boolean editable) {
    catalog.read(parsed.mentions());
    attributes.addAll(editable ? parsed.mentions().fields() : Set.of());
    return bind(parsed.query(), new Visibility(null, null, parsed.mentions(), editable), null);
  }

  /** The use is null unless the query stands in an expression. */
  BoundQuery bind(QuerySyntax query, Visibility outside, Expr.@Nullable Use use) {
    return nested(
        outside,
        use,
        place -> {
          List<BoundCte> ctes = new ArrayList<>();
          Visibility around = define(query.with(), outside, ctes);
          if (query.body() instanceof QuerySyntax.Select select) {
            return new SelectBinder(this, around, query, select, use).bind(ctes, place);
          }
          return query.body() instanceof QuerySyntax.Compound compound
              ? compound(query, compound, ctes, around, place)
              : values(query, (QuerySyntax.Values) query.body(), ctes, around, place);
        });
  }

  /**
   * Lists the query that the binder makes. It asks for its place last, once its names are found.
   */
  BoundQuery nested(
      Visibility outside,
      Expr.@Nullable Use use,
      Function<Supplier<BoundQuery.Place>, BoundQuery> binder) {
    if (++depth > Limits.NESTING) {
      throw new Refusal(Reason.TOO_DEEP);
    }
    int namedBefore = outermostLevelNamed;
    outermostLevelNamed = Integer.MAX_VALUE;
    BoundQuery bound =
        binder.apply(
            () ->
                new BoundQuery.Place(
                    use,
                    outside.editable(),
                    outside.outer() != null,
                    outermostLevelNamed < outside.level()));
    outermostLevelNamed = Math.min(outermostLevelNamed, namedBefore);
    depth--;
    queries.add(bound);
    return bound;
  }

  /** Resolves the names and subqueries of an expression. */
  Term term(Expr expression, Visibility around, Scope scope) {
    Term term = new Term(expression, scope);
    for (Expr node : term.nodes()) {
      if (node instanceof Expr.Name name) {
        resolve(name, scope, around.editable());
      } else if (node instanceof Expr.Subquery subquery) {
        bodies.put(subquery, bind(subquery.query(), around.within(scope), subquery.use()));
      }
    }
    return term;
  }

  /** Each conjunct gets a scope of its own, since it may be moved alone. */
  List<Term> conjuncts(@Nullable Expr condition, Visibility around, Namespace namespace) {
    List<Term> terms = new ArrayList<>();
    for (Expr conjunct : condition == null ? List.<Expr>of() : condition.conjuncts()) {
      terms.add(term(conjunct, around, around.scope(namespace)));
    }
    return terms;
  }

  /** The expressions of LIMIT and OFFSET, which see nothing of their own query. */
  List<Term> cuts(QuerySyntax query, Visibility around) {
    return query.cuts().stream()
        .map(cut -> term(cut, around, around.scope(Namespace.EMPTY)))
        .toList();
  }

  private void resolve(Expr.Name name, Scope scope, boolean editable) {
    Reference reference = scope.resolve(name);
    if (references.put(name, reference) == null && editable) {
      editableNames.add(name);
      if (reference.column() == null
          && name.path().size() > 1
          && !name.star()
          && reference.owner() instanceof FromItem item
          && item.columns().open()) {
        attributes.add(name.path().get(name.path().size() - 1));
      }
    }
    if (reference.owner() != null) {
      outermostLevelNamed = Math.min(outermostLevelNamed, scope.level() - reference.depth());
    }
  }

  void countRelation() {
    if (++relations > Limits.STATEMENT_RELATIONS) {
      throw new Refusal(Reason.TOO_MANY_TABLES);
    }
  }

  /** A table or view, after reading the text that the server will put in its place. */
  Origin.Stored stored(RelationName written) {
    Table table = catalog.table(written);
    RelationName name = new RelationName(table.schema(), table.name());
    if (definitions.putIfAbsent(name, Optional.empty()) == null) {
      table.policies().forEach(policy -> hidden(CatalogFacts.policyQuery(table, policy)));
      String view = table.viewDefinition();
      definitions.put(name, view == null ? Optional.empty() : hidden(view));
    }
    return new Origin.Stored(
        written, table, Objects.requireNonNull(definitions.get(name)).orElse(null));
  }

  /** Nothing if only its outline can be read. */
  private Optional<BoundQuery> hidden(String sql) {
    StatementText text = StatementText.of(sql, false, true);
    ParsedStatement parsed;
    try {
      parsed = ParsedStatement.of(text);
    } catch (Refusal refusal) {
      if (refusal.reason() != Reason.NOT_UNDERSTOOD) {
        throw refusal;
      }
      catalog.read(Outline.of(text));
      return Optional.empty();
    }
    int namedOutside = outermostLevelNamed;
    BoundQuery bound = text(parsed, false);
    outermostLevelNamed = namedOutside;
    return Optional.of(bound);
  }

  private Visibility define(
      QuerySyntax.@Nullable With with, Visibility outside, List<BoundCte> ctes) {
    if (with == null) {
      return outside;
    }
    Map<String, Visibility.Cte> defined = new HashMap<>();
    Visibility around = outside.with(defined);
    for (QuerySyntax.Cte cte : with.recursive() ? with.ctes() : List.<QuerySyntax.Cte>of()) {
      defined.put(
          cte.name(),
          new Visibility.Cte(new Origin.Recursion(cte), Columns.UNKNOWN.renamed(cte.columns())));
    }
    for (QuerySyntax.Cte cte : with.ctes()) {
      BoundQuery query = bind(cte.query(), around.beside(), null);
      BoundCte bound =
          new BoundCte(
              cte, query, with.recursive(), outside.mentions().timesInFrom(cte.name()) == 1);
      ctes.add(bound);
      defined.put(
          cte.name(),
          new Visibility.Cte(new Origin.Cte(bound), query.columns().renamed(cte.columns())));
    }
    return around;
  }

  /** ORDER BY after a set operation can name only output columns, so it needs no binding. */
  private BoundQuery compound(
      QuerySyntax query,
      QuerySyntax.Compound compound,
      List<BoundCte> ctes,
      Visibility around,
      Supplier<BoundQuery.Place> place) {
    List<BoundQuery> arms = compound.arms().stream().map(arm -> bind(arm, around, null)).toList();
    List<Term> cuts = cuts(query, around);
    return new BoundQuery.Compound(place.get(), query, ctes, arms, cuts);
  }

  private BoundQuery values(
      QuerySyntax query,
      QuerySyntax.Values values,
      List<BoundCte> ctes,
      Visibility around,
      Supplier<BoundQuery.Place> place) {
    if (!query.orderBy().stream().allMatch(key -> key.value().constant())) {
      throw new Refusal(Reason.NOT_UNDERSTOOD, "ORDER BY after VALUES");
    }
    Scope scope = around.scope(Namespace.EMPTY);
    List<Term> terms = new ArrayList<>();
    for (List<Expr> row : values.rows()) {
      // A list can be very long, and a bare value has nothing to resolve or to judge.
      row.stream()
          .filter(value -> !(value instanceof Expr.Literal || value instanceof Expr.Parameter))
          .forEach(value -> terms.add(term(value, around, scope)));
    }
    terms.addAll(cuts(query, around));
    List<Expr> first = values.rows().get(0);
    List<String> names =
        IntStream.rangeClosed(1, first.size()).mapToObj(i -> "column" + i).toList();
    Columns columns = Columns.named(names, first.stream().anyMatch(Expr::expands));
    return new BoundQuery.Values(place.get(), query, ctes, values.rows().size(), columns, terms);
  }
}
