package io.dpsub.stats;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A table or view. A partitioned or inherited table is described together with its children.
 *
 * @param rows a guess from the page count when the table was never analyzed
 * @param analyzed whether the role can see statistics for it; true for an analyzed empty table
 * @param viewDefinition a view's query with every relation schema-qualified, otherwise null
 * @param policies the USING expressions of row-security policies that apply to reads, as SQL
 * @param foreign the wrapper of the table or of any child
 * @param foreignPartitions whether a partition or child is a foreign table
 * @param partitionKey the plain columns among those that it is partitioned by at the top
 * @param insertable whether it is an ordinary or partitioned table, and neither it nor a partition
 *     is foreign or has a rule or a trigger other than a foreign key's or a projection's
 * @param rowSecurity whether row security is enabled, with or without a policy
 * @param witnesses for its name, kind and columns, a view's definition and policies
 * @param partial whether it comes from a snapshot of an older format, so that any column may be
 *     virtual; the other facts that such a snapshot lacks have their most careful value
 * @param sharding null unless Citus manages it. Its sizes and statistics are then its shards'
 */
public record Table(
    String schema,
    String name,
    double rows,
    double pages,
    boolean analyzed,
    List<Column> columns,
    List<Index> indexes,
    List<ForeignKey> foreignKeys,
    List<ColumnGroup> columnGroups,
    @Nullable String viewDefinition,
    List<String> policies,
    Foreign foreign,
    boolean foreignPartitions,
    List<String> partitionKey,
    List<UniqueKey> keys,
    boolean insertable,
    boolean rowSecurity,
    List<Witness> witnesses,
    boolean partial,
    Hazards hazards,
    List<TableProjection> projections,
    @Nullable Sharding sharding) {

  /** Which foreign-data wrapper a read can reach, in rising order of the care that it needs. */
  public enum Foreign {
    NONE,
    POSTGRES_FDW,
    OTHER
  }

  /** The most that can plan a query when a table gets a row. */
  public enum OnInsert {
    NOTHING,
    /** Or a projection's trigger, which joins nothing either. */
    FOREIGN_KEYS,
    /** In a check, a default, a domain, a generated column, an index or a partition key. */
    USERS_CODE
  }

  /**
   * What a planner setting can change in a table or its children, besides the speed of a query.
   *
   * @param approximateOperators those that it has an index for, of a method that may miss rows
   * @param indexableOperators those that it could get such an index for
   * @param indexWitnesses for the first list, as far as it concerns an operator of the second
   * @param insertWitnesses for what an insert runs, rules and triggers too
   */
  public record Hazards(
      List<String> approximateOperators,
      List<String> indexableOperators,
      List<Witness> indexWitnesses,
      OnInsert onInsert,
      List<Witness> insertWitnesses) {
    public static final Hazards NONE =
        new Hazards(List.of(), List.of(), List.of(), OnInsert.NOTHING, List.of());

    public Hazards {
      approximateOperators = List.copyOf(approximateOperators);
      indexableOperators = List.copyOf(indexableOperators);
      indexWitnesses = List.copyOf(indexWitnesses);
      Objects.requireNonNull(onInsert);
      insertWitnesses = List.copyOf(insertWitnesses);
    }
  }

  /** A local table or view without keys, triggers or witnesses. */
  public Table(
      String schema,
      String name,
      double rows,
      double pages,
      boolean analyzed,
      List<Column> columns,
      List<Index> indexes,
      List<ForeignKey> foreignKeys,
      List<ColumnGroup> columnGroups,
      @Nullable String viewDefinition,
      List<String> policies) {
    this(
        schema,
        name,
        rows,
        pages,
        analyzed,
        columns,
        indexes,
        foreignKeys,
        columnGroups,
        viewDefinition,
        policies,
        Foreign.NONE,
        false,
        List.of(),
        List.of(),
        viewDefinition == null,
        !policies.isEmpty(),
        List.of(),
        false,
        Hazards.NONE,
        List.of(),
        null);
  }

  public Table withKeys(List<UniqueKey> others) {
    return with(others, projections);
  }

  public Table withProjections(List<TableProjection> others) {
    return with(keys, others);
  }

  private Table with(List<UniqueKey> others, List<TableProjection> otherProjections) {
    return new Table(
        schema,
        name,
        rows,
        pages,
        analyzed,
        columns,
        indexes,
        foreignKeys,
        columnGroups,
        viewDefinition,
        policies,
        foreign,
        foreignPartitions,
        partitionKey,
        others,
        insertable,
        rowSecurity,
        witnesses,
        partial,
        hazards,
        otherProjections,
        sharding);
  }

  /** The column by which Citus spreads its rows over shards, or null. */
  public @Nullable String distributionColumn() {
    return sharding == null ? null : sharding.column();
  }

  public @Nullable Column column(String columnName) {
    for (Column column : columns) {
      if (column.name().equals(columnName)) {
        return column;
      }
    }
    return null;
  }
}
