package io.dpsub.plan.estimate;

import static io.dpsub.plan.estimate.Estimates.assertClose;
import static io.dpsub.plan.estimate.Estimates.assertRows;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConstantArmsTest {
  private static final String OPTIONAL = "SELECT 1 FROM player WHERE (? IS NULL OR id = ?)";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "id = 50 OR 50 = -1|1",
        "id = -1 OR -1 = -1|10000",
        "hand = 'L' OR 'L' = 'ALL'|2000",
        "hand = 'L' OR 'L' IN ('', 'ALL')|2000",
        "hand = 'ALL' OR 'ALL' IN ('', 'ALL')|10000",
        "hand = 'L' OR 1.0 <> 1|2000",
        "hand = 'L' OR 9 > 10|2000",
        "hand = 'L' OR '2020-1-9' > '2020-01-10'|2000",
        "hand = 'L' OR NULL = 1|2000",
        "hand = 'L' OR NOT (NULL = 1)|2000",
        "NULL IS NULL OR hand = 'L'|10000",
        "(1 = 0 AND hand = 'R') OR (1 = 1 AND hand = 'L')|2000",
        "NOT (1 = 1 AND hand <> 'L')|2000",
        "1 = 0 AND hand = 'R' OR 2 = 0|1"
      })
  void whatIsLeftOfAFilterIsEstimated(String filter, double rows) {
    assertRows("player WHERE (" + filter + ")", rows);
  }

  @Test
  void aBoundNullSwitchesAFilterOffAndAMissingValueDecidesNothing() {
    assertClose("in use", rows(OPTIONAL, 7, 7), 1);
    assertClose("not in use", rows(OPTIONAL, null, null), 10_000);
    assertClose("unknown", rows(OPTIONAL), 10_000 * (1 - 0.995 * 0.9999));
    assertClose("a flag", rows("SELECT 1 FROM player WHERE ? = true OR id = 3", true), 10_000);
  }

  @Test
  void theArmThatIsLeftSearchesAnIndex() {
    assertThat(Estimates.outermost(OPTIONAL, 7, 7).bindings(0).isListed("id")).isTrue();
    assertThat(Estimates.outermost(OPTIONAL, null, null).bindings(0).filterCount()).isZero();
  }

  @Test
  void theArmThatIsLeftJoinsOrFiltersItsOwnTables() {
    String join = "player p, award a WHERE (a.player = p.id OR 1 = 0)";
    assertRows(join, 1000);
    assertThat(Estimates.outermost("SELECT 1 FROM " + join).conditions().equalities()).hasSize(1);
    BlockEstimate either =
        Estimates.outermost(
            "SELECT 1 FROM player p JOIN award a ON a.player = p.id WHERE (? = 'p' AND p.hand = 'L') OR (? = 'a' AND a.kind = 'rare')",
            "a",
            "a");
    assertClose("award", either.sizes(Assumptions.LIKELY).applyAsDouble(0b10), 10);
    assertClose("player", either.sizes(Assumptions.LIKELY).applyAsDouble(0b01), 10_000);
  }

  @Test
  void anArmIsFoldedBeforeItIsPushedInside() {
    String sql =
        "SELECT 1 FROM (SELECT p.hand FROM player p JOIN award a ON a.player = p.id) d WHERE hand = 'L' OR 1 = 0";
    assertClose(
        "inside", Estimates.blocks(sql).get(0).sizes(Assumptions.LIKELY).applyAsDouble(1), 2000);
  }

  @Test
  void aFilterInUseHasAnotherSizeClassThanOneThatIsNot() {
    SizeClassifier bound = SizeClassifier.of(LeagueCatalog.blocks(OPTIONAL));
    long used = bound.sizeClass(List.of(7, 7));
    long unused = bound.sizeClass(Arrays.asList(null, null));
    assertThat(used).isEqualTo(bound.sizeClass(List.of(8, 8))).isNotEqualTo(unused);
    assertThat(SizeClassifier.sameButForArms(used, unused)).isTrue();
    assertThat(sizeClass("id = 50 OR 50 = -1")).isNotEqualTo(sizeClass("id = -1 OR -1 = -1"));
  }

  private static long sizeClass(String filter) {
    return SizeClassifier.of(LeagueCatalog.blocks("SELECT 1 FROM player WHERE " + filter))
        .sizeClass(List.of());
  }

  private static double rows(String sql, Object... parameters) {
    return Estimates.outermost(sql, parameters).joinedRows();
  }
}
