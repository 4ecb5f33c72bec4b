package io.dpsub.it.fuzz.shapes;

import io.dpsub.it.fuzz.Dice;
import io.dpsub.it.fuzz.InventedStatistics;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/**
 * A random schema of tiny tables. Most keys share a type, since rules need that, and the rest are
 * of types whose equality is another.
 */
public final class ShapeTables {
  private static final int TABLES = 7;
  private static final String LOOSE_NUMBER = "numeric";
  private static final String LOOSE_TEXT = "text COLLATE anycase";
  private static final List<String> NUMBER_TYPES =
      List.of(
          "int",
          "int",
          "bigint",
          "smallint",
          "numeric(4,1)",
          LOOSE_NUMBER,
          "float8",
          "whole_int",
          "amount");
  private static final Set<String> LOOSE_TYPES =
      Set.of(LOOSE_NUMBER, LOOSE_TEXT, "citext", "interval");
  private static final String VIEWS =
      """
      CREATE VIEW filtered AS SELECT id, k, v1 AS w FROM t1 WHERE v1 IS DISTINCT FROM 2;
      CREATE VIEW joined AS SELECT t2.k, v3 AS w FROM t2 LEFT JOIN t3 ON t2.k = t3.k;
      CREATE VIEW totals AS SELECT k, count(*) AS n, max(id) AS w FROM t4 GROUP BY k;
      CREATE VIEW labels AS SELECT k, s, count(*) AS n FROM t5 GROUP BY k, s;
      CREATE VIEW firsts AS SELECT k, count(*) AS n FROM t6 GROUP BY k ORDER BY k LIMIT 2;
      CREATE VIEW shares AS SELECT k, count(*) OVER (PARTITION BY v2) AS n FROM t2;
      """;

  private final Dice dice;
  private final String schema;
  private final String usualNumber;
  private final String collation;
  private final List<String> textTypes = new ArrayList<>(List.of("text", "varchar(3)", "char(3)"));
  private final List<Heading> tables = new ArrayList<>();
  private final List<Heading> plainViews;
  private final List<Heading> groupedViews;
  private final StringBuilder script = new StringBuilder();

  /** What a server must have for different strings to be equal. */
  public record Caseless(boolean icu, boolean citext) {}

  public ShapeTables(Dice dice, String schema, Caseless caseless) {
    this.dice = dice;
    this.schema = schema;
    usualNumber =
        dice.percent(50) ? "int" : dice.percent(40) ? LOOSE_NUMBER : dice.pick(NUMBER_TYPES);
    script.append("CREATE SCHEMA %1$s; SET search_path = %1$s;\n".formatted(schema));
    script.append("CREATE DOMAIN whole_int AS int; CREATE DOMAIN amount AS numeric(9,1);\n");
    // One special collation, since comparing two of them is an error.
    collation = dice.percent(60) && caseless.icu() ? "anycase" : "ucs_basic";
    if (collation.equals("anycase")) {
      script.append(
          "CREATE COLLATION anycase (provider = icu, locale = 'und-u-ks-level2',"
              + " deterministic = false);\n");
    }
    textTypes.add("text COLLATE " + collation);
    textTypes.addAll(
        Collections.nCopies(
            3, dice.percent(30) ? "text COLLATE " + collation : dice.pick(textTypes)));
    if (dice.percent(15) && caseless.citext()) {
      // Beside text it would be compared as text, and so show which of its equals a plan has kept.
      script.append("CREATE EXTENSION citext;\n");
      textTypes.replaceAll(type -> "citext");
    }
    for (int i = 0; i < TABLES; i++) {
      addTable(i, i == 0 ? 0 : dice.between(3, 7));
    }
    script.append(VIEWS);
    if (dice.percent(25)) {
      script.append("CREATE TABLE heir () INHERITS (t%d);\n".formatted(dice.between(1, 6)));
    }
    Attribute count = new Attribute("n", Family.NUMBER, false, false);
    plainViews =
        List.of(
            view("filtered", of(1, "id", "id"), of(1, "k", "k"), of(1, "v1", "w")),
            view("joined", of(2, "k", "k"), of(3, "v3", "w")));
    groupedViews =
        List.of(
            view("totals", of(4, "k", "k"), count, of(4, "id", "w")),
            view("labels", of(5, "k", "k"), of(5, "s", "s"), count),
            view("firsts", of(6, "k", "k"), count),
            view("shares", of(2, "k", "k"), count));
  }

  public String schema() {
    return schema;
  }

  /** The statements that create it, for a superuser. */
  public String script() {
    return script.toString();
  }

  /** The only one that a column has, other than the default. */
  String collation() {
    return collation;
  }

  /** Any table, but the empty one seldom, since it empties most answers. */
  Heading anyTable() {
    return tables.get(dice.percent(4) ? 0 : dice.between(1, TABLES - 1));
  }

  Heading plainView() {
    return dice.pick(plainViews);
  }

  Heading groupedView() {
    return groupedViews.get(dice.between(0, dice.percent(70) ? 1 : 3));
  }

  private static Heading view(String name, Attribute... columns) {
    return new Heading(name, List.of(columns));
  }

  private Attribute of(int table, String column, String label) {
    return tables.get(table).column(column).derived(label);
  }

  private void addTable(int number, int rows) {
    String name = "t" + number;
    boolean keyed = dice.percent(65);
    Map<String, String> types = new LinkedHashMap<>();
    for (String column : List.of("id", "k", "k" + number, "v" + number)) {
      types.put(column, dice.percent(80) ? usualNumber : dice.pick(NUMBER_TYPES));
    }
    types.put("s", dice.pick(textTypes));
    types.put("big", dice.pick("bigint", "bigint", "int"));
    types.put("flag", "boolean");
    types.put("span", "interval");
    List<Attribute> columns = new ArrayList<>();
    StringJoiner definitions = new StringJoiner(", ");
    types.forEach(
        (column, type) -> {
          columns.add(new Attribute(column, family(column), LOOSE_TYPES.contains(type), true));
          definitions.add(
              column + " " + type + (keyed && column.equals("id") ? " PRIMARY KEY" : ""));
        });
    tables.add(new Heading(name, columns));
    script.append(
        "CREATE TABLE %s (%s) WITH (autovacuum_enabled = off);\n".formatted(name, definitions));
    List<String> row = List.of();
    for (int id : dice.shuffled(IntStream.range(0, rows).boxed().toList())) {
      if (row.isEmpty() || dice.percent(88)) {
        row = columns.stream().map(column -> value(column, types.get(column.name()))).toList();
      }
      String first = keyed ? Integer.toString(id) : row.get(0);
      script.append(
          "INSERT INTO %s VALUES (%s, %s);\n"
              .formatted(name, first, String.join(", ", row.subList(1, row.size()))));
    }
    for (String column : List.of("k", "k" + number, "s")) {
      if (dice.percent(35)) {
        script.append("CREATE INDEX ON %s (%s);\n".formatted(name, column));
      }
    }
    script.append(InventedStatistics.script(dice, name, columns.size()));
  }

  private static Family family(String column) {
    return switch (column) {
      case "s" -> Family.TEXT;
      case "big" -> Family.HUGE;
      case "flag" -> Family.FLAG;
      case "span" -> Family.SPAN;
      default -> Family.NUMBER;
    };
  }

  private String value(Attribute column, String type) {
    if (dice.percent(14)) {
      return "NULL";
    }
    return switch (column.family()) {
      case TEXT -> dice.pick("'x'", "'x'", "'x '", "'X'", "'Y'", "'z'");
      case SPAN -> dice.pick("'1 day'", "'24 hours'", "'1 hour'");
      case FLAG -> dice.pick("true", "true", "false");
      case HUGE ->
          dice.pick("", "", "", "-") + (type.equals("int") ? Integer.MAX_VALUE : Long.MAX_VALUE);
      default -> dice.pick("0", "0", "1", "1", "1", "2", "2", "3") + fraction(type);
    };
  }

  /** Sums of halves are exact in floating point, in any order. */
  private String fraction(String type) {
    if (type.contains("int")) {
      return "";
    }
    return dice.percent(10) ? ".5" : type.equals(LOOSE_NUMBER) ? dice.pick("", ".0", ".00") : "";
  }
}
