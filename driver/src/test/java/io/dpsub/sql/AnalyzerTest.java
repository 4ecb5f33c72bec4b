package io.dpsub.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.plan.Block;
import io.dpsub.plan.Condition.Comparison;
import io.dpsub.plan.Condition.Operator;
import io.dpsub.plan.JoinKind;
import io.dpsub.plan.JoinTree;
import io.dpsub.plan.Operand;
import io.dpsub.plan.Predicate;
import io.dpsub.sql.Analysis.Unchanged;
import io.dpsub.sql.text.Limits;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.StatementText;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AnalyzerTest {
  private static final String JOIN = "SELECT 1 FROM a, b, c WHERE ";

  private static JoinStatement statement(String sql) {
    return (JoinStatement) Rewriting.analyze(sql);
  }

  private static Reason reason(String sql) {
    return ((Unchanged) Rewriting.analyze(sql)).reason();
  }

  private static JoinKind leftJoinUnder(String condition) {
    JoinStatement statement =
        statement("SELECT 1 FROM a CROSS JOIN c LEFT JOIN b ON b.k = a.k WHERE " + condition);
    JoinTree.Join top = (JoinTree.Join) ((Block) statement.query()).written();
    return top.kind() == JoinKind.SEMI ? ((JoinTree.Join) top.left()).kind() : top.kind();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "y = 1",
        "b.y + 1 > x",
        "abs(y)::text LIKE '1%'",
        "y IS NOT NULL",
        "NOT y = 1",
        "y NOT IN (1, 2)",
        "y NOT BETWEEN 1 AND 2",
        "y = ANY (?)",
        "y IN (SELECT w FROM d)",
        "(y = 1 AND x = 1 OR b.k = 2) IS TRUE"
      })
  void aConditionThatRejectsNullsMakesALeftJoinInner(String condition) {
    assertThat(leftJoinUnder(condition)).isEqualTo(JoinKind.INNER);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "y IS NULL",
        "coalesce(y, 0) = 0",
        "y = 1 OR x = 1",
        "y IS DISTINCT FROM 1",
        "y <> ALL (?)",
        "NOT y = ANY (?)",
        "y NOT IN (SELECT w FROM d)",
        "x IN (y, 1)",
        "x NOT BETWEEN y AND 2",
        "y === 1",
        "ARRAY[1] || y = ?",
        "(y, x) <> (1, 2)",
        "concat(y) = ''",
        "CASE WHEN y = 1 THEN false ELSE true END",
        "(y = 1) IS NOT TRUE",
        "NOT (y = 1 AND x = 1)",
        "y::custom = 1",
        "y = 1 IS NULL"
      })
  void anyOtherConditionDoesNot(String condition) {
    assertThat(leftJoinUnder(condition)).isEqualTo(JoinKind.LEFT);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      x / y = 1                             | true
      x::date = ?                           | true
      x = (SELECT w FROM d)                 | true
      x::text LIKE ?                        | true
      x IN (SELECT w + 1 FROM d)            | true
      x = y AND z IN (1, 2) AND x > 1 + 2   | false
      lower(x::text) LIKE 'a%'              | false
      EXISTS (SELECT 1 FROM d WHERE w = x)  | false
      """)
  void tellsWhetherAPredicateCanRaise(String condition, boolean canRaise) {
    assertThat(statement(JOIN + condition).canRaise()).isEqualTo(canRaise);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      -5                                                 | -5
      'it''s'::text                                      | it's
      1999 + 2                                           | 2001
      date '1994-01-31' + interval '1' month             | 1994-02-28
      cast('2000-3-01' AS date) - interval '2 days'      | 2000-02-28
      {d '2020-01-01'}                                   | 2020-01-01
      """)
  void constantsReachTheEstimator(String constant, String value) {
    Block block = (Block) statement(JOIN + "x < " + constant).query();
    assertThat(block.filters())
        .extracting(Predicate::condition)
        .containsExactly(
            new Comparison(
                new Operand.ColumnRef(0, "x"), Operator.LESS, new Operand.Literal(value)));
  }

  @Test
  void longFlatTextIsRead() {
    assertThat(Rewriting.outcome(JOIN + "x = 1" + " OR x = 1".repeat(20_000)))
        .contains("CROSS JOIN");
    assertThat(Rewriting.outcome(JOIN + "x = 1" + " + y".repeat(20_000))).contains("CROSS JOIN");
    assertThat(
            Rewriting.outcome(JOIN + "x" + "::int".repeat(20_000) + " IS NOT TRUE".repeat(20_000)))
        .contains("CROSS JOIN");
  }

  @Test
  void joinsNestAsDeepAsABlockIsWide() {
    String opening =
        IntStream.range(1, 64)
            .mapToObj(i -> "(a t" + i + " LEFT JOIN ")
            .collect(Collectors.joining());
    assertThat(
            ((Block) statement("SELECT 1 FROM " + opening + "b" + " ON true)".repeat(63)).query())
                .relations())
        .hasSize(64);
  }

  @Test
  void pastALimitAStatementIsLeftAlone() {
    assertThat(reason(JOIN + "x = 1" + " ".repeat(Limits.LENGTH) + "OR true"))
        .isEqualTo(Reason.TOO_LONG);
    assertThat(reason(JOIN + "(".repeat(1000) + "true" + ")".repeat(1000)))
        .isEqualTo(Reason.TOO_DEEP);
    assertThat(reason(JOIN + "NOT ".repeat(1000) + "true")).isEqualTo(Reason.TOO_DEEP);
    assertThat(reason("SELECT 1 FROM a" + ", a".repeat(64))).isEqualTo(Reason.TOO_MANY_TABLES);
    assertThat(reason(JOIN + "true" + " UNION SELECT 1 FROM a".repeat(2000)))
        .isEqualTo(Reason.TOO_MANY_TABLES);
    assertThat(Rewriting.outcome(JOIN + "(".repeat(190) + "true" + ")".repeat(190)))
        .endsWith("WHERE true");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      DELETE FROM a                                       | NOT_A_QUERY
      WITH s AS (SELECT 1) UPDATE a SET x = 1             | NOT_A_QUERY
      WITH s AS (DELETE FROM a RETURNING k) TABLE s       | MODIFIES_DATA
      SELECT 1 INTO t                                     | SELECT_INTO
      SELECT 1 FROM a FOR NO KEY UPDATE                   | LOCKING_CLAUSE
      SELECT 1; SELECT 2                                  | SEVERAL_STATEMENTS
      SELECT xmlelement(name n, public.nextval(1))        | VOLATILE_FUNCTION
      TABLE public.lucky                                  | VOLATILE_FUNCTION
      (SELECT max(x) update, random FROM a) LIMIT 1;      |
      """)
  void findsSideEffectsInAnySyntax(String sql, Reason expected) {
    assertThat(
            Analyzer.sideEffects(StatementText.of(sql, true, true), new SmallCatalog())
                .map(Unchanged::reason))
        .isEqualTo(Optional.ofNullable(expected));
  }
}
