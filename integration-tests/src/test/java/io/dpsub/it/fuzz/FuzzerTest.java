package io.dpsub.it.fuzz;

import static io.dpsub.it.fuzz.Fragment.Kind.CONDITION;
import static io.dpsub.it.fuzz.Fragment.Kind.FROM;
import static io.dpsub.it.fuzz.Fragment.Kind.QUERY;
import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.it.fuzz.shapes.Shape;
import io.dpsub.rewrite.rules.Rules;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

class FuzzerTest {
  private static final int QUERIES = 1000;

  /** The fuzzer has no projections; RandomQueriesTest has. */
  private static final List<String> RULES =
      Rules.names().stream().filter(rule -> !rule.equals("use-projection")).toList();

  @Test
  void everyFormOfRandomQueriesGivesTheNativeAnswer() throws Exception {
    Tally tally = Fuzzer.run(Campaign.EVERYTHING, QUERIES, 0);

    assertThat(tally.failures).isEmpty();
    assertThat(tally.neverFired(RULES)).isEmpty();
    // Agreement proves little unless most queries are valid, have rows and get other forms.
    assertThat(tally.invalid).isBetween(QUERIES / 100L, QUERIES / 8L);
    assertThat(tally.withRows).isGreaterThan(QUERIES * 2 / 5);
    assertThat(tally.forms).isGreaterThan(QUERIES * 3L);
    assertThat(tally.reordered).isGreaterThan(QUERIES / 10);
  }

  @Test
  @EnabledIfSystemProperty(named = "dpsub.long", matches = "true")
  void everyRuleFiresOftenInAMillionQueries() throws Exception {
    int threads = Runtime.getRuntime().availableProcessors();
    Campaign thin =
        new Campaign(
            List.of(Shape.values()), true, "all", true, threads, Campaign.PERCENT_ODD, null);

    Tally tally = Fuzzer.run(thin, 1_000_000, 0);

    assertThat(tally.failures).isEmpty();
    assertThat(RULES)
        .allSatisfy(
            rule ->
                assertThat(tally.fired.get(rule))
                    .isGreaterThanOrEqualTo(rule.equals("aggregate-first") ? 100_000 : 10_000));
  }

  @Test
  void shrinkingKeepsOnlyWhatTheFailureNeeds() {
    Fragment from = FROM.of("@ JOIN @ ON @", FROM.of("a"), FROM.of("b"), CONDITION.of("a.k = b.k"));
    Fragment where =
        CONDITION.join(
            " AND ",
            List.of(
                CONDITION.of("a.k > @", Fragment.parameter(1)),
                CONDITION.of("b.k = @", Fragment.parameter(2)),
                CONDITION.of("b.j IS NULL")));

    Fragment smallest =
        QUERY
            .of("SELECT * FROM @ WHERE @", from, where)
            .shrink(query -> query.sql().matches(".* b .*b.k = \\?.*"));

    assertThat(smallest.sql()).isEqualTo("SELECT * FROM b WHERE b.k = ?");
    assertThat(smallest.parameters()).containsExactly(2);
  }
}
