package io.dpsub.it.evaluate;

import static io.dpsub.it.evaluate.Shelves.COUNT;
import static io.dpsub.it.evaluate.Shelves.JOINS;
import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.advisor.store.NoGain;
import io.dpsub.cli.console.Server;
import io.dpsub.evaluate.Call;
import io.dpsub.evaluate.Evaluator;
import io.dpsub.evaluate.Findings;
import io.dpsub.evaluate.Findings.Ending;
import io.dpsub.evaluate.Job;
import io.dpsub.evaluate.RunningOriginal;
import io.dpsub.evaluate.SearchState;
import io.dpsub.evaluate.Standing;
import io.dpsub.evaluate.Tried;
import io.dpsub.evaluate.side.MeasuringTransaction;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import io.dpsub.optimizer.Optimizable;
import io.dpsub.pin.BoundValues;
import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.Setting;
import io.dpsub.sql.text.Reason;
import io.dpsub.workbench.Allowance;
import io.dpsub.workbench.Interruption;
import io.dpsub.workbench.Workbench;
import io.dpsub.workbench.workload.WorkloadQuery;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The written order is slower by a factor of hundreds, so no verdict here depends on noise. */
class EvaluatorTest {
  private static final Allowance BUDGET = Allowance.of(Duration.ofDays(1));
  private static final long AMPLE = Duration.ofMinutes(10).toNanos();
  private static final String ROWS = "SELECT a.id, b.label" + JOINS + " WHERE p.score <= ?";
  private static final Evaluator EVALUATOR = new Evaluator(System::nanoTime);

  private static TestDatabase database;
  private static Interruption interruption;
  private static Workbench bench;

  @BeforeAll
  static void open() throws Exception {
    database = Shelves.create(TestServer.shared());
    interruption = new Interruption();
    Server server = Server.of(database.url("dpsub.stateDir=" + database.stateDir()), Map.of());
    bench = server.workbench(interruption);
  }

  @AfterAll
  static void close() throws Exception {
    bench.close();
    interruption.close();
    database.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"plain", "prepared", "streamed", "capped"})
  void aFarBetterOrderWinsHoweverTheStatementIsRun(String how) throws Exception {
    Call call =
        new Call(
            BoundValues.of(List.of(150)),
            how.equals("capped") ? 2000 : 0,
            how.equals("streamed") ? 7 : 0,
            how.equals("prepared"));
    Findings findings = evaluate(job(ROWS, call, 150));

    assertThat(findings.standing().winner().orders()).isNotEmpty();
    assertThat(findings.standing().compared()).isTrue();
    assertThat(findings.form().rows()).isEqualTo(150);
    assertThat(findings.differing()).isEmpty();
    assertThat(findings.ending()).isEqualTo(Ending.NOTHING_LEFT);
  }

  /** Or it could turn generic when the statement is prepared, without having been measured so. */
  @Test
  void aWinnerStaysPlannedForItsValues() throws Exception {
    Findings findings = evaluate(job(ROWS, Call.of(List.of(150), false), 150));
    assertThat(findings.standing().winner().settings()).contains(Setting.CUSTOM_PLAN);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRejectedPlanDoesNotReturnWithAnotherWayOfPlanning(boolean custom) throws Exception {
    Recipe kept = Recipe.NATIVE.with(Setting.NO_NESTED_LOOPS);
    Recipe planned = kept.with(Setting.CUSTOM_PLAN);
    Job free = job(ROWS, Call.of(List.of(150), true), 150);
    Job job =
        new Job(
            free.statement(),
            free.inputs(),
            free.pin(),
            free.call(),
            free.standing().wonBy(custom ? kept : planned, 1, true),
            free.rows(),
            List.of(),
            Set.of(custom ? planned : kept),
            free.barred(),
            free.state(),
            AMPLE,
            true);

    try (MeasuringTransaction transaction = bench.beginMeasuring(List.of(), BUDGET)) {
      Findings findings = EVALUATOR.recheck(job, transaction);
      assertThat(findings.standing().winner()).isEqualTo(Recipe.NATIVE);
      assertThat(findings.ending()).isEqualTo(Ending.NOTHING_LEFT);
    }
  }

  @Test
  void onlyTheQueryOfAWriteIsRun() throws Exception {
    database.execute("CREATE TABLE copy (id int, label text)");
    Findings findings =
        evaluate(job("INSERT INTO copy " + ROWS, Call.of(List.of(150), false), 150));

    assertThat(findings.standing().winner().orders()).isNotEmpty();
    assertThat(bench.connection().createStatement().executeQuery("TABLE copy").next()).isFalse();
  }

  @Test
  void aFormWhoseCutCrossesATieDoesNotWin() throws Exception {
    Call call = Call.of(List.of(150), false);
    assertThat(evaluate(job(ROWS + " ORDER BY a.shelf LIMIT 20", call, 20)).standing().winner())
        .isEqualTo(Recipe.NATIVE);
    assertThat(evaluate(job(ROWS + " ORDER BY a.shelf LIMIT 30", call, 30)).standing().winner())
        .isNotEqualTo(Recipe.NATIVE);
  }

  @Test
  void anotherAnswerIsFoundAndReported() throws Exception {
    String sql = "SELECT a.id, pinned()" + JOINS + " WHERE p.score <= ?";
    Findings findings = evaluate(job(sql, Call.of(List.of(150), false), 150));

    assertThat(findings.standing().winner()).isEqualTo(Recipe.NATIVE);
    assertThat(findings.differing())
        .extracting(Findings.Difference::detail)
        .contains("as many rows, but other values");
  }

  @Test
  void rowsThatOnlyTheApplicationSeesVoidTheMeasurement() throws Exception {
    Findings findings = evaluate(job(ROWS, Call.of(List.of(150), false), 5000), 1);
    assertThat(findings.ending()).isEqualTo(Ending.DISCARDED);
    assertThat(findings.standing().winner()).isEqualTo(Recipe.NATIVE);
  }

  @Test
  void aStoppedTransactionEndsTheJobAndBlamesNoRecipe() throws Exception {
    Job job = job(ROWS, Call.of(List.of(150), false), 150);
    List<Tried> before = job.state().tried();
    try (MeasuringTransaction transaction = bench.beginMeasuring(List.of(), BUDGET)) {
      transaction.stop(Reason.TURNED_OFF);
      assertThat(EVALUATOR.evaluate(job, transaction).ending()).isEqualTo(Ending.INTERRUPTED);
    }
    assertThat(job.state().tried()).isEqualTo(before);
  }

  @Test
  void anOriginalOnAGenericPlanIsMeasuredOnOneThoughTheseValuesWouldNotGetIt() throws Exception {
    database.execute(
        """
        CREATE TABLE wide AS SELECT g AS id, md5(g::text) AS code FROM generate_series(1, 200000) g;
        CREATE INDEX ON wide (code text_pattern_ops); ANALYZE wide""");
    String sql =
        "SELECT count(*) FROM wide WHERE md5(md5(md5(code))) <> '' AND (code LIKE ? OR ? = '')";
    Call call = Call.of(List.of("c4ca4238%", "x"), true);
    long seen = Long.MAX_VALUE;
    try (Connection application = database.connect("prepareThreshold=1");
        PreparedStatement statement = application.prepareStatement(sql)) {
      statement.setString(1, "c4ca4238%");
      statement.setString(2, "x");
      application.createStatement().execute("SET plan_cache_mode = force_generic_plan");
      for (int i = 0; i < 3; i++) {
        long start = System.nanoTime();
        statement.execute();
        seen = Math.min(seen, System.nanoTime() - start);
      }
    }
    Job job = job(sql, call, 1, Standing.ofOriginal(seen, true), new SearchState(List.of()));

    assertThat(evaluate(job, 1).standing().winner().settings()).contains(Setting.CUSTOM_PLAN);
  }

  @Test
  void aRescueFindsAPlanWithoutRunningTheOriginal() throws Exception {
    RunningOriginal anHourSoFar =
        new RunningOriginal() {
          @Override
          public long elapsedNanos() {
            return Duration.ofHours(1).toNanos();
          }

          @Override
          public boolean awaitEnd(long nanos) {
            return false;
          }
        };
    Job job =
        job(
            COUNT + "?",
            Call.of(List.of(100), false),
            -1,
            Standing.ofOriginal(0, false),
            new SearchState(List.of()));
    try (MeasuringTransaction transaction = bench.beginMeasuring(List.of(), BUDGET)) {
      Standing standing = EVALUATOR.rescue(job, transaction, anHourSoFar).standing();
      assertThat(standing.winner()).isNotEqualTo(Recipe.NATIVE);
      assertThat(standing.compared()).isFalse();
    }
    assertThat(job.state().tried()).noneMatch(tried -> tried.recipe().isNative());
  }

  private static Findings evaluate(Job job) throws SQLException {
    return evaluate(job, 5);
  }

  /** A stall of the machine can get a measurement discarded, and the driver then measures again. */
  private static Findings evaluate(Job job, int attempts) throws SQLException {
    Findings findings;
    try (MeasuringTransaction transaction = bench.beginMeasuring(List.of(), BUDGET)) {
      findings = EVALUATOR.evaluate(job, transaction);
    }
    return findings.ending() == Ending.DISCARDED && attempts > 1
        ? evaluate(job(job.statement().text().original(), job.call(), job.rows()), attempts - 1)
        : findings;
  }

  private static Job job(String sql, Call call, long rows) throws SQLException {
    SearchState state = new SearchState(List.of());
    try (MeasuringTransaction transaction = bench.beginMeasuring(List.of(), BUDGET)) {
      Job untimed = job(sql, call, rows, Standing.ofOriginal(0, true), state);
      return job(sql, call, rows, EVALUATOR.timeOriginal(untimed, transaction), state);
    }
  }

  private static Job job(String sql, Call call, long rows, Standing standing, SearchState state) {
    WorkloadQuery query = WorkloadQuery.of("query", sql, call.values().toArray());
    return new Job(
        (Optimizable) bench.read(query.text()),
        bench.inputs(query),
        bench.pinMethod(),
        call,
        standing,
        rows,
        List.of(),
        Set.of(),
        recipe -> false,
        state,
        AMPLE,
        true);
  }

  @Test
  void moreRowsThanExpectedAreFetchedThroughACursorAndComparedInFull() throws Exception {
    String sql = "SELECT a.id, g" + JOINS + ", generate_series(1, 300) g WHERE p.score <= ?";
    Job job = job(sql, Call.of(List.of(150), false), -1);

    Findings findings = evaluate(job);

    assertThat(findings.standing().compared()).isTrue();
    assertThat(findings.form().rows()).isEqualTo(150 * 300);
  }

  @Test
  void aSearchThatFindsNothingSaysWhereTheTimeGoes() throws Exception {
    database.execute(
        "CREATE TABLE unindexed AS SELECT g AS id FROM generate_series(1, 100000) g; ANALYZE unindexed");
    Job job = job("SELECT id FROM unindexed WHERE id = ?", Call.of(List.of(7), false), 1);
    try (MeasuringTransaction transaction =
        bench.beginMeasuring(job.statement().tables(), BUDGET)) {
      EVALUATOR.evaluate(job, transaction);
    }
    assertThat(NoGain.searched(job.statement(), job.call(), 1, job.state(), Ending.NOTHING_LEFT, 0))
        .contains("a full scan of unindexed that keeps 1 of 100,000 rows", "dpsub advise");
  }
}
