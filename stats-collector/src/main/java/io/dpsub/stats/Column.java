package io.dpsub.stats;

import org.jspecify.annotations.Nullable;

/**
 * A column of a table or view.
 *
 * @param type the base type's name in pg_type, such as int4, text or timestamptz
 * @param statistics null when the column was never analyzed or the role cannot see its statistics
 * @param virtualExpression the SQL that a virtual generated column runs when read, otherwise null
 * @param nondeterministic whether its collation can take different strings for equal
 * @param declared null if it comes from an older snapshot
 * @param notNull whether a constraint keeps NULL out of it, also in any children
 */
public record Column(
    String name,
    String type,
    @Nullable ColumnStatistics statistics,
    @Nullable String virtualExpression,
    boolean nondeterministic,
    @Nullable Declared declared,
    boolean notNull) {
  /**
   * What a column was declared as. Two that are equal here can stand for each other anywhere.
   *
   * @param type the number of its type or domain
   * @param collation its number, or 0
   */
  public record Declared(long type, int modifier, long collation, boolean enumerated) {}

  public Column(
      String name,
      String type,
      @Nullable ColumnStatistics statistics,
      @Nullable String virtualExpression,
      boolean nondeterministic) {
    this(name, type, statistics, virtualExpression, nondeterministic, null, false);
  }

  /** A stored column with an ordinary collation. */
  public Column(String name, String type, @Nullable ColumnStatistics statistics) {
    this(name, type, statistics, null, false);
  }

  public boolean enumerated() {
    return declared != null && declared.enumerated;
  }

  public Column neverNull() {
    return new Column(name, type, statistics, virtualExpression, nondeterministic, declared, true);
  }

  public Column withStatistics(@Nullable ColumnStatistics other) {
    return new Column(name, type, other, virtualExpression, nondeterministic, declared, notNull);
  }
}
