package io.dpsub.advisor.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.advisor.history.Assignment.Purpose;
import io.dpsub.advisor.store.Use;
import io.dpsub.evaluate.Findings;
import io.dpsub.evaluate.Findings.Ending;
import io.dpsub.evaluate.Standing;
import io.dpsub.evaluate.Tried;
import io.dpsub.rewrite.Recipe;
import io.dpsub.sql.text.Reason;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StatementHistoryTest extends HistoryFixture {
  @Test
  void theFirstRunEarnsTwiceItsTimeAndIsNotSeenAgain() {
    assertThat(run(PLAIN, 100))
        .returns(200 * MS, Assignment::creditNanos)
        .returns(false, Assignment::seenAgain);
    assertThat(run(PLAIN, 100))
        .returns(300 * MS, Assignment::creditNanos)
        .returns(true, Assignment::seenAgain);
  }

  @Test
  void aSearchThatNeverEndsGetsUnderFourPercentOfAThousandRuns() {
    long spent = 0;
    for (int i = 0; i < 1000; i++) {
      Assignment due = run(PLAIN, 10);
      if (due != null) {
        // Each job overdraws.
        long nanos = due.creditNanos() + 5 * MS;
        history.measured(
            due,
            new Findings(due.standing(), null, List.of(), nanos, 10 * MS, Ending.OUT_OF_CREDIT));
        spent += nanos;
      }
    }
    assertThat(spent).isBetween(250 * MS, 400 * MS);
  }

  @Test
  void aSettledStatementIsNotMeasuredAgainOnTheSameValues() {
    learnWinner();

    assertThat(IntStream.range(0, 200).mapToObj(i -> run(PLAIN, 5))).containsOnlyNulls();
    assertThat(serving(PLAIN)).isEqualTo(FAST);
    assertThat(serving(new Use(2, false, false))).isEqualTo(Recipe.NATIVE);
  }

  @Test
  void aFarDearerValueIsCheckedAtOnceAndOthersNowAndThen() {
    learnWinner();
    values = 1;
    assertThat(run(PLAIN, 6)).isNull();

    Assignment dear = run(PLAIN, 60);
    assertThat(dear.purpose()).isEqualTo(Purpose.RECHECK);
    finds(dear, new Standing(FAST, 60 * MS, 150 * MS, true, true));

    values = 2;
    assertThat(run(PLAIN, 70)).isNull();
    assertThat(run(12, 5).purpose()).isEqualTo(Purpose.RECHECK);
  }

  @Test
  void theGuardFollowsTheOriginalsSlowestTime() {
    run(PLAIN, 400);
    learnWinner();

    assertThat(history.winner(PLAIN, false).guardNanos()).isEqualTo((3 * 400 + 50) * MS);
  }

  @Test
  void pastItsGuardAWinnerWaitsForTheEvaluator() {
    learnWinner();
    history.passedGuard(PLAIN);

    Assignment recheck = run(30, 100);
    assertThat(serving(PLAIN)).isEqualTo(Recipe.NATIVE);
    assertThat(recheck.purpose()).isEqualTo(Purpose.RECHECK);

    history.measured(
        recheck, new Findings(recheck.standing(), null, List.of(), 0, 0, Ending.INTERRUPTED));
    assertThat(serving(PLAIN)).isEqualTo(Recipe.NATIVE);
    finds(recheck, recheck.standing());
    assertThat(serving(PLAIN)).isEqualTo(FAST);
  }

  @Test
  void aWinnerThatLosesItsRecheckLeavesTheSearchOpen() {
    learnWinner();
    history.passedGuard(PLAIN);
    finds(run(PLAIN, 100), Standing.ofOriginal(100 * MS, true));

    assertThat(serving(PLAIN)).isEqualTo(Recipe.NATIVE);
    assertThat(run(PLAIN, 100).purpose()).isEqualTo(Purpose.SEARCH);
  }

  @Test
  void aWinnerThatIsSlowerInTheApplicationLosesItsPlace() {
    learnWinner();
    run(5, 130);
    assertThat(serving(PLAIN)).isEqualTo(Recipe.NATIVE);

    Assignment next = run(PLAIN, 100);
    assertThat(serving(PLAIN)).isEqualTo(Recipe.NATIVE);
    assertThat(next.search().tried()).containsExactly(new Tried(FAST, Tried.Result.OUT, 0));
  }

  @Test
  void itKeepsItsPlaceIfTheOriginalHasSlowedAsMuch() {
    learnWinner();
    run(5, 130);
    run(PLAIN, 2000);

    assertThat(serving(PLAIN)).isEqualTo(FAST);
  }

  @Test
  void driftReopensTheSearch() {
    finds(run(PLAIN, 100), Standing.ofOriginal(100 * MS, true));
    assertThat(run(10, 100)).isNull();
    assertThat(run(4, 300)).isNull();

    assertThat(run(PLAIN, 300).purpose()).isEqualTo(Purpose.SEARCH);
  }

  @Test
  void changedTablesReopenItWhileTheWinnerServesOn() {
    history.noticeTables(7, 1);
    learnWinner();
    history.noticeTables(7, 2);
    assertThat(run(PLAIN, 5)).isNull();

    history.noticeTables(8, 3);
    Assignment recheck = run(PLAIN, 5);
    assertThat(serving(PLAIN)).isEqualTo(FAST);
    finds(recheck, recheck.standing());
    assertThat(run(PLAIN, 5).purpose()).isEqualTo(Purpose.SEARCH);
  }

  @Test
  void aPreparedUseBorrowsThePlainWinnerUntilItIsMeasured() {
    learnWinner();
    Use prepared = new Use(1, true, false);
    assertThat(serving(prepared)).isEqualTo(FAST);

    Assignment recheck = run(prepared, 5);
    assertThat(recheck.purpose()).isEqualTo(Purpose.RECHECK);
    finds(recheck, Standing.ofOriginal(2 * MS, true));
    assertThat(serving(prepared)).isEqualTo(Recipe.NATIVE);
    assertThat(serving(PLAIN)).isEqualTo(FAST);
  }

  @Test
  void aRecipeThatDiffersIsOutInEveryUse() {
    learnWinner();
    Assignment other = run(new Use(2, false, false), 100);
    assertThat(other.known()).containsExactly(FAST);
    history.measured(
        other,
        new Findings(
            other.standing(),
            null,
            List.of(new Findings.Difference(FAST, "")),
            0,
            0,
            Ending.NOTHING_LEFT));

    clock.addAndGet(Duration.ofDays(9).toNanos());
    assertThat(serving(PLAIN)).isEqualTo(Recipe.NATIVE);
    assertThat(run(PLAIN, 100).rejected()).contains(FAST);
  }

  @Test
  void anErrorFromARowRetiresARecipe() {
    learnWinner();
    history.raised(FAST, "22012", 1);

    clock.addAndGet(Duration.ofDays(9).toNanos());
    assertThat(serving(PLAIN)).isEqualTo(Recipe.NATIVE);
  }

  @Test
  void anotherErrorPausesItOnlyIfItOutlastsANewReading() {
    learnWinner();
    history.raised(FAST, "42703", 1);
    history.raised(FAST, "42703", 1);
    history.succeeded(FAST);
    history.raised(FAST, "42703", 2);
    assertThat(serving(PLAIN)).isEqualTo(FAST);

    history.raised(FAST, "42703", 3);
    assertThat(history.whyOriginal(PLAIN)).isEqualTo(Reason.RETIRED_AFTER_ERROR);
    clock.addAndGet(Duration.ofMinutes(10).toNanos());
    assertThat(serving(PLAIN)).isEqualTo(FAST);
  }

  @Test
  void aRareTieIsForgivenAndARecurringOneIsNot() {
    learnWinner();
    history.failedRowCheck(FAST);
    IntStream.range(0, 20).forEach(i -> history.succeeded(FAST));
    history.failedRowCheck(FAST);
    assertThat(serving(PLAIN)).isEqualTo(FAST);

    history.failedRowCheck(FAST);
    assertThat(serving(PLAIN)).isEqualTo(Recipe.NATIVE);
    assertThat(history.whyOriginal(PLAIN)).isEqualTo(Reason.FAILED_ROW_CHECK);
  }

  @Test
  void aRescueIsOnlyForAUseWithNoVerdict() {
    assertThat(history.rescueAfterNanos()).isZero();
    assertThat(history.assignRescue(PLAIN, 60 * MS, 0)).isNotNull();

    finds(run(PLAIN, 100), Standing.ofOriginal(100 * MS, true));
    assertThat(history.rescueAfterNanos()).isEqualTo(200 * MS);
    assertThat(history.assignRescue(PLAIN, 60 * MS, 0)).isNull();
  }

  @Test
  void callersStopReadingNewTextsOnceThatCostsMoreThanTheWinnerSaves() {
    learnWinner();
    long spent = 0;
    while (history.readingAllowanceNanos() > 0) {
      history.wasRead(3 * MS, true);
      spent += 3 * MS;
    }
    assertThat(spent).isBetween(90 * MS, 95 * MS);

    run(PLAIN, 5);
    assertThat(history.readingAllowanceNanos()).isPositive();
  }

  @Test
  void shortRunsAreReadOnlyOnceTheyRecurAndLaterOnlyNowAndThen() {
    ObservedRun run = new ObservedRun(Recipe.NATIVE, 2 * MS, true, 1, false);
    List<Boolean> read = Stream.generate(() -> history.earn(run)).limit(1000).toList();

    assertThat(read).startsWith(false, false, true);
    assertThat(Collections.frequency(read, true)).isBetween(30, 40);
  }
}
