package io.dpsub.cli.ab;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.cli.report.Speedup;
import io.dpsub.workbench.ab.Run;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RunTimesTest {
  @Test
  void theSpeedupIsARatioOfMediansThatAnOutlierDoesNotMove() {
    assertThat(sample(2, 2, 50).speedupOver(sample(9, 10, 11)).ratio()).isEqualTo(5);
  }

  @Test
  void theIntervalHoldsTheTrueRatioAtLeastNineteenTimesInTwenty() {
    Random random = new Random(1);
    for (int[] sizes : new int[][] {{2, 10}, {5, 5}, {30, 30}}) {
      int held = 0;
      for (int i = 0; i < 500; i++) {
        Speedup speedup = noisy(10, sizes[1], random).speedupOver(noisy(30, sizes[0], random));
        held += speedup.low() <= 3 && 3 <= speedup.high() ? 1 : 0;
      }
      assertThat(held / 500.0).isBetween(0.93, 0.998);
    }
  }

  @Test
  void slowerIsOverAFifthAndTwoMilliseconds() {
    assertThat(sample(14).slowerThan(sample(10))).isFalse();
    assertThat(sample(14.1).slowerThan(sample(10))).isTrue();
    assertThat(sample(2).slowerThan(sample(0.5))).isFalse();
  }

  @Test
  void fasterMustStandOutFromTheNoise() {
    assertThat(sample(7, 7.1, 6.9).fasterThan(sample(10, 10.1, 9.9))).isTrue();
    assertThat(sample(7, 12, 4).fasterThan(sample(10, 15, 6))).isFalse();
    assertThat(sample(9, 9, 9).fasterThan(sample(10, 10, 10))).isFalse();
  }

  @Test
  void aCappedSideGivesABoundAndIsNotRunAgain() {
    RunTimes capped = new RunTimes();
    capped.add(new Run(1000, true, false));

    assertThat(sample(10, 10).speedupOver(capped)).isEqualTo(new Speedup(100, null, null));
    assertThat(Repeats.needed(capped, capped, sample(10, 10), 0)).isFalse();
  }

  @Test
  void aSlowSideIsRepeatedOnlyWhileTheResultIsInDoubt() {
    RunTimes slow = sample(3000, 3300);
    RunTimes quick = sample(10, 14);

    assertThat(Repeats.needed(slow, slow, quick, 0)).isFalse();
    assertThat(Repeats.needed(quick, slow, quick, 0)).isTrue();
    assertThat(Repeats.needed(slow, slow, sample(2000, 2900), 0)).isTrue();
    assertThat(Repeats.needed(slow, slow, quick, 3)).isTrue();
    assertThat(Repeats.needed(quick, slow, quick, 2)).isFalse();
  }

  private static RunTimes noisy(double median, int runs, Random random) {
    return sample(
        random.doubles(runs).map(x -> median * Math.exp(0.1 * random.nextGaussian())).toArray());
  }

  private static RunTimes sample(double... millis) {
    RunTimes sample = new RunTimes();
    Arrays.stream(millis).forEach(each -> sample.add(new Run(each, false, true)));
    return sample;
  }
}
