package io.dpsub.it.advisor;

import static io.dpsub.it.advisor.Pairs.COUNT;
import static io.dpsub.it.advisor.Pairs.JOINS;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import io.dpsub.cli.Dpsub;
import io.dpsub.cli.console.ExitCode;
import io.dpsub.monitor.Monitor;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The commands explain, tune and plans. */
class PlanCommandsTest extends WithPairs {
  @TempDir Path directory;

  @Test
  void tunedWinnersServePlainAndPreparedUseUntilAnOperatorSaysOtherwise() throws Exception {
    String tuned = dpsub(ExitCode.OK, "tune", "--json", "--param", "100", file(COUNT + "$1;"));
    String id =
        JsonParser.parseString(tuned)
            .getAsJsonObject()
            .getAsJsonArray("queries")
            .get(0)
            .getAsJsonObject()
            .get("id")
            .getAsString()
            .substring(0, 8);
    assertThat(rewrittenOfSeven()).isEqualTo(7);
    assertThat(dpsub(ExitCode.OK, "plans")).containsPattern(id + " +prepared +\\w+ +tuned");
    assertThat(dpsub(ExitCode.OK, "explain", "--sql", COUNT + 100))
        .containsPattern("runs now: .* against");

    assertThat(dpsub(ExitCode.OK, "plans", "reject", id)).contains("rejected");
    assertThat(rewrittenOfSeven()).isZero();

    String rejected =
        dpsub(ExitCode.OK, "plans", "show", id).replaceAll("(?s).*\n(\\w+) +rejected.*", "$1");
    assertThat(dpsub(ExitCode.OK, "plans", "pin", id, rejected)).contains("pinned");
    assertThat(rewrittenOfSeven()).isEqualTo(7);

    assertThat(dpsub(ExitCode.BAD_INPUT, "plans", "reject", id, "native"))
        .contains("cannot be rejected");
    dpsub(ExitCode.OK, "plans", "forget", id);
    assertThat(dpsub(ExitCode.OK, "plans")).startsWith("No plans");
    assertThat(dpsub(ExitCode.BAD_INPUT, "plans", "show", id)).contains("no statement has");
  }

  @Test
  void tuneSaysWhatBecameOfEachQueryAndGoesOn() throws Exception {
    String queries =
        String.join(
            ";\n",
            "SELECT nothing" + JOINS,
            "SELECT 1 FROM item",
            "SELECT count(*) FROM item a, item b, item c",
            COUNT + "100 AND 1 / (p.score - 5) > 0");
    assertThat(dpsub(ExitCode.FAILED, "tune", "--cap", "500ms", file(queries)))
        .containsSubsequence(
            "failed: ",
            "does not exist",
            "unchanged: too few",
            "not tuned: the original did not finish",
            "failed: ",
            "division by zero",
            "Tuned 0 of 4");
  }

  @ParameterizedTest
  @ValueSource(strings = {"DELETE FROM pair", "SELECT pg_advisory_lock(1)"})
  void nothingWithSideEffectsIsRun(String sql) throws Exception {
    assertThat(dpsub(ExitCode.BAD_INPUT, "tune", file(sql))).contains("refused");
    assertThat(dpsub(ExitCode.BAD_INPUT, "explain", "--analyze", "--sql", sql)).contains("refused");
    assertThat(dpsub(ExitCode.OK, "explain", "--sql", sql)).startsWith("unchanged: ");
  }

  @Test
  void explainShowsBothTreesTheRulesAndActualRows() throws Exception {
    String query = COUNT + "100 AND NOT EXISTS (SELECT FROM item c WHERE c.id = b.id + 1900)";
    String shown = dpsub(ExitCode.OK, "explain", "--analyze", "--sql", query);
    assertThat(shown)
        .containsPattern("As written +Chosen")
        .containsPattern("pair p \\(rows=\\d+, actual=99")
        .containsPattern("join \\(rows=\\d+, actual=9\\)")
        .contains("the anti join needs b on its left and c on its right", "SQL sent:");
    try (Connection connection = database.connectDpsub();
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery("EXPLAIN DPSUB " + query)) {
      assertThat(rows.next()).isTrue();
      assertThat(shown).startsWith(rows.getString(1) + "\n");
    }
  }

  @Test
  void explainNamesTheCauseOfBadInputInOneLine() {
    assertThat(dpsub(ExitCode.FAILED, "explain", "--sql", "SELECT nothing" + JOINS))
        .hasLineCount(1)
        .contains("does not exist");
    assertThat(dpsub(ExitCode.BAD_INPUT, "explain")).hasLineCount(1);
  }

  /** Runs the query once plain and six times prepared, as after a restart. */
  private long rewrittenOfSeven() throws SQLException, InterruptedException {
    Caller.catchUp();
    restart();
    Monitor monitor = Monitor.global();
    long before = monitor.getRewritten() - monitor.getTrials();
    try (Connection connection = database.connectDpsub();
        Statement plain = connection.createStatement();
        PreparedStatement prepared = connection.prepareStatement(COUNT + "?")) {
      plain.execute(COUNT + 110);
      prepared.setInt(1, 120);
      for (int i = 0; i < 6; i++) {
        prepared.execute();
      }
    }
    Caller.catchUp();
    return monitor.getRewritten() - monitor.getTrials() - before;
  }

  private String file(String sql) throws IOException {
    return Files.writeString(directory.resolve("q.sql"), sql).toString();
  }

  private String dpsub(int exitCode, String... words) {
    List<String> args = new ArrayList<>(List.of(words));
    args.addAll(List.of("--url", database.url(), "--state-dir", database.stateDir().toString()));
    StringWriter text = new StringWriter();
    PrintWriter out = new PrintWriter(text);
    assertThat(Dpsub.run(out, out, args.toArray(String[]::new))).as("%s", text).isEqualTo(exitCode);
    return text.toString();
  }
}
