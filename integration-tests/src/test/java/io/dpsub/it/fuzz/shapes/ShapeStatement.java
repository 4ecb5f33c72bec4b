package io.dpsub.it.fuzz.shapes;

import static io.dpsub.it.fuzz.Fragment.Kind.LIST;
import static io.dpsub.it.fuzz.Fragment.Kind.OPTIONAL;
import static io.dpsub.it.fuzz.Fragment.Kind.QUERY;
import static io.dpsub.it.fuzz.Fragment.Kind.TEXT;

import io.dpsub.it.fuzz.Dice;
import io.dpsub.it.fuzz.Fragment;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Writes one random statement. Only its outermost cut, or that of a derived table just below, can
 * fall on a tie: the driver must notice those, while it lets any other cut choose freely.
 */
public final class ShapeStatement {
  /** Where a query stands in the statement. */
  enum Place {
    OUTERMOST,
    JUST_BELOW,
    DEEPER
  }

  private static final int NESTED_SHAPES = 1;

  final Dice dice;
  final ShapeTables tables;
  final Spelling spelling;
  final Oddities oddities;
  final Scalars scalars;

  /** Those that the block being written can read. */
  final List<Heading> ctes = new ArrayList<>();

  private final List<Heading> used = new ArrayList<>();
  private final List<Shape> shapes;
  private int nestedShapes = NESTED_SHAPES;
  private int cteCount;

  public ShapeStatement(
      Dice dice, ShapeTables tables, List<Shape> shapes, boolean prepared, boolean odd) {
    this.dice = dice;
    this.tables = tables;
    this.shapes = shapes;
    oddities = new Oddities(dice, tables, odd);
    spelling = new Spelling(dice, tables.schema(), oddities);
    scalars = new Scalars(dice, spelling, oddities, prepared, dice.percent(4));
  }

  public Fragment write() {
    Set<Shape> aims = EnumSet.of(Shape.pick(dice, shapes));
    if (dice.percent(18)) {
      aims.add(dice.pick(List.of(Shape.values())));
    }
    return spelling.finished(
        oddities.percent(80, 65) ? query(aims, Reach.NONE, Place.OUTERMOST).sql() : nested(aims));
  }

  /** Whether the plan may decide which of two equal values is shown, such as 1.0 and 1.00. */
  public boolean choosesAmongEquals() {
    return scalars.choosesAmongEquals();
  }

  /** Whether it holds something that can raise an error on a row. */
  public boolean mayRaise() {
    return scalars.mayRaise();
  }

  /** Any table. An odd text often reads one again, whose names then occur at several levels. */
  Heading anyTable() {
    Heading table = !used.isEmpty() && oddities.percent(20) ? dice.pick(used) : tables.anyTable();
    used.add(table);
    return table;
  }

  /** The first table of the statement. */
  Heading againTable() {
    return used.isEmpty() ? anyTable() : used.get(0);
  }

  /** What an inner block should hold: mostly nothing special, so that statements stay small. */
  Set<Shape> innerAims() {
    if (nestedShapes == 0 || dice.percent(85)) {
      return EnumSet.noneOf(Shape.class);
    }
    nestedShapes--;
    return EnumSet.of(
        dice.percent(50) ? Shape.pick(dice, shapes) : dice.pick(List.of(Shape.values())));
  }

  /** A query whose first column is a number. It can be correlated with the blocks around it. */
  Selected query(Set<Shape> aims, Reach outer, Place place) {
    int visible = ctes.size();
    Fragment with =
        aims.contains(Shape.CTE)
            ? with(oddities.percent(80) ? outer : Reach.NONE)
            : Fragment.NOTHING;
    Selected query;
    Selected report = new ReportShapes(this, outer).query(aims);
    if (report != null) {
      query =
          aims.contains(Shape.CTE)
              ? new Selected(QUERY.of("SELECT * FROM (@) report", report.sql()), report.columns())
              : report;
    } else if (aims.contains(Shape.REPEATED_SCAN)) {
      query = new RepeatedScans(this).query(outer);
    } else if (aims.contains(Shape.SET_OPERATION)) {
      query = setOperation(dice.pick("INTERSECT", "INTERSECT", "INTERSECT", ""), outer);
    } else {
      query = new ShapeSelect(this, aims, outer, place).write();
    }
    ctes.subList(visible, ctes.size()).clear();
    return new Selected(QUERY.of("@@", with, query.sql()), query.columns());
  }

  /** The body of a derived table or a CTE. */
  Selected relation(Reach outer) {
    return switch (oddities.percent(20) ? 0 : dice.between(0, 9)) {
      case 0, 1, 2 -> new DerivedShapes(this).grouped(outer);
      case 3 -> setOperation("UNION ALL", outer);
      case 4, 5 -> query(innerAims(), outer, Place.DEEPER);
      default -> new DerivedShapes(this).plain(outer);
    };
  }

  /** Puts the shapes into another block or clause than the outermost. */
  private Fragment nested(Set<Shape> aims) {
    if ((aims.contains(Shape.UNREAD_JOIN) || aims.contains(Shape.JOIN_ON_LIST))
        && dice.percent(60)) {
      Selected inner = query(aims, Reach.NONE, Place.DEEPER);
      scalars.merged(inner.columns().get(0));
      return QUERY.of(
          dice.pick(
              "SELECT DISTINCT x.@ FROM (@) x",
              "SELECT DISTINCT x.@ FROM (@) x",
              "SELECT min(@) FROM (@) x",
              "SELECT count(@) FROM (@) x"),
          spelling.name(inner.columns().get(0).name()),
          inner.sql());
    }
    int choice = oddities.percent(30) ? 3 : dice.between(0, 6);
    if (choice < 3) {
      Selected inner = query(aims, Reach.NONE, Place.JUST_BELOW);
      return QUERY.of(
          oddities.percent(40)
              ? "SELECT to_json(x) FROM (@) x"
              : dice.pick(
                  "SELECT * FROM (@) x",
                  "SELECT x.*, count(*) OVER () FROM (@) AS x",
                  "WITH x AS (@) SELECT * FROM x",
                  "WITH x AS MATERIALIZED (@) SELECT * FROM x UNION ALL SELECT * FROM x"),
          inner.sql());
    }
    if (oddities.percent(30)) {
      aims.add(Shape.AGGREGATE_OVER_JOIN);
    }
    Joins outer = new Joins(this, EnumSet.noneOf(Shape.class), Reach.NONE, 1);
    Selected inner = query(aims, outer.reach(), Place.DEEPER);
    Fragment key = scalars.key(outer.ranges().get(0), outer.reach()).sql();
    String first = spelling.name(inner.columns().get(0).name());
    return switch (choice) {
      case 3 ->
          QUERY.of(
              oddities.percent(50)
                  ? dice.pick(
                      "SELECT @, to_json(x) FROM @, LATERAL (@) x",
                      "SELECT @, x FROM @ LEFT JOIN LATERAL (@) x ON true")
                  : "SELECT @, x.* FROM @, LATERAL (@) x",
              key,
              outer.from(),
              inner.sql());
      case 4 ->
          QUERY.of(
              "SELECT @, (SELECT count(*) + count(DISTINCT x.@) FROM (@) x) FROM @",
              key,
              first,
              inner.sql(),
              outer.from());
      case 5 ->
          QUERY.of(
              "SELECT * FROM @ WHERE @EXISTS (@)",
              outer.from(),
              dice.pick("", "NOT "),
              inner.sql());
      default ->
          QUERY.of(
              "SELECT * FROM @ WHERE @ IN (SELECT x.@ FROM (@) x)",
              outer.from(),
              key,
              first,
              inner.sql());
    };
  }

  private Fragment with(Reach outer) {
    List<Fragment> definitions = new ArrayList<>();
    boolean recursive = dice.percent(8);
    if (recursive) {
      definitions.add(TEXT.of("steps (k) AS (SELECT 0 UNION SELECT k + 1 FROM steps WHERE k < 2)"));
      ctes.add(new Heading("steps", List.of(new Attribute("k", Family.NUMBER, false, false))));
    }
    do {
      Selected body = relation(outer);
      String name = "cte" + cteCount++;
      String names =
          body.columns().stream().map(Attribute::name).collect(Collectors.joining(", ", " (", ")"));
      definitions.add(
          TEXT.of(
              "@@ AS @(@)",
              spelling.name(name),
              dice.percent(15) ? names : "",
              dice.percent(85) ? "" : dice.pick("MATERIALIZED ", "NOT MATERIALIZED "),
              body.sql()));
      ctes.add(new Heading(name, body.columns()));
    } while (definitions.size() < 2 && oddities.percent(20, 45));
    return OPTIONAL.of("WITH @@ ", recursive ? "RECURSIVE " : "", LIST.join(", ", definitions));
  }

  /** Without a name, the operator is any. */
  private Selected setOperation(String operator, Reach outer) {
    List<Family> families =
        dice.pick(
            List.of(
                List.of(Family.NUMBER),
                List.of(Family.NUMBER, Family.NUMBER),
                List.of(Family.NUMBER, Family.TEXT)));
    Selected all = new DerivedShapes(this).arm(families, outer);
    do {
      Selected arm = new DerivedShapes(this).arm(families, outer);
      String chosen =
          operator.isEmpty()
              ? dice.pick("INTERSECT ALL", "EXCEPT", "UNION", "INTERSECT")
              : operator;
      // Arms of different types can hold equal values that look different.
      List<Attribute> columns =
          all.columns().stream()
              .map(column -> new Attribute(column.name(), column.family(), true, false))
              .toList();
      if (!chosen.equals("UNION ALL")) {
        columns.forEach(scalars::merged);
      }
      all =
          new Selected(
              QUERY.of(dice.pick("@ @ @", "@ @ @", "(@) @ (@)"), all.sql(), chosen, arm.sql()),
              columns);
    } while (dice.percent(15));
    return all;
  }
}
