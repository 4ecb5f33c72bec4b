package io.dpsub.it.fuzz.shapes;

import static io.dpsub.it.fuzz.Fragment.Kind.CONDITION;
import static io.dpsub.it.fuzz.Fragment.Kind.OPTIONAL;
import static io.dpsub.it.fuzz.Fragment.Kind.VALUE;

import io.dpsub.it.fuzz.Dice;
import io.dpsub.it.fuzz.Fragment;
import java.math.BigDecimal;
import java.util.List;

/** Writes one statement's expressions, other than subqueries. */
final class Scalars {
  private final Dice dice;
  private final Spelling spelling;
  private final Oddities oddities;
  private final boolean prepared;
  private final boolean careless;
  private boolean choosesAmongEquals;
  private boolean mayRaise;

  /** A careless author writes some names and select items that the server refuses. */
  Scalars(Dice dice, Spelling spelling, Oddities oddities, boolean prepared, boolean careless) {
    this.oddities = oddities;
    this.dice = dice;
    this.spelling = spelling;
    this.prepared = prepared;
    this.careless = careless;
  }

  boolean slips() {
    return careless && dice.percent(15);
  }

  /** Notes that of equal values of this column, the plan decides which one is kept. */
  void merged(Attribute column) {
    choosesAmongEquals |= column.loose();
  }

  boolean choosesAmongEquals() {
    return choosesAmongEquals;
  }

  /** Notes that this can raise an error on a row. */
  Fragment fallible(Fragment sql) {
    mayRaise = true;
    return sql;
  }

  boolean mayRaise() {
    return mayRaise;
  }

  Fragment number(int low, int high) {
    int value = dice.between(low, high);
    return prepared && dice.percent(70) ? Fragment.parameter(value) : VALUE.of("" + value);
  }

  /** A bound one may be a double, which several large integers equal. */
  Fragment decimal(String text) {
    return !prepared || dice.percent(30)
        ? VALUE.of(text)
        : Fragment.parameter(
            dice.percent(70) ? new BigDecimal(text) : (Object) Double.valueOf(text));
  }

  Fragment constant() {
    return dice.percent(97) ? number(0, 2) : prepared ? Fragment.parameter(null) : VALUE.of("0.5");
  }

  Scalar reference(Range range, Attribute column, Reach reach) {
    boolean bare = (spelling.omitsQualifier() && reach.findsBare(range, column.name())) || slips();
    String name = spelling.name(column.name());
    return new Scalar(VALUE.of(bare ? name : range.qualifier() + "." + name), column);
  }

  /** A column of this family, or else a number, which every relation has. */
  Scalar column(Range range, Family family, Reach reach) {
    List<Attribute> fitting =
        range.columns().stream().filter(column -> column.family() == family).toList();
    return fitting.isEmpty()
        ? column(range, Family.NUMBER, reach)
        : reference(range, dice.pick(fitting), reach);
  }

  /** The column of this name, or else any key. */
  Scalar named(Range range, String name, Reach reach) {
    List<Attribute> columns = range.columns();
    List<Attribute> wanted = columns.stream().filter(each -> each.name().equals(name)).toList();
    List<Attribute> keys = columns.stream().filter(Attribute::isKey).toList();
    return wanted.isEmpty() && keys.isEmpty()
        ? column(range, Family.NUMBER, reach)
        : reference(range, dice.pick(wanted.isEmpty() ? keys : wanted), reach);
  }

  Scalar key(Range range, Reach reach) {
    return dice.percent(90) ? named(range, "", reach) : column(range, Family.NUMBER, reach);
  }

  /** A number without markers, which can therefore be repeated in GROUP BY. */
  Scalar value(List<Range> ranges, Reach reach) {
    Scalar column = column(dice.pick(ranges), Family.NUMBER, reach);
    if (dice.percent(78)) {
      return oddities.percent(2)
          ? column.inside("(SELECT @)").labelled(column.type().name())
          : oddities.number(column, 10);
    }
    if (dice.percent(25)) {
      Scalar other = column(dice.pick(ranges), Family.NUMBER, reach);
      boolean loose = column.type().loose() || other.type().loose();
      String template = dice.pick("(@ + @)", "(@ * @)", "coalesce(@, @)");
      return Scalar.of(
          Family.NUMBER, loose || template.startsWith("c"), template, column.sql(), other.sql());
    }
    if (dice.percent(30)) {
      // Beside a column with decimals, a whole number is equal to some values and looks different.
      return Scalar.of(
          Family.NUMBER, true, dice.pick("coalesce(@, 5)", "coalesce(@, 0)"), column.sql());
    }
    return column.inside(
        dice.pick(
            "(@ + 1)",
            "nullif(@, 1)",
            "CASE WHEN @ IS NULL THEN 1 ELSE 0 END",
            "CASE WHEN @ > 0 THEN 2 END",
            "CAST(@ AS bigint)"));
  }

  /** A value of any family. In an odd text it may come from a block further out. */
  Scalar any(List<Range> own, Reach reach) {
    List<Range> outer = reach.outerRanges();
    List<Range> ranges = !outer.isEmpty() && oddities.percent(25) ? outer : own;
    if (oddities.percent(12)) {
      return record(ranges, reach);
    }
    if (oddities.percent(20)) {
      Family family = dice.pick(List.of(Family.TEXT, Family.TEXT, Family.SPAN, Family.NUMBER));
      return oddities.shown(column(dice.pick(ranges), family, reach), 55);
    }
    if (oddities.percent(70, 50)) {
      return oddities.number(value(ranges, reach), 20);
    }
    Range range = dice.pick(ranges);
    if (dice.percent(5) && !range.qualifier().contains(".")) {
      return Scalar.of(
          Family.FLAG,
          false,
          dice.pick("(@ IS NULL)", "(ROW(@.*) IS NOT NULL)"),
          range.qualifier());
    }
    Scalar column = reference(range, dice.pick(range.columns()), reach);
    return column.type().stored() && column.type().family() == Family.NUMBER
        ? Scalar.of(Family.TEXT, false, "@::text", column.sql())
        : column;
  }

  /** JSON of a whole row, or of some of its columns. */
  private Scalar record(List<Range> ranges, Reach reach) {
    Range range = dice.pick(ranges);
    List<Attribute> fit = range.columns().stream().filter(Attribute::fitsJson).toList();
    if (fit.equals(range.columns()) && !range.qualifier().contains(".") && dice.percent(40)) {
      return Scalar.of(
          Family.OPAQUE, true, dice.pick("to_jsonb(@)", "to_jsonb(@.*)"), range.qualifier());
    }
    return oddities.record(
        dice.shuffled(fit).stream()
            .limit(dice.between(1, 2))
            .map(column -> reference(range, column, reach))
            .toList());
  }

  /** Mostly an equality of keys. */
  Fragment link(Range one, Range other, Reach reach, boolean nullSafe) {
    Family family = oddities.percent(35) ? Family.SPAN : Family.TEXT;
    Scalar left = column(one, family, reach);
    Scalar right = column(other, family, reach);
    if (left.type().family() != family
        || right.type().family() != family
        || oddities.percent(85, 75)) {
      left = dice.percent(95) ? key(one, reach) : value(List.of(one), reach);
      right = key(other, reach);
    }
    Fragment link =
        dice.percent(50) ? compared(left, right, nullSafe) : compared(right, left, nullSafe);
    return left.type().stored()
            && right.type().stored()
            && left.type().loose()
            && oddities.percent(20)
        ? CONDITION.of("@ AND @::text = @::text", link, left.sql(), right.sql())
        : link;
  }

  Fragment compared(Scalar left, Scalar right, boolean nullSafe) {
    if (nullSafe) {
      return switch (dice.between(0, 9)) {
        case 0 -> CONDITION.of("NOT (@ IS DISTINCT FROM @)", left.sql(), right.sql());
        case 1 ->
            CONDITION.of(
                "(@ = @ OR (@ IS NULL AND @ IS NULL))",
                left.sql(),
                right.sql(),
                left.sql(),
                right.sql());
        default -> CONDITION.of("@ IS NOT DISTINCT FROM @", left.sql(), right.sql());
      };
    }
    String operator = dice.percent(95) ? "=" : dice.pick("<", ">=", "<>");
    boolean determined = left.type().isDetermined() && right.type().isDetermined();
    return CONDITION.of("@@@", left.sql(), spelling.operator(operator, determined), right.sql());
  }

  Fragment filter(Range range, Reach reach) {
    Attribute any = dice.pick(range.columns());
    if (any.stored() && any.loose() && oddities.percent(60)) {
      return oddities.tellsApart(reference(range, any, reach));
    }
    Scalar text = column(range, Family.TEXT, reach);
    if (text.type().family() == Family.TEXT && dice.percent(12)) {
      // A bound string is compared with citext as text.
      Fragment wanted =
          prepared && text.type().isDetermined() ? Fragment.parameter("x") : VALUE.of("'x'");
      String collation = text.type().stored() && dice.percent(15) ? " COLLATE ucs_basic" : "";
      return CONDITION.of("@ @ @@", text.sql(), dice.pick("=", "<>"), wanted, collation);
    }
    Fragment value = value(List.of(range), reach).sql();
    return switch (dice.between(0, 39)) {
      case 0, 1, 2 -> CONDITION.of("@ IS NULL", value);
      case 3, 4, 5, 6 -> CONDITION.of("@ IS NOT NULL", value);
      case 7, 8, 9 -> CONDITION.of("@ IN (@, @)", value, constant(), constant());
      case 10, 11, 12 -> CONDITION.of("@ BETWEEN @ AND 2", value, constant());
      case 13, 14 -> CONDITION.of("@ IS DISTINCT FROM @", value, constant());
      case 15, 16 -> CONDITION.of("(@ IS NULL OR @ > 0)", constant(), value);
      case 17 -> fallible(CONDITION.of("6 / (@ - 3) < 0", value));
      default ->
          CONDITION.of(
              "@@@",
              value,
              spelling.operator(dice.pick("=", ">=", "<=", "<>", "<>"), true),
              constant());
    };
  }

  Scalar aggregate(List<Range> ranges, Reach reach) {
    Range range = dice.pick(ranges);
    String function =
        dice.pick(
            "*", "*", "*", "count", "count", "sum", "sum", "sum", "avg", "min", "max", "bool");
    Fragment filter =
        dice.percent(12)
            ? OPTIONAL.of(" FILTER (WHERE @)", filter(dice.pick(ranges), reach))
            : Fragment.NOTHING;
    if (function.equals("*")) {
      return Scalar.of(Family.NUMBER, false, "count(@)@", dice.percent(90) ? "*" : "1", filter);
    }
    if (function.equals("bool")) {
      Scalar flag = column(range, Family.FLAG, reach);
      Fragment test = flag.type().family() == Family.FLAG ? flag.sql() : filter(range, reach);
      return Scalar.of(
          Family.FLAG, false, "@(@)@", dice.pick("bool_and", "bool_or", "every"), test, filter);
    }
    boolean adds = function.equals("sum") || function.equals("avg");
    Scalar argument =
        dice.percent(80)
            ? value(dice.percent(90) ? List.of(range) : ranges, reach)
            : column(
                range,
                adds || dice.percent(30)
                    ? Family.HUGE
                    : oddities.percent(30) ? Family.SPAN : Family.TEXT,
                reach);
    List<Range> outer = reach.outerRanges();
    if (!outer.isEmpty() && oddities.percent(40)) {
      // An aggregate belongs to the nearest block of which it names a column.
      argument =
          Scalar.of(
              Family.NUMBER,
              true,
              "@ * @",
              column(range, Family.NUMBER, reach).sql(),
              key(dice.pick(outer), reach).sql());
    }
    boolean distinct = dice.percent(function.equals("count") ? 40 : 8);
    if (adds ? distinct : !function.equals("count")) {
      merged(argument.type());
    }
    Family family =
        switch (function) {
          case "count" -> Family.NUMBER;
          case "avg" -> Family.INEXACT;
          default -> argument.type().family();
        };
    boolean loose = argument.type().loose() && !function.equals("count");
    if (!distinct && oddities.percent(5)) {
      return Scalar.of(family, loose, "(@).@", argument.sql(), function).labelled(function);
    }
    return Scalar.of(
        family,
        loose,
        "@(@@)@",
        oddities.percent(3) ? "pg_catalog." + function : function,
        OPTIONAL.of(distinct ? "DISTINCT " : ""),
        argument.sql(),
        filter);
  }

  /** An aggregate, perhaps inside an expression that is not NULL when it is. */
  Scalar overAggregates(List<Range> ranges, Reach reach) {
    Scalar aggregate = aggregate(ranges, reach);
    return aggregate.type().family() != Family.NUMBER || dice.percent(80)
        ? oddities.number(aggregate, 15)
        : aggregate.inside(
            dice.pick(
                "coalesce(@, -1) + 1",
                "@ + count(*)",
                "2 * @",
                "CASE WHEN @ > 1 THEN 1 ELSE 0 END"));
  }

  Scalar numericAggregate(List<Range> ranges, Reach reach) {
    Scalar aggregate = overAggregates(ranges, reach);
    return aggregate.type().family() == Family.NUMBER ? aggregate : numericAggregate(ranges, reach);
  }

  Scalar extreme(List<Range> ranges, Reach reach) {
    Scalar argument = value(ranges, reach);
    merged(argument.type());
    return argument.inside(dice.pick("min(@)", "max(@)", "min(@)", "max(@)", "count(DISTINCT @)"));
  }

  Scalar window(List<Range> ranges, Reach reach) {
    return value(ranges, reach)
        .inside(
            dice.pick(
                "count(@) OVER ()",
                "count(*) OVER (PARTITION BY @)",
                "rank() OVER (ORDER BY @)",
                "sum(@) OVER ()"));
  }
}
