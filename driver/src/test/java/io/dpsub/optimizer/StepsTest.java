package io.dpsub.optimizer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.dpsub.rewrite.Derivation;
import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.Site;
import io.dpsub.rewrite.Step;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.text.Edit;
import io.dpsub.sql.text.Span;
import io.dpsub.sql.text.StatementText;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StepsTest {
  private static final String TWO_TESTS =
      "SELECT 1 FROM a WHERE x NOT IN (SELECT %s FROM b) AND k NOT IN (SELECT k FROM c WHERE z IN (%s))";

  private static Optimizable read(String sql) {
    return (Optimizable) Outcomes.read(sql);
  }

  private static Recipe by(Step... steps) {
    return Recipe.NATIVE.withSteps(List.of(steps));
  }

  private static String shape(String sql, Step step) {
    return read(sql).apply(by(step), List.of(), 0).orElseThrow().shape();
  }

  @Test
  void aSiteKeepsItsNameWhenAnotherIsRefused() {
    assertThat(read(TWO_TESTS.formatted("y", "1")).next(List.of()))
        .containsExactly(new Step("not-in", "2:anti c0"), new Step("not-in", "2:anti c1"));
    assertThat(read(TWO_TESTS.formatted("sum(y ^ 2)", "1")).next(List.of()))
        .containsExactly(new Step("not-in", "2:anti c1"));
  }

  @Test
  void anOrdinalCountsTodaysSites() {
    Optimizable statement = read(TWO_TESTS.formatted("y", "1"));
    assertThat(statement.current(by(new Step("not-in", 1))))
        .contains(by(new Step("not-in", "2:anti c1")));
    assertThat(statement.current(by(new Step("not-in", 2)))).isEmpty();
  }

  @Test
  void anOlderPlanMaySpellUsingOutOnceForEachBlock() {
    Optimizable statement =
        read("SELECT k FROM a JOIN b USING (k) UNION ALL SELECT k FROM c JOIN d USING (k)");
    Step step = new Step("using-to-on", 0);
    assertThat(statement.unguarded(by(step, step), List.of()).orElseThrow().text())
        .doesNotContain("USING");
  }

  @Test
  void aShapeFollowsTheStepsButNotLiteralsOrSpacing() {
    Step first = new Step("not-in", "2:anti c0");
    assertThat(shape(TWO_TESTS.formatted("y", "1"), first))
        .isEqualTo(shape(TWO_TESTS.formatted("  y", "7, 8, ?"), first))
        .isNotEqualTo(shape(TWO_TESTS.formatted("y", "1"), new Step("not-in", "2:anti c1")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      AS n        | AS m               | a label changed
      count(*)    | 1.5                | changed its type
      a.k DESC    | 1                  | a key changed
      b.y + a.x   | a.x                | an aggregate moved
      b.y + a.x   | b.y +              | not understood
      b.y + a.x   | c.y                | unknown
      """)
  void aFaultyRuleIsAnInternalError(String piece, String other, String fault) {
    String sql =
        "SELECT (SELECT count(*) AS n FROM c c1) AS p, (SELECT sum(b.y + a.x) AS s FROM b) AS q FROM a ORDER BY a.k DESC";
    Derivation written =
        Derivation.of(BoundStatement.of(StatementText.of(sql, true, true), new SmallCatalog()));
    Span span = new Span(sql.indexOf(piece), sql.indexOf(piece) + piece.length());
    Site site =
        new Site(new Step("faulty", 0), true, List.of(Edit.replacing(span, other)), Set.of());
    assertThatIllegalStateException()
        .isThrownBy(() -> written.after(site))
        .withMessageContaining(fault);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
    FROM c    | FROM a    | a name changed
    FROM a, b | FROM b, a | a label changed
    FROM a, b | FROM a,   | not understood
    """)
  void aFaultyOrderIsAnInternalError(String piece, String other, String fault) {
    String sql = "SELECT *, (SELECT 1 FROM c o WHERE x = 1) FROM a, b";
    Derivation written =
        Derivation.of(BoundStatement.of(StatementText.of(sql, true, true), new SmallCatalog()));
    Span span = new Span(sql.indexOf(piece), sql.indexOf(piece) + piece.length());
    Edit edit = Edit.replacing(span, other);

    assertThatIllegalStateException()
        .isThrownBy(() -> written.checkOrder(List.of(edit)))
        .withMessageContaining(fault);
  }
}
