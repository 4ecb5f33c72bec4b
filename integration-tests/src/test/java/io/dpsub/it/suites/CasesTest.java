package io.dpsub.it.suites;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.dpsub.it.outcome.DriverCounts;
import io.dpsub.it.outcome.Outcome;
import io.dpsub.it.outcome.SentQuery;
import io.dpsub.it.server.TestDatabase;
import io.dpsub.it.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Runs a folder of cases: schema.sql; cases.sql, in which each query comes after a comment with its
 * verdict and maybe one with its integer parameters; and maybe rules.sql, with only queries.
 */
class CasesTest {
  private static final Path FOLDER =
      Path.of(System.getProperty("dpsub.test.cases", "../../shared/cases"));
  private static final Pattern CASE =
      Pattern.compile(
          "(?ms)^-- (rewritten|unchanged|either): ([^\\n]*)\\n(?:-- parameters: ([^\\n]*)\\n)?(.*?);$");

  @AutoClose private final TestDatabase database = TestServer.shared().createDatabase();
  @AutoClose private Connection plain;
  @AutoClose private Connection dpsub;
  @AutoClose private Rereading rereading;

  @BeforeEach
  void createTables() throws IOException, SQLException {
    plain = database.connect();
    rereading = new Rereading(database);
    dpsub = database.connectDpsub("dpsub.mode=always");
    assumeTrue(Files.isDirectory(FOLDER), "there is no folder " + FOLDER);
    database.execute(Files.readString(FOLDER.resolve("schema.sql")));
  }

  @TestFactory
  Stream<DynamicTest> everyFormOfEveryQueryGivesTheNativeAnswer() throws IOException {
    Path file = FOLDER.resolve("rules.sql");
    assumeTrue(Files.exists(file), "there is no " + file);
    return EveryForm.queriesOf(Files.readString(file))
        .map(query -> dynamicTest(query.sql(), () -> assertSameAnswer(query)));
  }

  @TestFactory
  Stream<DynamicTest> everyCaseGivesTheNativeAnswerAndItsVerdict() throws IOException {
    String script = Files.readString(FOLDER.resolve("cases.sql")).replace("\r", "");
    List<MatchResult> cases = CASE.matcher(script).results().toList();
    assertThat(cases).hasSize((int) script.lines().filter(line -> line.endsWith(";")).count());
    return cases.stream().map(each -> dynamicTest(each.group(2), () -> check(each)));
  }

  private void check(MatchResult each) throws SQLException {
    String verdict = each.group(1);
    String sql = each.group(4);
    List<Integer> parameters =
        each.group(3) == null
            ? List.of()
            : Stream.of(each.group(3).split(" +")).map(Integer::valueOf).toList();
    if (!verdict.equals("either")) {
      Outcome explanation = Outcome.of(dpsub, "EXPLAIN DPSUB " + sql, parameters);
      assertThat(explanation.rows()).as(explanation.error()).first().asString().startsWith(verdict);
    }
    DriverCounts before = DriverCounts.now();
    assertSameAnswer(new SentQuery(sql, parameters));
    if (verdict.equals("rewritten")) {
      assertThat(before.since().rewritten()).isOne();
      assertThat(before.since().fallbacks()).isZero();
    }
    if (parameters.isEmpty()) {
      assertSameAnswer(SentQuery.plain(sql));
    }
  }

  private void assertSameAnswer(SentQuery query) throws SQLException {
    assertThat(query.on(dpsub).unordered()).isEqualTo(query.on(plain).unordered());
    new EveryForm(plain, dpsub).assertSameAnswer(query);
    rereading.assertNoDisagreement(query);
  }
}
