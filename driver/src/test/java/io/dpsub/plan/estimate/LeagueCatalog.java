package io.dpsub.plan.estimate;

import io.dpsub.config.Options;
import io.dpsub.optimizer.Optimizable;
import io.dpsub.optimizer.Optimizer;
import io.dpsub.optimizer.Reading;
import io.dpsub.plan.Block;
import io.dpsub.sql.text.StatementText;
import io.dpsub.stats.Catalog;
import io.dpsub.stats.Column;
import io.dpsub.stats.ColumnGroup;
import io.dpsub.stats.ColumnStatistics;
import io.dpsub.stats.ForeignKey;
import io.dpsub.stats.Index;
import io.dpsub.stats.RelationName;
import io.dpsub.stats.Routine;
import io.dpsub.stats.Table;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Tables with round figures, so that a test can spell out a formula. */
public final class LeagueCatalog implements Catalog {
  private static final Routine STRICT = new Routine(true, true, false, false, false);
  private static final Routine AGGREGATE = new Routine(true, false, false, false, true);

  private final Map<String, Table> tables = new HashMap<>();

  private LeagueCatalog() {
    table(
        "player",
        10_000,
        List.of(unique("id"), index("born")),
        even("id", 10_000),
        new Column("hand", "text", common(3, 0.1, "R", 0.6, "L", 0.2)),
        new Column("weight", "int4", spread(100, 0.2, "100", "150", "200", "250", "300")),
        new Column("born", "date", spread(5000, 0, "1900-01-01", "1900-01-11", "1900-01-21")),
        new Column("name", "text", spread(1000, 0, "Abe", "Bo", "Bud", "Cy", "Dan")),
        new Column("active", "bool", common(2, 0, "f", 0.9, "t", 0.1)));
    table(
        "team",
        2000,
        List.of(unique("year", "club")),
        even("year", 100),
        even("club", 100),
        even("wins", 50));
    table(
        "batting",
        100_000,
        List.of(unique("player", "year"), index("year", "club")),
        even("player", 10_000),
        even("year", 100),
        even("club", 100),
        even("runs", 10));
    table(
        "award",
        1000,
        List.of(index("player")),
        even("player", 500),
        even("year", 100),
        new Column("kind", "text", common(2, 0, "gold", 0.99, "rare", 0.01)),
        new Column("code", "bpchar", spread(500, 0)));
    table(
        "note",
        50_000,
        List.of(),
        even("player", 5000),
        new Column("code", "text", spread(500, 0)));
    table("tag", 500, List.of(), new Column("code", "varchar", spread(500, 0)));
    describe(
        "contract",
        40_000,
        List.of(even("year", 100), even("club", 100), even("city", 20), even("zip", 50)),
        List.of(new ForeignKey(List.of("year", "club"), name("team"), List.of("year", "club"))),
        List.of(new ColumnGroup(List.of("city", "zip"), 50)),
        null);
    describe("fresh", 100, List.of(new Column("player", "int4", null)), List.of(), List.of(), null);
    describe(
        "careless",
        1000,
        List.of(new Column("id", "int4", null)),
        List.of(),
        List.of(),
        "SELECT p.id FROM public.batting a JOIN public.batting b ON a.year = b.year"
            + " JOIN public.player p ON p.id = a.player AND p.id = b.player AND p.id = 7 + 0 * p.weight");
  }

  /** The blocks of a query over these tables. */
  public static List<Block> blocks(String sql) {
    return read(sql).blocks();
  }

  public static Optimizable read(String sql) {
    Options options = Options.of(Map.of("dpsub.minTables", "1"));
    Reading reading =
        Optimizer.read(StatementText.of(sql, true, true), new LeagueCatalog(), options);
    if (reading instanceof Optimizable statement && !statement.blocks().isEmpty()) {
      return statement;
    }
    throw new AssertionError(reading);
  }

  @Override
  public Map<RelationName, Table> tables(Set<RelationName> names) {
    return names.stream()
        .filter(name -> tables.containsKey(name.name()))
        .collect(Collectors.toMap(name -> name, name -> tables.get(name.name())));
  }

  @Override
  public Map<String, Routine> functions(Set<String> names) {
    return names.stream()
        .collect(
            Collectors.toMap(
                name -> name,
                name -> Set.of("count", "sum", "max").contains(name) ? AGGREGATE : STRICT));
  }

  @Override
  public Map<String, Routine> types(Set<String> names) {
    return Map.of();
  }

  @Override
  public Map<String, Routine> operators(Set<String> symbols) {
    return functions(symbols);
  }

  private void table(String name, double rows, List<Index> indexes, Column... columns) {
    tables.put(
        name,
        new Table(
            "public",
            name,
            rows,
            rows / 50,
            true,
            List.of(columns),
            indexes,
            List.of(),
            List.of(),
            null,
            List.of()));
  }

  private void describe(
      String name,
      double rows,
      List<Column> columns,
      List<ForeignKey> keys,
      List<ColumnGroup> groups,
      String view) {
    boolean analyzed = columns.get(0).statistics() != null;
    tables.put(
        name,
        new Table(
            "public", name, rows, rows / 50, analyzed, columns, List.of(), keys, groups, view,
            List.of()));
  }

  private static RelationName name(String table) {
    return new RelationName("public", table);
  }

  private static Index unique(String... columns) {
    return new Index(List.of(columns), true, true);
  }

  private static Index index(String... columns) {
    return new Index(List.of(columns), false, true);
  }

  /** The integers from 0, equally often. */
  private static Column even(String name, int distinct) {
    return new Column(name, "int4", spread(distinct, 0, "0", String.valueOf(distinct)));
  }

  private static ColumnStatistics spread(int distinct, double nulls, String... bounds) {
    return new ColumnStatistics(4, nulls, distinct, List.of(), List.of(), List.of(bounds), 0);
  }

  private static ColumnStatistics common(
      int distinct, double nulls, String first, double ofFirst, String second, double ofSecond) {
    return new ColumnStatistics(
        4, nulls, distinct, List.of(first, second), List.of(ofFirst, ofSecond), List.of(), 0);
  }
}
