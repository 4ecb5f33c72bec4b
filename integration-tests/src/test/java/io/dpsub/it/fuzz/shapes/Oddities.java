package io.dpsub.it.fuzz.shapes;

import static io.dpsub.it.fuzz.Fragment.Kind.CONDITION;

import io.dpsub.it.fuzz.Dice;
import io.dpsub.it.fuzz.Fragment;
import java.util.List;

/**
 * Varies a statement's text where its algebra stays the same: expressions whose label, type,
 * modifier or collation is easily lost when a rule moves them. No template has a marker, so each
 * can be repeated in GROUP BY.
 */
final class Oddities {
  /** The server labels these as it does the {@code @} that they end with. */
  private static final List<String> NUMBERS_THAT_KEEP_LABELS =
      List.of(
          "(@)::whole_int",
          "CAST(@ AS amount)",
          "(@)::numeric(9,2)",
          "CASE WHEN false THEN 0 ELSE @ END",
          "CASE WHEN @ > 1 THEN 0 ELSE @ END",
          "CASE WHEN @ < 1 THEN 9 ELSE @ END");

  private static final List<String> NUMBERS =
      List.of(
          "(ARRAY[@, 1])[1]",
          "(ROW(@, 1)).f1",
          "(2 OPERATOR(pg_catalog.-) @)",
          "pg_catalog.abs(@)",
          "(@).abs",
          "(-(@))");

  /** These show a type, or hold a value in another that sorts as it does. */
  private static final List<String> DISPLAYS =
      List.of("pg_typeof(@)", "pg_typeof(@)", "ROW(@, 1)", "(@, 0)", "ARRAY[@]");

  private static final List<String> CONSTANTS =
      List.of(
          "B'101'",
          "X'1F'",
          "N'x'",
          "E'\\n'",
          "$$ ) $$",
          "1e0",
          "DATE '2020-02-29'",
          "INTERVAL '1' DAY",
          "'x'::varchar(2)",
          "char(2) 'x'",
          "TIME(1) '12:00'",
          "'{1,2}'::int[]",
          "ARRAY[1]",
          "ROW(1, 2)",
          "NULL::amount",
          "('x' COLLATE \"C\")",
          "true");

  private static final List<String> CONSTANT_NUMBERS =
      List.of("1", "2", "2", "-1", "(2)", "1.50", "2::whole_int", "1::amount", "1::numeric(3,1)");

  private final Dice dice;
  private final ShapeTables tables;
  private final boolean odd;

  /** Without {@code odd}, the text is ordinary throughout. */
  Oddities(Dice dice, ShapeTables tables, boolean odd) {
    this.dice = dice;
    this.tables = tables;
    this.odd = odd;
  }

  /** Never in an ordinary text. */
  boolean percent(int chance) {
    return odd && dice.percent(chance);
  }

  boolean percent(int ordinary, int otherwise) {
    return dice.percent(odd ? otherwise : ordinary);
  }

  /** Now and then, another number that is computed from this one. Other families pass. */
  Scalar number(Scalar value, int chance) {
    if (value.type().family() != Family.NUMBER || !percent(chance)) {
      return value;
    }
    boolean keepsLabel = dice.percent(65);
    String template = dice.pick(keepsLabel ? NUMBERS_THAT_KEEP_LABELS : NUMBERS);
    Object[] operands = template.chars().filter(c -> c == '@').mapToObj(c -> value.sql()).toArray();
    return Scalar.of(Family.NUMBER, true, template, operands)
        .labelled(keepsLabel ? value.type().name() : "");
  }

  /** Now and then, something that is only fit to be shown, sorted and grouped. */
  Scalar shown(Scalar value, int chance) {
    if (!percent(chance)) {
      return value;
    }
    Attribute type = value.type();
    if (type.family() == Family.TEXT && dice.percent(70)) {
      return text(value);
    }
    String template = type.fitsJson() && dice.percent(15) ? "to_jsonb(@)" : dice.pick(DISPLAYS);
    return Scalar.of(Family.OPAQUE, type.loose(), template, value.sql());
  }

  private Scalar text(Scalar value) {
    if (!value.type().isDetermined() || dice.percent(20)) {
      return Scalar.of(Family.OPAQUE, false, "pg_collation_for(@)", value.sql());
    }
    return (dice.percent(25)
            ? Scalar.of(Family.OPAQUE, true, "(@)::varchar(2)", value.sql())
            : Scalar.of(Family.TEXT, true, "(@ COLLATE @)", value.sql(), collation()))
        .labelled(value.type().name());
  }

  /** One that conflicts with that of no column. */
  String collation() {
    return dice.pick("\"default\"", tables.collation());
  }

  Scalar constant() {
    return dice.percent(50)
        ? constantNumber()
        : Scalar.of(Family.OPAQUE, false, dice.pick(CONSTANTS));
  }

  Scalar constantNumber() {
    return Scalar.of(Family.NUMBER, false, dice.pick(CONSTANT_NUMBERS));
  }

  /** A condition that holds for one of two equal values, such as 1.0 and 1.00. */
  Fragment tellsApart(Scalar value) {
    return CONDITION.of(
        switch (value.type().family()) {
          case NUMBER ->
              dice.pick("scale(@::numeric) = 1", "length(@::text) < 2", "@::text LIKE '%0'");
          case TEXT -> dice.pick("ascii(@) < 100", "starts_with(@::text COLLATE \"C\", 'x')");
          default -> "@::text COLLATE \"C\" LIKE '%day%'";
        },
        value.sql());
  }

  /** Rows as JSON show the labels of their columns. */
  Scalar record(List<Scalar> fields) {
    List<Fragment> items = fields.stream().map(Scalar::sql).toList();
    return Scalar.of(
        Family.OPAQUE,
        true,
        dice.pick(
            "(SELECT to_jsonb(r) FROM (SELECT @) r)",
            "(SELECT row_to_json(a.*)::jsonb FROM (SELECT @) a)",
            "(WITH r AS (SELECT @) SELECT to_jsonb(r) FROM r)"),
        Fragment.Kind.LIST.join(", ", items));
  }
}
