package io.dpsub.cli.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.dpsub.cli.console.ExitCode;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.util.List;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVRecord;
import org.junit.jupiter.api.Test;

class ReportTest {
  private static final String SQL = "SELECT 1 FROM t /* ssn 078 */ WHERE a < 'secret' AND b = 4711";
  private static final QueryResult FASTER = timed("quick", Verdict.FASTER, 80, 10);
  private static final QueryResult SLOWER = timed("slow", Verdict.SLOWER, 20, 40);
  private static final QueryResult FAILED =
      QueryResult.failed("bad", SQL, new QueryResult.Failure("native", "22P02", "bad \"secret\""));

  @Test
  void meansAndTotalsCountLossesAndLeaveFailuresOut() {
    Summary summary = report(FASTER, SLOWER, FAILED).summary();

    assertThat(summary.geometricMean()).isCloseTo(2, within(1e-9));
    assertThat(summary.totalSpeedup()).isEqualTo(2);
    assertThat(Wording.verdict(summary))
        .isEqualTo("dpsub was 2.00x as fast; 1 query got slower; 1 query failed.");
    assertThat(Wording.verdict(report(SLOWER).summary())).startsWith("dpsub took 2.00x as long");
    assertThat(Wording.verdict(report().summary())).isEqualTo("No query could be timed.");
  }

  @Test
  void aDifferentAnswerOutweighsEverything() {
    Report report = report(FASTER, FAILED, timed("wrong", Verdict.DIFFERENT, 9, 1));

    assertThat(Wording.verdict(report.summary())).contains("1 query gave a different answer");
    assertThat(report.exitCode(false)).isEqualTo(ExitCode.DIFFERENT_ANSWER);
    assertThat(report(FASTER, FAILED).exitCode(false)).isEqualTo(ExitCode.FAILED);
    assertThat(report(SLOWER).exitCode(false)).isEqualTo(ExitCode.OK);
    assertThat(report(SLOWER).exitCode(true)).isEqualTo(ExitCode.SLOWER);
  }

  @Test
  void theWorstCallIsJudgedAgainstItsOwnUsualTime() {
    assertThat(Learning.of(new double[] {30, 12, 2}, new double[] {28, 2, 2}))
        .isEqualTo(new Learning(3, 44, 32, 12, 2));
  }

  @Test
  void maskedFilesHoldNoLiteralCommentOrErrorText() throws IOException {
    Report report = report(FASTER, FAILED);

    assertThat(html(report) + csv(report)).contains("secret", "4711", "ssn");
    assertThat(html(report.masked()) + csv(report.masked()))
        .doesNotContain("secret", "4711", "ssn")
        .contains("SQLSTATE 22P02", "WHERE a &lt; ?");
  }

  @Test
  void thePageIsSelfContainedAndUsersTextStaysText() throws IOException {
    String page =
        html(report(timed("<script>\"{{verdict}}", Verdict.FASTER, 8, 1), SLOWER, FAILED));

    assertThat(page).doesNotContain("<script", "<b>t", "src=", "http:", "https:", "NaN");
    assertThat(page).contains("&lt;script&gt;&quot;{{verdict}}", "&lt;b&gt;t", "chosen tree");
    assertThat(page.split("<rect", -1)).hasSize(3);
    assertThat(html(report())).contains("No query could be timed.").doesNotContain("<svg");
  }

  @Test
  void csvCellsAreNumbersOrInertText() throws IOException {
    String csv = csv(report(timed("=cmd(),\"x\"", Verdict.FASTER, 1, 0.00025)));
    CSVRecord row =
        CSVFormat.RFC4180
            .builder()
            .setHeader()
            .get()
            .parse(new StringReader(csv))
            .getRecords()
            .get(0);

    assertThat(row.get("query")).isEqualTo("'=cmd(),\"x\"");
    assertThat(row.get("speedup")).isEqualTo("4000");
    assertThat(row.get("dpsub_ms")).isEqualTo("0.00025");
    assertThat(row.get("learning_runs")).isEmpty();
  }

  @Test
  void theSqlToKeepHasItsLiteralsMaskedAndItsSettingsNot() throws IOException {
    assertThat(html(report(FASTER).masked()).replace("&#x3D;", "="))
        .containsSubsequence("SQL to keep", "join_collapse_limit = 1;", "b = ?;", "COMMIT;")
        .doesNotContain("4711");
    assertThat(html(report(FASTER))).containsSubsequence("SQL to keep", "4711");
  }

  private static String html(Report report) throws IOException {
    StringWriter out = new StringWriter();
    HtmlReport.write(report, out);
    return out.toString();
  }

  private static String csv(Report report) throws IOException {
    StringWriter out = new StringWriter();
    CsvReport.write(report, out);
    return out.toString();
  }

  private static Report report(QueryResult... results) {
    Report.Setup setup = new Report.Setup("today", "shop", "18", "always", false, 0, 1000, 3);
    return Report.of(setup, null, List.of(results));
  }

  private static QueryResult timed(String name, Verdict verdict, double nativeMs, double dpsubMs) {
    return new QueryResult(
        name,
        SQL,
        verdict,
        null,
        "same",
        "",
        1L,
        3,
        new Timing(3, nativeMs, 0.0, nativeMs, false),
        new Timing(3, dpsubMs, 0.0, dpsubMs, false),
        new Speedup(nativeMs / dpsubMs, null, null),
        null,
        "",
        "join order",
        "BEGIN;\nSET LOCAL join_collapse_limit = 1;\n" + SQL + ";\nCOMMIT;",
        List.of(new QueryResult.JoinTrees("<b>t", "chosen tree")));
  }
}
