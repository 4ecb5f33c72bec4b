package io.dpsub.plan.estimate;

import io.dpsub.plan.BlockOutput;
import io.dpsub.plan.Operand;
import io.dpsub.plan.Operand.ColumnRef;
import io.dpsub.plan.Query;
import io.dpsub.plan.condition.KnownValues;
import io.dpsub.plan.selectivity.KeyStatistics;
import io.dpsub.stats.Column;
import io.dpsub.stats.ColumnStatistics;
import io.dpsub.stats.Index;
import io.dpsub.stats.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Describes the result of a nested query as a table, so that it is estimated like any other. */
final class DerivedTables {
  /** The server's own guess for a function in FROM. */
  private static final double UNKNOWN_ROWS = 1000;

  private static final double UNKNOWN_GROUPS = 200;

  private static final String UNKNOWN_TYPE = "unknown";

  private DerivedTables() {}

  static Table unknown() {
    return table(UNKNOWN_ROWS, List.of(), List.of());
  }

  static Table ofValues(Query.Values values) {
    return table(values.rows(), List.of(), List.of());
  }

  static Table ofBlock(BlockEstimate estimate) {
    BlockOutput output = estimate.block().output();
    double rows = estimate.resultRows();
    List<Operand> groupBy = output.groupBy();
    List<Column> columns = new ArrayList<>();
    Map<Operand, String> keys = new LinkedHashMap<>();
    for (BlockOutput.Named named : output.columns()) {
      Column source = null;
      if (estimate.conditions().resolve(named.value()) instanceof ColumnRef column) {
        source = estimate.inputs().get(column.relation()).table().column(column.column());
      }
      Map<String, Double> constant =
          named.value() instanceof Operand.Literal literal && literal.text() != null
              ? Map.of(literal.text(), 1.0)
              : Map.of();
      columns.add(
          source == null
              ? new Column(named.name(), UNKNOWN_TYPE, constants(constant))
              : new Column(named.name(), source.type(), among(source.statistics(), rows, groupBy)));
      if (groupBy != null && groupBy.contains(named.value())) {
        keys.putIfAbsent(named.value(), named.name());
      }
    }
    boolean keyed = groupBy != null && !keys.isEmpty() && keys.size() == groupBy.size();
    return table(
        rows,
        columns,
        keyed ? List.of(new Index(List.copyOf(keys.values()), true, false)) : List.of());
  }

  /** A column takes its statistics from the largest arm, unless each arm has a constant there. */
  static Table ofSetOperation(Query.SetOperator operator, List<Table> arms) {
    Table first = arms.get(0);
    Table largest = Collections.max(arms, Comparator.comparingDouble(Table::rows));
    double rows =
        switch (operator) {
          case UNION_ALL, UNION -> arms.stream().mapToDouble(Table::rows).sum();
          case INTERSECT -> Collections.min(arms, Comparator.comparingDouble(Table::rows)).rows();
          case EXCEPT -> first.rows();
        };
    List<String> names = first.columns().stream().map(Column::name).toList();
    List<Column> columns = new ArrayList<>(renamed(largest, names).columns());
    for (int i = 0; i < columns.size(); i++) {
      ColumnStatistics merged = constants(sharesOfConstants(arms, i));
      if (merged != null) {
        columns.set(i, new Column(columns.get(i).name(), UNKNOWN_TYPE, merged));
      }
    }
    return table(rows, columns, List.of());
  }

  private static Map<String, Double> sharesOfConstants(List<Table> arms, int position) {
    double rows = arms.stream().mapToDouble(Table::rows).sum();
    Map<String, Double> shares = new LinkedHashMap<>();
    for (Table arm : arms) {
      Column column = position < arm.columns().size() ? arm.columns().get(position) : null;
      ColumnStatistics values = column == null ? null : column.statistics();
      if (column == null || values == null || !column.type().equals(UNKNOWN_TYPE)) {
        return Map.of();
      }
      for (int i = 0; i < values.commonValues().size(); i++) {
        double share = values.commonFrequencies().get(i) * arm.rows() / rows;
        shares.merge(values.commonValues().get(i), share, Double::sum);
      }
    }
    return shares;
  }

  private static @Nullable ColumnStatistics constants(Map<String, Double> shares) {
    return shares.isEmpty()
        ? null
        : new ColumnStatistics(
            0,
            0,
            shares.size(),
            List.copyOf(shares.keySet()),
            List.copyOf(shares.values()),
            List.of(),
            0);
  }

  /** The table with new names for its first columns. */
  static Table renamed(Table table, List<String> names) {
    if (names.isEmpty()) {
      return table;
    }
    List<Column> columns = new ArrayList<>(table.columns());
    Map<String, String> newNames = new HashMap<>();
    for (int i = 0; i < Math.min(names.size(), columns.size()); i++) {
      Column column = columns.get(i);
      newNames.put(column.name(), names.get(i));
      columns.set(i, new Column(names.get(i), column.type(), column.statistics()));
    }
    List<Index> keys = new ArrayList<>();
    for (Index key : table.indexes()) {
      List<String> parts = key.columns().stream().map(c -> newNames.getOrDefault(c, c)).toList();
      keys.add(new Index(parts, true, false));
    }
    return table(table.rows(), columns, keys);
  }

  /** The product over relations of their keys' combinations, each at most the relation's rows. */
  static double groups(BlockEstimate estimate, List<Operand> keys, double rows) {
    double groups = 1;
    Map<Integer, List<String>> byRelation = new TreeMap<>();
    for (Operand key : keys) {
      if (estimate.conditions().resolve(key) instanceof ColumnRef column) {
        byRelation.computeIfAbsent(column.relation(), r -> new ArrayList<>()).add(column.column());
      } else if (!KnownValues.isConstant(key)) {
        groups *= UNKNOWN_GROUPS;
      }
    }
    for (Map.Entry<Integer, List<String>> entry : byRelation.entrySet()) {
      KeyStatistics key =
          new KeyStatistics(estimate.inputs().get(entry.getKey()).table(), entry.getValue());
      double filtered =
          estimate.catalogSizes(Assumptions.LIKELY).applyAsDouble(1L << entry.getKey());
      groups *= Math.min(key.distinct(), filtered);
    }
    return Math.min(rows, groups);
  }

  /** Grouping evens out how often values occur, and so does keeping fewer rows than values. */
  private static @Nullable ColumnStatistics among(
      @Nullable ColumnStatistics source, double rows, @Nullable List<Operand> groupBy) {
    if (source == null || (groupBy == null && source.distinct() <= rows)) {
      return source;
    }
    double distinct = Math.min(source.distinct(), rows);
    return new ColumnStatistics(
        source.width(),
        source.nullFraction(),
        distinct,
        List.of(),
        List.of(),
        source.histogram(),
        0);
  }

  private static Table table(double rows, List<Column> columns, List<Index> keys) {
    return new Table("", "", rows, 0, true, columns, keys, List.of(), List.of(), null, List.of());
  }
}
