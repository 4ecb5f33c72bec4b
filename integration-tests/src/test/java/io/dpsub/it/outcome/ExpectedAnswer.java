package io.dpsub.it.outcome;

import java.sql.Connection;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The original's outcome, and how far another plan may depart from it.
 *
 * @param choosesAmongEquals whether 1.0 may stand for 1.00, 'x' for 'X ' and a day for 24 hours, as
 *     the key of a group
 */
public record ExpectedAnswer(
    Connection plain, SentQuery query, Outcome outcome, boolean choosesAmongEquals) {
  private static final Pattern CLAUSE =
      Pattern.compile("(?i)[()]|'[^']*'|\\b(order by|limit|offset|fetch)\\b");

  /** With the quotes that a space needs inside a row or an array. */
  private static final Pattern PADDING = Pattern.compile("[ \"\\\\]");

  private static final Pattern TRAILING_ZEROS = Pattern.compile("\\.0+\\b|(\\.\\d*[1-9])0+\\b");

  /** Whether a row makes the original fail is up to the plan, so anything goes then. */
  public Difference from(Outcome actual, boolean withOrigins) {
    if (outcome.failed()) {
      return actual.failed() || outcome.failedOnRow()
          ? Difference.NONE
          : Difference.ANSWERS_INVALID_SQL;
    }
    if (actual.failed()) {
      return actual.failedOnRow() ? Difference.ROW_ERROR : Difference.OTHER_ERROR;
    }
    if (!outcome.columns().equals(actual.columns())
        && (withOrigins
            ? !outcome.origins().equals(actual.origins())
            : !outcome.labelsAndTypes().equals(actual.labelsAndTypes()))) {
      return Difference.COLUMNS;
    }
    if (outcome.rows().equals(actual.rows())) {
      return Difference.NONE;
    }
    boolean sameRows =
        sorted(outcome.rows()).equals(sorted(actual.rows()))
            || (choosesAmongEquals && sorted(canonical(outcome)).equals(sorted(canonical(actual))));
    return !sameRows ? Difference.ROWS : isInOrder(actual) ? Difference.NONE : Difference.ORDER;
  }

  /**
   * The modifiers of a result can depend on the plan, which folds expressions. So if they differ,
   * the server describes both texts without planning them.
   */
  public boolean hasModifiersOf(SentQuery form, Outcome actual) {
    return outcome.failed()
        || actual.failed()
        || outcome.modifiedTypes().equals(actual.modifiedTypes())
        || Outcome.described(plain, query)
            .modifiedTypes()
            .equals(Outcome.described(plain, form).modifiedTypes());
  }

  /**
   * Breaks the ties upwards and downwards. Wherever both have given the same rows so far, a group
   * of tied rows ends, and any right answer must have given those too.
   */
  private boolean isInOrder(Outcome actual) {
    int end = endOfSortKeys();
    if (end < 0) {
      return true;
    }
    List<String> up = canonical(withTiesBroken(end, ""));
    List<String> down = canonical(withTiesBroken(end, " DESC"));
    List<String> rows = canonical(actual);
    if (!sorted(up).equals(sorted(rows)) || !sorted(down).equals(sorted(rows))) {
      // WITH TIES keeps fewer rows under more keys.
      return true;
    }
    int start = 0;
    for (int i = 1; i <= rows.size(); i++) {
      List<String> group = sorted(up.subList(start, i));
      if (group.equals(sorted(down.subList(start, i)))) {
        if (!group.equals(sorted(rows.subList(start, i)))) {
          return false;
        }
        start = i;
      }
    }
    return true;
  }

  private Outcome withTiesBroken(int end, String direction) {
    String keys =
        IntStream.rangeClosed(1, outcome.columns().size())
            .mapToObj(column -> ", " + column + direction)
            .collect(Collectors.joining());
    String sql = query.sql();
    return query.withSql(sql.substring(0, end) + keys + " " + sql.substring(end)).on(plain);
  }

  /** Of the outermost ORDER BY; -1 without one. */
  private int endOfSortKeys() {
    int depth = 0;
    boolean sorted = false;
    for (Matcher word = CLAUSE.matcher(query.sql()); word.find(); ) {
      depth += word.group().equals("(") ? 1 : word.group().equals(")") ? -1 : 0;
      if (depth == 0 && word.group(1) != null) {
        if (sorted) {
          return word.start();
        }
        sorted = word.group().equalsIgnoreCase("order by");
      }
    }
    return sorted ? query.sql().length() : -1;
  }

  private static List<String> canonical(Outcome answer) {
    return answer.rows().stream()
        .map(row -> TRAILING_ZEROS.matcher(row).replaceAll("$1").toLowerCase(Locale.ROOT))
        .map(row -> PADDING.matcher(row.replace("24:00:00", "1 day")).replaceAll(""))
        .toList();
  }

  private static List<String> sorted(List<String> rows) {
    return rows.stream().sorted().toList();
  }
}
