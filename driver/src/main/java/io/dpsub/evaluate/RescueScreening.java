package io.dpsub.evaluate;

import io.dpsub.evaluate.Findings.Ending;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Screens beside a run of the original that has not ended, on half of the time that it has taken so
 * far, until a plan has finished in a small part of that time.
 */
record RescueScreening(
    SearchState state, Screening screening, Credit credit, RunningOriginal original) {

  /** The original must have run this many times as long as the plan that replaces it. */
  private static final int LEAD = 4;

  private static final double GROWTH = 2.5;
  private static final long FIRST_DEADLINE = 10_000_000;

  /** Every recipe soon gets a deadline of up to this length. */
  private static final long SHORT_DEADLINE = 40_000_000;

  Findings run() {
    try {
      screening.start();

      while (!original.awaitEnd(0)) {
        Tried best = state.finished().stream().findFirst().orElse(null);
        long elapsed = original.elapsedNanos();
        long ripe = best == null ? Long.MAX_VALUE : LEAD * best.nanos();
        if (best != null && ripe <= elapsed) {
          return findings(
              new Standing(best.recipe(), best.nanos(), elapsed, false, false),
              Ending.UNTIL_SEEN_AGAIN);
        }
        Tried next = next();
        if (next == null && best == null) {
          break;
        }
        // From then on, even a run that passes its deadline keeps us within half of the time.
        long affordable = next == null ? Long.MAX_VALUE : 2 * credit.spent() + deadline(next);
        if (next != null && affordable <= elapsed) {
          screening.screen(next.recipe(), deadline(next));
        } else {
          await(Math.min(ripe, affordable) - elapsed);
        }
      }
      return unrescued(Ending.UNTIL_SEEN_AGAIN);
    } catch (SQLException e) {
      return unrescued(Ending.INTERRUPTED);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return unrescued(Ending.INTERRUPTED);
    }
  }

  /** The more promising a recipe, the further its deadlines run ahead of the others'. */
  private @Nullable Tried next() {
    List<Tried> ranked = state.open();
    return ranked.stream()
        .min(
            Comparator.comparingDouble(
                open ->
                    deadline(open)
                        * Math.pow(
                            ranked.indexOf(open) + 1, deadline(open) > SHORT_DEADLINE ? 2 : 1)))
        .orElse(null);
  }

  private long deadline(Tried open) {
    long planning = state.plans.planningNanos(open.recipe());
    return Math.max(FIRST_DEADLINE + planning, (long) (GROWTH * open.nanos()));
  }

  private void await(long nanos) throws InterruptedException {
    long before = credit.spent();
    try {
      original.awaitEnd(nanos);
    } finally {
      credit.refund(credit.spent() - before);
    }
  }

  private Findings unrescued(Ending ending) {
    return findings(Standing.ofOriginal(original.elapsedNanos(), false), ending);
  }

  private Findings findings(Standing standing, Ending ending) {
    return new Findings(standing, null, List.of(), credit.spent(), 0, ending);
  }
}
