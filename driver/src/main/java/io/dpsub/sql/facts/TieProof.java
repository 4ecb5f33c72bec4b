package io.dpsub.sql.facts;

import io.dpsub.sql.bind.BoundQuery;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.CatalogFacts;
import io.dpsub.sql.bind.Columns;
import io.dpsub.sql.bind.FromItem;
import io.dpsub.sql.bind.ItemColumn;
import io.dpsub.sql.bind.OutputColumn;
import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.syntax.QuerySyntax;
import io.dpsub.stats.Table;
import io.dpsub.stats.UniqueKey;
import io.dpsub.stats.Witness;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Shows that rows which tie under some sort keys are the same row, or cannot be told apart. It
 * follows what the keys determine: equal columns, through a unique key a table's whole row, and so
 * on. {@code orders.id} determines no line of an order.
 */
final class TieProof {
  private static final int DEEPEST = 8;

  private final Notations notations;
  private final BoundStatement statement;
  private final BoundSelect select;

  /** Gathers the witnesses of the unique keys used; null if none may be. */
  private final @Nullable Set<Witness> witnesses;

  private final int depth;
  private final Equalities equalities;
  private final Set<ItemColumn> columns = new HashSet<>();
  private final Set<String> expressions = new HashSet<>();
  private final Set<OutputColumn> outputs = Collections.newSetFromMap(new IdentityHashMap<>());
  private long items;

  private TieProof(
      Notations notations, BoundSelect select, @Nullable Set<Witness> witnesses, int depth) {
    this.notations = notations;
    this.select = select;
    this.witnesses = witnesses;
    this.depth = depth;
    statement = notations.statement();
    equalities = new Equalities(statement, select);
  }

  /** What the proof relies on; nothing if there is no proof. */
  static Optional<Set<Witness>> forOrderBy(Notations notations, BoundQuery query) {
    if (!(query instanceof BoundSelect select)) {
      return coversColumns(notations, query) ? Optional.of(Set.of()) : Optional.empty();
    }
    return prove(notations, select, proof -> proof.assumingOrderBy().determinesOutput(false));
  }

  /** The same for the rows among which DISTINCT ON keeps the first. */
  static Optional<Set<Witness>> forDistinctOn(Notations notations, BoundSelect select) {
    return prove(
        notations,
        select,
        proof -> {
          proof.assumingOrderBy().assuming(select.distinctOn()).close(select.windows());
          return proof.looksAlike()
              || (proof.determinesRow() && !proof.statement.multipliesRows(select));
        });
  }

  /** The same for the rows that a window function or a sorted aggregate takes in turn. */
  static Optional<Set<Witness>> forCall(Notations notations, BoundSelect select, Expr.Apply call) {
    return prove(
        notations,
        select,
        proof ->
            call.is(Expr.Form.WINDOW_CALL) ? proof.ordersWindow(call) : proof.ordersInput(call));
  }

  /** That all rows of a group spell this key alike. */
  static Optional<Set<Witness>> forGroups(
      Notations notations, BoundSelect select, BoundSelect.Key key) {
    ItemColumn column = notations.statement().column(key);
    return prove(
        notations,
        select,
        proof -> {
          proof.assuming(Objects.requireNonNull(select.groupBy())).close(false);
          return column != null && proof.isExact(column);
        });
  }

  /** That all rows which DISTINCT merges spell this column alike. */
  static Optional<Set<Witness>> forDistinct(
      Notations notations, BoundSelect select, OutputColumn output) {
    return prove(
        notations,
        select,
        proof -> {
          select.outputs().forEach(proof::assume);
          proof.close(false);
          return proof.isExact(output);
        });
  }

  /** That the ORDER BY determines the rows of these relations. */
  static Optional<Set<Witness>> forSortedRows(
      Notations notations, BoundSelect select, long wanted) {
    return prove(notations, select, proof -> proof.assumingOrderBy().determines(wanted));
  }

  /** That these columns do, with the rows of other relations. */
  static Optional<Set<Witness>> forRows(
      Notations notations,
      BoundSelect select,
      Collection<ItemColumn> columns,
      long relations,
      long wanted) {
    return prove(
        notations,
        select,
        proof -> {
          proof.columns.addAll(columns);
          proof.items = relations;
          return proof.determines(wanted);
        });
  }

  private boolean determines(long relations) {
    close(true);
    return (relations & ~items) == 0;
  }

  /** A proof without unique keys is tried first, since it needs no check in each execution. */
  private static Optional<Set<Witness>> prove(
      Notations notations, BoundSelect select, Predicate<TieProof> attempt) {
    Set<Witness> witnesses = new HashSet<>();
    return attempt.test(new TieProof(notations, select, null, 0))
            || attempt.test(new TieProof(notations, select, witnesses, 0))
        ? Optional.of(witnesses)
        : Optional.empty();
  }

  /** After a set operation, a key is a position or a label. */
  private static boolean coversColumns(Notations notations, BoundQuery query) {
    Columns columns = query.columns();
    Set<String> named = new HashSet<>();
    for (QuerySyntax.SortKey key : Objects.requireNonNull(query.syntax()).orderBy()) {
      if (!key.ownOperator() && key.value() instanceof Expr.Literal position) {
        named.add(String.valueOf(position.text()));
      } else if (!key.ownOperator() && key.value() instanceof Expr.Name label) {
        named.add(String.valueOf(columns.names().indexOf(label.path().get(0)) + 1));
      }
    }
    boolean distinct =
        query.syntax().body() instanceof QuerySyntax.Compound run && !run.countsRows();
    return !columns.open()
        && IntStream.range(0, columns.names().size())
            .allMatch(
                i ->
                    named.contains(String.valueOf(i + 1))
                        && (distinct || notations.of(query, i).isSingle()));
  }

  private boolean ordersWindow(Expr.Apply call) {
    for (Expr.Window window : RowOrder.windows(call, select)) {
      window.partitionBy().forEach(this::assume);
      assumeSorted(window.orderBy());
    }
    close(true);
    return determinesRow();
  }

  private boolean ordersInput(Expr.Apply call) {
    // An aggregate of outer columns alone runs over the rows of the outer query.
    if (select.place().correlated()
        && call.nodes().stream().noneMatch(node -> select.from().owns(statement.column(node)))) {
      return false;
    }
    if (select.groupBy() != null && !select.select().groupingSets()) {
      assuming(select.groupBy());
    }
    List<QuerySyntax.SortKey> keys = Objects.requireNonNull(call.call()).orderBy();
    assumeSorted(keys);
    if (call.call().distinct()) {
      call.values().forEach(this::assume);
    }
    close(false);
    // WITHIN GROUP aggregates the keys themselves.
    boolean showsKeys =
        !call.name().endsWith("_agg") || !statement.catalog().isStandard(call.name());
    return Long.bitCount(items) == select.fromItems().size()
        || (call.values().stream().allMatch(this::isExact)
            && (!showsKeys
                || keys.stream()
                    .allMatch(key -> isExact(key.value()) || isInterpolated(call, key))));
  }

  /** A number becomes a double there. */
  private boolean isInterpolated(Expr.Apply call, QuerySyntax.SortKey key) {
    return call.name().equals("percentile_cont")
        && notations.of(key.value()).equals(Notation.NUMERIC);
  }

  private TieProof assumingOrderBy() {
    List<QuerySyntax.SortKey> written = select.syntax().orderBy();
    return assuming(
        IntStream.range(0, written.size())
            .filter(i -> !written.get(i).ownOperator())
            .mapToObj(select.orderBy()::get)
            .toList());
  }

  private TieProof assuming(List<BoundSelect.Key> keys) {
    keys.stream().filter(BoundSelect.Key::certain).map(statement::asOutput).forEach(this::assume);
    return this;
  }

  private void assumeSorted(List<QuerySyntax.SortKey> keys) {
    keys.stream().filter(key -> !key.ownOperator()).forEach(key -> assume(key.value()));
  }

  private void assume(OutputColumn output) {
    outputs.add(output);
    if (output.column() != null) {
      columns.add(output.column());
    } else if (output.value() != null) {
      assume(output.value());
    }
  }

  private void assume(Expr value) {
    ItemColumn column = statement.column(value);
    if (column != null) {
      columns.add(column);
    } else if (select.place().editable()
        && value.nodes().stream().noneMatch(Expr.Parameter.class::isInstance)) {
      expressions.add(statement.text().at(value.span()));
    }
  }

  /** With {@code single}, two rows that look alike do not count as one. */
  private boolean determinesOutput(boolean single) {
    // A window can tell apart rows that look alike.
    close(single || select.windows());
    if (select.mergesRows()
        ? select.listsAllOutputs() && select.outputs().stream().allMatch(this::isDetermined)
        : !single && looksAlike()) {
      return true;
    }
    return !statement.multipliesRows(select)
        && (determinesRow()
            || (!select.distinctOn().isEmpty()
                && select.distinctOn().stream().allMatch(this::isDetermined)));
  }

  private boolean looksAlike() {
    return select.listsAllOutputs() && select.outputs().stream().allMatch(this::isExact);
  }

  /** Whether the joined row, or the group, is determined. */
  private boolean determinesRow() {
    List<BoundSelect.Key> groupBy = select.groupBy();
    if (select.select().groupingSets()) {
      return false;
    }
    return Long.bitCount(items) == select.fromItems().size()
        || (groupBy == null
            ? statement.aggregatesOwnRows(select)
            : groupBy.stream().allMatch(this::isDetermined));
  }

  private void close(boolean single) {
    if (select.select().groupingSets()) {
      return; // A key can be NULL there, whatever it equals.
    }
    for (int before = -1; before < columns.size() + Long.bitCount(items); ) {
      before = columns.size() + Long.bitCount(items);
      columns.addAll(equalities.following(items, this::isDetermined));
      for (FromItem item : select.fromItems()) {
        if ((items & item.relations()) == 0 && isDetermined(item, single)) {
          items |= item.relations();
        }
      }
    }
  }

  private boolean isDetermined(FromItem item, boolean single) {
    Table table = item.table();
    if (table != null) {
      return witnesses != null && table.keys().stream().anyMatch(key -> holds(key, item));
    }
    if (depth == DEEPEST
        || !equalities.isSettled(item, items)
        || !(item.query() instanceof BoundSelect inner)) {
      return false;
    }
    if (inner.syntax().limitsToOneRow()) {
      return true;
    }
    TieProof proof = new TieProof(notations, inner, witnesses, depth + 1);
    columns.stream()
        .filter(column -> column.item().equals(item))
        .map(ItemColumn::output)
        .filter(Objects::nonNull)
        .forEach(proof::assume);
    return proof.determinesOutput(single);
  }

  private boolean holds(UniqueKey key, FromItem item) {
    boolean holds =
        key.columns().stream().allMatch(name -> columns.contains(new ItemColumn(item, name)));
    if (holds) {
      Objects.requireNonNull(witnesses).addAll(key.witnesses());
    }
    return holds;
  }

  private boolean isDetermined(BoundSelect.Key key) {
    return key.certain() && isDetermined(statement.asOutput(key));
  }

  private boolean isDetermined(OutputColumn output) {
    return outputs.contains(output)
        || (output.column() != null
            ? isDetermined(output.column())
            : output.value() != null && isDetermined(output.value()));
  }

  private boolean isDetermined(ItemColumn column) {
    return columns.contains(column) || isOfOneRow(column.item());
  }

  /** An item of an enclosing query has one row for each run of this one. */
  private boolean isOfOneRow(FromItem item) {
    return !select.fromItems().contains(item) || (items & item.relations()) != 0;
  }

  private boolean isDetermined(Expr value) {
    ItemColumn column = statement.column(value);
    return column == null ? isAssumed(value) || isExact(value) : isDetermined(column);
  }

  private boolean isAssumed(Expr value) {
    return select.place().editable() && expressions.contains(statement.text().at(value.span()));
  }

  /** A determined value is equal in all tied rows. An exact one is also spelled alike. */
  private boolean isExact(OutputColumn output) {
    return (outputs.contains(output) && notations.of(output).isSingle())
        || (output.column() != null
            ? isExact(output.column())
            : output.value() != null && isExact(output.value()));
  }

  private boolean isExact(ItemColumn column) {
    return isOfOneRow(column.item())
        || (columns.contains(column) && notations.of(column).isSingle());
  }

  private boolean isExact(Expr value) {
    if (isAssumed(value) && notations.of(value).isSingle()) {
      return true;
    }
    CatalogFacts catalog = statement.catalog();
    return value.nodes().stream()
        .allMatch(
            node -> {
              ItemColumn column = statement.column(node);
              return node instanceof Expr.Name
                  ? column != null && isExact(column)
                  : !(node instanceof Expr.Subquery
                      || node.is(Expr.Form.WINDOW_CALL)
                      || catalog.isAggregate(node)
                      || catalog.returnsSet(node)
                      || isGrouping(node));
            });
  }

  private static boolean isGrouping(Expr node) {
    return node instanceof Expr.Apply call && call.name().equals("grouping");
  }
}
