package io.dpsub.optimizer;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.rewrite.Derivation;
import io.dpsub.rewrite.Step;
import io.dpsub.rewrite.rules.AggregateFirst;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.text.StatementText;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** A recipe can name any tree of groups, also one that no golden case would be offered. */
class GroupShapesTest {
  /** Each is a FROM clause, a tree that gives its answer, and one that does not. */
  static final String CASES =
      """
      a LEFT JOIN b ON b.y = 1 | 0 (1) | (1) 0
      a, c LEFT JOIN b ON b.k = c.k | 0 1 (2) | 0 (2) 1
      a, b | 1 [0] | [0] 1
      counted, c | 0 (1) | (0)
      a, LATERAL (SELECT k FROM b WHERE y = a.x) s | 0 [1] | 0 (1)
      a, LATERAL (SELECT k FROM b WHERE y = a.x) s | (0) 1 | 1 (0)
      """;

  @TestFactory
  Stream<DynamicTest> shapes() {
    return CASES
        .lines()
        .map(
            line ->
                DynamicTest.dynamicTest(
                    line,
                    () -> {
                      String[] parts = line.split(" \\| ");
                      assertThat(hasSite(parts[0], parts[1])).isTrue();
                      assertThat(hasSite(parts[0], parts[2])).isFalse();
                    }));
  }

  static boolean hasSite(String from, String shape) {
    StatementText text = StatementText.of("SELECT count(*) FROM " + from, true, true);
    BoundStatement statement = BoundStatement.of(text, new SmallCatalog());
    Step step = Step.at(AggregateFirst.NAME, statement.selects().size() - 1, shape);
    return Derivation.of(statement).after(new AggregateFirst(), step).isPresent();
  }
}
