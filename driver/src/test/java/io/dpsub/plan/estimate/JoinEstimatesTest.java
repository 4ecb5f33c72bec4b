package io.dpsub.plan.estimate;

import static io.dpsub.plan.estimate.Estimates.assertClose;
import static io.dpsub.plan.estimate.Estimates.assertRows;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.function.LongToDoubleFunction;
import org.junit.jupiter.api.Test;

class JoinEstimatesTest {
  private static final String TEAM_BATTING =
      "team t JOIN batting b ON b.year = t.year AND b.club = t.club";

  @Test
  void aJoinDividesByTheLargerDistinctCount() {
    assertRows("player p JOIN award a ON a.player = p.id", 10_000 * 1000 / 10_000.0);
  }

  @Test
  void commonValuesAreMatchedOneByOne() {
    String from = "award a JOIN award b ON a.kind = b.kind";
    assertClose(from, Estimates.rows(from, Assumptions.SERVER), 1e6 * (0.99 * 0.99 + 0.01 * 0.01));
  }

  @Test
  void aCompositeKeyCountsAsAWholeThoughTheServerMultiplies() {
    assertRows(TEAM_BATTING, 2000 * 100_000 / 2000.0);
    assertClose(
        "server", Estimates.rows(TEAM_BATTING, Assumptions.SERVER), 2000 * 100_000 / 100.0 / 100);
  }

  @Test
  void theServerKnowsAForeignKey() {
    String from = "team t JOIN contract c ON c.year = t.year AND c.club = t.club";
    assertRows(from, 40_000);
    assertClose(from, Estimates.rows(from, Assumptions.SERVER), 40_000);
  }

  @Test
  void aRedundantEqualityCountsOnce() {
    String chain = "player p, award a, player q WHERE a.player = p.id AND q.id = p.id";
    assertRows(chain, 1000);
    assertRows(chain + " AND q.id = a.player", 1000);
  }

  @Test
  void aConstantHoldsForItsWholeClass() {
    BlockEstimate block =
        Estimates.outermost("SELECT 1 FROM " + TEAM_BATTING + " WHERE t.year = 7");
    LongToDoubleFunction rows = block.sizes(Assumptions.LIKELY);
    assertClose("batting", rows.applyAsDouble(0b10), 100_000 / 100.0);
    assertClose("each row finds its team", rows.applyAsDouble(0b11), 100_000 / 100.0);
  }

  @Test
  void theWrittenOrderMakesNoDifference() {
    String where =
        " WHERE b.year = t.year AND b.club = t.club AND a.player = b.player AND p.id = a.player";
    assertRows(
        "team t, batting b, award a, player p" + where,
        Estimates.rows("player p, award a, batting b, team t" + where, Assumptions.LIKELY));
  }

  @Test
  void impliedEqualitiesLinkRelations() {
    assertThat(links("award a, player p, note n WHERE a.player = p.id AND n.player = p.id"))
        .contains(0b101L);
  }

  @Test
  void noLinkIsImpliedAcrossTypesThatTheServerKeepsApart() {
    assertThat(links("award a, tag t, note n WHERE a.code = t.code AND n.code = t.code")).isEmpty();
  }

  @Test
  void noLinkIsImpliedThatIsNearlyACrossJoin() {
    assertThat(links("batting a, team t, batting b WHERE a.year = t.year AND b.year = t.year"))
        .doesNotContain(0b101L);
  }

  @Test
  void directedJoinsFollowTheShareOfKeysWithAPartner() {
    double matched = 500.0 / 10_000;
    String awarded = "EXISTS (SELECT 1 FROM award a WHERE a.player = p.id)";
    assertRows("player p WHERE " + awarded, 10_000 * matched);
    assertRows("player p WHERE NOT " + awarded, 10_000 * (1 - matched));
    String left = "player p LEFT JOIN award a ON a.player = p.id";
    assertRows(left, 10_000 * (1 - matched) + 1000);
    assertRows(left + " WHERE a.player IS NULL", 10_000 * (1 - matched));
    assertRows("award a FULL JOIN player p ON a.player = p.id", 10_000);
  }

  @Test
  void aFilterInTheOnClauseThinsOnlyThePartners() {
    double matched = 500.0 / 10_000 * (1 - 0.99 * 0.99);
    assertRows(
        "player p LEFT JOIN award a ON a.player = p.id AND a.kind = 'rare'",
        10_000 * (1 - matched) + 10);
  }

  @Test
  void anAntiJoinIsNeverTakenAsEmpty() {
    assertRows(
        "award a WHERE NOT EXISTS (SELECT 1 FROM player p WHERE p.id = a.player)", 1000 * 0.1);
  }

  @Test
  void knownSizesCorrectTheirSupersets() {
    BlockEstimate block =
        Estimates.outermost(
            "SELECT 1 FROM award a, player p, player q WHERE a.player = p.id AND q.id = p.id");
    block.correct(Map.of(0b011L, 7000.0, 0b1000L, 1.0));
    LongToDoubleFunction rows = block.sizes(Assumptions.LIKELY);
    assertClose("known", rows.applyAsDouble(0b011), 7000);
    assertClose("superset, and doubted", rows.applyAsDouble(0b111), 1000 * 7 * 2);
    assertClose("other", rows.applyAsDouble(0b110), 10_000);
  }

  @Test
  void aTableThatWasOnlyLookedUpIsAsSmallAsItsJoinShowed() {
    String sql = "SELECT 1 FROM team t JOIN batting b ON b.year = t.year AND b.club = t.club";
    for (boolean filtered : List.of(true, false)) {
      BlockEstimate block = Estimates.outermost(sql + (filtered ? " WHERE b.year + 1 > 5" : ""));
      LongToDoubleFunction guessed = block.catalogSizes(Assumptions.LIKELY);
      block.correct(
          Map.of(0b01L, guessed.applyAsDouble(0b01), 0b11L, guessed.applyAsDouble(0b11) / 100));
      assertClose(
          sql,
          block.sizes(Assumptions.LIKELY).applyAsDouble(0b10),
          guessed.applyAsDouble(0b10) / (filtered ? 100 : 1));
    }
  }

  private static List<Long> links(String from) {
    return ImpliedLinks.of(Estimates.outermost("SELECT 1 FROM " + from));
  }
}
