package io.dpsub.sql.facts;

import io.dpsub.sql.bind.BoundJoin;
import io.dpsub.sql.bind.BoundQuery;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.FromItem;
import io.dpsub.sql.bind.ItemColumn;
import io.dpsub.sql.bind.Origin;
import io.dpsub.sql.bind.OutputColumn;
import io.dpsub.sql.bind.Reference;
import io.dpsub.sql.bind.Term;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.stats.Column;
import io.dpsub.stats.Table;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/**
 * Tells whether another plan could raise an error on a row that the original never evaluates. The
 * outermost select list runs on the same rows in every plan, unless a cut follows it; so does an
 * expression of a derived table that the server moves up there.
 */
public final class RowErrors {
  private final BoundStatement statement;
  private final FallibleOperations operations;
  private final Set<OutputColumn> fallibleOutputs =
      Collections.newSetFromMap(new IdentityHashMap<>());
  private final Set<BoundQuery> withFallibleOutputs =
      Collections.newSetFromMap(new IdentityHashMap<>());

  /**
   * For each query that a FROM clause reads, whether all readers leave its columns until needed.
   */
  private final IdentityHashMap<BoundQuery, Boolean> readLazily = new IdentityHashMap<>();

  private RowErrors(BoundStatement statement) {
    this.statement = statement;
    operations = new FallibleOperations(statement);
    for (BoundQuery reader : statement.queries()) {
      for (FromItem item : reader.fromItems()) {
        if (item.query() != null) {
          readLazily.merge(
              item.query(),
              reader instanceof BoundSelect select && readsLazily(select, item),
              Boolean::logicalAnd);
        }
      }
    }
  }

  public static boolean canRaise(BoundStatement statement) {
    return !statement.catalog().outlines().isEmpty()
        || statement.queries().stream().anyMatch(new RowErrors(statement)::raisesEarly);
  }

  /** A view may be a security barrier, and under an outer join a column is computed first. */
  private static boolean readsLazily(BoundSelect reader, FromItem item) {
    boolean inPlace =
        item.origin() instanceof Origin.Derived
            || (item.origin() instanceof Origin.Cte read && read.cte().inlined());
    return inPlace
        && item.dependencies() == 0
        && (reader.from().nullable() & item.relations()) == 0;
  }

  private boolean raisesEarly(BoundQuery query) {
    if (!(query instanceof BoundSelect select)) {
      return anyRaises(query.terms())
          || query.fromItems().stream().anyMatch(this::hasFallibleColumn);
    }
    Expr having = select.select().having();
    boolean filters =
        anyRaises(select.from().terms())
            || anyRaises(select.where())
            // The server moves a conjunct without an aggregate from HAVING to WHERE.
            || (having != null
                && having.conjuncts().stream()
                    .anyMatch(
                        term ->
                            raises(term)
                                && term.nodes().stream()
                                    .noneMatch(statement.catalog()::isAggregate)))
            || (select.from().joins().stream().anyMatch(BoundJoin::mergesColumns)
                && select.fromItems().stream().anyMatch(this::hasFallibleColumn));
    boolean last = statement.isOutermost(select) && select.syntax().cuts().isEmpty();
    if (filters || last || select.hidesOutputs()) {
      return filters;
    }
    List<OutputColumn> fallible =
        select.outputs().stream().filter(output -> raises(output, select)).toList();
    if (fallible.isEmpty() || !isPulledUp(select)) {
      return !fallible.isEmpty()
          || anyRaises(select.rest())
          || (!select.listsAllOutputs()
              && select.fromItems().stream().anyMatch(this::hasFallibleColumn));
    }
    fallibleOutputs.addAll(fallible);
    withFallibleOutputs.add(select);
    return !select.listsAllOutputs();
  }

  private boolean isPulledUp(BoundSelect select) {
    return readLazily.getOrDefault(select, false)
        && select.mergeable()
        && select.syntax().offset() == null
        && select.syntax().limit() == null
        && !statement.multipliesRows(select);
  }

  private boolean anyRaises(List<Term> terms) {
    return terms.stream().anyMatch(term -> raises(term.expression()));
  }

  private boolean raises(OutputColumn output, BoundSelect select) {
    if (output.value() != null) {
      return raises(output.value());
    }
    return output.column() == null
        ? select.fromItems().stream().anyMatch(this::hasFallibleColumn)
        : raises(output.column());
  }

  private boolean raises(Expr expression) {
    return expression.nodes().stream()
        .anyMatch(
            node ->
                node instanceof Expr.Name name
                    ? raises(statement.reference(name))
                    : operations.canRaise(node));
  }

  private boolean raises(Reference reference) {
    if (reference.column() != null) {
      return raises(reference.column());
    }
    return reference.owner() instanceof FromItem item
        ? hasFallibleColumn(item)
        : reference.owner() == null
            && statement.fromItems().stream().anyMatch(this::hasFallibleColumn);
  }

  private boolean raises(ItemColumn column) {
    Table table = column.item().table();
    Column entry = column.entry();
    if (table != null && entry != null) {
      return table.partial() || entry.virtualExpression() != null;
    }
    OutputColumn output = column.output();
    return output == null ? hasFallibleColumn(column.item()) : fallibleOutputs.contains(output);
  }

  /** A virtual generated column is an expression that runs when it is read. */
  private boolean hasFallibleColumn(FromItem item) {
    return item.origin() instanceof Origin.Stored stored
        ? stored.table().partial()
            || stored.table().columns().stream()
                .anyMatch(column -> column.virtualExpression() != null)
        : withFallibleOutputs.contains(item.query());
  }
}
