package io.dpsub.sql;

import io.dpsub.plan.Block;
import io.dpsub.plan.Condition;
import io.dpsub.plan.Operand;
import io.dpsub.plan.Output;
import io.dpsub.plan.Predicate;
import io.dpsub.sql.Conjunct.Pair;
import io.dpsub.sql.QueryBinder.Role;
import io.dpsub.sql.QuerySyntax.Item;
import io.dpsub.sql.QuerySyntax.Select;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.Refusal;
import io.dpsub.sql.text.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Resolves one SELECT, or one aliased join, into a {@link Block}. */
final class BlockBinder {
  private final QueryBinder queries;
  private final Surroundings around;
  private final SelectList outputs = new SelectList();

  BlockBinder(QueryBinder queries, Surroundings around) {
    this.queries = queries;
    this.around = around;
  }

  BoundQuery select(QuerySyntax query, Select select, Role role, Expr.@Nullable Use use) {
    List<Span> stars =
        select.items().stream()
            .map(Item::value)
            .filter(SelectList::isBareStar)
            .map(Expr::span)
            .toList();
    boolean outputsUnseen =
        use == Expr.Use.EXISTS
            && !select.distinct()
            && select.groupBy() == null
            && query.orderBy().isEmpty();
    FromBinder fromBinder = new FromBinder(queries, around, !stars.isEmpty());
    FromNode from = fromBinder.bind(select.from());
    List<Input> inputs = fromBinder.inputs();
    Namespace all = from == null ? Namespace.EMPTY : Namespace.EMPTY.and(from);

    List<Conjunct> where = new ArrayList<>();
    if (select.where() != null) {
      for (Expr term : Conjunct.split(select.where())) {
        where.add(new ExpressionBinder(queries, around, all).conjunct(term, true));
      }
    }
    ExpressionBinder rest = new ExpressionBinder(queries, around, all);
    for (Item item : select.items()) {
      if (!SelectList.isBareStar(item.value())) {
        addOutput(item, rest, role);
      } else if (from != null && !outputsUnseen) {
        outputs.addAll(from, inputs);
      }
    }
    select.others().forEach(rest::bind);
    List<Operand> orderBy = keys(query.orderBy(), rest, false);
    List<Operand> groupBy = grouping(select, rest);
    boolean oneRow = rest.aggregates() && select.groupBy() == null && around.outer() == null;
    RowOrder.requireHidden(query, use, oneRow);

    boolean plainRows = groupBy == null && !rest.windows() && select.others().isEmpty();
    boolean simple =
        plainRows
            && query.with() == null
            && (role == Role.PROBE || (query.cuts().isEmpty() && orderBy.isEmpty()));
    List<Pair> correlations = role == Role.PROBE && simple ? liftCorrelations(where) : List.of();
    Operand limit =
        query.limit() == null || role == Role.PROBE ? null : rest.shapes.operand(query.limit());
    Output output = new Output(outputs.values(), groupBy, plainRows ? orderBy : List.of(), limit);
    BlockBuilder builder = new BlockBuilder(queries, from, inputs, where, true);
    // The pin leaves a comma list to the server, also inside a view.
    Block block =
        around.rewritable()
            ? builder.rewritable(output, select.fromAndWhere(), outputsUnseen ? List.of() : stars)
            : builder.asWritten(output, select.from().size() < inputs.size());
    return new BoundQuery(block, outputs.columns(), simple, correlations);
  }

  /** With {@code showsOrder}, something sees the join's columns by position. */
  BoundQuery aliasedJoin(FromSyntax.AliasedJoin join, boolean showsOrder) {
    FromBinder fromBinder = new FromBinder(queries, around, showsOrder);
    FromNode from = Objects.requireNonNull(fromBinder.bind(List.of(join.join())));
    List<Input> inputs = fromBinder.inputs();
    if (inputs.stream().anyMatch(input -> input.lateralScope() != null)) {
      throw new Refusal(Reason.NOT_UNDERSTOOD, "LATERAL or a function inside an aliased join");
    }
    outputs.addAll(from, inputs);
    Output output = new Output(outputs.values(), null, List.of(), null);
    BlockBuilder builder = new BlockBuilder(queries, from, inputs, List.of(), false);
    Block block =
        around.rewritable() && !showsOrder
            ? builder.rewritable(output, join.span(), List.of())
            : builder.asWritten(output, true);
    return new BoundQuery(block, outputs.columns(), true, List.of());
  }

  private void addOutput(Item item, ExpressionBinder binder, Role role) {
    Input starred =
        item.value() instanceof Expr.Name name && name.star() ? binder.scope.starred(name) : null;
    if (starred != null) {
      outputs.addAll(starred);
      return;
    }
    if (role == Role.STATEMENT) {
      binder.bind(item.value());
    } else {
      binder.bindEarly(item.value());
    }
    outputs.add(item, binder.shapes.operand(item.value()));
  }

  private @Nullable List<Operand> grouping(Select select, ExpressionBinder binder) {
    List<Operand> distinctOn = keys(select.distinctOn(), binder, false);
    if (select.groupBy() != null) {
      return keys(select.groupBy(), binder, true);
    }
    if (binder.aggregates()) {
      return List.of();
    }
    if (!select.distinct()) {
      return null;
    }
    return distinctOn.isEmpty()
        ? outputs.values().stream().map(Output.Named::value).toList()
        : distinctOn;
  }

  /** A bare name is first an output column in ORDER BY, but first an input column in GROUP BY. */
  private List<Operand> keys(List<Expr> keys, ExpressionBinder binder, boolean inputFirst) {
    List<Operand> operands = new ArrayList<>();
    for (Expr key : keys) {
      Operand output = outputs.find(key);
      boolean input =
          inputFirst
              && key instanceof Expr.Name name
              && binder.scope.namespace().find(Namespace.Key.column(name.path().get(0))).owner()
                  != null;
      if (output == null || input) {
        binder.bind(key);
        output = binder.shapes.operand(key);
      }
      operands.add(output);
    }
    return operands;
  }

  /** Turns {@code inner.k = outer.k} into an output column, for the semi join above to match on. */
  private List<Pair> liftCorrelations(List<Conjunct> where) {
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
          outputs.values().add(new Output.Named(name, inner));
          pairs.add(new Pair(new Operand.ColumnRef(outer.relation(), outer.column()), name));
          Predicate counted =
              new Predicate(
                  predicate.id(), predicate.relations(), predicate.rejectsNullsOf(), Shapes.TRUE);
          where.set(i, new Conjunct(counted, conjunct.text(), conjunct.scope(), null));
        }
      }
    }
    return pairs;
  }
}
