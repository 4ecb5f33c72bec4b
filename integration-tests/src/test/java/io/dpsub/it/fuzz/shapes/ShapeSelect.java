package io.dpsub.it.fuzz.shapes;

import static io.dpsub.it.fuzz.Fragment.Kind.OPTIONAL;
import static io.dpsub.it.fuzz.Fragment.Kind.QUERY;

import io.dpsub.it.fuzz.Dice;
import io.dpsub.it.fuzz.Fragment;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Writes one SELECT that has the given shapes. */
final class ShapeSelect {
  private final ShapeStatement statement;
  private final Dice dice;
  private final Scalars scalars;
  private final Oddities oddities;
  private final Set<Shape> aims;
  private final Joins joins;
  private final List<Range> ranges;
  private final Reach reach;
  private final SubqueryShapes subqueries;
  private final Projection list;
  private final boolean outermost;
  private final boolean mayTie;
  private boolean distinct;
  private boolean grouped;
  private Fragment having = Fragment.NOTHING;

  ShapeSelect(ShapeStatement statement, Set<Shape> aims, Reach outer, ShapeStatement.Place place) {
    this.statement = statement;
    this.aims = aims;
    outermost = place == ShapeStatement.Place.OUTERMOST;
    mayTie = place != ShapeStatement.Place.DEEPER;
    dice = statement.dice;
    scalars = statement.scalars;
    oddities = statement.oddities;
    joins = new Joins(statement, aims, outer, size());
    ranges = joins.ranges();
    reach = joins.reach();
    subqueries = new SubqueryShapes(statement, reach);
    list = new Projection(statement, !mayTie || (!outermost && !oddities.percent(60)));
  }

  Selected write() {
    joins.filter(30);
    subqueries.conjuncts(aims).forEach(joins::require);
    if (!reach.outerRanges().isEmpty() && dice.percent(70)) {
      joins.require(joins.correlation());
    }
    if (aims.contains(Shape.DISTINCT_KEYS)) {
      distinctKeys();
    } else if (aims.contains(Shape.FILTERING_JOIN)
        || ((aims.contains(Shape.JOIN_ON_LIST) || aims.contains(Shape.UNREAD_JOIN))
            && (outermost || dice.percent(30)))) {
      ignoringDuplicates();
    } else if (aims.contains(Shape.AGGREGATE_OVER_JOIN)
        || (joins.mergesKey() && oddities.percent(35))
        || oddities.percent(cuts() ? 6 : 18, cuts() ? 6 : 30)) {
      aggregates();
    } else {
      rows();
    }
    if (distinct) {
      list.merged();
    }
    return new Selected(
        QUERY.of(
            "SELECT @@ @@@@",
            OPTIONAL.of(distinct ? "DISTINCT " : ""),
            list.sql(),
            joins.sql(),
            list.grouping(),
            having,
            order()),
        list.columns());
  }

  private int size() {
    if (aims.contains(Shape.AGGREGATE_OVER_JOIN)) {
      return dice.pick(List.of(2, 2, 2, 2, 3, 3, 3, 4));
    }
    boolean needsJoin =
        !EnumSet.of(Shape.CORRELATED_IN, Shape.NOT_IN, Shape.SCALAR_AGGREGATE, Shape.DECIMAL_BOUND)
            .containsAll(aims);
    return dice.percent(needsJoin ? 8 : 65) ? 1 : dice.percent(78) ? 2 : 3;
  }

  private boolean cuts() {
    return aims.contains(Shape.CUT_OVER_LEFT_JOIN)
        || aims.contains(Shape.CUT_OVER_JOIN)
        || aims.contains(Shape.NULLS_ORDER);
  }

  private void rows() {
    List<Range> shown = cuts() && dice.percent(30) ? ranges.subList(0, 1) : ranges;
    if (outermost && oddities.percent(18, 25)) {
      boolean all = dice.percent(60);
      list.addStar(
          all ? "*" : ranges.get(0).qualifier() + ".*", all ? ranges : ranges.subList(0, 1));
    } else {
      list.add(scalars.key(ranges.get(0), reach));
      for (int i = dice.between(0, 3); i > 0; i--) {
        list.add(scalars.any(shown, reach));
      }
    }
    boolean wantsSubquery =
        aims.contains(Shape.CUT_OVER_LEFT_JOIN) && (ranges.size() == 1 || dice.percent(30));
    if (wantsSubquery || (aims.contains(Shape.SCALAR_AGGREGATE) && dice.percent(75))) {
      Scalar subquery = subqueries.scalar(false);
      list.add(oddities.shown(oddities.number(subquery, 10), 25));
      if (dice.percent(25)) {
        list.add(dice.percent(40) ? subquery : subqueries.scalar(false));
      }
    }
    if ((aims.contains(Shape.NOT_IN) || aims.contains(Shape.CORRELATED_IN)) && dice.percent(10)) {
      list.add(subqueries.membershipAsValue(aims.contains(Shape.NOT_IN)));
    }
    extras();
    distinct = dice.percent(8);
  }

  /** Items that see how many rows there are, or that have no type of their own. */
  private void extras() {
    if (oddities.percent(8)) {
      list.add(oddities.constant());
    }
    switch (dice.between(0, 39)) {
      case 0, 1, 2 -> list.add(scalars.window(ranges, reach));
      case 3 -> list.add(Scalar.of(Family.NUMBER, false, "generate_series(1, 2)"));
      case 4, 5 -> list.add(Scalar.of(Family.TEXT, false, dice.pick("'z'", "NULL")));
      case 6, 7 -> list.add(Scalar.of(Family.NUMBER, false, "@", scalars.constant()));
      default -> {}
    }
  }

  /** Only some tables are shown, and how often a row occurs mostly does not matter. */
  private void ignoringDuplicates() {
    List<Range> shown =
        dice.percent(75) ? ranges.subList(0, 1) : List.of(dice.pick(ranges), dice.pick(ranges));
    int choice = dice.between(0, 3);
    if (choice < 2) {
      distinct = true;
      list.add(scalars.key(shown.get(0), reach));
      if (dice.percent(60)) {
        list.add(scalars.any(shown, reach));
      }
      extras();
      return;
    }
    grouped = true;
    if (choice == 2) {
      list.groupBy(scalars.value(shown, reach), true);
    }
    if (choice == 3 || dice.percent(60)) {
      list.add(scalars.extreme(shown, reach));
    }
    if (dice.percent(12)) {
      list.add(scalars.aggregate(shown, reach));
    }
    having = list.having(joins, 6);
  }

  /** The ids of most tables, which may be their keys. */
  private void distinctKeys() {
    int choice = dice.between(0, 5);
    grouped = choice < 3;
    distinct = !grouped;
    for (Range range : choice == 0 ? ranges.subList(1, ranges.size()) : ranges) {
      Scalar key =
          scalars.named(range, range == ranges.get(0) || dice.percent(75) ? "id" : "k", reach);
      if (grouped) {
        list.groupBy(key, true);
      } else {
        list.add(key);
      }
    }
    if (choice == 0) {
      list.add(scalars.named(ranges.get(0), "id", reach).inside("count(DISTINCT @)"));
    } else {
      extras();
    }
  }

  private void aggregates() {
    grouped = true;
    Range main = dice.percent(65) ? ranges.get(0) : dice.pick(ranges);
    if (joins.mergesKey() && oddities.percent(70)) {
      groupByMergedKey(main);
    } else if (dice.percent(60)) {
      boolean byId = dice.percent(30);
      Scalar key = byId ? scalars.named(main, "id", reach) : scalars.value(List.of(main), reach);
      list.groupBy(key, true);
      if (key.type().stored() && oddities.percent(15)) {
        list.add(oddities.record(List.of(key)));
      }
      if ((byId && dice.percent(20)) || scalars.slips()) {
        // Valid only if the grouping is by this table's primary key.
        list.add(scalars.any(List.of(main), reach));
      }
      if (dice.percent(30)) {
        list.groupBy(
            scalars.any(dice.percent(40) ? List.of(main) : ranges, reach), dice.percent(80));
      }
      if (aims.contains(Shape.SCALAR_AGGREGATE) && byId) {
        list.add(new SubqueryShapes(statement, new Reach(List.of(main), null)).scalar(false));
      }
    } else {
      list.add(scalars.numericAggregate(ranges, reach));
    }
    for (int i = dice.between(list.columns().size() == 1 && dice.percent(70) ? 0 : 1, 2);
        i > 0;
        i--) {
      list.add(oddities.shown(scalars.overAggregates(ranges, reach), 8));
    }
    if (aims.contains(Shape.SCALAR_AGGREGATE) && dice.percent(60)) {
      list.add(
          Scalar.of(
              Family.NUMBER, true, dice.pick("sum(@)", "count(@)"), subqueries.scalar(true).sql()));
    }
    if (dice.percent(3)) {
      list.add(
          Scalar.of(
              Family.NUMBER,
              false,
              dice.pick("sum(count(*)) OVER ()", "rank() OVER (ORDER BY count(*))")));
    }
    having = list.having(joins, 18);
    distinct = dice.percent(3);
  }

  /** The server takes a merged column and its source for one and the same. */
  private void groupByMergedKey(Range source) {
    Scalar own = scalars.named(source, "k", Reach.NONE);
    list.groupBy(Scalar.of(Family.NUMBER, true, "k").labelled("k"), true);
    if (dice.percent(70)) {
      list.groupBy(own, true);
    } else if (source == ranges.get(0)) {
      list.add(own);
    }
  }

  private Fragment order() {
    if (!dice.percent(cuts() ? 97 : outermost ? oddities.percent(40) ? 70 : 20 : 6)) {
      return Fragment.NOTHING;
    }
    boolean cut = cuts() || !outermost || dice.percent(40);
    if (cut) {
      list.merged();
    }
    Fragment limit = cut ? list.cut(30) : Fragment.NOTHING;
    if (distinct || dice.percent(cuts() ? 15 : 50)) {
      return OPTIONAL.of(" ORDER BY @@", list.allColumns(), limit);
    }
    // A bare name could mean a select item.
    Reach qualified = oddities.percent(40) ? new Reach(ranges, null) : Reach.NONE;
    Range range = dice.percent(88) ? ranges.get(0) : dice.pick(ranges);
    List<Fragment> keys = new ArrayList<>();
    if (!list.inheritedLabels().isEmpty() && oddities.percent(60)) {
      keys.add(Fragment.Kind.TEXT.of(dice.pick(list.inheritedLabels())));
    }
    if (grouped) {
      keys.add(scalars.numericAggregate(ranges, qualified).sql());
    } else {
      if (aims.contains(Shape.SCALAR_AGGREGATE) && dice.percent(50)) {
        keys.add(subqueries.scalar(true).sql());
      } else if (dice.percent(40)) {
        keys.add(scalars.any(List.of(range), qualified).sql());
      }
      if (keys.isEmpty() || dice.percent(70)) {
        keys.add(scalars.named(range, "id", qualified).sql());
      }
    }
    keys.replaceAll(
        key ->
            Fragment.Kind.TEXT.of(
                "@@",
                key,
                aims.contains(Shape.NULLS_ORDER)
                    ? dice.pick(" NULLS FIRST", " DESC NULLS LAST")
                    : list.direction()));
    if (!mayTie || dice.percent(grouped ? 60 : 12)) {
      keys.add(Fragment.Kind.TEXT.of(list.allColumns()));
    }
    return OPTIONAL.of(" ORDER BY @@", Fragment.Kind.TEXT.join(", ", keys), limit);
  }
}
