package io.dpsub.evaluate;

import static io.dpsub.evaluate.SimulatedServer.MS;
import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.evaluate.Findings.Ending;
import io.dpsub.rewrite.Recipe;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EvaluationTest {
  private static final double PLENTY = 1e7;

  @Test
  void aFarFasterPlanIsConfirmedAndComparedOnTheFirstRunsCredit() {
    SimulatedServer server = new SimulatedServer(500);
    IntStream.range(0, 9).forEach(i -> server.propose(5000));
    Recipe fast = server.propose(5);

    Findings findings = server.evaluate(server.seen(), 1000, false);

    assertThat(findings.standing()).isEqualTo(new Standing(fast, 5 * MS, 500 * MS, true, true));
    assertThat(findings.form().rows()).isEqualTo(100);
    assertThat(findings.spentNanos()).isLessThan(700 * MS);
    assertThat(server.runsOf(Recipe.NATIVE)).isOne();
  }

  @Test
  void aPlanThatWasRejectedOrNoLongerAppliesMakesWayForTheNextBest() {
    SimulatedServer server = new SimulatedServer(500);
    Recipe fast = server.propose(5);
    Standing won = server.evaluate(server.seen(), PLENTY, true).standing();
    server.unusable.add(fast);
    Recipe next = server.plan(50);
    server.state.enqueue(List.of(next), true);

    assertThat(server.evaluate(server.seen(), PLENTY, true).standing().winner()).isEqualTo(next);
    assertThat(server.evaluation(won, PLENTY).recheck().standing().winner())
        .isEqualTo(Recipe.NATIVE);
    assertThat(server.evaluate(won, PLENTY, true).standing().winner()).isEqualTo(next);
  }

  @Test
  void deadlinesGrowForAllAlikeAtFirstAndThenSoonerForThePromising() {
    SimulatedServer server = new SimulatedServer(3200);
    server.planning = 0;
    server.propose(9000);
    server.propose(9000);

    assertThat(server.evaluate(server.seen(), PLENTY, false).ending())
        .isEqualTo(Ending.UNTIL_SEEN_AGAIN);
    assertThat(millis(server)).containsExactly(100L, 100L, 400L, 400L);

    server.screenings.clear();
    assertThat(server.evaluate(server.seen(), PLENTY, true).ending())
        .isEqualTo(Ending.NOTHING_LEFT);
    assertThat(millis(server)).containsExactly(1600L, 3200L, 1600L, 3200L);
  }

  @Test
  void anOriginalThatNeverFinishedRunsOnlyUntilItIsFarBehind() {
    SimulatedServer server = new SimulatedServer(PLENTY);
    Recipe plan = server.propose(1500);
    Findings findings = server.evaluate(Standing.ofOriginal(2000 * MS, false), 9000, true);

    assertThat(findings.standing())
        .isEqualTo(new Standing(plan, 1500 * MS, 3500 * MS, false, false));
  }

  @Test
  void theBestSoFarLowersTheBar() {
    SimulatedServer server = new SimulatedServer(3200);
    server.propose(10);
    server.propose(9000);
    server.evaluate(server.seen(), PLENTY, true);
    assertThat(millis(server)).containsExactly(10L, 13L);
  }

  @Test
  void noDeadlineIsShorterThanPlanningTakes() {
    SimulatedServer server = new SimulatedServer(32);
    server.planning = 6 * MS;
    server.propose(100);
    server.evaluate(server.seen(), PLENTY, true);
    assertThat(millis(server)).isNotEmpty().allMatch(deadline -> deadline > 6);
  }

  @Test
  void aPlanThatIsTheOriginalsOwnIsNeverRun() {
    SimulatedServer server = new SimulatedServer(1000);
    server.samePlanAsOriginal.add(server.propose(1000));
    assertThat(server.evaluate(server.seen(), PLENTY, true).ending())
        .isEqualTo(Ending.NOTHING_LEFT);
    assertThat(millis(server)).isEmpty();
  }

  @Test
  void itClimbsFromTheFastestPlan() {
    SimulatedServer server = new SimulatedServer(100);
    Recipe better = server.plan(20);
    Recipe best = server.plan(8);
    server.neighbours.put(server.propose(60), List.of(server.plan(70), better));
    server.neighbours.put(better, List.of(best));
    assertThat(server.evaluate(server.seen(), PLENTY, true).standing().winner()).isEqualTo(best);
  }

  @Test
  void smallJobsStayWithinTheirCreditAndGetAsFarAsOneLargeOne() {
    SimulatedServer server = new SimulatedServer(40);
    IntStream.range(0, 5).forEach(i -> server.propose(400));
    Recipe best = server.plan(6);
    server.neighbours.put(server.propose(15), List.of(server.plan(30), best));
    Standing standing = server.seen();
    double credit = 0;
    Ending ending = null;
    for (int run = 0; run < 20 && ending != Ending.NOTHING_LEFT; run++) {
      credit += 40;
      Findings findings = server.evaluate(standing, credit, run > 0);
      credit -= (double) findings.spentNanos() / MS;
      assertThat(credit).isGreaterThan(-1);
      standing = findings.standing();
      ending = findings.ending();
    }
    assertThat(standing.winner()).isEqualTo(best);
    assertThat(ending).isEqualTo(Ending.NOTHING_LEFT);
  }

  @Test
  void aStoredSearchIsResumedAndOneThatIsOverRunsNothing() {
    SimulatedServer first = new SimulatedServer(3200);
    first.planning = 0;
    first.propose(9000);
    Findings findings = first.evaluate(first.seen(), 600, true);
    assertThat(findings.ending()).isEqualTo(Ending.OUT_OF_CREDIT);
    assertThat(findings.wantedNanos()).isEqualTo(3200 * MS);

    SimulatedServer second = new SimulatedServer(3200, first.state.tried());
    second.planning = 0;
    second.propose(9000);
    second.evaluate(second.seen(), PLENTY, true);
    assertThat(millis(second)).containsExactly(1600L, 3200L);

    SimulatedServer third = new SimulatedServer(3200, second.state.tried());
    third.propose(9000);
    assertThat(third.evaluate(third.seen(), PLENTY, true).ending()).isEqualTo(Ending.NOTHING_LEFT);
    assertThat(third.now).isZero();
  }

  @Test
  void endlessNeighboursThatGainNothingRunOut() {
    SimulatedServer server = new SimulatedServer(100);
    server.neighbours.put(
        server.propose(99), IntStream.range(0, 500).mapToObj(i -> server.plan(99)).toList());
    Findings findings = server.evaluate(server.seen(), PLENTY, true);
    assertThat(findings.ending()).isEqualTo(Ending.NOTHING_LEFT);
    assertThat(findings.standing().winner()).isEqualTo(Recipe.NATIVE);
    assertThat(server.state.tried()).hasSizeLessThan(40);
  }

  @Test
  void aNarrowWinTakesSeveralPairs() {
    SimulatedServer server = new SimulatedServer(100);
    Recipe narrow = server.propose(88);
    assertThat(server.evaluate(server.seen(), PLENTY, true).standing().winner()).isEqualTo(narrow);
    assertThat(server.runsOf(Recipe.NATIVE)).isEqualTo(5);
  }

  @Test
  void aColdFirstRunDoesNotCostAPlanItsWin() {
    SimulatedServer server = new SimulatedServer(8);
    server.firstRunExtra = 40 * MS;
    Recipe fast = server.propose(1);
    assertThat(server.evaluate(server.seen(), PLENTY, true).standing().winner()).isEqualTo(fast);
    assertThat(server.runsOf(Recipe.NATIVE)).isOne();
  }

  @Test
  void noiseSeldomPassesForAWin() {
    Random random = new Random(1);
    int wins = 0;
    for (int statement = 0; statement < 500; statement++) {
      SimulatedServer server = new SimulatedServer(20);
      server.noise = () -> 1 + 0.2 * Math.exp(random.nextGaussian());
      IntStream.range(0, 6).forEach(i -> server.propose(20));
      Standing seen = Standing.ofOriginal((long) (20 * MS * server.noise.getAsDouble()), true);
      wins += server.evaluate(seen, PLENTY, true).standing().winner().isNative() ? 0 : 1;
    }
    assertThat(wins).isLessThan(3);
  }

  @Test
  void aPlanThatOnlyScreensWellLosesItsConfirmation() {
    SimulatedServer server = new SimulatedServer(100);
    server.realTimes.put(server.propose(10), 101 * MS);
    Findings findings = server.evaluate(server.seen(), PLENTY, true);
    assertThat(findings.standing().winner()).isEqualTo(Recipe.NATIVE);
    assertThat(findings.ending()).isEqualTo(Ending.NOTHING_LEFT);
  }

  @Test
  void anotherAnswerEndsTheJobAndTheNextOneGoesOn() {
    SimulatedServer server = new SimulatedServer(500);
    Recipe right = server.propose(10);
    Recipe wrong = server.propose(1);
    server.wrong.add(wrong);
    Findings findings = server.evaluate(server.seen(), PLENTY, true);
    assertThat(findings.differing())
        .containsExactly(new Findings.Difference(wrong, "other values", true));
    assertThat(findings.ending()).isEqualTo(Ending.ANSWER_DIFFERED);
    assertThat(server.evaluate(findings.standing(), PLENTY, true).standing().winner())
        .isEqualTo(right);
  }

  @Test
  void otherColumnsBarAPlanThoughTheOriginalIsNeverRun() {
    SimulatedServer server = new SimulatedServer(PLENTY);
    server.cap = 1000 * MS;
    server.misdescribed.add(server.propose(1));
    Findings findings = server.evaluate(Standing.ofOriginal(1000 * MS, false), PLENTY, true);
    assertThat(findings.differing()).hasSize(1);
    assertThat(findings.standing().winner()).isEqualTo(Recipe.NATIVE);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void anAnswerThatEmptyTablesWouldGiveLeavesTheWinnerUncompared(int rows) {
    SimulatedServer server = new SimulatedServer(500);
    server.rows = rows;
    server.seenRows = rows;
    server.fromRows = false;
    Recipe plan = server.propose(5);
    Findings findings = server.evaluate(server.seen(), PLENTY, true);
    assertThat(findings.standing()).isEqualTo(new Standing(plan, 5 * MS, 500 * MS, true, false));
    assertThat(findings.ending()).isEqualTo(Ending.NOTHING_LEFT);
    assertThat(server.runsOf(Recipe.NATIVE)).isOne();
  }

  @Test
  void aStallThatTheApplicationSawMakesNoWinnerHoweverShortTheCredit() {
    SimulatedServer server = new SimulatedServer(0.2);
    server.propose(0.3);
    Findings findings = server.evaluate(Standing.ofOriginal(60 * MS, true), 20, true);
    assertThat(findings.standing().winner()).isEqualTo(Recipe.NATIVE);
  }

  @ParameterizedTest
  @ValueSource(ints = {490, 510})
  void withoutTheOriginalOnlyTwiceIsEnough(int millis) {
    SimulatedServer server = new SimulatedServer(60_000);
    server.cap = 1000 * MS;
    Recipe plan = server.propose(millis);
    Findings findings = server.evaluate(Standing.ofOriginal(1000 * MS, false), PLENTY, true);
    assertThat(findings.standing())
        .isEqualTo(
            millis < 500
                ? new Standing(plan, millis * MS, 1000 * MS, false, false)
                : Standing.ofOriginal(1000 * MS, false));
    assertThat(findings.ending()).isEqualTo(Ending.NOTHING_LEFT);
    assertThat(server.runsOf(Recipe.NATIVE)).isZero();
  }

  @Test
  void anOriginalThatFinishesIsComparedBeforeAnyPlanServesHoweverShortTheCredit() {
    SimulatedServer server = new SimulatedServer(1000);
    server.wrong.add(server.propose(5));
    Findings findings = server.evaluate(server.seen(), 100, true);
    assertThat(findings.differing()).hasSize(1);
    assertThat(findings.standing().winner()).isEqualTo(Recipe.NATIVE);
  }

  @Test
  void aLowerBoundGrowsUntilTheOriginalFinishes() {
    SimulatedServer server = new SimulatedServer(10_000);
    Recipe plan = server.propose(5);
    Standing rescued = new Standing(plan, 5 * MS, 1000 * MS, false, false);
    Standing later = server.evaluate(rescued, 5000, true).standing();
    assertThat(later.originalNanos()).isBetween(4000 * MS, 5000 * MS);
    assertThat(later.compared()).isFalse();
    assertThat(server.evaluate(later, 20_000, true).standing())
        .isEqualTo(new Standing(plan, 5 * MS, 10_000 * MS, true, true));
  }

  @Test
  void otherRowsOrAnotherTimeThanTheApplicationSawAreDiscarded() {
    SimulatedServer empty = new SimulatedServer(500);
    empty.propose(1);
    empty.rows = 0;
    SimulatedServer quick = new SimulatedServer(20);
    quick.propose(1);
    for (SimulatedServer server : List.of(empty, quick)) {
      Standing seen = Standing.ofOriginal(500 * MS, true);
      Findings findings = server.evaluate(seen, PLENTY, false);
      assertThat(findings.ending()).isEqualTo(Ending.DISCARDED);
      assertThat(findings.standing()).isEqualTo(seen);
    }
  }

  @Test
  void aRecheckKeepsTheWinnerUnlessTheOriginalIsFaster() {
    SimulatedServer server = new SimulatedServer(80);
    Standing good = new Standing(server.plan(79), 5 * MS, 80 * MS, true, true);
    Standing terrible = new Standing(server.plan(5000), 5 * MS, 80 * MS, true, true);
    assertThat(server.evaluation(good, PLENTY).recheck().standing().winner())
        .isEqualTo(good.winner());
    Findings findings = server.evaluation(terrible, PLENTY).recheck();
    assertThat(findings.standing()).isEqualTo(server.seen());
    assertThat(findings.spentNanos()).isLessThan(500 * MS);
  }

  @Test
  void aRecheckDropsAWinnerThatIsALittleSlower() {
    SimulatedServer server = new SimulatedServer(80);
    Standing borrowed = new Standing(server.plan(90), 5 * MS, 80 * MS, true, true);
    assertThat(server.evaluation(borrowed, PLENTY).recheck().standing()).isEqualTo(server.seen());
  }

  @Test
  void anotherWayOfRunningStartsFromTheFastestPlanAndSparesTheOriginal() {
    SimulatedServer plain = new SimulatedServer(100);
    SimulatedServer prepared = new SimulatedServer(100);
    Recipe best = null;
    for (SimulatedServer server : List.of(plain, prepared)) {
      server.propose(900);
      best = server.plan(20);
      server.neighbours.put(server.propose(60), List.of(best));
    }
    plain.evaluate(plain.seen(), PLENTY, true);
    prepared.state.inherit(plain.state);

    assertThat(prepared.evaluate(prepared.seen(), PLENTY, true).standing().winner())
        .isEqualTo(best);
    assertThat(prepared.screenings.get(0).recipe()).isEqualTo(best);
    assertThat(prepared.screenings).noneMatch(run -> run.recipe().isNative());
  }

  @Test
  void aCancelledRunCountsForNothing() {
    SimulatedServer server = new SimulatedServer(500);
    Recipe plan = server.propose(5);
    server.cancelAtScreening = 0;
    assertThat(server.evaluate(server.seen(), PLENTY, true).ending()).isEqualTo(Ending.INTERRUPTED);
    assertThat(server.state.tried()).isEmpty();
    server.cancelAtScreening = -1;
    assertThat(server.evaluate(server.seen(), PLENTY, true).standing().winner()).isEqualTo(plan);
  }

  /** The time or the deadline of each screening of a rewrite. */
  private static List<Long> millis(SimulatedServer server) {
    return server.screenings.stream()
        .filter(run -> !run.recipe().isNative())
        .map(run -> run.nanos() / MS)
        .toList();
  }

  @Test
  void forWaitingCallersAPlanThatIsFarAheadWinsBeforeTheOthersAreTried() {
    SimulatedServer server = new SimulatedServer(500);
    Recipe first = server.propose(10);
    server.propose(5);
    Findings findings = server.evaluation(server.seen(), PLENTY).evaluateInHaste(true);
    assertThat(findings.standing()).isEqualTo(new Standing(first, 10 * MS, 500 * MS, true, true));
    assertThat(millis(server)).containsExactly(10L);
  }
}
