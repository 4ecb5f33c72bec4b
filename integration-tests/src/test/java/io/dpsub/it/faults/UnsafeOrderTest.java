package io.dpsub.it.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.it.outcome.DriverCounts;
import io.dpsub.it.outcome.Outcome;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A cast or division that is safe only on rows which the first join lets through. That join is
 * large, so the driver wants it last, while the server is told to keep the written order.
 */
class UnsafeOrderTest extends InBothModes {
  private static final String JOINS =
      "SELECT count(*) FROM attribute a JOIN usage u ON u.kind = a.kind JOIN wanted w ON ";

  @AutoClose private Twins twins;

  @BeforeEach
  void createTables() throws SQLException {
    database.execute(
        """
        CREATE TABLE attribute AS
          SELECT i % 2 AS kind, CASE i % 2 WHEN 1 THEN i::text ELSE 'n/a' END AS value, i % 2 * i AS divisor
          FROM generate_series(1, 600) i;
        CREATE TABLE usage AS SELECT 1 AS kind FROM generate_series(1, 300);
        CREATE TABLE wanted AS SELECT 5 AS number;
        ANALYZE attribute, usage, wanted
        """);
    twins = new Twins(database, mode);
    twins.execute("SET join_collapse_limit = 1");
  }

  @ParameterizedTest
  @CsvSource({
    "a.value::int = w.number, true",
    "a.value::int = w.number, false",
    "w.number / a.divisor = w.number / 5, true",
    "w.number / a.divisor = w.number / 5, false"
  })
  void theErrorOfAnotherOrderNeverReachesTheCaller(String condition, boolean inTransaction)
      throws SQLException {
    String query = JOINS + condition;
    DriverCounts start = DriverCounts.now();
    for (int run = 0; run < 3; run++) {
      assertThat((inTransaction ? twins.agreeAfterWrite(query) : twins.agree(query)).failed())
          .isFalse();
      twins.awaitLearning();
    }

    // In auto such an order fails on the side connection, and never gets this far.
    assertThat(start.since().fallbacks() > 0)
        .as(start.since().toString())
        .isEqualTo(mode.equals("always"));
    assertThat(twins.agreeAfterWrite(query).failed()).isFalse();
    assertThat(twins.agree("SHOW join_collapse_limit").rows()).containsExactly("1");
  }

  @Test
  void anErrorInEveryOrderIsTheServersOwn() throws SQLException {
    Outcome outcome = twins.agreeAfterWrite(JOINS + "w.number / (a.kind - 1) = 0");
    assertThat(outcome.error()).startsWith("22012");
  }

  @Test
  void theErrorOfAnotherOrderNeverReachesAStream() throws SQLException {
    twins.dpsub.setAutoCommit(false);
    try (Statement statement = twins.dpsub.createStatement()) {
      statement.setFetchSize(10);
      ResultSet rows = statement.executeQuery(JOINS + "a.value::int = w.number");
      assertThat(rows.next()).isTrue();
      assertThat(rows.getInt(1)).isEqualTo(300);
    }
  }
}
