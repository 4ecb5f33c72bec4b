package io.dpsub.it.suites;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.it.outcome.SentQuery;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A sample of each suite on little data, or with {@code -Ddpsub.long=true} all of it on more. */
class SuitesTest {
  private static final boolean LONG = Boolean.getBoolean("dpsub.long");

  /** With nested loops, some TPC-DS queries take minutes even on little data. */
  private static final String SETTINGS =
      "options=-c jit=off -c enable_nestloop=off -c statement_timeout=120s";

  /** Of the sampled queries, every so many is run in all its forms. */
  private static final int FORMS_STEP = Integer.getInteger("dpsub.test.formsStep", LONG ? 1 : 10);

  private interface Suite {
    List<SuiteQuery> load(Connection connection) throws SQLException, IOException;
  }

  @ParameterizedTest
  @CsvSource({"select4, 2832, 23", "select5, 732, 37"})
  void sqlLogicTest(String file, int size, int quickStep) throws Exception {
    assertMostAreRewritten(
        run(file, size, LONG ? 1 : quickStep, plain -> SqlLogicTests.load(plain, file)));
  }

  /** Counted together, since TPC-H alone has too few joins for a share of 95% to allow a miss. */
  @Test
  void tpchAndTpcds() throws Exception {
    assertMostAreRewritten(
        run("TPC-H", 22, 1, plain -> Tpch.load(plain, LONG ? 0.1 : 0.01)),
        run(
            "TPC-DS",
            103,
            1,
            plain -> LONG ? Tpcds.load(plain, 0.05) : Tpcds.load(plain, 0.01, 2500)));
  }

  private static SuiteRun run(String name, int size, int step, Suite suite)
      throws SQLException, IOException {
    try (TestDatabase database = TestServer.shared().createDatabase();
        Connection plain = database.connect(SETTINGS);
        Rereading rereading = new Rereading(database);
        Connection dpsub =
            database.connectDpsub(SETTINGS, "dpsub.mode=always", "dpsub.minTables=3")) {
      List<SuiteQuery> queries = suite.load(plain);
      assertThat(queries).hasSize(size);
      SuiteRun run = new SuiteRun(plain, dpsub, Duration.ofSeconds(LONG ? 20 : 1));
      for (int i = 0; i < size; i += step) {
        boolean everyForm = i / step % FORMS_STEP == 0;
        run.check(queries.get(i), everyForm);
        if (everyForm) {
          rereading.assertNoDisagreement(SentQuery.plain(queries.get(i).sql()));
        }
      }
      System.out.println(name + ": " + rereading + " " + run);
      assertThat(run.failures).isEmpty();
      assertThat(run.joins).isGreaterThan(size / step / 5);
      assertThat(run.forms).isGreaterThan(size / step / FORMS_STEP);
      return run;
    }
  }

  private static void assertMostAreRewritten(SuiteRun... runs) {
    int joins = Stream.of(runs).mapToInt(run -> run.joins).sum();
    int rewritten = Stream.of(runs).mapToInt(run -> run.rewritten).sum();
    int tied = Stream.of(runs).mapToInt(run -> run.tied).sum();
    assertThat(100.0 * tied / joins).as(List.of(runs).toString()).isLessThanOrEqualTo(10);
    assertThat(100.0 * rewritten / (joins - tied))
        .as(List.of(runs).toString())
        .isGreaterThanOrEqualTo(95);
  }
}
