package io.dpsub.evaluate;

import io.dpsub.evaluate.Findings.Ending;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Shares one job's credit between screening and confirming. */
final class Evaluation {
  private static final Logger LOG = LoggerFactory.getLogger(Evaluation.class);

  /** A lead that is confirmed at once. A narrower one is dear to prove, and often soon outdone. */
  private static final double CLEAR_LEAD = 1.6;

  private static final double LEAD_WHEN_STALLED = 1.2;
  private static final int TRIES_TO_STALL = 3;

  /** While a comparison waits for credit, only runs that cost this part of it are made. */
  private static final int SAVING_UP = 5;

  private final SearchState state;
  private final Screening screening;
  private final Confirmation confirmation;
  private final Ranking ranking;
  private final Costs costs;
  private final Credit credit;
  private long wanted;
  private boolean verified;
  private boolean hurries;

  Evaluation(Screening screening, Confirmation confirmation) {
    this.screening = screening;
    this.confirmation = confirmation;
    state = confirmation.state();
    ranking = confirmation.ranking();
    costs = confirmation.costs();
    credit = costs.credit();
  }

  Findings evaluate(boolean seenAgain) {
    try {
      Ending ending = null;
      demoteIfUnusable();
      screening.start();
      while (ending == null) {
        ending = step(seenAgain);
      }
      return findings(ending);
    } catch (SQLException | UncheckedIOException e) {
      return interrupted(e);
    }
  }

  /**
   * The same, but a plan that is far ahead of the original is confirmed at once, and ends the job.
   */
  Findings evaluateInHaste(boolean seenAgain) {
    hurries = true;
    return evaluate(seenAgain);
  }

  Findings recheck() {
    try {
      demoteIfUnusable();
      Ending ending = ranking.standing().winner().isNative() ? null : verify();
      return findings(Objects.requireNonNullElse(ending, Ending.NOTHING_LEFT));
    } catch (SQLException | UncheckedIOException e) {
      return interrupted(e);
    }
  }

  private void demoteIfUnusable() {
    if (!screening.allows(ranking.standing().winner())) {
      ranking.demote();
    }
  }

  private @Nullable Ending verify() throws SQLException {
    wanted = comparingCost();
    return confirmation.verify();
  }

  private @Nullable Ending step(boolean seenAgain) throws SQLException {
    if (needsComparing() && !verified && comparingCost() <= credit.left()) {
      verified = true;
      return verify();
    }
    Standing standing = ranking.standing();
    Screening.Run run = screening.next(standing, seenAgain);
    if (run != null && needsComparing() && SAVING_UP * run.costNanos() > comparingCost()) {
      run = null;
    }
    long incumbent = screening.incumbentNanos(standing);
    Tried leader = leader(standing, incumbent, run == null && !screening.heldBack());
    if (hurries && leader != null && ranking.isFarAhead(leader.nanos()) && credit.left() > 0) {
      Ending ending = confirmation.challenge(leader);
      return ending == null && !ranking.standing().winner().isNative()
          ? Ending.UNTIL_SEEN_AGAIN
          : ending;
    }
    long reserve = leader == null ? 0 : confirmation.cost(leader, incumbent);
    // Screening on may find a better leader, but must not put off the one that there is.
    if (run != null && run.costNanos() + 2 * reserve <= credit.left()) {
      screening.screen(run.recipe(), run.deadlineNanos());
      return null;
    }
    if (leader != null) {
      wanted = reserve;
      boolean spared = ranking.isFarAhead(leader.nanos()) && credit.left() > 0;
      return reserve <= credit.left() || spared
          ? confirmation.challenge(leader)
          : Ending.OUT_OF_CREDIT;
    }
    if (run == null && screening.heldBack()) {
      return Ending.UNTIL_SEEN_AGAIN;
    }
    wanted = run != null ? run.costNanos() : comparingCost();
    return run != null || needsComparing() ? Ending.OUT_OF_CREDIT : Ending.NOTHING_LEFT;
  }

  /** The fastest screened plan, if its lead is worth confirming at this point. */
  private @Nullable Tried leader(Standing standing, long incumbentNanos, boolean searchIsOver) {
    double lead =
        searchIsOver
            ? PairedTimes.LEAST_MARGIN
            : state.triedSinceGain() >= TRIES_TO_STALL ? LEAD_WHEN_STALLED : CLEAR_LEAD;
    Object incumbent = standing.winner().effect();
    return state.finished().stream()
        .filter(each -> each.nanos() * lead + SearchState.LEAST_GAIN_NANOS < incumbentNanos)
        .filter(each -> !each.recipe().effect().equals(incumbent))
        .findFirst()
        .orElse(null);
  }

  private boolean needsComparing() {
    return !ranking.standing().compared()
        && !state.comparedEmpty
        && costs.originalCanRun(ranking.standing());
  }

  private long comparingCost() {
    return costs.ofOriginal(ranking.standing()) + ranking.standing().winnerNanos();
  }

  private Findings interrupted(Exception cause) {
    if (cause instanceof SQLException e && FormRuns.TIED.equals(e.getSQLState())) {
      return findings(Ending.DISCARDED);
    }
    // A server's message could hold a value.
    String why = cause instanceof SQLException e ? "SQLSTATE " + e.getSQLState() : cause.toString();
    LOG.debug("A measurement ended early: {}", why);
    // A role that may not use PL/pgSQL fails every time, and the server logs each failure.
    boolean recurs = why.startsWith("SQLSTATE 42");
    long twice = 2 * Math.min(Long.MAX_VALUE / 2, credit.spent() + credit.left());
    return ranking.findings(credit.spent(), recurs ? twice : 0, Ending.INTERRUPTED);
  }

  private Findings findings(Ending ending) {
    boolean wants = ending == Ending.OUT_OF_CREDIT || ending == Ending.DISCARDED;
    return ranking.findings(credit.spent(), wants ? wanted : 0, ending);
  }
}
