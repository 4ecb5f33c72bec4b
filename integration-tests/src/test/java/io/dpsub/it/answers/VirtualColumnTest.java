package io.dpsub.it.answers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.dpsub.it.outcome.Outcome;
import io.dpsub.it.server.TestServer;
import org.junit.jupiter.api.Test;

/** A virtual generated column is an expression, and can raise on a row that a join drops. */
class VirtualColumnTest extends BesidePgjdbc {
  @Test
  void aStreamMeetsNoErrorThatTheOriginalAvoids() throws Exception {
    assumeTrue(TestServer.shared().majorVersion() >= 18, "needs virtual generated columns");
    database.execute(
        """
        CREATE TABLE rate (id int, d int, share int GENERATED ALWAYS AS (100 / d) VIRTUAL);
        INSERT INTO rate (id, d) SELECT g, 50 - g FROM generate_series(1, 50) g;
        CREATE TABLE charge AS SELECT g AS id, 1 + g % 49 AS rate_id FROM generate_series(1, 12000) g;
        CREATE INDEX ON charge (rate_id);
        CREATE TABLE minimum AS SELECT 1 AS share;
        ANALYZE rate, charge, minimum""");
    // Nested loops yield many rows before they reach the last rate, which no charge has.
    connect(
        "always",
        "options=-c enable_hashjoin=off -c enable_mergejoin=off -c enable_material=off",
        "defaultRowFetchSize=10");
    plain.setAutoCommit(false);
    dpsub.setAutoCommit(false);
    String sql =
        "SELECT c.id FROM charge c JOIN rate r ON r.id = c.rate_id JOIN minimum m ON r.share > m.share";

    assertThat(agreed(connection -> Outcome.of(connection, sql).unordered()).rows()).hasSize(12000);
  }
}
