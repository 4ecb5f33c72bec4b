package io.dpsub.it.fuzz.shapes;

import static io.dpsub.it.fuzz.Fragment.Kind.CONDITION;
import static io.dpsub.it.fuzz.Fragment.Kind.FROM;
import static io.dpsub.it.fuzz.Fragment.Kind.OPTIONAL;
import static io.dpsub.it.fuzz.Fragment.Kind.TEXT;

import io.dpsub.it.fuzz.Dice;
import io.dpsub.it.fuzz.Fragment;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The FROM clause of one block, and the conjuncts of its WHERE clause. */
final class Joins {
  private final ShapeStatement statement;
  private final Dice dice;
  private final Scalars scalars;
  private final Set<Shape> aims;
  private final List<Range> ranges = new ArrayList<>();
  private final Reach reach;
  private final List<Fragment> conjuncts = new ArrayList<>();
  private final Fragment from;
  private boolean hasLateral;
  private boolean mergesKey;

  Joins(ShapeStatement statement, Set<Shape> aims, Reach outer, int size) {
    this.statement = statement;
    this.aims = aims;
    dice = statement.dice;
    scalars = statement.scalars;
    reach = new Reach(ranges, outer);
    int special = dice.percent(75) ? size - 1 : dice.between(0, size - 1);
    for (int i = 0; i < size; i++) {
      boolean lateral =
          i > 0
              && dice.percent(
                  aims.contains(Shape.SCALAR_AGGREGATE)
                      ? 40
                      : aims.contains(Shape.CUT_OVER_LEFT_JOIN) || statement.oddities.percent(30)
                          ? 20
                          : 3);
      ranges.add(lateral ? lateral(outer) : range(i == special || dice.percent(12), outer));
    }
    from = join(outer);
    ranges.forEach(this::tellEqualsApart);
  }

  List<Range> ranges() {
    return ranges;
  }

  Reach reach() {
    return reach;
  }

  Fragment from() {
    return from;
  }

  /**
   * Whether all its relations are joined by USING, so that a bare {@code k} is the merged column.
   */
  boolean mergesKey() {
    return mergesKey;
  }

  void require(Fragment conjunct) {
    conjuncts.add(conjunct);
  }

  void filter(int percent) {
    for (int i = 0; i < 2 && dice.percent(percent); i++) {
      require(scalars.filter(dice.pick(ranges), reach));
    }
  }

  /** A predicate that ties this block to one around it, if there is one. */
  Fragment correlation() {
    List<Range> outer = reach.outerRanges();
    if (!outer.isEmpty() && aims.contains(Shape.SELF_JOIN)) {
      return new KeyShapes(statement, reach).sameId(dice.pick(ranges), outer.get(0));
    }
    return outer.isEmpty()
        ? scalars.filter(dice.pick(ranges), reach)
        : scalars.link(dice.pick(ranges), dice.pick(outer), reach, dice.percent(3));
  }

  /** From the word FROM to the end of WHERE. */
  Fragment sql() {
    return sqlWith(List.of());
  }

  Fragment sqlWith(List<Fragment> more) {
    List<Fragment> where = Stream.concat(conjuncts.stream(), more.stream()).toList();
    return TEXT.of(
        "FROM @@", from, where.isEmpty() ? Fragment.NOTHING : OPTIONAL.of(" WHERE @", all(where)));
  }

  /** Such a filter must not reach below the window that a derived table's column has passed. */
  private void tellEqualsApart(Range range) {
    boolean derived = !range.columns().stream().allMatch(Attribute::stored);
    for (Attribute column : range.columns()) {
      if (derived && column.stored() && column.loose() && statement.oddities.percent(50)) {
        require(statement.oddities.tellsApart(scalars.reference(range, column, reach)));
      }
    }
  }

  private Fragment all(List<Fragment> conditions) {
    Fragment all = CONDITION.join(" AND ", dice.shuffled(conditions));
    return conditions.size() > 1 ? CONDITION.of(statement.spelling.conjunction(), all) : all;
  }

  private Range range(boolean special, Reach outer) {
    if (special && aims.contains(Shape.PLAIN_DERIVED_TABLE)) {
      return derived(new DerivedShapes(statement).plain(outer));
    }
    if (special && aims.contains(Shape.GROUPED_TABLE)) {
      if (dice.percent(75)) {
        return derived(new DerivedShapes(statement).grouped(outer));
      }
      Heading view = statement.tables.groupedView();
      view.columns().forEach(scalars::merged);
      return stored(view);
    }
    if (aims.contains(Shape.SELF_JOIN) && dice.percent(80)) {
      return stored(statement.againTable());
    }
    List<Heading> ctes = statement.ctes;
    if (!ctes.isEmpty()
        && ((special && aims.contains(Shape.CTE)) || statement.oddities.percent(35, 50))) {
      Heading cte = dice.pick(ctes);
      return named(cte, statement.spelling.name(cte.name()));
    }
    return stored(dice.percent(5) ? statement.tables.plainView() : statement.anyTable());
  }

  private Range lateral(Reach outer) {
    Reach before = new Reach(List.copyOf(ranges), outer);
    Selected query =
        aims.contains(Shape.SCALAR_AGGREGATE)
            ? new SubqueryShapes(statement, before).lateralAggregates()
            : aims.contains(Shape.CUT_OVER_LEFT_JOIN) || statement.oddities.percent(50)
                ? new SubqueryShapes(statement, before).lateralFirstRow()
                : statement.relation(before);
    hasLateral = true;
    return aliased(TEXT.of("LATERAL (@)", query.sql()), query.columns());
  }

  private Range stored(Heading relation) {
    return named(relation, statement.spelling.table(relation.name()));
  }

  private Range named(Heading relation, String spelled) {
    return statement.spelling.omitsAlias() && isFree(relation.name())
        ? new Range(FROM.of(spelled), relation.name(), spelled, relation.columns())
        : aliased(TEXT.of(spelled), relation.columns());
  }

  private Range derived(Selected query) {
    if (dice.percent(92)) {
      return aliased(TEXT.of("(@)", query.sql()), query.columns());
    }
    List<Attribute> columns = new ArrayList<>(query.columns());
    columns.set(0, columns.get(0).derived("kb"));
    Range range = aliased(TEXT.of("(@)", query.sql()), columns);
    return new Range(FROM.of("@ (kb)", range.sql()), range.alias(), range.qualifier(), columns);
  }

  /** Now and then the alias hides one of an enclosing block. */
  private Range aliased(Fragment item, List<Attribute> columns) {
    Spelling spelling = statement.spelling;
    boolean mayHide = statement.oddities.percent(20, 40);
    List<Range> around = reach.outerRanges();
    for (char letter = 'a'; ; letter++) {
      String alias = spelling.alias(letter);
      if (isFree(alias) && (mayHide || around.stream().noneMatch(r -> r.alias().equals(alias)))) {
        String spelled = spelling.name(alias);
        return new Range(FROM.of("@@@", item, spelling.as(), spelled), alias, spelled, columns);
      }
    }
  }

  private boolean isFree(String alias) {
    return ranges.stream().noneMatch(range -> range.alias().equals(alias));
  }

  /** A star, a chain or something between, sometimes with a cycle. */
  private Fragment join(Reach outer) {
    boolean commas = !aims.contains(Shape.CUT_OVER_LEFT_JOIN) && dice.percent(28);
    boolean star = dice.percent(40);
    Fragment tree = ranges.get(0).sql();
    boolean byName = ranges.get(0).has("k");
    for (int i = 1; i < ranges.size(); i++) {
      Range range = ranges.get(i);
      Reach visible = commas ? reach : new Reach(ranges.subList(0, i + 1), outer);
      List<Fragment> on = new ArrayList<>();
      on.add(link(ranges.get(star ? 0 : dice.between(Math.max(0, i - 2), i - 1)), range, visible));
      if (dice.percent(i > 1 ? 14 : 8)) {
        on.add(link(ranges.get(dice.between(0, i - 1)), range, visible));
      }
      if (commas) {
        conjuncts.addAll(on);
        tree = FROM.of(dice.percent(90) ? "@, @" : "@ CROSS JOIN @", tree, range.sql());
        continue;
      }
      byName &=
          range.has("k") && (aims.contains(Shape.JOIN_BY_NAME) || statement.spelling.joinsByName());
      mergesKey = byName;
      if (byName) {
        tree = FROM.of("@@@ USING (k)", tree, kind(), range.sql());
        if (dice.percent(30)) {
          conjuncts.add(CONDITION.of(dice.pick("k > 0", "k IS NULL", "(SELECT k + 1) > 1")));
        }
        continue;
      }
      if (i + 1 < ranges.size() && !hasLateral && dice.percent(10)) {
        Range next = ranges.get(++i);
        Fragment inner = link(range, next, new Reach(List.of(range, next), outer));
        Reach all = new Reach(ranges.subList(0, i + 1), outer);
        tree =
            FROM.of(
                "@@(@@@ ON @) ON @",
                tree,
                kind(),
                range.sql(),
                kind(),
                next.sql(),
                inner,
                link(ranges.get(0), dice.pick(List.of(range, next)), all));
        continue;
      }
      if (dice.percent(12)) {
        on.add(scalars.filter(dice.percent(75) ? range : ranges.get(0), visible));
      }
      String kind = kind();
      if (!kind.contains("FULL") && dice.percent(12)) {
        on.addAll(new SubqueryShapes(statement, visible).conjuncts(aims));
      }
      tree = FROM.of("@@@ ON @", tree, kind, range.sql(), all(on));
    }
    return tree;
  }

  private Fragment link(Range earlier, Range range, Reach visible) {
    if (aims.contains(Shape.JOIN_ON_LIST) && dice.percent(70)) {
      return new KeyShapes(statement, visible).oneOf(earlier, range);
    } else if (aims.contains(Shape.SELF_JOIN) && dice.percent(75)) {
      return new KeyShapes(statement, visible).sameId(earlier, range);
    }
    if (aims.contains(Shape.CUT_OVER_LEFT_JOIN)
        || aims.contains(Shape.CUT_OVER_JOIN)
        || aims.contains(Shape.DISTINCT_KEYS)) {
      // Looking a primary key up keeps the other side's key a key of the result.
      if (dice.percent(50)) {
        return scalars.compared(
            scalars.named(range, "id", visible), scalars.key(earlier, visible), false);
      }
    }
    boolean nullSafe = dice.percent(aims.contains(Shape.NULL_SAFE_JOIN) ? 80 : 1);
    return scalars.link(earlier, range, visible, nullSafe);
  }

  private String kind() {
    int percentLeft =
        aims.contains(Shape.CUT_OVER_LEFT_JOIN) || aims.contains(Shape.UNREAD_JOIN)
            ? 90
            : aims.contains(Shape.PLAIN_DERIVED_TABLE) || aims.contains(Shape.JOIN_ON_LIST)
                ? 45
                : 25;
    if (!hasLateral && dice.percent(4)) {
      return statement.spelling.outerJoin(dice.pick("RIGHT", "RIGHT", "FULL"));
    }
    return dice.percent(percentLeft)
        ? statement.spelling.outerJoin("LEFT")
        : dice.pick(" JOIN ", " JOIN ", " JOIN ", " INNER JOIN ");
  }
}
