package io.dpsub.it.fuzz;

import io.dpsub.it.outcome.Difference;
import io.dpsub.it.outcome.DriverCounts;
import io.dpsub.it.outcome.ExpectedAnswer;
import io.dpsub.it.outcome.Outcome;
import io.dpsub.it.outcome.RunnableForm;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sends queries through the driver's own connection, which rewrites whatever it can. */
record DriverTrial(Connection dpsub) {
  @Nullable Finding run(ExpectedAnswer expected, boolean mayFallBack, Tally tally)
      throws SQLException {
    Outcome original = expected.outcome();
    DriverCounts before = DriverCounts.now();
    Outcome actual = expected.query().on(dpsub);
    DriverCounts driver = before.since();
    endTransaction();
    if (!original.failed()) {
      tally.count(driver);
    }
    Difference difference = expected.from(actual, true);
    String kind;
    if (difference != Difference.NONE) {
      kind = difference.name();
    } else if (actual.failed() && !actual.equals(original)) {
      kind = "ANOTHER_ERROR";
    } else if (driver.leftAlone().containsKey("INTERNAL_ERROR")) {
      kind = "INTERNAL_ERROR";
    } else if (driver.fallbacks() > 0 && !original.failed() && !mayFallBack) {
      kind = "FALLBACK";
    } else {
      return null;
    }
    // Another text, because the driver has retired a rewrite that raised an error.
    Outcome explanation =
        expected.query().withSql("EXPLAIN DPSUB (" + expected.query().sql() + ")").on(dpsub);
    endTransaction();
    String plan =
        explanation.error()
            + explanation.rows().stream()
                .filter(line -> line.contains("/* dpsub:"))
                .findFirst()
                .orElse("")
                .strip();
    return Finding.of(kind + " through the driver", plan, original, actual);
  }

  /** None of a query that the server refuses to explain. */
  List<RunnableForm> listedForms(ExpectedAnswer expected) throws SQLException {
    try {
      return expected.outcome().failed() ? List.of() : RunnableForm.listed(dpsub, expected.query());
    } finally {
      endTransaction();
    }
  }

  private void endTransaction() throws SQLException {
    if (!dpsub.getAutoCommit()) {
      dpsub.rollback();
    }
  }
}
