package io.dpsub.it.fuzz.shapes;

import static io.dpsub.it.fuzz.Fragment.Kind.FROM;
import static io.dpsub.it.fuzz.Fragment.Kind.OPTIONAL;
import static io.dpsub.it.fuzz.Fragment.Kind.QUERY;
import static io.dpsub.it.fuzz.Fragment.Kind.TEXT;

import io.dpsub.it.fuzz.Dice;
import io.dpsub.it.fuzz.Fragment;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.Collectors;

/** Writes several aggregates over the same tables, each under a filter of its own. */
final class RepeatedScans {
  private final ShapeStatement statement;
  private final Dice dice;
  private final Scalars scalars;

  RepeatedScans(ShapeStatement statement) {
    this.statement = statement;
    dice = statement.dice;
    scalars = statement.scalars;
  }

  Selected query(Reach outer) {
    Joins shared =
        new Joins(statement, EnumSet.noneOf(Shape.class), outer, dice.percent(60) ? 1 : 2);
    shared.filter(25);
    return dice.percent(50) ? derivedTables(shared) : scalarSubqueries(shared, outer);
  }

  private Selected derivedTables(Joins shared) {
    List<Fragment> tables = new ArrayList<>();
    List<Attribute> columns = new ArrayList<>();
    for (int i = dice.between(2, 3); i > 0; i--) {
      List<Fragment> items = new ArrayList<>();
      do {
        Scalar aggregate = aggregate(shared, columns.isEmpty());
        String label = "c" + columns.size();
        items.add(TEXT.of("@ AS @", aggregate.sql(), label));
        columns.add(aggregate.type().derived(label));
      } while (items.size() < 3 && dice.percent(40));
      tables.add(FROM.of("(SELECT @ @) b" + i, Fragment.Kind.LIST.join(", ", items), body(shared)));
    }
    Fragment where =
        dice.percent(15) ? OPTIONAL.of(" WHERE c0 > @", scalars.constant()) : Fragment.NOTHING;
    String shown =
        dice.percent(50)
            ? "*"
            : columns.stream().map(Attribute::name).collect(Collectors.joining(", "));
    return new Selected(
        QUERY.of(
            "SELECT @ FROM @@", shown, FROM.join(dice.pick(", ", " CROSS JOIN "), tables), where),
        columns);
  }

  private Selected scalarSubqueries(Joins shared, Reach outer) {
    Projection list = new Projection(statement, true);
    for (int i = dice.between(2, 3); i > 0; i--) {
      boolean branches = dice.percent(20);
      Scalar first = subquery(shared, branches || list.columns().isEmpty());
      list.add(
          branches
              ? Scalar.of(
                  Family.NUMBER,
                  true,
                  "CASE WHEN @ > 1 THEN @ ELSE @ END",
                  first.sql(),
                  subquery(shared, true).sql(),
                  subquery(shared, true).sql())
              : first);
    }
    Fragment from =
        dice.percent(50) && shared.reach().outerRanges().isEmpty()
            ? OPTIONAL.of(" @", new Joins(statement, EnumSet.noneOf(Shape.class), outer, 1).sql())
            : Fragment.NOTHING;
    return new Selected(QUERY.of("SELECT @@", list.sql(), from), list.columns());
  }

  private Scalar subquery(Joins shared, boolean number) {
    return aggregate(shared, number).inside("(SELECT @ @)", body(shared));
  }

  private Scalar aggregate(Joins shared, boolean number) {
    return number
        ? scalars.numericAggregate(shared.ranges(), shared.reach())
        : scalars.overAggregates(shared.ranges(), shared.reach());
  }

  private Fragment body(Joins shared) {
    List<Fragment> own =
        dice.percent(90)
            ? List.of(scalars.filter(dice.pick(shared.ranges()), shared.reach()))
            : List.of();
    return TEXT.of("@@", shared.sqlWith(own), new Projection(statement, false).having(shared, 4));
  }
}
