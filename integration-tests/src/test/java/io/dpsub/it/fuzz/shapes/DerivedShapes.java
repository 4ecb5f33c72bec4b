package io.dpsub.it.fuzz.shapes;

import static io.dpsub.it.fuzz.Fragment.Kind.OPTIONAL;
import static io.dpsub.it.fuzz.Fragment.Kind.QUERY;

import io.dpsub.it.fuzz.Dice;
import io.dpsub.it.fuzz.Fragment;
import java.util.List;
import java.util.Set;

/** Writes one body of a derived table or CTE, or one arm of a set operation. */
final class DerivedShapes {
  private final ShapeStatement statement;
  private final Dice dice;
  private final Scalars scalars;
  private final Projection list;

  DerivedShapes(ShapeStatement statement) {
    this.statement = statement;
    dice = statement.dice;
    scalars = statement.scalars;
    list = new Projection(statement, true);
  }

  /** Joins and a select list, whose constants and coalesces a left join must turn NULL. */
  Selected plain(Reach outer) {
    Joins joins = joins(outer, dice.percent(75) ? 2 : dice.pick(List.of(1, 1, 3)));
    List<Range> ranges = joins.ranges();
    if (dice.percent(8)) {
      list.addStar(ranges.get(0).qualifier() + ".*", ranges.subList(0, 1));
      return select("", joins, fence());
    }
    Scalar key = scalars.key(dice.pick(ranges), joins.reach());
    list.add(key);
    if (dice.percent(12)) {
      // Two columns with one source are still two to a grouping set.
      list.add(dice.percent(50) ? key : key.inside("@ + 1"));
    }
    do {
      list.add(
          statement.oddities.percent(30)
              ? statement.oddities.constant()
              : dice.percent(85)
                  ? scalars.any(ranges, joins.reach())
                  : dice.percent(70)
                      ? Scalar.of(Family.NUMBER, false, "@", scalars.constant())
                      : Scalar.of(Family.TEXT, false, dice.pick("'z'", "NULL")));
    } while (list.columns().size() < 4 && dice.percent(55));
    return select("", joins, fence());
  }

  /** One row for each key; or something that looks alike, but that keys must not be pushed into. */
  Selected grouped(Reach outer) {
    Joins joins = joins(outer, dice.percent(78) ? 1 : 2);
    List<Range> ranges = joins.ranges();
    Reach reach = joins.reach();
    Scalar key =
        dice.percent(90) ? scalars.key(dice.pick(ranges), reach) : scalars.value(ranges, reach);
    if (statement.oddities.percent(22, 35)) {
      return ungrouped(joins, key);
    }
    list.groupBy(key, true);
    if (dice.percent(15)) {
      joins.require(Fragment.Kind.CONDITION.of("@ = @", key.sql(), scalars.number(0, 2)));
    }
    if (statement.oddities.percent(25, 40)) {
      list.groupBy(scalars.any(ranges, reach), dice.percent(80));
    }
    do {
      list.add(
          dice.percent(25)
              ? scalars.extreme(ranges, reach)
              : scalars.overAggregates(ranges, reach));
    } while (list.columns().size() < 4 && dice.percent(35));
    return select(
        "",
        joins,
        Fragment.Kind.TEXT.of(
            "@@@",
            list.grouping(),
            list.having(joins, 15),
            dice.percent(6) ? list.firstRows() : fence()));
  }

  Selected arm(List<Family> families, Reach outer) {
    Joins joins = joins(outer, dice.percent(70) ? 1 : 2);
    for (Family family : families) {
      Scalar column = scalars.column(dice.pick(joins.ranges()), family, joins.reach());
      list.add(
          column.type().family() == family && dice.percent(94)
              ? column
              : Scalar.of(family, false, family == Family.TEXT ? "'z'" : "1"));
    }
    boolean distinct = dice.percent(15);
    if (distinct) {
      list.merged();
    }
    return select(distinct ? "DISTINCT " : "", joins, Fragment.NOTHING);
  }

  private Selected ungrouped(Joins joins, Scalar key) {
    int choice = statement.oddities.percent(40) ? 0 : dice.between(0, 4);
    if (choice < 2) {
      Scalar partition = choice == 0 ? key : scalars.value(joins.ranges(), joins.reach());
      list.addUnmerged(key);
      if (statement.oddities.percent(50)) {
        partition =
            scalars.column(
                dice.pick(joins.ranges()),
                dice.pick(List.of(Family.TEXT, Family.SPAN)),
                joins.reach());
        list.addUnmerged(partition);
      }
      list.add(Scalar.of(Family.NUMBER, false, "count(*) OVER (PARTITION BY @)", partition.sql()));
      return select("", joins, Fragment.NOTHING);
    }
    list.add(key);
    list.add(scalars.any(joins.ranges(), joins.reach()));
    list.merged();
    return switch (choice) {
      case 2 -> select("DISTINCT ", joins, Fragment.NOTHING);
      case 3 ->
          select(
              dice.percent(70) ? "DISTINCT ON (1) " : "DISTINCT ON (2) ", joins, Fragment.NOTHING);
      default -> select("", joins, list.firstRows());
    };
  }

  private Fragment fence() {
    return OPTIONAL.of(dice.percent(3) ? " OFFSET 0" : "");
  }

  private Joins joins(Reach outer, int size) {
    Set<Shape> aims = statement.innerAims();
    Joins joins = new Joins(statement, aims, outer, size);
    joins.filter(25);
    new SubqueryShapes(statement, joins.reach()).conjuncts(aims).forEach(joins::require);
    if (!joins.reach().outerRanges().isEmpty() && dice.percent(25)) {
      joins.require(joins.correlation());
    }
    return joins;
  }

  private Selected select(String distinct, Joins joins, Fragment rest) {
    String order =
        !distinct.contains("ON")
            ? ""
            : distinct.contains("1") ? " ORDER BY 1, 2" : " ORDER BY 2, 1";
    return new Selected(
        QUERY.of("SELECT @@ @@@", distinct, list.sql(), joins.sql(), rest, order), list.columns());
  }
}
