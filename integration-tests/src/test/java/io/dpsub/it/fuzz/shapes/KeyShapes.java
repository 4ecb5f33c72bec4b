package io.dpsub.it.fuzz.shapes;

import static io.dpsub.it.fuzz.Fragment.Kind.CONDITION;
import static io.dpsub.it.fuzz.Fragment.Kind.VALUE;

import io.dpsub.it.fuzz.Dice;
import io.dpsub.it.fuzz.Fragment;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Writes the conditions that ORMs and their drivers put on keys. */
final class KeyShapes {
  private final Dice dice;
  private final Scalars scalars;
  private final Reach reach;

  KeyShapes(ShapeStatement statement, Reach reach) {
    dice = statement.dice;
    scalars = statement.scalars;
    this.reach = reach;
  }

  /** A join on any of several values. */
  Fragment oneOf(Range earlier, Range range) {
    Family family = dice.percent(25) ? Family.TEXT : Family.NUMBER;
    Scalar own = scalars.column(range, family, reach);
    Scalar one = scalars.column(earlier, family, reach);
    Scalar other = scalars.column(dice.pick(reach.ranges()), family, reach);
    if (Stream.of(own, one, other)
        .anyMatch(each -> each.type().family() != family || !each.type().isDetermined())) {
      return scalars.link(earlier, range, reach, false);
    }
    Object constant =
        family == Family.TEXT ? dice.pick("'x'", "'x ', 'Y'", "NULL") : scalars.constant();
    return dice.percent(35)
        ? CONDITION.of(
            "(@ OR @)",
            scalars.compared(own, one, false),
            dice.percent(70) ? scalars.compared(other, own, false) : scalars.filter(range, reach))
        : CONDITION.of(
            dice.pick("@ IN (@, @, @)", "@ IN (@, @, @)", "@ IN (@, @, @)", "@ NOT IN (@, @, @)"),
            dice.percent(85) ? own.sql() : one.sql(),
            dice.percent(85) ? one.sql() : own.sql(),
            other.sql(),
            constant);
  }

  /** Mostly a test that the last relation has a partner, with an alternative. */
  Fragment partnerTest() {
    List<Range> ranges = reach.ranges();
    Range last = ranges.get(ranges.size() - 1);
    Fragment found =
        dice.percent(35)
            ? scalars.filter(last, reach)
            : CONDITION.of(
                dice.pick("@ IS NOT NULL", "@ IS NOT NULL", "NOT @ IS NULL", "@ IS NULL"),
                scalars.key(last, reach).sql());
    return CONDITION.of(
        dice.pick("(@ OR @ OR @)", "(@ AND @ OR @)", "((@ OR @) AND @)", "NOT (@ AND @ OR @)"),
        found,
        scalars.filter(dice.pick(ranges), reach),
        scalars.filter(ranges.get(0), reach));
  }

  Fragment sameId(Range one, Range other) {
    String name = dice.percent(90) ? "id" : "k";
    return scalars.compared(
        scalars.named(one, name, reach), scalars.named(other, name, reach), false);
  }

  /** An integer against values with fractions, and ones that no integer holds. */
  Fragment decimalBound() {
    Scalar column =
        scalars.column(
            dice.pick(reach.ranges()), dice.percent(35) ? Family.HUGE : Family.NUMBER, reach);
    String operator = dice.pick("=", "<", "<=", ">", ">=");
    return switch (dice.between(0, 6)) {
      case 0 ->
          CONDITION.of(
              "@ @BETWEEN @ AND @", column.sql(), dice.pick("", "", "NOT "), decimal(), decimal());
      case 1 -> CONDITION.of("@ IN (@, @)", column.sql(), decimal(), decimal());
      case 2, 3 -> CONDITION.of("@ @ @", decimal(), operator, column.sql());
      default -> CONDITION.of("@ @ @", column.sql(), operator, decimal());
    };
  }

  /** A column with a default, which passes the comparison or does not. */
  Fragment defaulted() {
    Family family = dice.pick(List.of(Family.NUMBER, Family.NUMBER, Family.HUGE, Family.TEXT));
    Scalar column = scalars.column(dice.pick(reach.ranges()), family, reach);
    boolean text = column.type().family() == Family.TEXT;
    Supplier<Object> value =
        () ->
            text
                ? dice.pick("'x'", "'x '", "'Y'", "''", "NULL")
                : dice.percent(80) ? scalars.number(-1, 2) : decimal();
    Fragment tested = VALUE.of("coalesce(@, @)", column.sql(), value.get());
    String operator = dice.pick("=", "=", "<>", "!=", "<", "<=", ">", ">=");
    return switch (dice.between(0, 5)) {
      case 0 ->
          CONDITION.of("@ @IN (@, @)", tested, dice.pick("", "NOT "), value.get(), value.get());
      case 1 -> CONDITION.of("@ @ @", value.get(), operator, tested);
      default -> CONDITION.of("@ @ @", tested, operator, value.get());
    };
  }

  private Fragment decimal() {
    if (dice.percent(10)) {
      return VALUE.of(dice.pick("'NaN'::numeric", "NULL::numeric", "'-Infinity'::numeric"));
    }
    return scalars.decimal(
        dice.percent(70)
            ? dice.pick("0.5", "1.0", "1.5", "2.0", "2.4", "-0.5")
            : dice.pick("", "-")
                + dice.pick(
                    "9223372036854775807.0", "9223372036854775807.5", "1e30", "2147483647.0"));
  }
}
