package io.dpsub.it.cli;

import static io.dpsub.it.evaluate.Shelves.COUNT;
import static io.dpsub.it.evaluate.Shelves.JOINS;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.dpsub.advisor.store.FolderStore;
import io.dpsub.advisor.store.StoredVerdict;
import io.dpsub.advisor.store.VerdictOrigin;
import io.dpsub.cli.console.ExitCode;
import io.dpsub.cli.console.Server;
import io.dpsub.evaluate.side.MeasuringTransaction;
import io.dpsub.evaluate.side.SideConnection;
import io.dpsub.it.evaluate.Shelves;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import io.dpsub.workbench.Allowance;
import io.dpsub.workbench.Interruption;
import io.dpsub.workbench.Tuner;
import io.dpsub.workbench.Workbench;
import io.dpsub.workbench.workload.WorkloadQuery;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The written order is slower by a factor of hundreds, so no verdict here depends on noise. */
class TuneTest {
  @AutoClose private static TestDatabase database;
  @TempDir Path folder;

  @BeforeAll
  static void createTables() throws Exception {
    database = Shelves.create(TestServer.shared());
  }

  @Test
  void tunedWinnersServePlainAndPreparedUseWithoutLearning() throws Exception {
    Invocation run = tune("-- parameters: 100\n-- parameters: 105\n" + COUNT + "$1;", "--json");

    assertThat(run.exitCode()).isEqualTo(ExitCode.OK);
    assertThat(run.query(0).getAsJsonObject("plain").get("compared").getAsBoolean()).isTrue();
    assertThat(stored())
        .hasSize(2)
        .allMatch(
            verdict -> verdict.origin() == VerdictOrigin.TUNED && !verdict.winner().isNative());
    try (Connection connection =
            database.connectDpsub(
                "dpsub.stateDir=" + state(), "dpsub.learn=false", "prepareThreshold=1");
        PreparedStatement prepared = connection.prepareStatement("EXPLAIN DPSUB " + COUNT + "?")) {
      prepared.setInt(1, 120);
      assertThat(runsNow(prepared.executeQuery())).containsPattern("a rewrite .*once prepared");
      assertThat(runsNow(connection.createStatement().executeQuery("EXPLAIN DPSUB " + COUNT + 110)))
          .containsPattern("^runs now: a rewrite [^;]*unprepared");
    }
  }

  private static String runsNow(ResultSet explanation) throws SQLException {
    assertThat(explanation.next() && explanation.next()).isTrue();
    return explanation.getString(1);
  }

  @Test
  void whereTheOriginalPassesTheCapTheWinnerIsStoredAsNotCompared() throws Exception {
    String endless =
        """
        SELECT count(*) FROM item a CROSS JOIN item b CROSS JOIN item c CROSS JOIN item d
        JOIN pair p ON p.first = a.id AND p.second = b.id AND p.score = c.id AND p.first + 1 = d.id
        """;
    Invocation run = tune(endless, "--cap", "1s");

    assertThat(run.out()).contains(">1", "answer not compared", "Tuned 1 of 1");
    assertThat(stored())
        .isNotEmpty()
        .allMatch(verdict -> !verdict.winner().isNative() && !verdict.compared());
  }

  @Test
  void itSaysWhatBecameOfEachQueryAndGoesOn() throws Exception {
    String queries =
        String.join(
            ";\n",
            "SELECT nothing" + JOINS,
            "SELECT string_agg(label, ',') FROM item",
            "SELECT count(*) FROM item a WHERE (SELECT max(generate_series) FROM (SELECT generate_series(1, 2000000000)) g) > 0",
            "SELECT count(*) FROM pair p WHERE 1 / (p.score - 5) > 0");
    Invocation run = tune(queries, "--cap", "300ms");

    assertThat(run.exitCode()).isEqualTo(ExitCode.FAILED);
    assertThat(run.out())
        .containsSubsequence(
            "failed: ",
            "does not exist",
            "unchanged: the answer shows the row order",
            "failed: ",
            "division by zero",
            "not tuned: the original did not finish",
            "Tuned 0 of 4");
    assertThat(stored()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"--cap=200ms", "--budget=1ms"})
  void anUnfinishedJobIsAFailingExitCode(String limit) throws Exception {
    Invocation run =
        tune(
            "SELECT count(*) FROM item a WHERE (SELECT max(generate_series) FROM (SELECT generate_series(1, 2000000000)) g) > 0",
            limit);
    assertThat(run.out()).contains("not tuned:").doesNotContain("failed");
    assertThat(run.exitCode()).isEqualTo(ExitCode.FAILED);
  }

  @Test
  void anotherAnswerIsAFailingExitCodeAndStoresNothing() throws Exception {
    Invocation run = tune("SELECT a.id, pinned()" + JOINS);
    assertThat(run.exitCode()).isEqualTo(ExitCode.DIFFERENT_ANSWER);
    assertThat(stored()).isEmpty();
  }

  @Test
  void itWaitsWhileSomebodyElseMeasures() throws Exception {
    FutureTask<Invocation> run =
        new FutureTask<>(() -> tune("SELECT count(*) FROM pair", "--json"));
    String polling =
        "SELECT FROM pg_stat_activity WHERE datname = current_database()"
            + " AND application_name LIKE 'dpsub%' AND query = 'ROLLBACK'"
            + " AND query_start > backend_start + interval '1.5 s'";
    try (Connection other = database.connect();
        Connection observer = database.connect();
        MeasuringTransaction held = SideConnection.beginOn(other, null, List.of())) {
      new Thread(run).start();
      while (!run.isDone() && !observer.createStatement().executeQuery(polling).next()) {
        Thread.sleep(50);
      }
      assertThat(run).isNotDone();
      assertThat(held.stopped()).isNull();
    }
    JsonObject query = run.get().query(0);
    assertThat(query.get("status").getAsString()).isEqualToIgnoringCase("tuned");
  }

  @ParameterizedTest
  @ValueSource(strings = {"DELETE FROM pair", "SELECT pg_advisory_lock(1)"})
  void nothingWithSideEffectsIsRun(String sql) throws Exception {
    Invocation run = tune(sql);
    assertThat(run.exitCode()).isEqualTo(ExitCode.BAD_INPUT);
    assertThat(run.err()).contains("refused");
  }

  @Test
  void aSearchThatUsedUpItsShareGoesOnInTheNextRound() throws Exception {
    Server server = Server.of(database.url(), Map.of("dpsub.stateDir", state().toString()));
    List<WorkloadQuery> alike = List.of(WorkloadQuery.ofNormalized(COUNT + "100"));
    Allowance budget = Allowance.of(Duration.ofMinutes(5));
    try (Interruption interruption = new Interruption();
        Workbench bench = server.workbench(interruption)) {
      Tuner tuner = new Tuner(bench, server.store(), alike, Duration.ofSeconds(30), false);

      tuner.tune(Allowance.of(Duration.ZERO), budget);
      assertThat(tuner.hasMore()).isTrue();

      assertThat(tuner.tune(budget, budget).plain().rewritten()).isTrue();
      assertThat(tuner.hasMore()).isFalse();
    }
  }

  private List<StoredVerdict> stored() {
    return FolderStore.of(state(), Server.of(database.url(), Map.of()).access().identity())
        .list()
        .stream()
        .flatMap(statement -> statement.verdicts().stream())
        .toList();
  }

  private Path state() {
    return folder.resolve("state");
  }

  private Invocation tune(String sql, String... options) throws IOException {
    Path file = Files.writeString(folder.resolve("q.sql"), sql);
    String[] args =
        Stream.concat(Stream.of(file.toString()), Stream.of(options)).toArray(String[]::new);
    return Invocation.on(database.url(), state(), "tune", args);
  }
}
