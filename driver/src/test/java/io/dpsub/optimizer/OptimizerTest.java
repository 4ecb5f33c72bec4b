package io.dpsub.optimizer;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.config.Options;
import io.dpsub.plan.Block;
import io.dpsub.plan.Condition.Comparison;
import io.dpsub.plan.Condition.Operator;
import io.dpsub.plan.JoinKind;
import io.dpsub.plan.JoinTree;
import io.dpsub.plan.Operand;
import io.dpsub.plan.Predicate;
import io.dpsub.plan.planner.PlanInputs;
import io.dpsub.plan.search.JoinOrder;
import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.Setting;
import io.dpsub.rewrite.Step;
import io.dpsub.sql.text.Limits;
import io.dpsub.sql.text.Reason;
import io.dpsub.sql.text.RewrittenSql;
import io.dpsub.sql.text.StatementText;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OptimizerTest {
  private static final String JOIN = "SELECT 1 FROM a, b, c WHERE ";

  private static Optimizable statement(String sql) {
    return (Optimizable) Outcomes.read(sql);
  }

  private static Block outermost(String sql) {
    List<Block> blocks = statement(sql).blocks();
    return blocks.get(blocks.size() - 1);
  }

  private static Form underSettings(String sql) {
    return statement(sql).apply(Recipe.NATIVE.with(Setting.NO_JIT), List.of(), 0).orElseThrow();
  }

  private static Reason reason(String sql) {
    Reading reading = Outcomes.read(sql);
    return (reading instanceof Optimizable statement
            ? statement.whyNoBest()
            : (Reading.Refused) reading)
        .reason();
  }

  private static JoinKind leftJoinUnder(String condition) {
    JoinTree.Join top =
        (JoinTree.Join)
            outermost("SELECT 1 FROM a CROSS JOIN c LEFT JOIN b ON b.k = a.k WHERE " + condition)
                .written();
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
        "y = NULL",
        "(NULL) = y",
        "y = NULL IS TRUE",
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
      x::text LIKE concat('O', ?)           | true
      x::text LIKE 'a!' ESCAPE '!'          | true
      x::text LIKE concat(?, '%')           | false
      x::text LIKE lower('%' :: text)       | false
      x::text LIKE ? ESCAPE ''              | false
      x = (SELECT min(w) FROM d)            | false
      x = (SELECT min(a.x) FROM d)          | true
      x IN (SELECT w + 1 FROM d)            | true
      x = y AND z IN (1, 2) AND x > 1 + 2   | false
      lower(x::text) LIKE 'a%'              | false
      EXISTS (SELECT 1 FROM d WHERE w = x)  | false
      """)
  void tellsWhetherAPredicateCanRaise(String condition, boolean canRaise) {
    assertThat(underSettings(JOIN + condition).canRaise()).isEqualTo(canRaise);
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
    Block block = outermost(JOIN + "x < " + constant);
    assertThat(block.filters())
        .extracting(Predicate::condition)
        .containsExactly(
            new Comparison(
                new Operand.ColumnRef(0, "x"), Operator.LESS, new Operand.Literal(value)));
  }

  @Test
  void longFlatTextIsRead() {
    assertThat(Outcomes.ordered(JOIN + "x = 1" + " OR x = 1".repeat(20_000)))
        .contains("CROSS JOIN");
    assertThat(Outcomes.ordered(JOIN + "x = 1" + " + y".repeat(20_000))).contains("CROSS JOIN");
    assertThat(
            Outcomes.ordered(JOIN + "x" + "::int".repeat(20_000) + " IS NOT TRUE".repeat(20_000)))
        .contains("CROSS JOIN");
  }

  @Test
  void joinsNestAsDeepAsABlockIsWide() {
    String opening =
        IntStream.range(1, 64)
            .mapToObj(i -> "(a t" + i + " LEFT JOIN ")
            .collect(Collectors.joining());
    assertThat(outermost("SELECT 1 FROM " + opening + "b" + " ON true)".repeat(63)).relations())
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
    assertThat(Outcomes.ordered(JOIN + "(".repeat(190) + "true" + ")".repeat(190)))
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
            Optimizer.sideEffects(StatementText.of(sql, true, true), new SmallCatalog())
                .map(Reading.Refused::reason))
        .isEqualTo(Optional.ofNullable(expected));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      SELECT x / y FROM a, b                                                    | false
      SELECT x / y FROM a, b ORDER BY a.id LIMIT 3                              | true
      SELECT q FROM (SELECT k, 1 / x AS q FROM a) s JOIN b USING (k)            | true
      SELECT q FROM (SELECT k, 1 / x AS q FROM a) s, b WHERE b.k = s.k          | false
      SELECT s.k FROM (SELECT k, 1 / x AS q FROM a) s, b WHERE b.y = s.q        | true
      SELECT q FROM b LEFT JOIN (SELECT k, 1 / x AS q FROM a) s ON b.k = s.k    | true
      WITH s AS (SELECT k, 1 / x AS q FROM a) SELECT s.q FROM s, s t            | true
      WITH s AS NOT MATERIALIZED (SELECT 1 / x AS q FROM a) SELECT s.q FROM s, s t | false
      SELECT a.k FROM a, b GROUP BY a.k HAVING 1 / a.k > 0                      | true
      SELECT a.k FROM a, b GROUP BY a.k HAVING 1 / count(*) > 0                 | false
      SELECT 1 FROM a, computed v WHERE v.share > a.x                           | true
      SELECT v.share FROM a, computed v WHERE v.d > a.x                         | false
      """)
  void onlyWhatAnotherPlanEvaluatesOnOtherRowsCanRaise(String sql, boolean canRaise) {
    assertThat(underSettings(sql).canRaise()).isEqualTo(canRaise);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      INSERT INTO d (k) SELECT k FROM a;                          | INSERT INTO d (k)                | SELECT k FROM a
      insert into public.d as t (select k from a)                 | insert into public.d as t        | (select k from a)
      WITH s AS (SELECT k FROM a) INSERT INTO d SELECT k FROM s   | INSERT INTO d                    | WITH s AS (SELECT k FROM a) SELECT k FROM s
      CREATE TEMP TABLE t (k) ON COMMIT DROP AS SELECT k FROM a   | CREATE TEMP TABLE t (k) ON COMMIT DROP AS | SELECT k FROM a
      """)
  void onlyTheQueryOfAWriteIsMeasured(String sql, String words, String query) {
    Form form = statement(sql).original();
    assertThat(statement(sql).traits().writes()).isTrue();
    assertThat(form.query().text()).isEqualTo(query);
    assertThat(form.sql().text()).isEqualToNormalizingWhitespace(words + " " + query);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      INSERT INTO d VALUES (1)                                    | NOT_A_QUERY
      INSERT INTO d SELECT k FROM a ON CONFLICT DO NOTHING        | NOT_A_QUERY
      INSERT INTO d SELECT k FROM a RETURNING k                   | NOT_A_QUERY
      INSERT INTO ab SELECT k FROM a                              | NOT_A_PLAIN_TARGET
      INSERT INTO guarded SELECT k FROM a                         | NOT_A_PLAIN_TARGET
      INSERT INTO d SELECT k FROM a ORDER BY x LIMIT 3            | TIES_MAY_CROSS_CUT
      INSERT INTO d SELECT nextval(1) FROM a                      | VOLATILE_FUNCTION
      INSERT INTO d SELECT k FROM a; DELETE FROM a                | SEVERAL_STATEMENTS
      CREATE VIEW v AS SELECT k FROM a                            | NOT_A_QUERY
      CREATE TABLE t AS SELECT k FROM a WITH NO DATA              | NOT_UNDERSTOOD
      """)
  void otherWritesAreLeftAlone(String sql, Reason expected) {
    assertThat(((Reading.Refused) Outcomes.read(sql)).reason()).isEqualTo(expected);
  }

  @Test
  void syntaxThatIsNotUnderstoodStillGetsSettings() {
    String sql = "SELECT xmlelement(name n, x) FROM a JOIN b USING (k) AS j WHERE y = ?";
    List<Recipe> recipes = statement(sql).propose(PlanInputs.DEFAULT);
    assertThat(recipes)
        .contains(Recipe.NATIVE.with(Setting.NO_JIT, Setting.CUSTOM_PLAN))
        .allMatch(recipe -> recipe.orders().isEmpty());
    assertThat(recipes)
        .extracting(recipe -> statement(sql).apply(recipe, List.of(), 0).orElseThrow().sql().text())
        .doesNotHaveDuplicates();
    assertThat(reason(sql + " ORDER BY 1 LIMIT 3")).isEqualTo(Reason.SHOWS_ROW_ORDER);
    assertThat(reason(sql + " AND random() < 2")).isEqualTo(Reason.VOLATILE_FUNCTION);
  }

  @Test
  void aRecipeThatDoesNotFitGivesNoForm() {
    Optimizable statement =
        statement("WITH s AS (SELECT k FROM d) SELECT 1 FROM a LEFT JOIN b ON b.k = a.k, s");
    Stream.of(
            Recipe.NATIVE.withSteps(List.of(new Step("inline-cte", 0))),
            Recipe.NATIVE.withSteps(List.of(new Step("materialize-cte", -1))),
            Recipe.NATIVE.withSteps(List.of(new Step("no-such-rule", 0))),
            Recipe.NATIVE.withOrders(Map.of(1, JoinOrder.parse("(0 1)"))),
            Recipe.NATIVE.withOrders(Map.of(1, JoinOrder.parse("((1 2) 0)"))),
            Recipe.NATIVE.withOrders(
                Map.of(1, JoinOrder.parse("((0 1) 2)"), 7, JoinOrder.parse("(0 1)"))))
        .forEach(
            recipe -> assertThat(statement.apply(recipe, List.of(), 0)).as("%s", recipe).isEmpty());
  }

  @Test
  void tablesAreLockedInTheWrittenOrder() {
    Optimizable statement =
        statement(
            "WITH s AS (SELECT k FROM wide) SELECT (SELECT 1 FROM public.a) FROM d JOIN s ON s.k IN (SELECT k FROM c), ab WHERE EXISTS (SELECT FROM b)");
    Form form =
        statement
            .apply(statement.best(PlanInputs.DEFAULT).orElseThrow(), List.of(), 0)
            .orElseThrow();
    assertThat(form.precondition()).contains("FROM wide t0, d t1, c t2, ab t3, public.a t4, b t5)");
  }

  @Test
  void minTablesCountsTheTablesInsideViews() {
    Options options = Options.of(Map.of("dpsub.minTables", "3"));
    Function<String, Reading> read =
        sql -> Optimizer.read(StatementText.of(sql, false, true), new SmallCatalog(), options);
    assertThat(read.apply("SELECT 1 FROM ab, c")).isInstanceOf(Optimizable.class);
    assertThat(read.apply("SELECT 1 FROM ab"))
        .isEqualTo(new Reading.Refused(Reason.TOO_FEW_TABLES));
  }

  @Test
  void theUnreadOriginalsMarkersFollowThoseOfAPageAroundIt() {
    Optimizable statement =
        statement(
            "WITH s AS (SELECT k FROM a WHERE x = ?) SELECT s.k, t.k FROM s, s t ORDER BY 1 OFFSET ?");
    Step inline =
        statement.next(List.of()).stream()
            .filter(step -> step.rule().equals("inline-cte"))
            .findFirst()
            .orElseThrow();

    RewrittenSql sql =
        statement
            .apply(Recipe.NATIVE.withSteps(List.of(inline)), List.of(7, 20), 0)
            .orElseThrow()
            .sql();

    assertThat(sql.text().indexOf('?')).isLessThan(sql.text().indexOf("dpsub_check0"));
    assertThat(sql.parameterOrder()).startsWith(1, 0, 1, 0);
  }
}
