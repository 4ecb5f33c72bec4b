package io.dpsub.it.suites;

import io.dpsub.evaluate.answer.Answer;
import io.dpsub.evaluate.answer.ComparedQuery;
import io.dpsub.evaluate.answer.Comparison;
import io.dpsub.it.outcome.DriverCounts;
import io.dpsub.it.outcome.Outcome;
import io.dpsub.it.outcome.RunnableForm;
import io.dpsub.it.outcome.SentQuery;
import io.dpsub.pin.BoundValues;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.StatementText;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Runs a suite's queries natively, through the driver and in their other forms, and keeps count.
 */
final class SuiteRun {
  private static final String TIMED_OUT = "57014";

  /** A plain list of three tables counts as a join, whatever the driver makes of it. */
  private static final Pattern THREE_TABLES =
      Pattern.compile("(?i)\\bfrom(\\s*\\w+( +\\w+)?\\s*,){2}");

  private static final Pattern LIMIT = Pattern.compile("(?i)\\blimit\\s+(\\d+)[\\s;]*$");

  private static final String NO_ORDER_TO_CHOOSE = Reason.TOO_FEW_TABLES.name();
  private static final String TIE = Reason.TIES_MAY_CROSS_CUT.name();

  private final Connection plain;
  private final Connection dpsub;
  private final Duration formLimit;
  private int queries;
  private int withRows;
  int joins;

  /** Joins that were sent as written because tied rows cross their cut, or may. */
  int tied;

  int rewritten;
  private int reordered;
  int forms;
  private int slowForms;
  private final Map<String, Integer> formsByRule = new TreeMap<>();
  final List<String> failures = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();

  /** Sound forms can be hopeless, so one that takes longer than the limit is only counted. */
  SuiteRun(Connection plain, Connection dpsub, Duration formLimit) {
    this.plain = plain;
    this.dpsub = dpsub;
    this.formLimit = formLimit;
  }

  void check(SuiteQuery query, boolean everyForm) throws IOException, SQLException {
    queries++;
    Answer expected;
    try {
      expected = answer(plain, query, query.sql());
    } catch (SQLException e) {
      notes.add(query.name() + " fails natively: " + e.getMessage().lines().findFirst().orElse(""));
      if (!TIMED_OUT.equals(e.getSQLState())
          && !Outcome.of(dpsub, query.sql()).equals(Outcome.of(plain, query.sql()))) {
        failures.add(query.name() + " does not get the server's own error");
      }
      return;
    }
    try (expected) {
      withRows += expected.rowCount() > 0 ? 1 : 0;
      checkDriver(query, expected);
      if (everyForm) {
        for (RunnableForm form : RunnableForm.listed(dpsub, SentQuery.plain(query.sql()))) {
          checkForm(query, form, expected);
        }
      }
    }
  }

  private void checkDriver(SuiteQuery query, Answer expected) throws IOException {
    DriverCounts before = DriverCounts.now();
    try (Answer actual = answer(dpsub, query, query.sql())) {
      compare(query, "through the driver", expected, actual);
    } catch (SQLException e) {
      failures.add(query.name() + " fails through the driver: " + e.getMessage());
    }
    count(query, before.since());
  }

  private void checkForm(SuiteQuery query, RunnableForm form, Answer expected) throws IOException {
    String label = "by " + form.rules() + " under " + form.settings();
    try (Answer actual = answer(query, form)) {
      compare(query, label, expected, actual);
      forms++;
      form.rules().forEach(rule -> formsByRule.merge(rule, 1, Integer::sum));
    } catch (SQLException e) {
      if (TIMED_OUT.equals(e.getSQLState())) {
        slowForms++;
      } else {
        // The driver answers a form's error on a row by running the original.
        (Outcome.failure(e).failedOnRow() ? notes : failures)
            .add(query.name() + " fails " + label + ": " + e.getMessage());
      }
    }
  }

  private void compare(SuiteQuery query, String label, Answer expected, Answer actual)
      throws IOException, SQLException {
    Comparison comparison = Comparison.of(expected, actual, compared(query), plain);
    if (comparison.verdict() != Comparison.Verdict.SAME) {
      boolean different = comparison.verdict() == Comparison.Verdict.DIFFERENT;
      (different ? failures : notes)
          .add(
              query.name() + " " + label + " " + comparison.verdict() + ": " + comparison.detail());
    }
  }

  private void count(SuiteQuery query, DriverCounts driver) {
    if (driver.leftAlone().containsKey(NO_ORDER_TO_CHOOSE)
        && !THREE_TABLES.matcher(query.sql()).find()) {
      return;
    }
    joins++;
    if (driver.leftAlone().containsKey(TIE) || (driver.fallbacks() > 0 && tieCrossesCut(query))) {
      tied++;
    } else if (driver.fallbacks() > 0) {
      failures.add(query.name() + " fell back after an error");
    } else if (driver.rewritten() > 0) {
      rewritten++;
      reordered += driver.reordered() > 0 ? 1 : 0;
    } else {
      notes.add(query.name() + " " + driver.leftAlone().keySet());
    }
  }

  /** Whether the query has more rows when its outermost LIMIT keeps ties. */
  private boolean tieCrossesCut(SuiteQuery query) {
    String withTies = LIMIT.matcher(query.sql()).replaceFirst("FETCH FIRST $1 ROWS WITH TIES");
    return Outcome.of(plain, withTies).rows().size() > Outcome.of(plain, query.sql()).rows().size();
  }

  private static ComparedQuery compared(SuiteQuery query) {
    return new ComparedQuery(
        StatementText.of(query.sql(), false, true), BoundValues.NONE, 0, true, null);
  }

  private Answer answer(SuiteQuery query, RunnableForm form) throws SQLException, IOException {
    plain.setAutoCommit(false);
    try (Statement statement = plain.createStatement()) {
      statement.execute(
          form.preamble() + "; SET LOCAL statement_timeout = " + formLimit.toMillis());
      return answer(plain, query, form.query().sql());
    } finally {
      plain.rollback();
      plain.setAutoCommit(true);
    }
  }

  private static Answer answer(Connection connection, SuiteQuery query, String sql)
      throws SQLException, IOException {
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      return Answer.read(compared(query).text(), rows, rows::next);
    }
  }

  @Override
  public String toString() {
    return "queries=%d withRows=%d joinsOfThree=%d tied=%d rewritten=%d reordered=%d forms=%d slowForms=%d failures=%d %s"
            .formatted(
                queries,
                withRows,
                joins,
                tied,
                rewritten,
                reordered,
                forms,
                slowForms,
                failures.size(),
                formsByRule)
        + notes.stream().map(note -> "\n  " + note).collect(Collectors.joining());
  }
}
