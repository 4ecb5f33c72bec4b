package io.dpsub.it.fuzz.shapes;

import static io.dpsub.it.fuzz.Fragment.Kind.CONDITION;
import static io.dpsub.it.fuzz.Fragment.Kind.OPTIONAL;
import static io.dpsub.it.fuzz.Fragment.Kind.QUERY;
import static io.dpsub.it.fuzz.Fragment.Kind.VALUE;

import io.dpsub.it.fuzz.Dice;
import io.dpsub.it.fuzz.Fragment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** Writes the subqueries and disjunctions of one clause. */
final class SubqueryShapes {
  private final ShapeStatement statement;
  private final Dice dice;
  private final Scalars scalars;
  private final Oddities oddities;
  private final Reach reach;

  SubqueryShapes(ShapeStatement statement, Reach reach) {
    this.statement = statement;
    this.reach = reach;
    dice = statement.dice;
    scalars = statement.scalars;
    oddities = statement.oddities;
  }

  /** Conditions for WHERE or ON, sometimes two of a shape. */
  List<Fragment> conjuncts(Set<Shape> aims) {
    List<Fragment> conjuncts = new ArrayList<>();
    for (Shape aim : aims) {
      for (int count = dice.percent(12) ? 2 : 1; count > 0; count--) {
        switch (aim) {
          case CORRELATED_IN ->
              conjuncts.add(
                  seldomHidden(
                      dice.percent(80) ? membership(false, dice.percent(75)) : countTest()));
          case NOT_IN -> conjuncts.add(seldomHidden(membership(true, dice.percent(20))));
          case JOIN_ON_LIST -> conjuncts.add(new KeyShapes(statement, reach).partnerTest());
          case DECIMAL_BOUND ->
              conjuncts.add(seldomHidden(new KeyShapes(statement, reach).decimalBound()));
          case GUESSED_CONDITION -> conjuncts.add(seldomHidden(guessed()));
          case DEFAULTED_COLUMN ->
              conjuncts.add(seldomHidden(new KeyShapes(statement, reach).defaulted()));
          case SEMI_JOIN -> conjuncts.add(dice.percent(55) ? exists() : membership(false, false));
          case OR_ACROSS_TABLES -> conjuncts.add(disjunction());
          case SCALAR_AGGREGATE -> {
            if (dice.percent(55)) {
              conjuncts.add(seldomHidden(comparison()));
            }
          }
          case AGGREGATE_OVER_JOIN, FILTERING_JOIN, CUT_OVER_JOIN, GROUPED_TABLE -> {
            if (dice.percent(aim == Shape.GROUPED_TABLE ? 40 : 12)) {
              conjuncts.add(dice.percent(55) ? exists() : membership(false, false));
            }
          }
          default -> {}
        }
      }
    }
    return conjuncts;
  }

  /** Outside WHERE and ON, NULL and false differ. */
  Scalar membershipAsValue(boolean negated) {
    return Scalar.of(Family.FLAG, false, "(@)", membership(negated, !negated));
  }

  /** Mostly a correlated aggregate. */
  Scalar scalar(boolean number) {
    Joins inner = block();
    List<Range> ranges = inner.ranges();
    if (dice.percent(14)) {
      return lookup(inner);
    }
    Fragment rest = Fragment.NOTHING;
    List<Range> outer = inner.reach().outerRanges();
    if (!outer.isEmpty() && oddities.percent(12, 25)) {
      Scalar key = scalars.key(ranges.get(0), inner.reach());
      inner.require(
          CONDITION.of("@ = @", key.sql(), scalars.key(outer.get(0), inner.reach()).sql()));
      rest = scalars.fallible(OPTIONAL.of(" GROUP BY @", key.sql()));
    } else if (dice.percent(12)) {
      Fragment shared = inner.correlation();
      inner.require(
          CONDITION.of(
              "((@ AND @) OR (@ AND @))",
              shared,
              scalars.filter(dice.pick(ranges), inner.reach()),
              dice.percent(80) ? shared : inner.correlation(),
              scalars.filter(dice.pick(ranges), inner.reach())));
    } else {
      do {
        inner.require(inner.correlation());
      } while (dice.percent(15));
    }
    if (!outer.isEmpty() && dice.percent(5)) {
      inner.require(scalars.filter(dice.pick(outer), inner.reach()));
    }
    Scalar aggregate =
        number
            ? scalars.numericAggregate(ranges, inner.reach())
            : scalars.overAggregates(ranges, inner.reach());
    if (!outer.isEmpty() && aggregate.type().family() == Family.NUMBER && dice.percent(8)) {
      Fragment outside = scalars.key(dice.pick(outer), inner.reach()).sql();
      Fragment own = scalars.key(ranges.get(0), inner.reach()).sql();
      aggregate =
          dice.percent(50)
              ? Scalar.of(Family.NUMBER, true, "@ + @", aggregate.sql(), outside)
              : dice.percent(70)
                  ? Scalar.of(Family.NUMBER, true, "sum(@ + @)", own, outside)
                  : Scalar.of(Family.NUMBER, true, "sum(@)", outside);
    }
    Fragment having =
        new Projection(statement, false).having(inner, oddities.percent(40) ? 40 : 10);
    return selected(
        oddities.number(aggregate, 20),
        inner,
        Fragment.Kind.TEXT.of("@ @@", inner.sql(), rest, having));
  }

  /** The subquery with this item, or in an odd text with another that yields as many rows. */
  private Scalar selected(Scalar item, Joins inner, Fragment clauses) {
    if (oddities.percent(12)) {
      return oddities.constantNumber().inside("(SELECT @ @ ORDER BY @)", clauses, item.sql());
    }
    if (oddities.percent(8)) {
      Scalar element = scalars.value(inner.ranges(), inner.reach());
      scalars.merged(element.type());
      return element.inside(
          dice.pick("(SELECT array_agg(@ ORDER BY @) @)[1]", "(SELECT ARRAY[min(@), max(@)] @)[2]"),
          element.sql(),
          clauses);
    }
    if (oddities.percent(35)) {
      String label = dice.pick("k", "k", "id", "v1", "k2");
      return item.inside("(SELECT @ AS @ @)", label, clauses).labelled(label);
    }
    return item.inside("(SELECT @ @)", clauses);
  }

  /** The same as a lateral table, with one or two columns. */
  Selected lateralAggregates() {
    Joins inner = block();
    inner.require(inner.correlation());
    Projection list = new Projection(statement, true);
    list.add(scalars.numericAggregate(inner.ranges(), inner.reach()));
    if (dice.percent(50)) {
      list.add(scalars.overAggregates(inner.ranges(), inner.reach()));
    }
    return new Selected(
        QUERY.of("SELECT @ @@", list.sql(), inner.sql(), list.having(inner, 20)), list.columns());
  }

  /** A lateral table with the first row of those that match. */
  Selected lateralFirstRow() {
    Joins inner = block();
    inner.require(inner.correlation());
    Projection list = new Projection(statement, true);
    list.add(scalars.key(inner.ranges().get(0), inner.reach()));
    List<Range> outer = inner.reach().outerRanges();
    if (!outer.isEmpty() && oddities.percent(60)) {
      list.add(scalars.any(outer, inner.reach()));
    }
    list.merged();
    // A label wins against the input column of this name.
    String first =
        oddities.percent(50) && inner.ranges().size() == 1
            ? dice.pick(inner.ranges().get(0).columns()).name() + " DESC, "
            : "";
    return new Selected(
        QUERY.of(
            "SELECT @ @ ORDER BY @@ LIMIT @",
            list.sql(),
            inner.sql(),
            OPTIONAL.of(first),
            list.allColumns(),
            dice.pick("1", "1", "2")),
        list.columns());
  }

  /** A value from one row. Without a key or a LIMIT there may be more, which is an error. */
  private Scalar lookup(Joins inner) {
    Scalar value = scalars.value(inner.ranges(), inner.reach());
    List<Range> outer = inner.reach().outerRanges();
    if (outer.isEmpty() || dice.percent(65)) {
      inner.require(inner.correlation());
      scalars.merged(value.type());
      return value.inside("(SELECT @ @ ORDER BY 1 LIMIT 1)", inner.sql());
    }
    inner.require(
        CONDITION.of(
            "@ = @",
            scalars.named(inner.ranges().get(0), "id", inner.reach()).sql(),
            scalars.key(dice.pick(outer), inner.reach()).sql()));
    return value.inside("(SELECT @ @)", scalars.fallible(inner.sql()));
  }

  /** Two records hold NULLs for equal, and two row constructors do not. */
  private Fragment rowComparison() {
    Fragment one = scalars.value(reach.ranges(), reach).sql();
    Fragment other = scalars.value(reach.ranges(), reach).sql();
    String operator = dice.pick("=", "=", "<>", "<=");
    return switch (dice.between(0, 3)) {
      case 0 -> CONDITION.of("ROW(@) @ @", one, operator, scalar(true).sql());
      case 1 -> CONDITION.of("(@, @) @ @", one, other, operator, pair("@, @"));
      default -> {
        String record = dice.pick("", "ROW") + "((@)::numeric, (@)::numeric)";
        yield CONDITION.of("@ @ @", pair(record), operator, pair(record));
      }
    };
  }

  private Fragment pair(String list) {
    Joins inner = block();
    inner.require(inner.correlation());
    return VALUE.of(
        "(SELECT " + list + " @)",
        scalars.extreme(inner.ranges(), inner.reach()).sql(),
        scalars.extreme(inner.ranges(), inner.reach()).sql(),
        inner.sql());
  }

  private Fragment comparison() {
    if (oddities.percent(20)) {
      return rowComparison();
    }
    Fragment subquery = scalar(true).sql();
    Fragment other =
        dice.percent(60) ? scalars.value(reach.ranges(), reach).sql() : scalars.constant();
    return switch (dice.between(0, 9)) {
      case 0 -> CONDITION.of("@ IS NULL", subquery);
      case 1 -> CONDITION.of("@ > 0 AND @ <= @ + 2", subquery, subquery, other);
      case 2, 3, 4 -> CONDITION.of("@ @ @", subquery, dice.pick("=", ">", "<="), other);
      default -> CONDITION.of("@ @ @", other, dice.pick("=", ">=", "<"), subquery);
    };
  }

  private Fragment guessed() {
    return CONDITION.of(
        dice.pick(
            "(@ > 0)::text LIKE (@ > 1)::text || '%'",
            "(@ > 0)::text NOT ILIKE (@ > 1)::text",
            "(@ > 0)::text ~ (@ > 1)::text",
            "(@ > 0) = (@ > 1) IS TRUE",
            "@ + @ BETWEEN 1 AND 3"),
        scalars.value(reach.ranges(), reach).sql(),
        scalars.value(reach.ranges(), reach).sql());
  }

  private Fragment countTest() {
    Joins inner = block();
    inner.require(inner.correlation());
    Fragment count =
        VALUE.of(
            "(SELECT count(@) @@)",
            dice.percent(50)
                ? dice.pick("*", "*", "1", "NULL")
                : VALUE.of(
                    dice.pick("@", "DISTINCT @"),
                    scalars.value(inner.ranges(), inner.reach()).sql()),
            inner.sql(),
            dice.percent(90) ? "" : dice.pick(" HAVING count(*) > 1", " LIMIT 0", " GROUP BY ()"));
    return CONDITION.of(
        dice.pick(
            "@ > 0", "0 < @", "@ = 0", "@ <> 0", "@ >= 1", "@ < 1", "@ > 1", "0 > @", "1 = @"),
        count);
  }

  private Fragment seldomHidden(Fragment condition) {
    return switch (dice.between(0, 29)) {
      case 0 -> CONDITION.of("NOT (@)", condition);
      case 1 ->
          CONDITION.of(dice.pick("(@) IS NOT TRUE", "(@) IS NULL", "(@) IS NOT FALSE"), condition);
      case 2, 3, 5, 6 ->
          CONDITION.of("(@ OR @)", condition, scalars.filter(dice.pick(reach.ranges()), reach));
      case 4 -> CONDITION.of("(@)", condition);
      default -> condition;
    };
  }

  private Fragment exists() {
    Joins inner = block();
    inner.require(inner.correlation());
    return CONDITION.of(
        "@EXISTS (SELECT @ @)",
        dice.pick("", "", "NOT "),
        dice.pick("1", "*", "1 AS one"),
        inner.sql());
  }

  private Fragment disjunction() {
    List<Range> ranges = dice.shuffled(reach.ranges());
    List<Fragment> arms = new ArrayList<>();
    for (int i = dice.percent(80) ? 2 : 3; i > 0; i--) {
      Range range = ranges.get(i % ranges.size());
      arms.add(
          switch (dice.between(ranges.size() == 1 && arms.isEmpty() ? 8 : 0, 9)) {
            case 0 -> scalars.link(range, dice.pick(ranges), reach, false);
            case 1 ->
                CONDITION.of(
                    dice.pick("(@ AND @)", "@ AND @"),
                    scalars.filter(range, reach),
                    scalars.filter(dice.pick(ranges), reach));
            case 8 -> exists();
            case 9 -> dice.percent(50) ? exists() : membership(false, dice.percent(30));
            default -> scalars.filter(range, reach);
          });
    }
    Range range = dice.pick(ranges);
    Attribute column = dice.pick(range.columns());
    if (column.loose() && column.family() != Family.OPAQUE && oddities.percent(40)) {
      // Either holds, whichever of its equal values a plan has kept.
      Fragment half = oddities.tellsApart(scalars.reference(range, column, reach));
      arms.set(0, CONDITION.of("@ OR NOT @", half, half));
    }
    return CONDITION.of("(@)", CONDITION.join(" OR ", dice.shuffled(arms)));
  }

  private Fragment membership(boolean negated, boolean correlated) {
    Joins inner = block();
    if (correlated) {
      inner.require(inner.correlation());
    }
    Projection list = new Projection(statement, false);
    List<Fragment> tested = new ArrayList<>();
    int kind = dice.between(0, 39);
    boolean determined = kind > 9;
    do {
      Scalar left = scalars.column(dice.pick(reach.ranges()), Family.TEXT, reach);
      Scalar right = scalars.column(dice.pick(inner.ranges()), Family.TEXT, inner.reach());
      if (left.type().family() != right.type().family() || kind < 3 || oddities.percent(85, 60)) {
        left =
            dice.percent(95)
                ? scalars.value(reach.ranges(), reach)
                : Scalar.of(Family.NUMBER, false, "@", scalars.constant());
        right =
            kind < 2
                ? scalars.numericAggregate(inner.ranges(), inner.reach())
                : kind == 2
                    ? scalars.window(inner.ranges(), inner.reach())
                    : scalars.value(inner.ranges(), inner.reach());
      }
      tested.add(left.sql());
      determined &= left.type().isDetermined() && right.type().isDetermined();
      if (kind == 3 || kind == 4) {
        list.groupBy(right, true);
      } else {
        list.add(right);
      }
      if (negated && kind > 2 && dice.percent(35)) {
        inner.require(CONDITION.of("@ IS NOT NULL", right.sql()));
      }
    } while (tested.size() < 2 && dice.percent(22));
    Fragment left =
        tested.size() == 1
            ? tested.get(0)
            : VALUE.of(dice.pick("(@, @)", "(@, @)", "ROW(@, @)"), tested.toArray());
    Fragment query = candidates(kind, list, inner);
    if (determined && oddities.percent(20)) {
      return CONDITION.of(
          negated ? "@ OPERATOR(pg_catalog.<>) ALL (@)" : "@ OPERATOR(pg_catalog.=) ANY (@)",
          left,
          query);
    }
    return negated
        ? CONDITION.of(
            dice.pick(
                "@ NOT IN (@)",
                "@ NOT IN (@)",
                "@ NOT IN (@)",
                "@ <> ALL (@)",
                "@ != ALL (@)",
                "NOT (@ IN (@))",
                "NOT @ = ANY (@)"),
            left,
            query)
        : CONDITION.of(
            dice.pick(
                "@ IN (@)",
                "@ IN (@)",
                "@ IN (@)",
                "@ IN ((@))",
                "@ = ANY (@)",
                "@ = SOME (@)",
                "@ < ANY (@)"),
            left,
            query);
  }

  /** With some of these, the comparison must stay outside the subquery. */
  private Fragment candidates(int kind, Projection list, Joins inner) {
    Fragment rest = Fragment.Kind.TEXT.of("@ @@", list.sql(), inner.sql(), list.grouping());
    if (kind >= 5 && kind <= 9) {
      list.merged();
    }
    return switch (kind) {
      case 4 -> QUERY.of("SELECT @@", rest, list.having(inner, 100));
      case 5, 6 -> QUERY.of("SELECT DISTINCT @", rest);
      case 7 -> QUERY.of("SELECT @@", rest, list.firstRows());
      case 8 -> QUERY.of("SELECT DISTINCT ON (1) @ ORDER BY @", rest, list.allColumns());
      case 9 ->
          QUERY.of(
              "SELECT @ @ SELECT @",
              rest,
              dice.pick("UNION", "UNION ALL", "EXCEPT"),
              String.join(
                  ", ", Collections.nCopies(list.columns().size(), dice.pick("'1'", "NULL"))));
      default -> QUERY.of("SELECT @", rest);
    };
  }

  private Joins block() {
    Set<Shape> aims = statement.innerAims();
    Joins inner = new Joins(statement, aims, reach, dice.percent(80) ? 1 : 2);
    inner.filter(30);
    new SubqueryShapes(statement, inner.reach()).conjuncts(aims).forEach(inner::require);
    return inner;
  }
}
