package io.dpsub.cli.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dpsub.workbench.InputRefused;
import io.dpsub.workbench.workload.PsqlScript;
import io.dpsub.workbench.workload.Values;
import io.dpsub.workbench.workload.WorkloadQuery;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QueryFilesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT\u00A01;\u00A0\nSELECT\n'a;\n\\b';\u00A0",
        "SELECT 1;\nSELECT\n'a;\n\\b';\n",
        "\uFEFFSELECT 1;\r\n\r\nSELECT\r\n'a;\r\n\\b'",
        "SELECT 1;\rSELECT\r'a;\r\\b';\r-- the end",
        "\uFEFFSELECT 1;;\n\uFEFFSELECT\n'a;\n\\b'; /* that's all */",
        "\\timing on\n\\echo let's go\nSELECT 1 \\gx\n  \\pset null '(null)'\nSELECT\n'a;\n\\b'\n\\g\n"
      })
  void aFileReadsTheSameHoweverItWasSaved(String text) throws IOException {
    Path file = Files.writeString(folder.resolve("q.sql"), text);

    assertThat(QueryFiles.read(List.of(file), List.of()))
        .extracting(query -> query.name() + " " + query.sql())
        .containsExactly("q#1 SELECT 1", "q#2 SELECT\n'a;\n\\b'");
  }

  @Test
  void aFolderGivesItsSqlFilesInOrderUnderDistinctNames() throws IOException {
    Files.createDirectory(folder.resolve("sub"));
    for (String name : List.of("b.SQL", "a.sql", "sub/a.sql", "._a.sql", "notes.txt")) {
      Files.writeString(folder.resolve(name), "SELECT 1");
    }

    assertThat(QueryFiles.read(List.of(folder, folder.resolve("a.sql")), List.of()))
        .extracting(WorkloadQuery::name)
        .containsExactly("a", "b", "sub/a", "a (2)");
  }

  @Test
  void eachParametersLineIsARunAndLeavesTheSql() {
    List<WorkloadQuery> queries =
        parse(
            """
            -- name: lookup
            -- parameters: 1, 'it''s, here' NULL
            --Parameters: 5000000000 -0.5 TRUE
            SELECT ?, ?, ?
            """);

    assertThat(queries).extracting(WorkloadQuery::name).containsExactly("lookup/1", "lookup/2");
    assertThat(queries).extracting(WorkloadQuery::sql).containsOnly("SELECT ?, ?, ?");
    assertThat(queries.get(0).values()).containsExactly(1, "it's, here", null);
    assertThat(queries.get(1).values()).containsExactly(5000000000L, new BigDecimal("-0.5"), true);
  }

  @Test
  void numberedMarkersMayRepeatAndLeaveQuestionMarksToJsonb() {
    WorkloadQuery query = parse("SELECT $2, $1, j ?| $2, '$1' \\bind 7 'a b' \\g").get(0);

    assertThat(query.sql()).isEqualTo("SELECT ?, ?, j ??| ?, '$1'");
    assertThat(query.values()).containsExactly("a b", "7", "a b");
  }

  @Test
  void valuesFromTheCommandLineGoToQueriesThatNeedThem() {
    List<WorkloadQuery> queries = parse("SELECT j ? 'k', j @? 'p'; SELECT 1 WHERE x = ?", "9");

    assertThat(queries.get(0).values()).isEmpty();
    assertThat(queries.get(0).sql()).isEqualTo("SELECT j ?? 'k', j @?? 'p'");
    assertThat(queries.get(0).plainSql()).isEqualTo("SELECT j ? 'k', j @? 'p'");
    assertThat(queries.get(1).values()).containsExactly("9");
  }

  @Test
  void psqlVariablesAreFilledIn() {
    assertThat(
            parse("\\set n 3\n\\set who 'O''Neil'\nSELECT :n, :'who', :\"n\", x::n, a[1:m]")
                .get(0)
                .sql())
        .isEqualTo("SELECT 3, 'O''Neil', \"3\", x::n, a[1:m]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      value = {
        "SELECT 1;~~SELECT 'open~;~# q:3: a quote or comment is never closed",
        "\\x~SELECT 1 WHERE x = ?# q:2: the query takes 1 parameter values and has 0",
        "-- parameters: 1~SELECT $2# q:2: the query takes 2 parameter values and has 1",
        "-- parameters: 'a~SELECT ?# q:1: a quote among the parameters is never closed",
        "SELECT 1;~\\i more.sql# q:2: psql's \\i is not supported"
      })
  void badInputNamesItsLine(String text, String message) {
    assertThatThrownBy(() -> parse(text.replace('~', '\n')))
        .isInstanceOf(InputRefused.class)
        .hasMessageStartingWith(message);
  }

  @Test
  void filesThatCannotBeUsedAreRefusedByName() throws IOException {
    assertRefused("SELECT 1".getBytes(StandardCharsets.UTF_16), "q.sql: not UTF-8 text");
    assertRefused("-- nothing".getBytes(StandardCharsets.UTF_8), "no query in ");
    assertRefused(new byte[PsqlScript.MOST_BYTES + 1], "over the limit of 16 MB");
    assertRefused("TABLE t;".repeat(10_001).getBytes(StandardCharsets.UTF_8), "10000 queries");
  }

  private void assertRefused(byte[] content, String message) throws IOException {
    Path file = Files.write(folder.resolve("q.sql"), content);
    assertThatThrownBy(() -> QueryFiles.read(List.of(file), List.of()))
        .isInstanceOf(InputRefused.class)
        .hasMessageContaining(message);
  }

  private static List<WorkloadQuery> parse(String text, String... values) {
    return QueryFiles.parse("q", text, List.of(values)).stream().map(Values::asStrings).toList();
  }
}
