package io.dpsub.sql.bind;

import io.dpsub.stats.Column;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A column of one FROM item. */
public record ItemColumn(FromItem item, String name) {
  /** Its entry in the catalog, if its item is a table or view. */
  public @Nullable Column entry() {
    int position = item.columns().position(name);
    return position >= 0
            && item.origin() instanceof Origin.Stored stored
            && item.columnAliases().isEmpty()
        ? stored.table().columns().get(position)
        : null;
  }

  /** The SELECT that its item reads, or each of a set operation's; none unless all are SELECTs. */
  public List<BoundSelect> selects() {
    List<BoundSelect> selects = new ArrayList<>();
    return addSelects(item.query(), selects) ? selects : List.of();
  }

  private static boolean addSelects(@Nullable BoundQuery query, List<BoundSelect> selects) {
    return query instanceof BoundQuery.Compound compound
        ? compound.arms().stream().allMatch(arm -> addSelects(arm, selects))
        : query instanceof BoundSelect select && selects.add(select);
  }

  /** The output column behind it in each of those; none unless its position is certain. */
  public List<OutputColumn> outputs() {
    List<OutputColumn> outputs = new ArrayList<>();
    for (BoundSelect select : selects()) {
      OutputColumn output = outputOf(select);
      if (output == null) {
        return List.of();
      }
      outputs.add(output);
    }
    return outputs;
  }

  /** The output column behind it, if its item reads one SELECT. */
  public @Nullable OutputColumn output() {
    List<BoundSelect> selects = selects();
    return selects.size() == 1 ? outputOf(selects.get(0)) : null;
  }

  private @Nullable OutputColumn outputOf(BoundSelect select) {
    int position = item.columns().open() ? -1 : item.columns().position(name);
    return position >= 0 && select.listsAllOutputs() && position < select.outputs().size()
        ? select.outputs().get(position)
        : null;
  }

  /** The column of a table or view whose values it passes on, through any derived tables. */
  public @Nullable ItemColumn source() {
    ItemColumn column = this;
    while (column != null && column.entry() == null) {
      OutputColumn output = column.output();
      column = output == null ? null : output.column();
    }
    return column;
  }

  /** The catalog's entry for its {@link #source}. */
  public @Nullable Column sourceEntry() {
    ItemColumn source = source();
    return source == null ? null : source.entry();
  }

  /** What its {@link #source} was declared as, if that is known. */
  public Column.@Nullable Declared declared() {
    Column entry = sourceEntry();
    return entry == null ? null : entry.declared();
  }
}
