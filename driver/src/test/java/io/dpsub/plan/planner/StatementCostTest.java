package io.dpsub.plan.planner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.dpsub.plan.estimate.LeagueCatalog;
import java.util.List;
import org.junit.jupiter.api.Test;

class StatementCostTest {
  private static final String SCAN = "SELECT player FROM note";
  private static final String SEASONS =
      " (SELECT b.player, b.runs, t.wins FROM batting b JOIN team t ON t.year = b.year AND t.club = b.club) ";

  @Test
  void groupingCostsALookupForEachRowAndAnInsertionForEachGroup() {
    assertClose(
        cost(SCAN + " GROUP BY player") - cost(SCAN), 50_000 * (0.04 + 0.1 + 0.025) + 5000 * 0.2);
    assertClose(cost("SELECT count(*) FROM note") - cost(SCAN), 50_000 * 0.04);
  }

  @Test
  void sortingIsCheaperUnderALimitAndFreeThroughAnIndex() {
    assertClose(cost(SCAN + " ORDER BY player") - cost(SCAN), 50_000 * log2(50_001) * 0.025);
    assertClose(cost(SCAN + " ORDER BY player LIMIT 7") - cost(SCAN), 50_000 * 3 * 0.025);
    assertThat(cost("SELECT born FROM player ORDER BY born LIMIT 7"))
        .isLessThan(cost("SELECT born FROM player") / 10);
  }

  @Test
  void aCorrelatedSubqueryIsPaidForEachRowThatReachesIt() {
    String count = "(SELECT count(*) FROM note n WHERE n.player = p.id)";
    double once = cost("SELECT count(*) FROM note n WHERE n.player = ?");
    assertClose(cost("SELECT " + count + " FROM player p"), 10_000 * once);
    assertClose(cost("SELECT " + count + " FROM player p ORDER BY p.id LIMIT 500"), 500 * once);
    assertClose(
        cost("SELECT 1 FROM player p WHERE p.hand = 'L' AND p.weight = " + count), 2000 * once);
  }

  @Test
  void anUncorrelatedSubqueryIsPaidOnce() {
    assertClose(
        cost("SELECT (SELECT count(*) FROM note) FROM player"),
        cost("SELECT count(*) FROM note") + cost("SELECT 1 FROM player"));
  }

  @Test
  void notInScansAListThatIsTooLongToHash() {
    String notIn = "SELECT 1 FROM player p WHERE p.id NOT IN ";
    assertThat(cost(notIn + "(SELECT player FROM batting)")).isLessThan(1e5);
    assertThat(cost(notIn + "(SELECT b.player FROM batting b JOIN note n ON n.player = b.player)"))
        .isGreaterThan(1e8);
  }

  @Test
  void aMaterializedCteIsPaidOnceAndAnInlinedOneByEachReader() {
    String totals =
        " (SELECT runs, count(*) AS n FROM batting GROUP BY runs) SELECT 1 FROM c x, c y, c z WHERE x.n = y.n AND y.n = z.n";
    double once = cost("SELECT runs, count(*) FROM batting GROUP BY runs");
    assertClose(hashed("WITH c AS MATERIALIZED" + totals), once);
    assertClose(hashed("WITH c AS" + totals), once);
    assertClose(hashed("WITH c AS NOT MATERIALIZED" + totals), 3 * once);
  }

  @Test
  void filtersAndIndexesStopAtAMaterializedCte() {
    for (String body : List.of(SEASONS, " (SELECT player FROM batting) ")) {
      String query = body + "SELECT 1 FROM c WHERE player = 7";
      assertThat(cost("WITH c AS MATERIALIZED" + query))
          .isGreaterThan(50 * cost("WITH c AS" + query));
    }
  }

  @Test
  void eachReadersFiltersAndLookupsReachIntoAnInlinedCte() {
    for (String readers :
        List.of(
            "c x, c y WHERE x.player = 7 AND y.player = 8 AND x.runs = y.runs",
            "player p, c x, c y WHERE p.born = '1900-01-05' AND x.player = p.id AND y.player = p.id")) {
      String query = SEASONS + "SELECT 1 FROM " + readers;
      assertThat(cost("WITH c AS" + query))
          .as(readers)
          .isGreaterThan(20 * cost("WITH c AS NOT MATERIALIZED" + query));
    }
  }

  @Test
  void aReaderPaysNothingForTheArmsThatItRulesOut() {
    String query =
        "WITH c AS NOT MATERIALIZED (SELECT 'n' AS arm, count(*) AS n FROM note UNION ALL SELECT 'b', count(*) FROM batting)"
            + " SELECT 1 FROM c x, c y WHERE x.arm = 'n' AND y.arm = 'b' AND x.n < y.n";
    assertClose(
        hashed(query), cost("SELECT count(*) FROM note") + cost("SELECT count(*) FROM batting"));
  }

  @Test
  void aDoublingChainOfInlinedCtesIsPricedWithoutExpandingIt() {
    StringBuilder sql = new StringBuilder("WITH c0 AS NOT MATERIALIZED (SELECT id FROM player)");
    for (int i = 1; i <= 40; i++) {
      sql.append(
          ", c%d AS NOT MATERIALIZED (SELECT a.id FROM c%d a JOIN c%d b ON a.id = b.id)"
              .formatted(i, i - 1, i - 1));
    }
    assertThat(cost(sql + " SELECT 1 FROM c40")).isFinite().isGreaterThan(Math.pow(2, 40));
  }

  private static double cost(String sql) {
    return new JoinPlanner(LeagueCatalog.blocks(sql), PlanInputs.DEFAULT).best().cost();
  }

  /** Without the risk that a nested loop runs a reader's copy again for each row. */
  private static double hashed(String sql) {
    JoinPlanner planner = new JoinPlanner(LeagueCatalog.blocks(sql), PlanInputs.DEFAULT);
    return planner.replay(planner.best().orders(), false).orElseThrow().cost();
  }

  private static double log2(double value) {
    return Math.log(value) / Math.log(2);
  }

  private static void assertClose(double actual, double expected) {
    assertThat(actual).isCloseTo(expected, withinPercentage(5));
  }
}
