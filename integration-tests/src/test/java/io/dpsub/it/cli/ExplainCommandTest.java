package io.dpsub.it.cli;

import static io.dpsub.it.evaluate.Shelves.COUNT;
import static io.dpsub.it.evaluate.Shelves.JOINS;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import io.dpsub.cli.console.ExitCode;
import io.dpsub.it.evaluate.Shelves;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExplainCommandTest {
  @AutoClose private static TestDatabase database;

  @BeforeAll
  static void createTables() throws Exception {
    database = Shelves.create(TestServer.shared());
  }

  @Test
  void showsRulesSettingsBothTreesAndActualRows() throws Exception {
    String query = COUNT + "100 AND NOT EXISTS (SELECT FROM item c WHERE c.id = b.id + 2900)";
    String shown = explain("--analyze", "--sql", query).out();
    assertThat(shown)
        .contains("runs now: the original", "rules: none")
        .containsPattern("settings: .*join_collapse_limit")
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
  void jsonHasTheRulesAndSettingsApart() {
    var query =
        JsonParser.parseString(
                explain("--json", "--analyze", "--param=5", "--sql", COUNT + "?").out())
            .getAsJsonArray()
            .get(0)
            .getAsJsonObject();
    assertThat(query.getAsJsonArray("rules")).isEmpty();
    assertThat(query.getAsJsonObject("settings").get("jit").getAsString()).isEqualTo("off");
    assertThat(query.get("executionMillis").getAsDouble()).isPositive();
  }

  @ParameterizedTest
  @ValueSource(strings = {"DELETE FROM pair", "SELECT pg_advisory_lock(1)"})
  void whatHasSideEffectsIsExplainedButNeverRun(String sql) {
    assertThat(explain("--analyze", "--sql", sql).err()).contains("refused");
    assertThat(explain("--sql", sql).out()).startsWith("unchanged: ");
  }

  @Test
  void theCauseOfBadInputIsOneLine() {
    Invocation run = explain("--sql", "SELECT nothing" + JOINS);
    assertThat(run.exitCode()).isEqualTo(ExitCode.FAILED);
    assertThat(run.err()).hasLineCount(1).contains("does not exist");
    assertThat(explain().exitCode()).isEqualTo(ExitCode.BAD_INPUT);
  }

  private static Invocation explain(String... options) {
    return Invocation.on(database.url(), database.stateDir(), "explain", options);
  }
}
