package io.dpsub.plan.estimate;

import static io.dpsub.plan.estimate.Estimates.assertClose;
import static io.dpsub.plan.estimate.Estimates.assertRows;

import org.junit.jupiter.api.Test;

class NestedEstimatesTest {
  private static final String AWARDED =
      "SELECT p.id, p.hand FROM player p JOIN award a ON a.player = p.id";

  @Test
  void aDerivedTableHasTheRowsOfItsInside() {
    assertRows("(" + AWARDED + ") d", 1000);
    assertRows("(" + AWARDED + " ORDER BY 1, 2 LIMIT 20) d", 20);
    assertRows("(VALUES (1), (2), (3)) v (x)", 3);
    assertRows(
        "(SELECT id AS x FROM player WHERE hand = 'L') d (y) WHERE y < 5000",
        10_000 * 0.2 * Math.pow(0.5, 0.8));
  }

  @Test
  void groupsAreCountedByTheirKeysAndAreUnique() {
    String totals = "(SELECT player, count(*) FROM batting GROUP BY player) g";
    assertRows(totals, 10_000);
    assertRows(totals + " JOIN award a ON a.player = g.player", 1000);
    assertRows("(SELECT count(*) FROM batting) g", 1);
  }

  @Test
  void setOperationsCombineTheirArms() {
    assertRows("(SELECT id FROM player UNION ALL SELECT player FROM award) u", 11_000);
    assertRows("(SELECT id FROM player INTERSECT SELECT player FROM award) u", 1000);
    assertRows("(SELECT id FROM player EXCEPT SELECT player FROM award) u", 10_000);
  }

  @Test
  void aConstantColumnTellsTheArmsOfAUnionApart() {
    assertRows(
        "(SELECT 'p' AS arm FROM player UNION ALL SELECT 'a' FROM award) u WHERE arm = 'a'", 1000);
  }

  @Test
  void anOuterFilterIsPushedInsideAndCountsOnce() {
    String from = "(" + AWARDED + ") d WHERE d.hand = 'L'";
    assertClose("inside", firstRelation("SELECT 1 FROM " + from), 10_000 * 0.2);
    assertRows(from, 1000 * 0.2);
  }

  @Test
  void nothingIsPushedBelowALimitOrIntoASharedQuery() {
    assertClose(
        "limit",
        firstRelation("SELECT 1 FROM (" + AWARDED + " ORDER BY 1, 2 LIMIT 9) d WHERE hand = 'L'"),
        10_000);
    assertClose(
        "shared",
        firstRelation(
            "WITH c AS (" + AWARDED + ") SELECT 1 FROM c, c d WHERE c.id = d.id AND c.hand = 'L'"),
        10_000);
  }

  @Test
  void aCorrelatedColumnIsOneUnknownValue() {
    assertClose(
        "for each run",
        firstRelation(
            "SELECT (SELECT count(*) FROM batting b WHERE b.player = p.id) FROM player p"),
        100_000 / 10_000.0);
  }

  @Test
  void eachQueryOfADoublingChainIsEstimatedOnce() {
    StringBuilder sql = new StringBuilder("WITH c0 AS (SELECT id FROM player)");
    for (int i = 1; i <= 40; i++) {
      sql.append(
          ", c%d AS (SELECT a.id FROM c%d a JOIN c%d b ON a.id = b.id)".formatted(i, i - 1, i - 1));
    }
    BlockEstimate last = Estimates.outermost(sql + " SELECT 1 FROM c40");
    assertClose("2^40 references", last.sizes(Assumptions.LIKELY).applyAsDouble(1), 10_000);
  }

  private static double firstRelation(String sql) {
    return Estimates.blocks(sql).get(0).sizes(Assumptions.LIKELY).applyAsDouble(1);
  }
}
