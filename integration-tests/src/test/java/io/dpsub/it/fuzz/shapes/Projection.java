package io.dpsub.it.fuzz.shapes;

import static io.dpsub.it.fuzz.Fragment.Kind.LIST;
import static io.dpsub.it.fuzz.Fragment.Kind.OPTIONAL;
import static io.dpsub.it.fuzz.Fragment.Kind.TEXT;

import io.dpsub.it.fuzz.Dice;
import io.dpsub.it.fuzz.Fragment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A select list, and the clauses that refer to its items. */
final class Projection {
  private final ShapeStatement statement;
  private final Dice dice;
  private final boolean labelled;
  private final List<Fragment> items = new ArrayList<>();
  private final List<Attribute> columns = new ArrayList<>();

  /** By position, the labels that are known for certain. */
  private final Map<Integer, String> aliases = new HashMap<>();

  private final List<String> inheritedLabels = new ArrayList<>();
  private final List<Fragment> groupKeys = new ArrayList<>();

  /** The columns of a labelled list have names that differ, so that an outer block can use them. */
  Projection(ShapeStatement statement, boolean labelled) {
    this.statement = statement;
    this.labelled = labelled;
    dice = statement.dice;
  }

  List<Attribute> columns() {
    return columns;
  }

  Fragment sql() {
    return LIST.join(", ", items);
  }

  void add(Scalar item) {
    String own = item.type().name();
    boolean keeps = !own.isEmpty() && isFree(own) && dice.percent(75);
    // Some labels are those of other tables' columns, which they then compete with.
    String label =
        keeps
            ? own
            : statement.oddities.percent(30)
                ? dice.pick("id", "k1", "v2")
                : dice.pick("k", "ka", "w", "v1");
    boolean mayRepeat = !labelled && statement.oddities.percent(30);
    if (!keeps && !mayRepeat && (!isFree(label) || item.type().family() != Family.NUMBER)) {
      label = "c" + columns.size();
    }
    boolean plain = keeps || (!labelled && dice.percent(50));
    items.add(plain ? item.sql() : TEXT.of("@ AS @", item.sql(), statement.spelling.name(label)));
    columns.add(item.type().derived(label));
    if (keeps && !item.type().stored()) {
      inheritedLabels.add(statement.spelling.name(label));
    }
    if (!plain || keeps) {
      aliases.put(columns.size(), label);
    }
  }

  /** For a block that merges no rows, and so leaves the plan no choice among equal values. */
  void addUnmerged(Scalar item) {
    add(item);
    Attribute last = columns.remove(columns.size() - 1);
    columns.add(new Attribute(last.name(), last.family(), last.loose(), item.type().stored()));
  }

  /** The labels that expressions have inherited, which input columns may have too. */
  List<String> inheritedLabels() {
    return inheritedLabels;
  }

  void addStar(String star, List<Range> ranges) {
    items.add(Fragment.Kind.VALUE.of(star));
    ranges.forEach(
        range -> range.columns().forEach(each -> columns.add(each.derived(each.name()))));
  }

  void groupBy(Scalar key, boolean shown) {
    statement.scalars.merged(key.type());
    if (shown) {
      add(key);
    }
    groupKeys.add(shown && dice.percent(25) ? TEXT.of(position(columns.size())) : key.sql());
  }

  Fragment grouping() {
    String template =
        statement.oddities.percent(90, groupKeys.size() > 1 ? 65 : 85)
            ? " GROUP BY @"
            : " GROUP BY "
                + dice.pick(
                    "ROLLUP (@)",
                    "ROLLUP (@)",
                    "CUBE (@)",
                    "GROUPING SETS (@)",
                    "GROUPING SETS ((@), ())");
    return groupKeys.isEmpty()
        ? Fragment.NOTHING
        : OPTIONAL.of(template, LIST.join(", ", groupKeys));
  }

  Fragment having(Joins joins, int percent) {
    Scalars scalars = statement.scalars;
    if (statement.oddities.percent(percent / 2)) {
      return havingText(joins);
    }
    return dice.percent(percent)
        ? OPTIONAL.of(
            " HAVING @ @ @",
            scalars.numericAggregate(joins.ranges(), joins.reach()).sql(),
            dice.pick(">", ">=", ">=", "<", "<>"),
            scalars.constant())
        : Fragment.NOTHING;
  }

  /** An explicit collation inside an aggregate decides how its result is compared. */
  private Fragment havingText(Joins joins) {
    Scalars scalars = statement.scalars;
    Scalar text = scalars.column(dice.pick(joins.ranges()), Family.TEXT, joins.reach());
    List<Range> outer = joins.reach().outerRanges();
    Scalar other =
        outer.isEmpty() ? null : scalars.column(dice.pick(outer), Family.TEXT, joins.reach());
    if (!text.type().stored() || text.type().family() != Family.TEXT) {
      return Fragment.NOTHING;
    }
    return OPTIONAL.of(
        " HAVING @(@ COLLATE @) @ @",
        dice.pick("min", "max"),
        text.sql(),
        statement.oddities.collation(),
        dice.pick("=", "=", "<>", ">="),
        other != null && other.type().stored() && other.type().family() == Family.TEXT
            ? other.sql()
            : "'x'");
  }

  /** For DISTINCT and cuts, which keep one of several equal rows. */
  void merged() {
    columns.forEach(statement.scalars::merged);
  }

  /** Sort keys under which only equal rows tie. */
  String allColumns() {
    return IntStream.rangeClosed(1, columns.size())
        .mapToObj(column -> position(column) + direction())
        .collect(Collectors.joining(", "));
  }

  String direction() {
    return dice.pick("", "", "", "", " DESC", " DESC", " ASC", " NULLS FIRST", " DESC NULLS LAST");
  }

  /** Sorts by all columns, and cuts. */
  Fragment firstRows() {
    merged();
    return OPTIONAL.of(" ORDER BY @@", allColumns(), cut(25));
  }

  Fragment cut(int percentOffset) {
    Scalars scalars = statement.scalars;
    return statement.spelling.cut(
        scalars.number(dice.percent(5) ? 0 : 1, 4),
        dice.percent(percentOffset) ? scalars.number(0, 2) : null);
  }

  /** An item by its number, or by a label that an input column may have too. */
  private String position(int item) {
    return aliases.containsKey(item) && dice.percent(40)
        ? aliases.get(item)
        : Integer.toString(item);
  }

  private boolean isFree(String label) {
    return columns.stream().noneMatch(column -> column.name().equals(label));
  }
}
