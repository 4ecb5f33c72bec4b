package io.dpsub.it.answers;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.it.outcome.DriverCounts;
import io.dpsub.it.outcome.Outcome;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The server keeps the plan of a plain statement's precondition, and nothing shows it. */
class KeptEnvelopeTest extends BesidePgjdbc {
  private static final String QUERY = "SELECT count(*), max(upper(l.id::varchar))" + JOINS;

  private static final String KEPT_RUNS =
      "SELECT coalesce(max(generic_plans), 0) FROM pg_prepared_statements WHERE strpos(statement, 'stale' || '_catalog') > 0";

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void thePreconditionIsPlannedOnceAndTheFormParsedEachTime(boolean autoCommit) throws Exception {
    connect("always");
    learn(QUERY);
    dpsub.setAutoCommit(autoCommit);
    DriverCounts before = DriverCounts.now();
    Set<String> times = new HashSet<>();
    for (int run = 0; run < 12; run++) {
      times.addAll(Outcome.of(dpsub, "SELECT 'now'::timestamptz, count(*)" + JOINS).rows());
      Outcome.of(dpsub, autoCommit ? "SELECT 1" : "COMMIT; BEGIN");
    }

    assertThat(before.since().rewritten()).isEqualTo(12);
    assertThat(times).hasSize(12);
    assertThat(keptRuns()).isGreaterThan(5);
  }

  @Test
  void nothingIsKeptAgainstTheCallersWish() throws Exception {
    connect("always", "prepareThreshold=0");
    repeat();

    assertThat(keptRuns()).isZero();
  }

  @Test
  void aKeptPreconditionSeesTheCatalogChange() throws Exception {
    connect("always");
    repeat();
    database.execute(
        "CREATE FUNCTION upper(varchar) RETURNS text LANGUAGE sql RETURN sign(random() + 1)::text");

    assertOriginalAnswers(QUERY);
  }

  @Test
  void aTransactionOutlivesTheLossOfWhatWasKept() throws Exception {
    connect("always");
    dpsub.setAutoCommit(false);
    repeat();
    executeOnBoth("DO 'BEGIN EXECUTE ''DEALLOCATE ALL''; END'");

    assertThat(agreed(QUERY).rows()).isNotEmpty();
  }

  private void repeat() throws Exception {
    learn(QUERY);
    for (int run = 0; run < 8; run++) {
      Outcome.of(dpsub, QUERY);
    }
  }

  private int keptRuns() {
    return Integer.parseInt(Outcome.of(dpsub, KEPT_RUNS).rows().get(0).replaceAll("\\D", ""));
  }
}
