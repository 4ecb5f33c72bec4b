package io.dpsub.sql.joins;

import io.dpsub.plan.Block;
import io.dpsub.plan.BlockOutput;
import io.dpsub.plan.Condition;
import io.dpsub.plan.Operand;
import io.dpsub.plan.Predicate;
import io.dpsub.plan.Query;
import io.dpsub.sql.bind.BoundJoin;
import io.dpsub.sql.bind.BoundQuery;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.OutputColumn;
import io.dpsub.sql.bind.Term;
import io.dpsub.sql.joins.Conjunct.Pair;
import io.dpsub.sql.joins.Translation.Translated;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.syntax.FromSyntax;
import io.dpsub.sql.syntax.QuerySyntax;
import io.dpsub.sql.text.Span;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns each bound query into the planner's. */
final class QueryTranslator {
  private final Translation translation;
  private final BoundStatement statement;

  /** The bodies of EXISTS that may become semi or anti joins. */
  private final Set<BoundQuery> probes = Collections.newSetFromMap(new IdentityHashMap<>());

  /** Subqueries that the server may have to find equal, and so must stay as they were written. */
  private final List<Span> twins = new ArrayList<>();

  QueryTranslator(Translation translation) {
    this.translation = translation;
    statement = translation.statement;
    statement.ownSelects().stream()
        .filter(BoundSelect::mayMatchSubqueries)
        .flatMap(BoundSelect::outputNodes)
        .filter(Expr.Subquery.class::isInstance)
        .forEach(subquery -> twins.add(subquery.span()));
    for (BoundQuery query : statement.queries()) {
      for (Term filter : filters(query)) {
        Expr.Subquery tested = Conjunct.testedSubquery(filter.expression());
        if (tested != null && tested.use() == Expr.Use.EXISTS) {
          probes.add(statement.body(tested));
        }
      }
    }
  }

  private static List<Term> filters(BoundQuery query) {
    List<Term> filters =
        new ArrayList<>(query instanceof BoundSelect select ? select.where() : List.of());
    for (BoundJoin join : query.from().joins()) {
      filters.addAll(join.side() == FromSyntax.Side.INNER ? join.on() : List.of());
    }
    return filters;
  }

  void translate(BoundQuery query) {
    Translated translated;
    if (query instanceof BoundSelect select) {
      translated = select(select);
    } else if (query instanceof BoundQuery.AliasedJoin join) {
      translated = aliasedJoin(join);
    } else if (query instanceof BoundQuery.Compound compound) {
      List<Query> arms =
          compound.arms().stream().map(arm -> translation.query(arm).query()).toList();
      Query.SetOperator operator = ((QuerySyntax.Compound) compound.syntax().body()).operator();
      translated = new Translated(new Query.SetOperation(operator, arms), false, List.of());
    } else {
      translated =
          new Translated(new Query.Values(((BoundQuery.Values) query).rows()), false, List.of());
    }
    translation.put(query, translated);
  }

  private Translated select(BoundSelect select) {
    ConditionShapes shapes = shapesOfOutputs(select);
    List<BlockOutput.Named> outputs = named(select.outputs(), shapes);
    List<Conjunct> where = new ArrayList<>();
    select.where().forEach(term -> where.add(Conjunct.of(term, true, translation)));
    boolean probe = probes.contains(select);
    boolean simple = probe ? select.plainRows() && select.ctes().isEmpty() : select.mergeable();
    List<Operand> groupBy = grouping(select, outputs, shapes);
    List<Pair> correlations = probe && simple ? liftCorrelations(where, outputs) : List.of();
    Expr limit = probe ? null : select.syntax().limitCount();
    BlockOutput output =
        new BlockOutput(
            outputs,
            groupBy,
            select.plainRows() ? operands(select.orderBy(), shapes) : List.of(),
            limit == null ? null : shapes.operand(limit),
            !select.orderBy().isEmpty() || select.windows());
    List<Span> stars = select.hidesOutputs() ? List.of() : select.stars();
    JoinDrafts drafts = new JoinDrafts(translation, select, !stars.isEmpty());
    BlockBuilder builder = new BlockBuilder(translation, select, drafts, where, true);
    // The pin leaves a comma list to the server, also inside a view.
    Block block =
        mayChange(select)
            ? builder.rewritable(output, select.select().fromAndWhere(), stars)
            : builder.asWritten(output, !select.from().joins().isEmpty());
    return new Translated(block, simple, correlations);
  }

  private Translated aliasedJoin(BoundQuery.AliasedJoin join) {
    BlockOutput output =
        new BlockOutput(
            named(join.outputs(), new ConditionShapes(statement, 0, 0)),
            null,
            List.of(),
            null,
            false);
    JoinDrafts drafts = new JoinDrafts(translation, join, true);
    BlockBuilder builder = new BlockBuilder(translation, join, drafts, List.of(), false);
    Block block =
        mayChange(join) && !join.showsOrder()
            ? builder.rewritable(output, join.span(), List.of())
            : builder.asWritten(output, true);
    return new Translated(block, true, List.of());
  }

  private boolean mayChange(BoundQuery query) {
    return query.place().editable()
        && twins.stream().noneMatch(twin -> twin.contains(query.span()));
  }

  private ConditionShapes shapesOfOutputs(BoundSelect select) {
    return Stream.concat(select.items().stream(), select.rest().stream())
        .findFirst()
        .map(term -> new ConditionShapes(statement, term.scope()))
        .orElseGet(() -> new ConditionShapes(statement, 0, 0));
  }

  private static List<BlockOutput.Named> named(List<OutputColumn> outputs, ConditionShapes shapes) {
    List<BlockOutput.Named> named = new ArrayList<>();
    outputs.forEach(
        output -> named.add(new BlockOutput.Named(output.label(), shapes.operand(output))));
    return named;
  }

  private static @Nullable List<Operand> grouping(
      BoundSelect select, List<BlockOutput.Named> outputs, ConditionShapes shapes) {
    List<BoundSelect.Key> groupBy = select.groupBy();
    if (groupBy != null) {
      return operands(groupBy, shapes);
    }
    if (select.aggregates()) {
      return List.of();
    }
    if (!select.select().distinct()) {
      return null;
    }
    return select.distinctOn().isEmpty()
        ? outputs.stream().map(BlockOutput.Named::value).toList()
        : operands(select.distinctOn(), shapes);
  }

  private static List<Operand> operands(List<BoundSelect.Key> keys, ConditionShapes shapes) {
    return keys.stream()
        .map(
            key ->
                key.output() == null ? shapes.operand(key.written()) : shapes.operand(key.output()))
        .toList();
  }

  /** Turns {@code inner.k = outer.k} into an output column, for the semi join above to match on. */
  private static List<Pair> liftCorrelations(
      List<Conjunct> where, List<BlockOutput.Named> outputs) {
    List<Pair> pairs = new ArrayList<>();
    for (int i = 0; i < where.size(); i++) {
      Conjunct conjunct = where.get(i);
      Predicate predicate = conjunct.predicate();
      if (predicate.condition() instanceof Condition.Comparison equality
          && equality.operator() == Condition.Operator.EQUAL) {
        boolean outerFirst = equality.left() instanceof Operand.OuterRef;
        Operand inner = outerFirst ? equality.right() : equality.left();
        if ((outerFirst ? equality.left() : equality.right()) instanceof Operand.OuterRef outer
            && inner instanceof Operand.ColumnRef) {
          String name = "correlation " + pairs.size();
          outputs.add(new BlockOutput.Named(name, inner));
          pairs.add(new Pair(new Operand.ColumnRef(outer.relation(), outer.column()), name));
          Predicate counted =
              new Predicate(
                  predicate.id(),
                  predicate.relations(),
                  predicate.rejectsNullsOf(),
                  ConditionShapes.TRUE);
          where.set(i, new Conjunct(counted, conjunct.text(), conjunct.term(), null));
        }
      }
    }
    return pairs;
  }
}
