package io.dpsub.stats.read;

import io.dpsub.stats.Column;
import io.dpsub.stats.ColumnGroup;
import io.dpsub.stats.ColumnStatistics;
import io.dpsub.stats.ForeignKey;
import io.dpsub.stats.Index;
import io.dpsub.stats.RelationName;
import io.dpsub.stats.Sharding;
import io.dpsub.stats.Table;
import io.dpsub.stats.TableProjection;
import io.dpsub.stats.UniqueKey;
import io.dpsub.stats.Witness;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table while its pieces arrive: stamps and columns first, then sizes, then the rest. */
final class TableDraft {
  private static final int VARIABLE_WIDTH_GUESS = 32;

  private final long oid;
  private final String schema;
  private final String name;
  private final Map<Integer, Column> columns = new LinkedHashMap<>();
  private final Map<String, ColumnStatistics> statistics = new HashMap<>();
  private final Map<String, PartitionStatistics> ofPartitions = new HashMap<>();
  private final Set<Index> indexes = new LinkedHashSet<>();
  private final List<ForeignKey> foreignKeys = new ArrayList<>();
  private final Map<List<String>, Double> groups = new LinkedHashMap<>();
  private @Nullable String viewDefinition;
  private List<String> policies = List.of();
  private final Set<UniqueKey> keys = new LinkedHashSet<>();
  private final List<TableProjection> projections = new ArrayList<>();
  private final List<Witness> witnesses = new ArrayList<>();
  private Table.Hazards hazards = Table.Hazards.NONE;
  private Table.Foreign foreign = Table.Foreign.NONE;
  private boolean foreignPartitions;
  private List<String> partitionKey = List.of();
  private boolean insertable = true;
  private boolean rowSecurity;
  private int rowWidth;
  private double rows;
  private double pages;
  private boolean exists;
  private boolean counted = true;
  private boolean partitioned;
  private boolean hasChildren;
  private @Nullable Sharding sharding;
  private boolean hashed;
  boolean citusInstalled;

  TableDraft(long oid, String schema, String name) {
    this.oid = oid;
    this.schema = schema;
    this.name = name;
  }

  void addColumn(int number, Column column, int length) {
    columns.put(number, column);
    rowWidth += length > 0 ? length : VARIABLE_WIDTH_GUESS;
  }

  void addPart(TablePart part, boolean child) {
    rows += Math.rint(part.rows(rowWidth));
    pages += Math.max(0, part.pages());
    counted &= part.isCounted();
    hasChildren |= child;
    foreign = part.foreign().compareTo(foreign) > 0 ? part.foreign() : foreign;
    foreignPartitions |= child && part.foreign() != Table.Foreign.NONE;
    insertable &= part.insertable();
    exists |= !child;
    partitioned |= !child && part.kind() == 'p';
  }

  /** Takes column numbers separated by spaces, in which 0 stands for an expression. */
  void partitionBy(String numbers) {
    partitionKey =
        Arrays.stream(numbers.split(" ", -1))
            .flatMap(number -> leadingColumns(number).stream())
            .toList();
  }

  /** What is stored here is only left over from before the table was distributed. */
  void shard(Sharding how, boolean byHash) {
    sharding = how;
    hashed = byHash;
    rows = 0;
    pages = 0;
    counted = false;
    // Citus has no shard for a row without a value there.
    columns.replaceAll(
        (number, column) ->
            byHash && column.name().equals(how.column()) ? column.neverNull() : column);
  }

  boolean isSharded() {
    return sharding != null;
  }

  void addShard(double countedRows, double countedPages) {
    rows += Math.max(0, countedRows);
    pages += countedPages;
    counted |= countedRows >= 0;
  }

  void addIndex(Index index) {
    indexes.add(index);
  }

  void addForeignKey(ForeignKey key) {
    foreignKeys.add(key);
  }

  void addWitness(Witness witness) {
    witnesses.add(witness);
  }

  void setHazards(Table.Hazards found) {
    hazards = found;
  }

  void addProjection(TableProjection projection) {
    projections.add(projection);
  }

  RelationName name() {
    return new RelationName(schema, name);
  }

  /** A unique index knows only its own shard. */
  void addKey(UniqueKey key) {
    String spread = sharding == null ? null : sharding.column();
    if (spread == null || (hashed && key.columns().contains(spread))) {
      keys.add(key);
    }
  }

  void defineView(String query, long stamp) {
    viewDefinition = query.strip();
    witnesses.add(witness(Witness.Kind.VIEW, stamp));
  }

  void secure(List<String> readPolicies, long stamp) {
    rowSecurity = true;
    policies = readPolicies;
    witnesses.add(witness(Witness.Kind.POLICIES, stamp));
  }

  Witness witness(Witness.Kind kind, long stamp) {
    return new Witness(kind, Long.toString(oid), stamp);
  }

  /** A table with children has statistics with and without them; those with them are wanted. */
  void addStatistics(String column, boolean withChildren, ColumnStatistics found) {
    if (withChildren == hasChildren || !statistics.containsKey(column)) {
      statistics.put(column, found);
    }
  }

  /** Row security hides a table's statistics, so those of its partitions must not show them. */
  boolean needsPartitionStatistics() {
    return partitioned && statistics.isEmpty() && !rowSecurity;
  }

  void addPartitionStatistics(String column, double partitionRows, ColumnStatistics found) {
    ofPartitions
        .computeIfAbsent(column, key -> new PartitionStatistics())
        .add(partitionRows, found);
  }

  void addGroup(List<String> groupColumns, double distinct) {
    groups.merge(groupColumns, distinct, Math::max);
  }

  double rows() {
    return rows;
  }

  /** Unlike partitions, inheritance children are not bound by their parent's unique keys. */
  boolean isInherited() {
    return hasChildren && !partitioned;
  }

  /** The names for column numbers separated by spaces, up to the first that is an expression. */
  List<String> leadingColumns(String numbers) {
    return Arrays.stream(numbers.split(" ", -1))
        .map(number -> columns.get(Integer.valueOf(number)))
        .takeWhile(Objects::nonNull)
        .map(Column::name)
        .toList();
  }

  /** The table, or nothing if it was dropped while we read. */
  Optional<Table> finish() {
    if (!exists) {
      return Optional.empty();
    }
    List<String> divider =
        sharding == null ? partitionKey : Stream.ofNullable(sharding.column()).toList();
    if (sharding != null && !counted) {
      rows = TablePart.ROWS_OF_UNKNOWN_REMOTE;
    }
    if (!rowSecurity) {
      ofPartitions.forEach(
          (column, parts) ->
              statistics.put(
                  column,
                  PackedValues.pack(
                      parts.merged(
                          rows,
                          divider.equals(List.of(column)),
                          sharding != null && !partitioned))));
    }
    return Optional.of(
        new Table(
            schema,
            name,
            rows,
            pages,
            !statistics.isEmpty() || (counted && rows == 0),
            columns.values().stream()
                .map(column -> column.withStatistics(statistics.get(column.name())))
                .toList(),
            List.copyOf(indexes),
            List.copyOf(foreignKeys),
            groups.entrySet().stream()
                .map(group -> new ColumnGroup(group.getKey(), group.getValue()))
                .toList(),
            viewDefinition,
            policies,
            foreign,
            foreignPartitions,
            partitionKey,
            List.copyOf(keys),
            insertable,
            rowSecurity,
            List.copyOf(witnesses),
            /* partial= */ false,
            hazards,
            List.copyOf(projections),
            sharding));
  }
}
