package io.dpsub.evaluate;

import io.dpsub.evaluate.Findings.AnswerSize;
import io.dpsub.evaluate.Findings.Difference;
import io.dpsub.evaluate.Findings.Ending;
import io.dpsub.evaluate.Measurements.Runs;
import io.dpsub.evaluate.PairedTimes.Decision;
import io.dpsub.evaluate.answer.Comparison;
import io.dpsub.rewrite.Recipe;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs two plans in turns as the application would, compares their answers, and keeps the standing.
 * Each method gives the ending that it forces on the job, or null if the job can go on.
 */
final class Confirmation {
  /** The margin on which a plan is promoted without a run of the original. */
  private static final int UNCOMPARED_MARGIN = 10;

  /** A time this many times off the application's is of something else. */
  private static final int FAR = 4;

  private static final long FAR_AT_LEAST = 5_000_000;

  /** A passed deadline wastes the run and is logged, so a hiccup must not pass it. */
  private static final long GRACE = 200_000_000;

  private static final double RESERVE = 1.1;

  /** A loss stands for the plans whose screening took about as long. */
  private static final double ALIKE = 1.2;

  final List<Difference> differing = new ArrayList<>();
  Standing standing;
  @Nullable AnswerSize answer;

  private final Measurements server;
  private final SearchState state;
  private final Credit credit;
  private final long seenRows;
  private final long longestRun;

  Confirmation(
      Standing standing,
      long seenRows,
      SearchState state,
      Measurements server,
      Credit credit,
      long longestRun) {
    this.standing = standing;
    this.seenRows = seenRows;
    this.state = state;
    this.server = server;
    this.credit = credit;
    this.longestRun = longestRun;
  }

  /**
   * What one run of the original needs; one that has never finished gets far longer than so far.
   */
  long originalCost() {
    long nanos = standing.originalNanos();
    return standing.originalFinished()
        ? (long) (RESERVE * nanos)
        : Math.min(FAR * nanos, longestRun);
  }

  boolean originalCanRun() {
    return standing.originalNanos() < longestRun;
  }

  /** What confirming a screened plan is expected to take. */
  long cost(Tried challenger, long incumbentNanos) {
    boolean original = standing.winner().isNative();
    if (original && !originalCanRun()) {
      return challenger.nanos();
    }
    PairedTimes begun = state.unfinished.get(List.of(challenger.recipe(), standing.winner()));
    int pairs =
        PairedTimes.pairsFor(challenger.nanos(), incumbentNanos)
            - (begun == null ? 0 : begun.pairs());
    long incumbent = original ? originalCost() : standing.winnerNanos();
    return Math.max(1, pairs) * (incumbent + 2 * challenger.nanos());
  }

  /** Whether a time is so far ahead of the original's that no run of that is needed. */
  boolean isFarAhead(long nanos) {
    return standing.winner().isNative() && nanos * UNCOMPARED_MARGIN <= standing.originalNanos();
  }

  @Nullable Ending challenge(Tried screened) throws SQLException {
    Recipe recipe = screened.recipe();
    Recipe holder = standing.winner();
    List<Recipe> key = List.of(recipe, holder);
    PairedTimes times = Objects.requireNonNullElseGet(state.unfinished.get(key), PairedTimes::new);
    state.unfinished.clear();
    try (Runs challenger = server.open(recipe, screened.nanos());
        Runs incumbent = server.open(holder, standing.winnerNanos())) {
      for (boolean first = true; ; first = false) {
        // The challenger goes first, so that the incumbent has the warmer cache.
        Tried own = challenger.run(deadline(standing.winnerNanos(), 1));
        if (!own.finished()) {
          state.ruleOut(recipe);
          return null;
        }
        if (first && holder.isNative() && !affordsOriginal(isFarAhead(own.nanos()))) {
          return promoteUncompared(own, challenger);
        }
        Tried other = run(incumbent, holder);
        if (!other.finished()) {
          return incumbentStopped(other, own, challenger);
        }
        if (first && differs(challenger, recipe, incumbent)) {
          // Between two rewrites there is no telling which is wrong, so the other starts over.
          standing = standing.withoutWinner();
          return null;
        }
        if (isOtherData(incumbent) || isFarFromSeen(other)) {
          return Ending.DISCARDED;
        }
        times.add(own.nanos(), other.nanos());
        Decision decision =
            times.decide(
                standing.originalFinished() || !holder.isNative()
                    ? standing.winnerNanos()
                    : Long.MAX_VALUE);
        if (decision != Decision.OPEN) {
          settle(decision, screened, times, challenger);
          return null;
        }
        if (credit.left() < own.nanos() + other.nanos()) {
          state.unfinished.put(key, times);
          return Ending.OUT_OF_CREDIT;
        }
      }
    }
  }

  /** Runs the winner against the original, which takes its place back only by being faster. */
  @Nullable Ending verify() throws SQLException {
    Recipe recipe = standing.winner();
    PairedTimes times = new PairedTimes();
    try (Runs winner = server.open(recipe, standing.winnerNanos());
        Runs original = server.open(Recipe.NATIVE, standing.originalNanos())) {
      Decision decision = Decision.OPEN;
      while (decision == Decision.OPEN) {
        boolean first = times.pairs() == 0;
        Tried own = winner.run(deadline(standing.originalNanos(), 2));
        if (!own.finished()) {
          return dethrone();
        }
        boolean ahead = own.nanos() < standing.originalNanos();
        if (first && !affordsOriginal(ahead)) {
          return ahead ? null : Ending.OUT_OF_CREDIT;
        }
        Tried other = run(original, Recipe.NATIVE);
        if (!other.finished()) {
          return other.result() == Tried.Result.OUT ? Ending.DISCARDED : raiseBound(other);
        }
        if (first && differs(winner, recipe, original)) {
          return dethrone();
        }
        if (isOtherData(original)) {
          return Ending.DISCARDED;
        }
        times.add(other.nanos(), own.nanos());
        boolean last = own.nanos() < other.nanos() || credit.left() < own.nanos() + other.nanos();
        decision = times.decide(Long.MAX_VALUE);
        decision = decision == Decision.OPEN && last ? Decision.LOST : decision;
      }
      standing = new Standing(recipe, times.incumbentNanos(), times.challengerNanos(), true, true);
      answer = winner.size();
      return decision == Decision.WON ? dethrone() : null;
    }
  }

  /** A confirmation that has begun is finished on most of its cost, if it cannot do without. */
  private boolean affordsOriginal(boolean dispensable) {
    return originalCanRun() && credit.left() * (dispensable ? RESERVE : 2) >= originalCost();
  }

  private Tried run(Runs runs, Recipe recipe) throws SQLException {
    return runs.run(
        deadline(recipe.isNative() ? standing.originalNanos() : standing.winnerNanos(), FAR));
  }

  private long deadline(long expectedNanos, int times) {
    long affordable =
        Math.max(credit.left(), Math.min(times * expectedNanos, expectedNanos * 3 / 2));
    return Math.min(longestRun, Math.min(times * expectedNanos, affordable) + GRACE);
  }

  private void settle(Decision decision, Tried screened, PairedTimes times, Runs challenger) {
    if (standing.winner().isNative()) {
      standing = Standing.ofOriginal(times.incumbentNanos(), true);
    }
    if (decision == Decision.WON) {
      promote(screened.recipe(), times.challengerNanos(), standing.compared(), challenger);
      return;
    }
    state.ruleOut(screened.recipe());
    state.finished().stream()
        .filter(each -> each.nanos() < ALIKE * screened.nanos())
        .filter(each -> !each.recipe().effect().equals(standing.winner().effect()))
        .forEach(each -> state.ruleOut(each.recipe()));
  }

  private void promote(Recipe recipe, long nanos, boolean compared, Runs runs) {
    standing =
        new Standing(
            recipe, nanos, standing.originalNanos(), standing.originalFinished(), compared);
    answer = runs.size();
  }

  private @Nullable Ending promoteUncompared(Tried own, Runs challenger) {
    if (isOtherData(challenger)) {
      return Ending.DISCARDED;
    }
    if (isFarAhead(own.nanos())) {
      promote(own.recipe(), own.nanos(), false, challenger);
      return null;
    }
    // With its real time it is not taken for far ahead again.
    state.record(originalCanRun() ? own : Tried.out(own.recipe()));
    return originalCanRun() ? Ending.OUT_OF_CREDIT : null;
  }

  private @Nullable Ending incumbentStopped(Tried other, Tried own, Runs challenger) {
    boolean failed = other.result() == Tried.Result.OUT;
    if (!other.recipe().isNative()) {
      return dethrone();
    }
    if (failed || (standing.originalFinished() && !isFarAhead(own.nanos()))) {
      return Ending.DISCARDED;
    }
    raiseBound(other);
    return promoteUncompared(own, challenger);
  }

  private @Nullable Ending raiseBound(Tried overran) {
    if (!standing.originalFinished() || !standing.winner().isNative()) {
      long bound = Math.max(overran.nanos(), standing.originalNanos());
      long winner = standing.winner().isNative() ? bound : standing.winnerNanos();
      standing = new Standing(standing.winner(), winner, bound, false, standing.compared());
    }
    return null;
  }

  private @Nullable Ending dethrone() {
    state.ruleOut(standing.winner());
    standing = standing.withoutWinner();
    answer = null;
    return null;
  }

  private boolean differs(Runs actual, Recipe recipe, Runs expected) throws SQLException {
    Comparison comparison = actual.compareWith(expected, deadline(standing.originalNanos(), 2));
    boolean differs = comparison.verdict() == Comparison.Verdict.DIFFERENT;
    if (differs) {
      differing.add(new Difference(recipe, comparison.detail()));
      state.ruleOut(recipe);
    }
    return differs;
  }

  /** Rows that the application has not committed, for one, are not there for us. */
  private boolean isOtherData(Runs runs) {
    long fewer = Math.min(seenRows, runs.size().rows());
    long more = Math.max(seenRows, runs.size().rows());
    boolean far = seenRows >= 0 && (fewer == 0 ? more > 0 : more > 2 * fewer + 2);
    if (far) {
      state.distrustTimes();
    }
    return far;
  }

  private boolean isFarFromSeen(Tried run) {
    return run.recipe().isNative() && FAR * run.nanos() + FAR_AT_LEAST < standing.originalNanos();
  }
}
