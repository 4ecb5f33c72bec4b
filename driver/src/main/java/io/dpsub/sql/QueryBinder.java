package io.dpsub.sql;

import io.dpsub.plan.Query;
import io.dpsub.plan.Source;
import io.dpsub.sql.Surroundings.Cte;
import io.dpsub.sql.text.Limits;
import io.dpsub.sql.text.Names;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.Refusal;
import io.dpsub.sql.text.StatementText;
import io.dpsub.stats.Column;
import io.dpsub.stats.RelationName;
import io.dpsub.stats.Table;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Resolves the queries of one statement: its CTEs, set operations, views and policies. */
final class QueryBinder {
  final CatalogFacts catalog;
  final StatementBuilder statement;
  private final Map<RelationName, Source> stored = new HashMap<>();
  private int depth;

  /** What a query is there for. */
  enum Role {
    STATEMENT,
    RELATION,
    EXPRESSION,
    /** The body of an EXISTS that may become a semi or anti join. */
    PROBE
  }

  QueryBinder(CatalogFacts catalog, StatementBuilder statement) {
    this.catalog = catalog;
    this.statement = statement;
  }

  BoundQuery bind(ParsedStatement parsed, Role role) {
    catalog.admit(parsed.mentions());
    return bind(
        parsed.query(),
        new Surroundings(null, null, parsed.mentions(), role == Role.STATEMENT),
        role,
        null);
  }

  BoundQuery relation(QuerySyntax query, Surroundings around) {
    return bind(query, around, Role.RELATION, null);
  }

  BoundQuery bind(QuerySyntax query, Surroundings outside, Role role, Expr.@Nullable Use use) {
    if (++depth > Limits.NESTING) {
      throw new Refusal(Reason.TOO_DEEP);
    }
    QuerySyntax.With with = query.with();
    Surroundings around = with == null ? outside : define(with, outside);
    BoundQuery bound;
    if (query.body() instanceof QuerySyntax.Select select) {
      bound = new BlockBinder(this, around).select(query, select, role, use);
    } else {
      RowOrder.requireHidden(query, use, false);
      // ORDER BY after a set operation can name only output columns, so it needs no binding.
      bound =
          query.body() instanceof QuerySyntax.Compound compound
              ? compound(compound, around)
              : values((QuerySyntax.Values) query.body(), query.orderBy(), around);
    }
    query.cuts().forEach(new ExpressionBinder(this, around, Namespace.EMPTY)::bind);
    depth--;
    return bound;
  }

  /** A table or view, after checking the text that the server will put in its place. */
  Source stored(Table table) {
    RelationName name = new RelationName(table.schema(), table.name());
    Source known = stored.putIfAbsent(name, new Source.Stored(table));
    if (known != null) {
      return known;
    }
    for (String policy : table.policies()) {
      hidden("SELECT FROM " + Names.quote(name) + " WHERE " + policy);
    }
    String definition = table.viewDefinition();
    if (definition != null) {
      BoundQuery view = hidden(definition);
      List<String> names = table.columns().stream().map(Column::name).toList();
      stored.put(name, new Source.Nested(view.query(), names, view.simple()));
    }
    return Objects.requireNonNull(stored.get(name));
  }

  private BoundQuery hidden(String sql) {
    return bind(ParsedStatement.of(StatementText.of(sql, false, true)), Role.RELATION);
  }

  private Surroundings define(QuerySyntax.With with, Surroundings outside) {
    Map<String, Cte> defined = new HashMap<>();
    Surroundings around = outside.with(defined);
    if (with.recursive()) {
      with.ctes()
          .forEach(
              cte ->
                  defined.put(
                      cte.name(),
                      new Cte(new Source.Unknown(), Columns.UNKNOWN.renamed(cte.columns()))));
    }
    for (QuerySyntax.Cte cte : with.ctes()) {
      BoundQuery bound = relation(cte.query(), around.beside());
      boolean once =
          outside.mentions().relations.getOrDefault(new RelationName(null, cte.name()), 0) == 1;
      Source source =
          new Source.Nested(
              bound.query(), cte.columns(), bound.simple() && once && !cte.materialized());
      defined.put(cte.name(), new Cte(source, bound.columns().renamed(cte.columns())));
    }
    return around;
  }

  private BoundQuery compound(QuerySyntax.Compound compound, Surroundings around) {
    List<BoundQuery> arms = compound.arms().stream().map(arm -> relation(arm, around)).toList();
    Query query =
        new Query.SetOperation(compound.operator(), arms.stream().map(BoundQuery::query).toList());
    return new BoundQuery(query, arms.get(0).columns(), false, List.of());
  }

  private BoundQuery values(QuerySyntax.Values values, List<Expr> orderBy, Surroundings around) {
    if (!orderBy.stream().allMatch(Expr::constant)) {
      throw new Refusal(Reason.NOT_UNDERSTOOD, "ORDER BY after VALUES");
    }
    ExpressionBinder binder = new ExpressionBinder(this, around, Namespace.EMPTY);
    values.rows().forEach(row -> row.forEach(binder::bindEarly));
    List<Expr> first = values.rows().get(0);
    List<String> names =
        IntStream.rangeClosed(1, first.size()).mapToObj(i -> "column" + i).toList();
    boolean starred = first.stream().anyMatch(SelectList::expands);
    return new BoundQuery(
        new Query.Values(values.rows().size()), Columns.named(names, starred), false, List.of());
  }
}
