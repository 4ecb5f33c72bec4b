package io.dpsub.evaluate;

import io.dpsub.evaluate.Findings.Ending;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.List;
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
  private static final int TRIES_TO_STALL = 8;

  private final SearchState state;
  private final Screening screening;
  private final Confirmation confirmation;
  private final Credit credit;
  private long wanted;

  Evaluation(SearchState state, Screening screening, Confirmation confirmation, Credit credit) {
    this.state = state;
    this.screening = screening;
    this.confirmation = confirmation;
    this.credit = credit;
  }

  Findings evaluate(boolean seenAgain) {
    try {
      Ending ending = needsComparing() && comparingCost() <= credit.left() ? verify() : null;
      screening.start();
      while (ending == null) {
        ending = step(seenAgain);
      }
      return findings(ending);
    } catch (SQLException | UncheckedIOException e) {
      return interrupted(e);
    }
  }

  Findings recheck() {
    try {
      Ending ending = confirmation.standing.winner().isNative() ? null : verify();
      return findings(Objects.requireNonNullElse(ending, Ending.NOTHING_LEFT));
    } catch (SQLException | UncheckedIOException e) {
      return interrupted(e);
    }
  }

  private @Nullable Ending verify() throws SQLException {
    wanted = comparingCost();
    return confirmation.verify();
  }

  private @Nullable Ending step(boolean seenAgain) throws SQLException {
    Standing standing = confirmation.standing;
    Screening.Run run = screening.next(standing, seenAgain);
    long incumbent = screening.incumbentNanos(standing);
    Tried leader = leader(standing, incumbent, run == null && !screening.heldBack());
    long reserve = leader == null ? 0 : confirmation.cost(leader, incumbent);
    if (run != null && run.costNanos() + reserve <= credit.left()) {
      screening.screen(run.recipe(), run.deadlineNanos());
      return null;
    }
    if (leader != null) {
      wanted = reserve;
      boolean spared = confirmation.isFarAhead(leader.nanos()) && credit.left() > 0;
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
        .filter(each -> each.nanos() * lead < incumbentNanos)
        .filter(each -> !each.recipe().effect().equals(incumbent))
        .findFirst()
        .orElse(null);
  }

  private boolean needsComparing() {
    return !confirmation.standing.compared() && confirmation.originalCanRun();
  }

  private long comparingCost() {
    return confirmation.originalCost() + confirmation.standing.winnerNanos();
  }

  private Findings interrupted(Exception cause) {
    // A server's message could hold a value.
    LOG.debug(
        "A measurement ended early: {}",
        cause instanceof SQLException e ? e.getSQLState() : cause.toString());
    return findings(Ending.INTERRUPTED);
  }

  private Findings findings(Ending ending) {
    return new Findings(
        confirmation.standing,
        confirmation.answer,
        List.copyOf(confirmation.differing),
        credit.spent(),
        ending == Ending.OUT_OF_CREDIT || ending == Ending.DISCARDED ? wanted : 0,
        ending);
  }
}
