package io.dpsub.it.suites;

import io.dpsub.evaluate.answer.Answer;
import io.dpsub.evaluate.answer.ComparedQuery;
import io.dpsub.evaluate.answer.Comparison;
import io.dpsub.it.outcome.DriverCounts;
import io.dpsub.it.outcome.Outcome;
import io.dpsub.pin.BoundValues;
import io.dpsub.sql.text.StatementText;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Runs a suite's queries natively and through the driver, and keeps count. */
final class SuiteRun {
  private static final String TIMED_OUT = "57014";

  /** A plain list of three tables counts as a join, whatever the driver makes of it. */
  private static final Pattern THREE_TABLES =
      Pattern.compile("(?i)\\bfrom(\\s*\\w+( +\\w+)?\\s*,){2}");

  private final Connection plain;
  private final Connection dpsub;
  private int queries;
  private int withRows;
  int joins;
  int rewritten;
  private int reordered;
  final List<String> failures = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();

  SuiteRun(Connection plain, Connection dpsub) {
    this.plain = plain;
    this.dpsub = dpsub;
  }

  void check(SuiteQuery query) throws IOException {
    queries++;
    try (Answer expected = answer(plain, query)) {
      withRows += expected.rowCount() > 0 ? 1 : 0;
      DriverCounts before = DriverCounts.now();
      compare(query, expected);
      count(query, before.since());
    } catch (SQLException e) {
      notes.add(query.name() + " fails natively: " + e.getMessage().lines().findFirst().orElse(""));
      if (!TIMED_OUT.equals(e.getSQLState())
          && !Outcome.of(dpsub, query.sql()).equals(Outcome.of(plain, query.sql()))) {
        failures.add(query.name() + " does not get the server's own error");
      }
    }
  }

  private void compare(SuiteQuery query, Answer expected) throws IOException {
    try (Answer actual = answer(dpsub, query)) {
      Comparison comparison = Comparison.of(expected, actual, compared(query), plain);
      if (comparison.verdict() != Comparison.Verdict.SAME) {
        boolean different = comparison.verdict() == Comparison.Verdict.DIFFERENT;
        (different ? failures : notes)
            .add(query.name() + " " + comparison.verdict() + ": " + comparison.detail());
      }
    } catch (SQLException e) {
      failures.add(query.name() + " fails through the driver: " + e.getMessage());
    }
  }

  private void count(SuiteQuery query, DriverCounts driver) {
    if (driver.leftAlone().containsKey("TOO_FEW_TABLES")
        && !THREE_TABLES.matcher(query.sql()).find()) {
      return;
    }
    joins++;
    if (driver.fallbacks() > 0) {
      failures.add(query.name() + " fell back after an error");
    } else if (driver.rewritten() > 0) {
      rewritten++;
      reordered += driver.reordered() > 0 ? 1 : 0;
    } else {
      notes.add(
          query.name() + " " + Outcome.of(dpsub, "EXPLAIN DPSUB " + query.sql()).rows().get(0));
    }
  }

  private static ComparedQuery compared(SuiteQuery query) {
    return new ComparedQuery(
        StatementText.of(query.sql(), false, true), BoundValues.NONE, 0, true, null);
  }

  private static Answer answer(Connection connection, SuiteQuery query)
      throws SQLException, IOException {
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(query.sql())) {
      return Answer.read(compared(query).text(), rows, rows::next);
    }
  }

  @Override
  public String toString() {
    return "queries=%d withRows=%d joinsOfThree=%d rewritten=%d reordered=%d failures=%d"
            .formatted(queries, withRows, joins, rewritten, reordered, failures.size())
        + notes.stream().map(note -> "\n  " + note).collect(Collectors.joining());
  }
}
