package io.dpsub.plan.estimate;

import static io.dpsub.plan.estimate.Estimates.assertClose;
import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.plan.selectivity.LikePattern;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FilterEstimatesTest {
  @Test
  void equalityUsesCommonValuesAndSpreadsTheRest() {
    assertKeeps("hand = 'R'", 0.6);
    assertKeeps("'L' = hand", 0.2);
    assertKeeps("hand = 'B'", (1 - 0.1 - 0.6 - 0.2) / (3 - 2));
    assertKeeps("hand <> 'R'", 1 - 0.1 - 0.6);
    assertKeeps("weight = 180", (1 - 0.2) / 100);
    assertKeeps("id = 5", 1.0 / 10_000);
  }

  @Test
  void rangesInterpolateInTheHistogram() {
    assertKeeps("weight < 175", 0.8 * 1.5 / 4);
    assertKeeps("175 < weight", 0.8 * 2.5 / 4);
    assertKeeps("born < DATE '1900-01-06'", 0.5 / 2);
    assertKeeps("name < 'Bz'", 2.5 / 4);
  }

  @Test
  void boundsOnOneColumnAreNotIndependent() {
    assertKeeps("weight BETWEEN 150 AND 200", 0.8 / 4);
    assertKeeps("weight > 150 AND weight > 125 AND weight < 200", 0.8 / 4);
  }

  @Test
  void aRangePastTheHistogramIsNotEmpty() {
    assertKeeps("weight > 500", 0.8 * 0.01 / 4);
  }

  @Test
  void listsAddUpAndCountEachValueOnce() {
    assertKeeps("hand IN ('R', 'L', 'R')", 0.6 + 0.2);
    assertKeeps("hand NOT IN ('R', 'L')", 1 - 0.1 - 0.8);
    String many =
        IntStream.range(0, 500).mapToObj(String::valueOf).collect(Collectors.joining(","));
    assertKeeps("id IN (" + many + ")", 500.0 / 10_000);
  }

  @Test
  void patternsAreTestedOnCommonValuesAndBounds() {
    assertKeeps("name LIKE 'B%'", 2.0 / 5);
    assertKeeps("name ILIKE '%A%'", 2.0 / 5);
    assertKeeps("name LIKE 'Cy'", 1.0 / 1000);
    assertKeeps("name LIKE '%xyz%'", 0.3 * 0.3 * 0.3);
  }

  @Test
  void likeKnowsWildcardsAndEscapes() {
    assertThat(new LikePattern("a%b_", false).matches("axbybz")).isTrue();
    assertThat(new LikePattern("a%b_", false).matches("axb")).isFalse();
    assertThat(new LikePattern("10\\%", false).matches("10%")).isTrue();
    assertThat(new LikePattern("10\\%", false).matches("100")).isFalse();
    assertThat(new LikePattern("a\\", false).matches("ab")).isFalse();
    assertThat(new LikePattern("%%", false).matches("")).isTrue();
  }

  @Test
  void nullsAndConnectives() {
    assertKeeps("weight IS NULL", 0.2);
    assertKeeps("weight IS NOT NULL", 0.8);
    assertKeeps("hand = 'R' OR weight IS NULL", 1 - 0.4 * 0.8);
    assertKeeps("NOT (hand = 'R' AND weight IS NULL)", 1 - 0.6 * 0.2);
  }

  @Test
  void boundValuesCountLikeLiterals() {
    assertKeeps("hand = ?", 0.2, "L");
    assertKeeps("active = ?", 0.1, true);
    assertKeeps("weight < ?", 0.8 * 1.5 / 4, new BigDecimal("175.00"));
    assertKeeps("born < ?", 0.25, LocalDate.of(1900, 1, 6));
    assertKeeps("hand = ANY (?)", 0.8, (Object) new String[] {"R", "L"});
    assertKeeps("id = ANY (?)", 3.0 / 10_000, (Object) new int[] {1, 2, 3});
    assertKeeps("hand = ANY (?)", 0.8, "{\"R\",L}");
  }

  @Test
  void unknownValuesGetTheAverage() {
    assertKeeps("hand = ?", 0.9 / 3);
    assertKeeps("hand = ?", 0.9 / 3, new Object());
    assertKeeps("weight < ?", 1.0 / 3, "not a number");
  }

  @Test
  void eachFurtherFilterCountsForLess() {
    String from = "player WHERE hand = 'L' AND active = 't'";
    assertClose(from, Estimates.rows(from, Assumptions.SERVER), 10_000 * 0.1 * 0.2);
    Estimates.assertRows(from, 10_000 * 0.1 * Math.pow(0.2, 0.8));
  }

  @Test
  void extendedStatisticsBoundEqualities() {
    Estimates.assertRows("contract WHERE city = 1 AND zip = 2", 40_000.0 / 50);
  }

  @Test
  void sizeClassesDifferOnlyForVeryDifferentValues() {
    SizeClassifier classifier =
        SizeClassifier.of(
            LeagueCatalog.blocks(
                "SELECT 1 FROM award a JOIN player p ON p.id = a.player WHERE kind = ? AND hand = ?"));
    long usual = classifier.sizeClass(List.of("gold", "R"));
    assertThat(classifier.sizeClass(List.of("gold", "L"))).isEqualTo(usual);
    assertThat(classifier.sizeClass(List.of("rare", "R"))).isNotEqualTo(usual);
  }

  private static void assertKeeps(String filter, double fraction, Object... parameters) {
    BlockEstimate block = Estimates.outermost("SELECT 1 FROM player WHERE " + filter, parameters);
    assertClose(filter, block.sizes(Assumptions.SERVER).applyAsDouble(1), 10_000 * fraction);
  }
}
