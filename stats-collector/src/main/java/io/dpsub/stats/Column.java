package io.dpsub.stats;

import org.jspecify.annotations.Nullable;

/**
 * A column of a table or view.
 *
 * @param type the base type's name in pg_type, such as int4, text or timestamptz
 * @param statistics null when the column was never analyzed or the role cannot see its statistics
 * @param virtualExpression the SQL that a virtual generated column runs when read, otherwise null
 * @param nondeterministic whether its collation can take different strings for equal
 */
public record Column(
    String name,
    String type,
    @Nullable ColumnStatistics statistics,
    @Nullable String virtualExpression,
    boolean nondeterministic) {

  /** A stored column with an ordinary collation. */
  public Column(String name, String type, @Nullable ColumnStatistics statistics) {
    this(name, type, statistics, null, false);
  }

  public Column withStatistics(@Nullable ColumnStatistics other) {
    return new Column(name, type, other, virtualExpression, nondeterministic);
  }
}
