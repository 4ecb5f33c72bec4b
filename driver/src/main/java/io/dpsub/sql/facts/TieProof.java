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
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Shows that rows which tie under some sort keys are the same row, or cannot be told apart. It
 * follows what the keys determine: equal columns, through a unique key a table's whole row, and so
 * on. {@code orders.id} determines no line of an order.
 */
final class TieProof {
  private static final int DEEPEST = 8;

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
      BoundStatement statement, BoundSelect select, @Nullable Set<Witness> witnesses, int depth) {
    this.statement = statement;
    this.select = select;
    this.witnesses = witnesses;
    this.depth = depth;
    equalities = new Equalities(statement, select);
  }

  /** What the proof relies on; nothing if there is no proof. */
  static Optional<Set<Witness>> forOrderBy(BoundStatement statement, BoundQuery query) {
    List<QuerySyntax.SortKey> written = Objects.requireNonNull(query.syntax()).orderBy();
    if (!(query instanceof BoundSelect select)) {
      return coversColumns(written, query.columns()) ? Optional.of(Set.of()) : Optional.empty();
    }
    return prove(statement, select, proof -> proof.assumingOrderBy().determinesOutput(false));
  }

  /** Whether the ORDER BY determines the rows of these relations. */
  static boolean determines(BoundStatement statement, BoundSelect select, long relations) {
    TieProof proof = new TieProof(statement, select, new HashSet<>(), 0).assumingOrderBy();
    proof.close(true);
    return (relations & ~proof.items) == 0;
  }

  private TieProof assumingOrderBy() {
    List<QuerySyntax.SortKey> written = select.syntax().orderBy();
    IntStream.range(0, written.size())
        .filter(i -> !written.get(i).ownOperator())
        .mapToObj(select.orderBy()::get)
        .filter(BoundSelect.Key::certain)
        .forEach(this::assume);
    return this;
  }

  /** The same for the rows that a window numbers. */
  static Optional<Set<Witness>> forWindow(
      BoundStatement statement, BoundSelect select, List<QuerySyntax.SortKey> keys) {
    return prove(
        statement,
        select,
        proof -> {
          keys.stream().filter(key -> !key.ownOperator()).forEach(key -> proof.assume(key.value()));
          proof.close(true);
          return proof.determinesRow();
        });
  }

  /** A proof without unique keys is tried first, since it needs no check in each execution. */
  private static Optional<Set<Witness>> prove(
      BoundStatement statement, BoundSelect select, Function<TieProof, Boolean> attempt) {
    Set<Witness> witnesses = new HashSet<>();
    return attempt.apply(new TieProof(statement, select, null, 0))
            || attempt.apply(new TieProof(statement, select, witnesses, 0))
        ? Optional.of(witnesses)
        : Optional.empty();
  }

  /** After a set operation, a key is a position or a label. */
  private static boolean coversColumns(List<QuerySyntax.SortKey> keys, Columns columns) {
    Set<String> named = new HashSet<>();
    for (QuerySyntax.SortKey key : keys) {
      if (!key.ownOperator() && key.value() instanceof Expr.Literal position) {
        named.add(String.valueOf(position.text()));
      } else if (!key.ownOperator() && key.value() instanceof Expr.Name label) {
        named.add(String.valueOf(columns.names().indexOf(label.path().get(0)) + 1));
      }
    }
    return !columns.open()
        && IntStream.rangeClosed(1, columns.names().size())
            .allMatch(i -> named.contains(String.valueOf(i)));
  }

  private void assume(BoundSelect.Key key) {
    OutputColumn output = key.output();
    if (output == null) {
      assume(key.written());
    } else {
      assume(output);
    }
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
    boolean distinct = select.select().distinct();
    if ((!single || distinct)
        && select.listsAllOutputs()
        && select.outputs().stream().allMatch(this::isDetermined)) {
      return true;
    }

    return !statement.multipliesRows(select)
        && (determinesRow()
            || (!select.distinctOn().isEmpty()
                && select.distinctOn().stream().allMatch(this::isDetermined)));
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
    TieProof proof = new TieProof(statement, inner, witnesses, depth + 1);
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
    OutputColumn output = key.output();
    return key.certain() && (output == null ? isDetermined(key.written()) : isDetermined(output));
  }

  private boolean isDetermined(OutputColumn output) {
    return outputs.contains(output)
        || (output.column() != null
            ? isDetermined(output.column())
            : output.value() != null && isDetermined(output.value()));
  }

  /** A column of an enclosing query has one value for each run of this one. */
  private boolean isDetermined(ItemColumn column) {
    return !select.from().owns(column)
        || columns.contains(column)
        || (items & column.item().relations()) != 0;
  }

  private boolean isDetermined(Expr value) {
    if (select.place().editable() && expressions.contains(statement.text().at(value.span()))) {
      return true;
    }
    CatalogFacts catalog = statement.catalog();
    return value.nodes().stream()
        .allMatch(
            node -> {
              ItemColumn column = statement.column(node);
              return node instanceof Expr.Name
                  ? column != null && isDetermined(column)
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
