package io.dpsub.workbench.workload;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RowSearchTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          DELETE FROM s.t WHERE a = 1;                        | SELECT t.* FROM s.t WHERE a = 1
          delete from only "T" x using u where x.a = u.a      | SELECT x.* FROM only "T" x , u where x.a = u.a
          DELETE FROM t RETURNING *                           | SELECT t.* FROM t
          UPDATE t SET a = b IS DISTINCT FROM c WHERE d       | SELECT t.* FROM t WHERE d
          UPDATE t AS x SET (a, b) = (1, 2), c = ARRAY[1, 2] FROM u WHERE x.k = u.k | SELECT x.* FROM t AS x , u WHERE x.k = u.k
          UPDATE t SET a = (SELECT 1 FROM u WHERE u.k = t.k)  | SELECT t.*, (SELECT 1 FROM u WHERE u.k = t.k) FROM t
          WITH o AS (SELECT 1 k) DELETE FROM t WHERE k IN (TABLE o) | WITH o AS (SELECT 1 k) SELECT t.* FROM t WHERE k IN (TABLE o)
          SELECT * FROM t FOR NO KEY UPDATE OF t NOWAIT LIMIT 1 | SELECT * FROM t LIMIT 1
          DELETE FROM t WHERE k IN (SELECT k FROM t FOR UPDATE SKIP LOCKED) | SELECT t.* FROM t WHERE k IN (SELECT k FROM t )
          INSERT INTO t SELECT * FROM u                       | SELECT * FROM u
          SELECT substring(a FROM 1 FOR 2) FROM t             | SELECT substring(a FROM 1 FOR 2) FROM t
          DELETE FROM t; DROP TABLE t                         | DELETE FROM t; DROP TABLE t
          """)
  void aStatementHasTheQueryThatFindsItsRows(String statement, String search) {
    assertThat(RowSearch.of(WorkloadQuery.of("q", statement)).query().sql())
        .isEqualToIgnoringWhitespace(search);
  }

  @Test
  void anInsertGetsNoWorkersAndCanBePutBack() {
    RowSearch insert = RowSearch.of(WorkloadQuery.of("q", "INSERT INTO t (a) SELECT b FROM u"));

    assertThat(insert.settings()).containsEntry("max_parallel_workers_per_gather", "0");
    assertThat(insert.sentAs(insert.query()).sql())
        .isEqualToIgnoringWhitespace("INSERT INTO t (a) SELECT b FROM u");
    assertThat(RowSearch.of(WorkloadQuery.of("q", "CREATE TABLE t AS TABLE u")).settings())
        .isEmpty();
  }

  @Test
  void anOperatorInAStatementWithoutValuesIsPutBackAsOne() {
    RowSearch search = RowSearch.of(WorkloadQuery.of("q", "UPDATE t SET a = j ?? 'k' WHERE b"));

    assertThat(search.statementThatSearchesAs("SELECT t.* FROM t WHERE c").orElseThrow())
        .isEqualToIgnoringWhitespace("UPDATE t SET a = j ? 'k' WHERE c");
  }

  @Test
  void theSearchKeepsOnlyItsOwnValuesAndCanBePutBack() {
    RowSearch search =
        RowSearch.of(
            WorkloadQuery.of(
                "q", "UPDATE t SET a = ? WHERE b = ? AND j ?? 'k' AND c = ? RETURNING a", 1, 2, 3));
    String faster =
        search.numbered("SELECT t.a FROM t AS t WHERE c = ? AND j ?? 'k' AND b = ?", List.of(1, 0));

    assertThat(search.query().values()).containsExactly(2, 3);
    assertThat(search.statementThatSearchesAs(faster).orElseThrow())
        .isEqualToIgnoringWhitespace(
            "UPDATE t SET a = $1 WHERE c = $3 AND j ? 'k' AND b = $2 RETURNING a");
    assertThat(search.statementThatSearchesAs("SELECT 1 FROM t WHERE b UNION SELECT 1 FROM t"))
        .isEmpty();
    assertThat(search.statementThatSearchesAs("SELECT 1 FROM t, u WHERE b")).isEmpty();
  }
}
