package io.dpsub.advisor.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.advisor.history.Assignment.Purpose;
import io.dpsub.advisor.store.Use;
import io.dpsub.evaluate.Findings;
import io.dpsub.evaluate.Findings.Ending;
import io.dpsub.evaluate.SearchState;
import io.dpsub.evaluate.Standing;
import io.dpsub.evaluate.Tried;
import io.dpsub.optimizer.Traits;
import io.dpsub.rewrite.Recipe;
import io.dpsub.rewrite.Setting;
import io.dpsub.rewrite.Step;
import io.dpsub.sql.text.Reason;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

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
  void onlyTheFirstStallIsForgiven() {
    interruptAfter(run(PLAIN, 10), 400);
    Assignment next = run(PLAIN, 10);
    assertThat(next.creditNanos()).isEqualTo(10 * MS);

    interruptAfter(next, 400);
    assertThat(IntStream.range(0, 1000).mapToObj(i -> run(PLAIN, 10))).containsOnlyNulls();
  }

  @Test
  void aDebtOfMoreThanAStallIsPaidBack() {
    interruptAfter(run(PLAIN, 100), 2500);

    assertThat(run(3, 100)).isNull();
    assertThat(run(PLAIN, 100).creditNanos()).isEqualTo(100 * MS);
  }

  private void interruptAfter(Assignment job, long millis) {
    history.measured(
        job, new Findings(job.standing(), null, List.of(), millis * MS, 0, Ending.INTERRUPTED));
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

    Assignment dear = run(PLAIN, 20);
    assertThat(dear.purpose()).isEqualTo(Purpose.RECHECK);
    finds(dear, new Standing(FAST, 20 * MS, 150 * MS, true, true));

    values = 2;
    assertThat(run(PLAIN, 25)).isNull();
    assertThat(run(12, 5).purpose()).isEqualTo(Purpose.RECHECK);
  }

  @Test
  void theGuardFollowsTheOriginalsSlowestTime() {
    run(PLAIN, 400);
    learnWinner();

    assertThat(winner(PLAIN).guardNanos()).isEqualTo((3 * 400 + 50) * MS);
  }

  @Test
  void pastItsGuardAWinnerWaitsForTheEvaluator() {
    learnWinner();
    history.holdBack(PLAIN, false);

    Assignment recheck = run(3, 100);
    assertThat(serving(PLAIN)).isEqualTo(Recipe.NATIVE);
    assertThat(recheck.purpose()).isEqualTo(Purpose.RECHECK);

    interruptAfter(recheck, 0);
    assertThat(serving(PLAIN)).isEqualTo(Recipe.NATIVE);
    finds(recheck, recheck.standing());
    assertThat(serving(PLAIN)).isEqualTo(FAST);
  }

  @Test
  void aRecheckThatMeetsOtherRowsIsNotRepeatedAtEveryCall() {
    learnWinner();
    values = 1;
    Assignment recheck = run(PLAIN, 20);

    history.measured(
        recheck, new Findings(recheck.standing(), null, List.of(), 0, 0, Ending.DISCARDED));

    assertThat(run(PLAIN, 20)).isNull();
    assertThat(serving(PLAIN)).isEqualTo(FAST);
  }

  @Test
  void aWinnerThatLosesItsRecheckLeavesTheSearchOpen() {
    learnWinner();
    history.holdBack(PLAIN, false);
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

  /** The server plans for the values given while a prepared statement warms up, and then stops. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aUseThatTurnsSlowOnAGenericPlanIsSearchedAgain(boolean hasWinner) {
    finds(
        run(PLAIN, 500),
        hasWinner
            ? new Standing(FAST, 20 * MS, 500 * MS, true, true)
            : Standing.ofOriginal(20 * MS, true));
    warmingUp = true;
    assertThat(run(5, 20)).isNull();
    warmingUp = false;
    assertThat(run(4, 200)).isNull();

    assertThat(run(PLAIN, 200)).isNotNull();
    assertThat(history.progress(PLAIN).settled()).isFalse();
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
  void aDifferenceBarsEveryRecipeThatSharesARuleInEveryUse() {
    Recipe sibling = FAST.withSteps(List.of(new Step("wrong", 0), new Step("other", 0)));
    Use unrelated = new Use(3, false, false);
    finds(run(PLAIN, 100), new Standing(sibling, 5 * MS, 100 * MS, true, true));
    finds(run(unrelated, 100), new Standing(FAST, 5 * MS, 100 * MS, true, true));

    differs(
        run(new Use(2, false, false), 100),
        Recipe.NATIVE.withSteps(List.of(new Step("wrong", 1))),
        true);
    clock.addAndGet(Duration.ofDays(9).toNanos());

    assertThat(whyOriginal()).isEqualTo(Reason.DIFFERENT_ANSWER);
    assertThat(history.whyBarred(sibling)).isEqualTo(Reason.DIFFERENT_ANSWER);
    assertThat(run(PLAIN, 100).barred().covers(sibling)).isTrue();
    assertThat(serving(unrelated)).isEqualTo(FAST);
  }

  @ParameterizedTest
  @CsvSource({"true, DIFFERENT_ANSWER", "false, DEPENDS_ON_TIES"})
  void aDifferenceWithoutARuleOrAmongTiesLeavesTheStatementAlone(
      boolean determined, Reason reason) {
    learnWinner();
    Recipe loser =
        determined
            ? Recipe.NATIVE.with(Setting.NO_JIT)
            : FAST.withSteps(List.of(new Step("rule", 0)));

    differs(run(new Use(2, false, false), 100), loser, determined);

    assertThat(whyOriginal()).isEqualTo(reason);
    assertThat(run(PLAIN, 100)).isNull();
    assertThat(history.assignRescue(new Use(3, false, false), 5000 * MS, 0)).isNull();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void afterAnEmptyAnswerOnlyADeterminedQueryIsServedUntilACallHasRows(boolean writes) {
    traits = new Traits(writes, true, true, false, false, null);
    rows = 0;
    finds(run(PLAIN, 100), new Standing(FAST, 5 * MS, 100 * MS, true, false));
    assertThat(comparisonsIn(10, writes ? 100 : 5)).isEqualTo(writes ? 0 : 3);
    assertThat(serving(PLAIN)).isEqualTo(writes ? Recipe.NATIVE : FAST);

    rows = 3;
    Assignment comparison = run(PLAIN, writes ? 100 : 5);
    assertThat(comparison.purpose()).isEqualTo(Purpose.RECHECK);
    finds(comparison, new Standing(FAST, 5 * MS, 100 * MS, true, true));
    assertThat(serving(PLAIN)).isEqualTo(FAST);
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 1})
  void aWinnerThatFindsNoRowsOrACountOfZeroIsComparedEverMoreSeldom(long found) {
    rows = found;
    finds(run(PLAIN, 100), new Standing(FAST, 5 * MS, 100 * MS, true, false));

    assertThat(comparisonsIn(1000, 5)).isBetween(8, 11);
  }

  /** Each of them says nothing. */
  private int comparisonsIn(int runs, long millis) {
    int comparisons = 0;
    for (int i = 0; i < runs; i++) {
      Assignment due = run(PLAIN, millis);
      if (due != null) {
        finds(due, new Standing(FAST, 5 * MS, 100 * MS, true, false));
        comparisons++;
      }
    }
    return comparisons;
  }

  @Test
  void anotherShapeOfTheFormVoidsItsComparison() {
    traits = new Traits(true, true, true, false, false, null);
    learnWinner();
    assertThat(winner(PLAIN).verdict())
        .matches(verdict -> verdict.form().hasShape("shape") && !verdict.form().hasShape("other"));

    history.formChanged(PLAIN, false);

    assertThat(whyOriginal()).isEqualTo(Reason.ANSWER_NOT_COMPARED);
    assertThat(run(PLAIN, 100).purpose()).isEqualTo(Purpose.RECHECK);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aJobDoesNotCarryAComparisonOverToAnotherForm(boolean noticedByACaller) {
    traits = new Traits(true, true, true, false, false, null);
    learnWinner();
    values = 1;
    Assignment recheck = run(PLAIN, 20);
    if (noticedByACaller) {
      history.formChanged(PLAIN, false);
    }

    Findings.MeasuredForm empty = new Findings.MeasuredForm("other", 0);
    history.measured(
        recheck, new Findings(recheck.standing(), empty, List.of(), 0, 0, Ending.NOTHING_LEFT));

    assertThat(whyOriginal()).isEqualTo(Reason.ANSWER_NOT_COMPARED);
  }

  @Test
  void theGuardForgetsAStallOnceTheOriginalHasOftenRunWithoutOne() {
    learnWinner();
    history.ran(PLAIN, false, ObservedRun.cutShort(Recipe.NATIVE, 30_000 * MS), 0);
    List<Long> slowest = new ArrayList<>();

    for (int run = 0; run < RecentTimes.KEPT; run++) {
      history.ran(PLAIN, false, new ObservedRun(Recipe.NATIVE, 100 * MS, true, 1, false), 0);
      slowest.add(winner(PLAIN).guard().slowestOriginal());
    }

    assertThat(slowest).endsWith(30_000L, 100L);
  }

  @Test
  void withoutAnEvaluatorAWinnerComesBackAfterItsGuardButLaterEachTime() {
    learnWinner();
    List<Integer> waits = new ArrayList<>();
    for (int passed = 0; passed < 3; passed++) {
      history.holdBack(PLAIN, false);
      int runs = 0;
      for (; serving(PLAIN).isNative() && runs < 100; runs++) {
        run(PLAIN, 100);
      }
      waits.add(runs);
    }
    assertThat(waits).containsExactly(4, 16, 64);
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2})
  void aDearValueEarnsAndSearchesAfreshWhateverCheapOnesSpent(long sizeClass) {
    for (int i = 0; i < 30; i++) {
      Assignment due = run(PLAIN, 20);
      if (due != null) {
        history.measured(
            due,
            new Findings(
                due.standing(), null, List.of(), due.creditNanos() + MS, 0, Ending.OUT_OF_CREDIT));
      }
    }
    SearchState cheap = history.uses.of(PLAIN).searchState();
    values = 1;
    Use use = new Use(sizeClass, false, false);

    run(use, 800);
    Assignment dear = run(use, 800);

    assertThat(dear.creditNanos()).isGreaterThan(2350 * MS);
    assertThat(dear.search()).isNotSameAs(cheap);
    assertThat(run(PLAIN, 20)).matches(due -> due == null || due.creditNanos() < 10 * MS);
  }

  @Test
  void aDeadlineOfOursThatTheOriginalPassedEarnsNothing() {
    ObservedRun timedOut = ObservedRun.cutShort(Recipe.NATIVE, 1000 * MS);
    history.earn(timedOut);
    history.ran(PLAIN, false, timedOut, 0);
    finds(
        history.assign(PLAIN, timedOut, 0), new Standing(FAST, 5 * MS, 60_000 * MS, false, false));

    assertThat(winner(PLAIN).savingNanos()).isEqualTo(995 * MS);
    run(PLAIN, 5);
    assertThat(history.credits.of(PLAIN.sizeClass()).nanos()).isLessThan(3200 * MS);
  }

  @Test
  void oneStalledRunOfTheOriginalIsNotTheTimeToBeat() {
    learnWinner();
    history.holdBack(PLAIN, false);
    run(3, 100);
    run(PLAIN, 9000);
    assertThat(winner(PLAIN).savingNanos()).isEqualTo(95 * MS);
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
    assertThat(whyOriginal()).isEqualTo(Reason.RETIRED_AFTER_ERROR);
    clock.addAndGet(Duration.ofMinutes(10).toNanos());
    assertThat(serving(PLAIN)).isEqualTo(FAST);
  }

  @Test
  void aRareTieIsForgivenAndARecurringOneIsNot() {
    learnWinner();
    history.failedRowCheck(FAST, Long.MAX_VALUE);
    IntStream.range(0, 20).forEach(i -> history.succeeded(FAST));
    history.failedRowCheck(FAST, Long.MAX_VALUE);
    assertThat(serving(PLAIN)).isEqualTo(FAST);

    history.failedRowCheck(FAST, Long.MAX_VALUE);
    assertThat(serving(PLAIN)).isEqualTo(Recipe.NATIVE);
    assertThat(whyOriginal()).isEqualTo(Reason.FAILED_ROW_CHECK);
  }

  @Test
  void cheapTiesAreBorneWhileAnswersMakeUpForThem() {
    learnWinner();
    for (int page = 0; page < 100; page++) {
      history.failedRowCheck(FAST, 1);
      history.succeeded(FAST);
    }
    IntStream.range(0, 20).forEach(i -> history.failedRowCheck(FAST, 1));
    assertThat(serving(PLAIN)).isEqualTo(FAST);

    history.failedRowCheck(FAST, 1);
    assertThat(serving(PLAIN)).isEqualTo(Recipe.NATIVE);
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
