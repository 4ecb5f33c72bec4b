package io.dpsub.sql.joins;

import io.dpsub.sql.syntax.Expr;
import io.dpsub.sql.syntax.Expr.Apply;
import io.dpsub.sql.syntax.Expr.Form;
import io.dpsub.sql.text.Keywords;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Works out the bounds that reports filter on, such as {@code now() - interval '30 days'} or {@code
 * 2000 + 1}. The values feed estimates only, so a date is good to the day.
 */
final class ConstantFolding {
  private static final Set<String> TODAY =
      Keywords.words("now current_date current_timestamp localtimestamp");
  private static final Pattern NUMBER = Pattern.compile("-?\\d{1,18}(\\.\\d{0,18})?");
  private static final Pattern DATE = Pattern.compile("(\\d{4})-(\\d\\d?)-(\\d\\d?)([ T].*)?");
  private static final Pattern INTERVAL =
      Pattern.compile("(-?\\d{1,6})\\s*(?:(day|week|month|year)s?)?", Pattern.CASE_INSENSITIVE);
  private static final int DEEPEST = 8;

  private ConstantFolding() {}

  static Optional<String> fold(Expr constant) {
    try {
      return Optional.ofNullable(fold(constant, 0));
    } catch (DateTimeException noSuchDay) {
      return Optional.empty();
    }
  }

  private static @Nullable String fold(Expr constant, int depth) {
    if (constant instanceof Expr.Literal literal) {
      return literal.text();
    }
    if (!(constant instanceof Apply apply) || depth > DEEPEST) {
      return null;
    }
    List<Expr> arguments = apply.arguments();
    if (apply.form() == Form.CAST) {
      return fold(arguments.get(0), depth + 1);
    }
    if (TODAY.contains(apply.name())) {
      return LocalDate.now(ZoneOffset.UTC).toString();
    }
    boolean minus = apply.name().equals("-");
    if (arguments.size() != 2 || !(minus || apply.name().equals("+"))) {
      return null;
    }
    String left = fold(arguments.get(0), depth + 1);
    String right = fold(arguments.get(1), depth + 1);
    return left == null || right == null ? null : sum(left, minus ? -1 : 1, right);
  }

  private static @Nullable String sum(String left, int sign, String right) {
    if (NUMBER.matcher(left).matches() && NUMBER.matcher(right).matches()) {
      return new BigDecimal(left)
          .add(new BigDecimal(right).multiply(BigDecimal.valueOf(sign)))
          .toPlainString();
    }
    Matcher date = DATE.matcher(left);
    Matcher interval = INTERVAL.matcher(right);
    if (!date.matches() || !interval.matches()) {
      return null;
    }
    String unit = Objects.requireNonNullElse(interval.group(2), "day");
    return LocalDate.of(number(date, 1), number(date, 2), number(date, 3))
        .plus(
            (long) sign * number(interval, 1),
            ChronoUnit.valueOf(unit.toUpperCase(Locale.ROOT) + "S"))
        .toString();
  }

  private static int number(Matcher match, int group) {
    return Integer.parseInt(match.group(group));
  }
}
