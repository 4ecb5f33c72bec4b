package io.dpsub.sql.facts;

import io.dpsub.sql.bind.BoundQuery;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.Columns;
import io.dpsub.sql.bind.FromItem;
import io.dpsub.sql.bind.FromNode;
import io.dpsub.sql.bind.ItemColumn;
import io.dpsub.sql.bind.OutputColumn;
import io.dpsub.sql.bind.Term;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.syntax.QuerySyntax;
import io.dpsub.stats.Column;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A grouping, DISTINCT, window or set operation takes equal keys for one, and the server applies a
 * filter on such a key before that or after it, as the text allows. If the filter can tell 1.0 from
 * 1.00, any change to the text could change the answer.
 */
final class MergedKeys {
  private enum Merged {
    NO,
    /** It stands for several equal values. */
    KEY,
    /** It is computed from such a key, and differs between them. */
    TOLD_APART
  }

  private final Notations notations;
  private final BoundStatement statement;

  /** By position, for the queries with any. A lone TOLD_APART stands for all positions. */
  private final IdentityHashMap<BoundQuery, List<Merged>> outputs = new IdentityHashMap<>();

  MergedKeys(Notations notations) {
    this.notations = notations;
    statement = notations.statement();
  }

  boolean areToldApart() {
    for (BoundQuery query : statement.queries()) {
      if (!outputs.isEmpty() && filters(query).anyMatch(this::filterTellsApart)) {
        return true;
      }
      List<Merged> merged = statement.isOutermost(query) ? List.of() : outputs(query);
      if (merged.stream().anyMatch(each -> each != Merged.NO)) {
        outputs.put(query, merged);
      }
    }
    return false;
  }

  private Stream<Expr> filters(BoundQuery query) {
    return query instanceof BoundSelect select
        ? Stream.concat(
            select.conjuncts().stream().map(Term::expression),
            Stream.ofNullable(select.select().having())
                .flatMap(having -> having.conjuncts().stream())
                .filter(this::isOfOneRow))
        : query.terms().stream().map(Term::expression);
  }

  private boolean isOfOneRow(Expr value) {
    return value.nodes().stream()
        .noneMatch(node -> node.is(Expr.Form.WINDOW_CALL) || statement.catalog().isAggregate(node));
  }

  /** A rule can turn the comparison of an IN into a filter on its subquery. */
  private boolean filterTellsApart(Expr filter) {
    for (Expr test : filter.junctionTerms()) {
      Expr plain = test.is(Expr.Form.NOT) ? test.arguments().get(0) : test;
      if (plain instanceof Expr.Subquery in && !in.arguments().isEmpty()) {
        BoundQuery body = statement.body(in);
        List<Expr> tested = in.arguments().get(0).fields();
        for (int i = 0; i < tested.size(); i++) {
          ItemColumn member =
              body instanceof BoundSelect select && i < select.outputs().size()
                  ? select.outputs().get(i).column()
                  : null;
          if (at(body, i) == Merged.TOLD_APART
              || (at(body, i) == Merged.KEY
                  && !notations.of(body, i).comparesByValue()
                  && !takesTypeOf(tested.get(i), member))) {
            return true;
          }
        }
      }
    }
    return tellsApart(filter, List.of());
  }

  private List<Merged> outputs(BoundQuery query) {
    if (query instanceof BoundQuery.Compound compound) {
      boolean compares = ((QuerySyntax.Compound) compound.syntax().body()).comparesRows();
      if (query.columns().open()) {
        return all(compares || compound.arms().stream().anyMatch(outputs::containsKey));
      }
      return IntStream.range(0, query.columns().names().size())
          .mapToObj(
              i ->
                  compound.arms().stream()
                      .map(arm -> at(arm, i))
                      .reduce(
                          keyIf(compares && !notations.of(query, i).isIdentical()),
                          MergedKeys::worse))
          .toList();
    }
    if (!(query instanceof BoundSelect select)) {
      return all(hasAny(query.fromItems()));
    }
    boolean distinct = select.mergesRows();
    List<OutputColumn> keys = new ArrayList<>(distinct ? select.outputs() : List.of());
    Stream.concat(select.groupKeys().stream(), select.distinctOn().stream())
        .forEach(key -> keys.add(statement.asOutput(key)));
    for (Expr.Apply call : select.windows() ? RowOrder.calls(select) : List.<Expr.Apply>of()) {
      RowOrder.windows(call, select)
          .forEach(
              window -> window.partitionBy().forEach(key -> keys.add(statement.asOutput(key))));
    }
    keys.removeIf(key -> notations.of(key).isIdentical());
    if (keys.isEmpty() && outputs.isEmpty()) {
      return all(distinct && !select.listsAllOutputs());
    }
    return select.listsAllOutputs()
        ? select.outputs().stream().map(output -> of(output, select, keys)).toList()
        : all(distinct || !keys.isEmpty() || hasAny(select.fromItems()));
  }

  private Merged of(OutputColumn output, BoundSelect select, List<OutputColumn> keys) {
    Expr value = output.value();
    if (value != null && !isOfOneRow(value)) {
      return Merged.NO;
    }
    boolean toldApart =
        value == null
            ? output.column() == null && hasAny(select.fromItems())
            : tellsApart(value, select.grouped() ? keys : List.of());
    return toldApart
        ? Merged.TOLD_APART
        : worse(
            keyIf(isAmong(output, keys)),
            output.column() == null ? Merged.NO : of(output.column()));
  }

  private Merged of(ItemColumn column) {
    Columns columns = column.item().columns();
    return columns.open() && hasAny(List.of(column.item()))
        ? Merged.TOLD_APART
        : at(column.item().query(), columns.names().indexOf(column.name()));
  }

  private Merged of(Expr value) {
    if (!(value instanceof Expr.Name name)) {
      return Merged.NO;
    }
    FromNode owner = statement.reference(name).owner();
    List<ItemColumn> columns = notations.columns(name);
    return columns.isEmpty() && hasAny(owner == null ? statement.fromItems() : owner.items())
        ? Merged.TOLD_APART
        : columns.stream().map(this::of).reduce(Merged.NO, MergedKeys::worse);
  }

  private Merged at(@Nullable BoundQuery query, int position) {
    List<Merged> merged = outputs.getOrDefault(query, List.of(Merged.NO));
    return merged.get(Math.max(0, Math.min(position, merged.size() - 1)));
  }

  /** The keys are those of the query that the value stands in. */
  private boolean tellsApart(Expr value, List<OutputColumn> keys) {
    for (Expr node : value.nodes()) {
      if (of(node) == Merged.TOLD_APART) {
        return true;
      }
      for (Expr part : node.arguments()) {
        if ((of(part) == Merged.KEY || isAmong(statement.asOutput(part), keys))
            && !onlyCompares(node, part)) {
          return true;
        }
      }
    }
    return false;
  }

  /** A citext that is compared with a text is compared as one. */
  private boolean onlyCompares(Expr node, Expr key) {
    boolean compares =
        node instanceof Expr.Apply apply
            ? apply.name().equals(Expr.DISTINCT_FROM)
                || ((node.isComparison()
                        || node.is(Expr.Form.BETWEEN)
                        || node.is(Expr.Form.IN_LIST))
                    && statement.catalog().isStandardOperator(apply.name()))
            : notations.of(key).comparesByValue();
    return node.is(Expr.Form.IS_NULL)
        || (compares
            && (notations.of(key).comparesByValue()
                || node.arguments().stream()
                    .allMatch(
                        other -> other.equals(key) || takesTypeOf(other, statement.column(key)))));
  }

  private boolean takesTypeOf(Expr value, @Nullable ItemColumn key) {
    Column own = statement.sourceEntry(value);
    Column other = key == null ? null : key.sourceEntry();
    return (value instanceof Expr.Literal literal && literal.untyped())
        || (own != null && other != null && own.type().equals(other.type()));
  }

  /** An expression is taken for a key that has as many nodes. */
  private static boolean isAmong(OutputColumn output, List<OutputColumn> keys) {
    return keys.stream()
        .anyMatch(
            key ->
                Objects.equals(key.column(), output.column())
                    && (key.column() != null || size(key) == size(output)));
  }

  private static int size(OutputColumn output) {
    return output.value() == null ? 0 : output.value().nodes().size();
  }

  private boolean hasAny(List<FromItem> items) {
    return items.stream().anyMatch(item -> outputs.containsKey(item.query()));
  }

  private static List<Merged> all(boolean toldApart) {
    return toldApart ? List.of(Merged.TOLD_APART) : List.of();
  }

  private static Merged keyIf(boolean merged) {
    return merged ? Merged.KEY : Merged.NO;
  }

  private static Merged worse(Merged one, Merged other) {
    return one.compareTo(other) < 0 ? other : one;
  }
}
