package io.dpsub.it.fuzz;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A random schema. Its tables have a handful of rows, with NULLs and duplicates, while the catalog
 * claims any size up to millions: so queries are cheap, and every order looks best at some time.
 */
final class World {
  private static final List<String> NUMBER_TYPES =
      List.of("int", "int", "int", "bigint", "smallint", "numeric(4)");
  private static final String ROUTINES_AND_VIEWS =
      """
      CREATE FUNCTION same_or_missing(numeric, numeric) RETURNS boolean LANGUAGE sql IMMUTABLE
        AS 'SELECT $1 IS NULL OR $1 = $2';
      CREATE OPERATOR === (LEFTARG = numeric, RIGHTARG = numeric, FUNCTION = same_or_missing);
      CREATE VIEW filtered AS SELECT k, c1 AS f FROM t1 WHERE c1 IS DISTINCT FROM 2;
      CREATE VIEW joined AS SELECT t2.k, c2, c3 FROM t2 JOIN t3 ON t2.k = t3.k;
      CREATE VIEW padded AS SELECT t4.k, coalesce(c5, 0) AS p FROM t4 LEFT JOIN t5 ON c4 = t5.k;
      CREATE VIEW grouped AS SELECT k, count(*) AS n FROM t6 GROUP BY k;
      """;
  static final List<Named> VIEWS =
      List.of(
          new Named("filtered", List.of("k", "f")),
          new Named("joined", List.of("k", "c2", "c3")),
          new Named("padded", List.of("k", "p")),
          new Named("grouped", List.of("k", "n")));

  private final Dice dice;
  private final String schema;
  private final List<Named> tables = new ArrayList<>();
  private final StringBuilder script = new StringBuilder();

  World(Dice dice, String schema) {
    this.dice = dice;
    this.schema = schema;
    script.append("CREATE SCHEMA %1$s; SET search_path = %1$s;\n".formatted(schema));
    for (int i = 0; i < 9; i++) {
      addTable("t" + i, "c" + i, i == 0 || dice.percent(2) ? 0 : dice.between(3, 6));
    }
    addTable("\"Mixed Case\"", "\"select\"", 4);
    script.append(ROUTINES_AND_VIEWS);
  }

  String schema() {
    return schema;
  }

  /** The statements that create it, for a superuser. */
  String script() {
    return script.toString();
  }

  /** Any table, but the one that is always empty seldom, since it empties most answers. */
  Named anyTable() {
    return tables.get(dice.percent(2) ? 0 : dice.between(1, tables.size() - 1));
  }

  List<Named> tables() {
    return tables;
  }

  private void addTable(String name, String ownColumn, int rows) {
    List<String> columns = new ArrayList<>(List.of("k", ownColumn));
    Stream.of("j", Named.TEXT_COLUMN).filter(unused -> dice.percent(40)).forEach(columns::add);
    Named table = new Named(name, dice.shuffled(columns));
    tables.add(table);
    script.append(
        "CREATE TABLE %s (%s) WITH (autovacuum_enabled = off);\n"
            .formatted(name, eachColumn(table, column -> column + " " + type(column))));
    String row = "";
    for (int i = 0; i < rows; i++) {
      row = i > 0 && dice.percent(10) ? row : eachColumn(table, this::value);
      script.append("INSERT INTO %s VALUES (%s);\n".formatted(name, row));
    }
    if (dice.percent(40)) {
      script.append("CREATE INDEX ON %s (%s);\n".formatted(name, dice.pick(columns)));
    }
    if (dice.percent(97)) {
      script.append(InventedStatistics.script(dice, name, columns.size()));
    }
  }

  private static String eachColumn(Named table, UnaryOperator<String> text) {
    return table.columns().stream().map(text).collect(Collectors.joining(", "));
  }

  private String type(String column) {
    return column.equals(Named.TEXT_COLUMN)
        ? dice.pick("text", "varchar(3)", "char(3)")
        : dice.pick(NUMBER_TYPES);
  }

  private String value(String column) {
    if (dice.percent(13)) {
      return "NULL";
    }
    return column.equals(Named.TEXT_COLUMN)
        ? dice.pick("'x'", "'x'", "'x '", "'y'")
        : dice.pick("0", "0", "0", "1", "1", "1", "1", "2");
  }
}
