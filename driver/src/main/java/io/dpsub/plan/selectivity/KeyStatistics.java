package io.dpsub.plan.selectivity;

import io.dpsub.stats.Column;
import io.dpsub.stats.ColumnGroup;
import io.dpsub.stats.ColumnStatistics;
import io.dpsub.stats.ForeignKey;
import io.dpsub.stats.Index;
import io.dpsub.stats.Table;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Some columns of a table, taken together as a join key. */
public record KeyStatistics(Table table, List<String> columns) {
  private static final double UNKNOWN_DISTINCT = 200;

  /** The number of different values, from unique indexes and extended statistics where possible. */
  public double distinct() {
    double rows = Math.max(1, table.rows());
    if (isUnique()) {
      return rows;
    }
    ColumnGroup group = group();
    if (group != null) {
      return Math.max(1, Math.min(rows, group.distinct()));
    }
    double distinct = 1;
    for (String name : columns) {
      Column column = table.column(name);
      ColumnStatistics statistics = column == null ? null : column.statistics();
      distinct *= statistics == null ? UNKNOWN_DISTINCT : Math.max(1, statistics.distinct());
    }
    return Math.max(1, Math.min(rows, distinct));
  }

  /** The extended statistics on exactly these columns, or null. */
  public @Nullable ColumnGroup group() {
    for (ColumnGroup group : table.columnGroups()) {
      if (columns.size() == group.columns().size() && columns.containsAll(group.columns())) {
        return group;
      }
    }
    return null;
  }

  public boolean isUnique() {
    for (Index index : table.indexes()) {
      if (index.unique() && !index.columns().isEmpty() && columns.containsAll(index.columns())) {
        return true;
      }
    }
    return false;
  }

  /** For each column, the fraction of all pairs of rows that agree on it. */
  public double[] fractions(KeyStatistics other) {
    double[] fractions = new double[columns.size()];
    for (int i = 0; i < fractions.length; i++) {
      Distribution mine = Distribution.of(table.column(columns.get(i)));
      Distribution theirs = Distribution.of(other.table.column(other.columns.get(i)));
      fractions[i] =
          mine != null && theirs != null
              ? mine.joinedWith(theirs)
              : 1 / Math.max(part(i).distinct(), other.part(i).distinct());
    }
    return fractions;
  }

  /** The fraction of pairs that a foreign key between the two implies, or 0 if there is none. */
  public double declaredFraction(KeyStatistics other) {
    if (references(other)) {
      return notNull() / Math.max(1, other.table.rows());
    }
    return other.references(this) ? other.notNull() / Math.max(1, table.rows()) : 0;
  }

  /** Whether each column has about as many values as the other's, so may hold all of them. */
  public boolean covers(KeyStatistics other) {
    for (int i = 0; i < columns.size(); i++) {
      if (part(i).distinct() < 0.8 * other.part(i).distinct()) {
        return false;
      }
    }
    return true;
  }

  public double notNull() {
    double fraction = 1;
    for (String name : columns) {
      Distribution values = Distribution.of(table.column(name));
      fraction = Math.min(fraction, values == null ? 1 : values.notNull());
    }
    return fraction;
  }

  KeyStatistics part(int column) {
    return new KeyStatistics(table, List.of(columns.get(column)));
  }

  private boolean references(KeyStatistics other) {
    for (ForeignKey key : table.foreignKeys()) {
      if (key.target().name().equals(other.table.name())
          && Set.copyOf(key.columns()).equals(Set.copyOf(columns))
          && other.columns.containsAll(key.targetColumns())) {
        return true;
      }
    }
    return false;
  }
}
