package io.dpsub.it.bench;

import io.dpsub.stats.Catalog;
import io.dpsub.stats.Column;
import io.dpsub.stats.ColumnStatistics;
import io.dpsub.stats.Index;
import io.dpsub.stats.RelationName;
import io.dpsub.stats.Routine;
import io.dpsub.stats.Table;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Made-up tables and a count over their join, for timing without a server. */
final class TwelveTables implements Catalog {
  private static final int TABLES = 12;
  private static final Routine STRICT = new Routine(true, true, false, false, false);
  private static final Routine AGGREGATE = new Routine(true, false, false, false, true);

  /** Each edge has a column of its own, unless the shape is one whose tables share keys. */
  static String count(GraphShape shape) {
    StringJoiner where = new StringJoiner(" AND ").add("t0.c1 < 10");
    for (long edge : shape.edges(TABLES, new Random(1))) {
      int a = Long.numberOfTrailingZeros(edge);
      int b = Long.numberOfTrailingZeros(Long.highestOneBit(edge));
      boolean shared = shape == GraphShape.CLIQUE || (shape == GraphShape.SHARED_KEYS && b % 3 > 0);
      where.add("t%d.c%d = t%d.c%d".formatted(a, shared ? 0 : b, b, shared ? 0 : a));
    }
    return IntStream.range(0, TABLES)
        .mapToObj(table -> "t" + table)
        .collect(
            Collectors.joining(
                ", ", "SELECT count(*), sum(t5.c2), max(t9.c3) FROM ", " WHERE " + where));
  }

  @Override
  public Map<RelationName, Table> tables(Set<RelationName> names) {
    return names.stream().collect(Collectors.toMap(name -> name, name -> table(name.name())));
  }

  /** Every column is indexed, and has each of its values 2 to 13 times. */
  private static Table table(String name) {
    double rows = 20_000 * (2 + Integer.parseInt(name.substring(1)));
    ColumnStatistics statistics =
        new ColumnStatistics(4, 0, 20_000, List.of(), List.of(), List.of(), 0);
    List<Column> columns =
        IntStream.range(0, TABLES).mapToObj(i -> new Column("c" + i, "int4", statistics)).toList();
    List<Index> indexes =
        columns.stream().map(column -> new Index(List.of(column.name()), false, true)).toList();
    return new Table(
        "public",
        name,
        rows,
        rows / 100,
        true,
        columns,
        indexes,
        List.of(),
        List.of(),
        null,
        List.of());
  }

  @Override
  public Map<String, Routine> functions(Set<String> names) {
    return names.stream().collect(Collectors.toMap(name -> name, name -> AGGREGATE));
  }

  @Override
  public Map<String, Routine> operators(Set<String> symbols) {
    return symbols.stream().collect(Collectors.toMap(symbol -> symbol, symbol -> STRICT));
  }

  @Override
  public Map<String, Routine> types(Set<String> names) {
    return Map.of();
  }
}
