package io.dpsub.evaluate;

import io.dpsub.evaluate.Findings.Ending;
import io.dpsub.evaluate.Measurements.Runs;
import io.dpsub.evaluate.PairedTimes.Decision;
import io.dpsub.evaluate.answer.Comparison;
import io.dpsub.rewrite.Recipe;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs two plans in turns as the application would, and compares their answers. Each method gives
 * the ending that it forces on the job, or null if the job can go on.
 */
record Confirmation(Ranking ranking, SearchState state, Measurements server, Costs costs) {
  /** A loss stands for the plans whose screening took about as long. */
  private static final double ALIKE = 1.2;

  private static final double CLEARLY_AHEAD = 1.3;

  private static final int MOST_VERIFYING_PAIRS = 3;
  private static final long LONGEST_COLD_RUN = 250_000_000;

  /**
   * What confirming a screened plan is expected to take.
   *
   * @param incumbentNanos in the terms of screening
   */
  long cost(Tried challenger, long incumbentNanos) {
    Standing standing = ranking.standing();
    boolean original = standing.winner().isNative();
    if (original && !costs.originalCanRun(standing)) {
      return challenger.nanos();
    }
    PairedTimes begun = state.unfinished.get(List.of(challenger.recipe(), standing.winner()));
    int pairs =
        original && !standing.originalFinished()
            ? 1
            : PairedTimes.pairsFor(challenger.nanos(), incumbentNanos)
                - (begun == null ? 0 : begun.pairs());
    long incumbent =
        original ? costs.ofOriginal(standing, challenger.nanos()) : standing.winnerNanos();
    return Math.max(1, pairs) * (incumbent + challenger.nanos() * 3 / 2);
  }

  /** Runs a screened plan against the one that serves, whose place it takes only by a margin. */
  @Nullable Ending challenge(Tried screened) throws SQLException {
    Standing before = ranking.standing();
    Recipe recipe = screened.recipe();
    boolean original = before.winner().isNative();
    long seen = original && !before.originalFinished() ? Long.MAX_VALUE : before.winnerNanos();
    List<Recipe> key = List.of(recipe, before.winner());
    PairedTimes times = Objects.requireNonNullElseGet(state.unfinished.get(key), PairedTimes::new);
    state.unfinished.clear();
    boolean equal = false;
    try (Runs challenger = server.open(recipe, screened.nanos());
        Runs incumbent = server.open(before.winner(), before.winnerNanos())) {
      for (boolean first = true; ; first = false) {
        // The challenger goes first, so that the incumbent has the warmer cache.
        Tried own = run(challenger, first, screened.nanos(), before.winnerNanos());
        if (!own.finished()) {
          state.ruleOut(recipe);
          return null;
        }
        if (first && isObjectedTo(recipe)) {
          return Ending.ANSWER_DIFFERED;
        }
        long needed = costs.ofOriginal(before, own.nanos());

        boolean farAhead = ranking.isFarAhead(own.nanos());
        if (first
            && original
            && !costs.affordsOriginal(before, needed, farAhead)
            && (!farAhead || sparesOriginal(own))) {
          return judgeWithoutOriginal(own, challenger);
        }
        Tried other =
            incumbent.run(
                original && !before.originalFinished()
                    ? costs.deadline(needed, 1)
                    : costs.deadline(before.winnerNanos(), Standing.FAR));
        if (!other.finished()) {
          return incumbentStopped(other, own, challenger);
        }
        if (first && differs(challenger, incumbent, recipe, before.winner())) {
          return Ending.ANSWER_DIFFERED;
        }
        if (ranking.isOtherData(incumbent) || (original && before.isFarAbove(other.nanos()))) {
          return Ending.DISCARDED;
        }
        equal = first ? before.compared() && saysSomething(challenger, own) : equal;
        if (!equal && !original && before.compared() && ranking.needsEqualAnswer()) {
          // It could not serve, and would displace one that can.
          return Ending.DISCARDED;
        }
        times.add(own.nanos(), other.nanos());
        Decision decision = times.decide(seen);
        if (decision != Decision.OPEN) {
          settle(decision, screened, times, challenger, equal);
          return null;
        }
        if (costs.credit().left() < own.nanos() + other.nanos()) {
          state.unfinished.put(key, times);
          return Ending.OUT_OF_CREDIT;
        }
      }
    }
  }

  /** Runs the winner against the original, which takes its place back only by being faster. */
  @Nullable Ending verify() throws SQLException {
    Standing before = ranking.standing();
    Recipe recipe = before.winner();
    PairedTimes times = new PairedTimes();
    boolean equal = before.compared();
    try (Runs winner = server.open(recipe, before.winnerNanos());
        Runs original = server.open(Recipe.NATIVE, before.originalNanos())) {
      for (boolean first = true; ; first = false) {
        Tried own = run(winner, first, before.winnerNanos(), before.originalNanos());
        if (!own.finished()) {
          return demote();
        }
        if (first && !equal && isObjectedTo(recipe)) {
          return Ending.ANSWER_DIFFERED;
        }
        boolean ahead = own.nanos() < before.originalNanos();
        if (first && !costs.affordsOriginal(before, costs.ofOriginal(before), ahead && equal)) {
          return ahead ? null : Ending.OUT_OF_CREDIT;
        }
        Tried other = original.run(costs.deadline(before.originalNanos(), Standing.FAR));
        if (other.result() == Tried.Result.OVERRAN) {
          ranking.ran(other);
          return null;
        }
        if (other.finished() && first && differs(winner, original, recipe, Recipe.NATIVE)) {
          return Ending.ANSWER_DIFFERED;
        }
        if (!other.finished() || ranking.isOtherData(original)) {
          return Ending.DISCARDED;
        }
        equal = equal || (first && saysSomething(winner, own));
        times.add(other.nanos(), own.nanos());
        ranking.ran(Tried.took(Recipe.NATIVE, times.challengerNanos()));
        ranking.promote(Tried.took(recipe, times.incumbentNanos()), equal, winner);
        boolean lost = times.decide(Long.MAX_VALUE) == Decision.WON;
        boolean clear = own.nanos() * CLEARLY_AHEAD < other.nanos();
        boolean last = costs.credit().left() < own.nanos() + other.nanos();
        if (lost || clear || last || times.pairs() >= MOST_VERIFYING_PAIRS) {
          return lost || times.challengerLeads() ? demote() : null;
        }
      }
    }
  }

  /**
   * A first run may load classes and catalog rows, which is no reason to hold it against a plan.
   */
  private Tried run(Runs runs, boolean first, long expectedNanos, long otherNanos)
      throws SQLException {
    long deadline = costs.deadline(otherNanos, 2);
    Tried run = runs.run(deadline);
    boolean cold = run.nanos() > CLEARLY_AHEAD * expectedNanos && run.nanos() < LONGEST_COLD_RUN;
    return first && run.finished() && cold ? runs.run(deadline) : run;
  }

  /**
   * An original that is known to finish is worth an overdraft, since only it can show a wrong
   * answer. Any other may just have stalled, so we must see it behind too.
   */
  private boolean sparesOriginal(Tried own) throws SQLException {
    Standing standing = ranking.standing();
    return !(standing.originalFinished() && costs.originalCanRun(standing))
        && server.originalOutlasts(Standing.MARGIN_OVER_A_BOUND * own.nanos());
  }

  private boolean isObjectedTo(Recipe recipe) throws SQLException {
    String objection = server.objection(recipe);
    if (objection != null) {
      ranking.differs(recipe, objection, true);
    }
    return objection != null;
  }

  /** Between two rewrites there is no telling which is wrong, so both are taken out. */
  private boolean differs(Runs actual, Runs expected, Recipe recipe, Recipe other)
      throws SQLException {
    Comparison comparison =
        actual.compareWith(expected, costs.deadline(ranking.standing().originalNanos(), 2));
    if (comparison.verdict() == Comparison.Verdict.SAME) {
      return false;
    }
    boolean determined = comparison.verdict() == Comparison.Verdict.DIFFERENT;
    Stream.of(recipe, other)
        .filter(each -> !each.isNative())
        .forEach(each -> ranking.differs(each, comparison.detail(), determined));
    return true;
  }

  /** Any plan, however wrong, finds nothing where there is nothing. */
  private boolean saysSomething(Runs runs, Tried run) throws SQLException {
    state.comparedEmpty =
        runs.form().rows() == 0
            || !server.answersFromRows(run.recipe(), costs.deadline(run.nanos(), Standing.FAR));
    return !state.comparedEmpty;
  }

  private void settle(
      Decision decision, Tried screened, PairedTimes times, Runs challenger, boolean equal) {
    Standing standing = ranking.standing();
    ranking.ran(Tried.took(standing.winner(), times.incumbentNanos()));
    if (decision == Decision.WON) {
      Tried run = Tried.took(screened.recipe(), times.challengerNanos());
      ranking.promote(run, equal, challenger);
      return;
    }
    state.finished().stream()
        .filter(each -> each.nanos() <= ALIKE * screened.nanos())
        .filter(each -> !each.recipe().effect().equals(standing.winner().effect()))
        .forEach(each -> state.record(new Tried(each.recipe(), Tried.Result.OUT, each.nanos())));
  }

  private @Nullable Ending judgeWithoutOriginal(Tried own, Runs challenger) {
    if (ranking.isOtherData(challenger)) {
      return Ending.DISCARDED;
    }
    if (ranking.isFarAhead(own.nanos())) {
      ranking.promote(own, false, challenger);
      return null;
    }
    if (!costs.originalCanRun(ranking.standing())) {
      state.ruleOut(own.recipe());
      return null;
    }
    // With its real time it is not taken for far ahead again.
    state.record(own);
    return Ending.OUT_OF_CREDIT;
  }

  private @Nullable Ending incumbentStopped(Tried other, Tried own, Runs challenger) {
    if (!other.recipe().isNative()) {
      return demote();
    }
    if (other.result() == Tried.Result.OUT || ranking.standing().originalFinished()) {
      return Ending.DISCARDED;
    }
    ranking.ran(other);
    return judgeWithoutOriginal(own, challenger);
  }

  private @Nullable Ending demote() {
    ranking.demote();
    return null;
  }
}
