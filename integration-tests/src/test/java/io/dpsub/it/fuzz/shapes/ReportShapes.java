package io.dpsub.it.fuzz.shapes;

import static io.dpsub.it.fuzz.Fragment.Kind.QUERY;
import static io.dpsub.it.fuzz.Fragment.Kind.TEXT;

import io.dpsub.it.fuzz.Dice;
import io.dpsub.it.fuzz.Fragment;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes what reports are made of: sorted inputs, similar arms, subtotals and latest rows. */
final class ReportShapes {
  private final ShapeStatement statement;
  private final Dice dice;
  private final Scalars scalars;
  private final Reach outer;

  ReportShapes(ShapeStatement statement, Reach outer) {
    this.statement = statement;
    this.outer = outer;
    dice = statement.dice;
    scalars = statement.scalars;
  }

  /** Null unless one of the shapes is among these. */
  @Nullable Selected query(Set<Shape> aims) {
    if (aims.contains(Shape.SORTED_INPUT)) {
      return sortedInput();
    } else if (aims.contains(Shape.SIMILAR_ARMS)) {
      return similarArms();
    } else if (aims.contains(Shape.SUBTOTALS)) {
      return subtotals();
    } else if (aims.contains(Shape.FIRST_OF_EACH_KEY)) {
      return firstOfEachKey();
    }
    return aims.contains(Shape.KEYS_FOR_A_TABLE) ? keysForATable() : null;
  }

  private Selected sortedInput() {
    Joins joins = joins(dice.between(1, 2));
    Projection list = new Projection(statement, true);
    list.add(scalars.key(joins.ranges().get(0), joins.reach()));
    list.add(scalars.any(joins.ranges(), joins.reach()));
    Fragment key =
        dice.percent(50)
            ? TEXT.of(list.allColumns())
            : scalars.named(dice.pick(joins.ranges()), "id", Reach.NONE).sql();
    Fragment sorted = QUERY.of("SELECT @ @ ORDER BY @", list.sql(), joins.sql(), key);
    String first = "o." + statement.spelling.name(list.columns().get(0).name());
    String template =
        dice.pick(
            "SELECT count(#) AS n FROM (@) o",
            "SELECT count(*) AS n FROM (@) o GROUP BY #",
            "SELECT count(*) AS n FROM (SELECT * FROM (@) i) o WHERE # > 0",
            "WITH o AS (@) SELECT count(*) AS n FROM o, o p WHERE # < 2",
            "SELECT n FROM (VALUES (1), (2)) v (n) LEFT JOIN (@) o ON # = n ORDER BY n",
            "SELECT n FROM (VALUES (1), (2)) v (n), (@) o WHERE # = n ORDER BY n");
    return counting(QUERY.of(template.replace("#", first), sorted));
  }

  private Selected similarArms() {
    Joins shared = joins(dice.between(1, 2));
    Range filtered = dice.pick(shared.ranges());
    boolean grouped = dice.percent(60);
    List<Fragment> arms = new ArrayList<>();
    for (int i = dice.between(2, 3); i > 0; i--) {
      Projection list = new Projection(statement, false);
      Scalar key = scalars.value(shared.ranges(), shared.reach());
      if (grouped) {
        list.groupBy(key, false);
      }
      Scalar value =
          grouped
              ? scalars.numericAggregate(shared.ranges(), shared.reach())
              : scalars.key(filtered, shared.reach());
      arms.add(
          QUERY.of(
              "SELECT @ AS n, @ AS w @@@",
              key.sql(),
              value.sql(),
              shared.sqlWith(List.of(scalars.filter(filtered, shared.reach()))),
              list.grouping(),
              list.having(shared, grouped ? 15 : 0)));
    }
    return new Selected(
        QUERY.join(" UNION ALL ", arms),
        Stream.of("n", "w").map(name -> new Attribute(name, Family.NUMBER, true, false)).toList());
  }

  private Selected subtotals() {
    Joins joins = joins(dice.between(1, 2));
    Projection list = new Projection(statement, true);
    Scalar one = scalars.value(joins.ranges(), joins.reach());
    Scalar other =
        scalars.column(
            dice.pick(joins.ranges()),
            dice.pick(List.of(Family.NUMBER, Family.TEXT, Family.FLAG)),
            joins.reach());
    list.add(one);
    list.add(other);
    list.merged();
    if (dice.percent(40)) {
      list.add(Scalar.of(Family.NUMBER, false, "GROUPING(@, @)", one.sql(), other.sql()));
    }
    do {
      list.add(scalars.overAggregates(joins.ranges(), joins.reach()));
    } while (list.columns().size() < 5 && dice.percent(40));
    String sets =
        dice.pick("ROLLUP (@, @)", "CUBE (@, @)", "@, ROLLUP (@)", "GROUPING SETS ((@), (@), ())");
    return new Selected(
        QUERY.of(
            "SELECT @ @ GROUP BY " + sets + "@",
            list.sql(),
            joins.sql(),
            one.sql(),
            other.sql(),
            list.having(joins, 15)),
        list.columns());
  }

  /** It shows only what it sorts by, so that a tie changes nothing. */
  private Selected firstOfEachKey() {
    Joins joins = joins(1);
    Range table = joins.ranges().get(0);
    Projection list = new Projection(statement, true);
    List<Fragment> keys = new ArrayList<>();
    do {
      Scalar key =
          keys.isEmpty()
              ? scalars.key(table, Reach.NONE)
              : scalars.column(table, dice.pick(List.of(Family.TEXT, Family.FLAG)), Reach.NONE);
      list.add(key);
      keys.add(key.sql());
    } while (keys.size() < 2 && dice.percent(30));
    Scalar value = scalars.column(table, Family.NUMBER, Reach.NONE);
    list.add(value);
    list.merged();
    Fragment by = TEXT.join(", ", keys);
    Fragment order = TEXT.of("@@", value.sql(), list.direction());
    return new Selected(
        dice.percent(40)
            ? QUERY.of(
                "SELECT DISTINCT ON (@) @ @ ORDER BY @, @", by, list.sql(), joins.sql(), by, order)
            : QUERY.of(
                "SELECT * FROM (SELECT @, @() OVER (PARTITION BY @ ORDER BY @) AS place @) o WHERE place @",
                list.sql(),
                dice.pick("row_number", "rank"),
                by,
                order,
                joins.sql(),
                dice.pick("= 1", "= 1", "= 2", "<= 2", "< 2", "> 1")),
        list.columns());
  }

  /** Keys from a recursion, into a union, and into groups whose aggregate sorts. */
  private Selected keysForATable() {
    String one = statement.anyTable().name();
    String other = statement.anyTable().name();
    String steps =
        "WITH RECURSIVE walk (k) AS (SELECT 1 UNION ALL SELECT k + 1 FROM walk WHERE k < 2) ";
    String union = "(SELECT k FROM %2$s WHERE flag UNION ALL SELECT k FROM %2$s) u";
    return counting(
        QUERY.of(
            dice.pick(
                    steps + "SELECT count(*) AS n FROM %1$s o WHERE o.k IN (SELECT k FROM walk)",
                    steps + "SELECT count(o.k) AS n FROM walk LEFT JOIN %1$s o ON o.id = walk.k",
                    "SELECT count(u.k) AS n FROM %1$s o LEFT JOIN "
                        + union
                        + " ON u.k = o.k WHERE o.flag",
                    "SELECT count(*) AS n FROM " + union + " WHERE u.k IN (SELECT id FROM %1$s)",
                    "SELECT length(g.w::text) AS n FROM %1$s o LEFT JOIN (SELECT k, json_agg(flag ORDER BY flag) AS w FROM %2$s GROUP BY k) g ON g.k = o.id")
                .formatted(one, other)));
  }

  private static Selected counting(Fragment query) {
    return new Selected(query, List.of(new Attribute("n", Family.NUMBER, false, false)));
  }

  private Joins joins(int size) {
    Joins joins = new Joins(statement, EnumSet.noneOf(Shape.class), outer, size);
    joins.filter(25);
    return joins;
  }
}
