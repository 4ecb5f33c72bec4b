package io.dpsub.evaluate;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * The times of two plans that run in turns. The challenger wins only if its slow runs are faster
 * than the incumbent's fast ones, by a margin that shrinks as pairs are added.
 */
final class PairedTimes {
  /** The least factor that counts as a gain. */
  static final double LEAST_MARGIN = 1.08;

  /** By the number of pairs, from one. */
  private static final double[] MARGINS = {3, 1.5, 1.25, 1.15, LEAST_MARGIN};

  private static final int MOST_PAIRS = 9;

  /** A pause of the scheduler or a cold cache explains a shorter gap in a single pair. */
  static final long ONE_PAIR_GAP = 3_000_000;

  /** With a gap this wide, one pair needs only a factor of two. */
  private static final long WIDE_GAP = 100_000_000;

  private static final long JITTER = 30_000;

  enum Decision {
    WON,
    LOST,
    OPEN
  }

  private final List<Long> challenger = new ArrayList<>();
  private final List<Long> incumbent = new ArrayList<>();

  /** How many pairs it would take if the plans always ran in these times. */
  static int pairsFor(long challengerNanos, long incumbentNanos) {
    int pairs = 1;
    while (pairs < MARGINS.length && !separated(challengerNanos, incumbentNanos, pairs)) {
      pairs++;
    }
    return pairs;
  }

  void add(long challengerNanos, long incumbentNanos) {
    challenger.add(challengerNanos);
    incumbent.add(incumbentNanos);
    Collections.sort(challenger);
    Collections.sort(incumbent);
  }

  int pairs() {
    return challenger.size();
  }

  /**
   * Decides, if the pairs so far allow it.
   *
   * @param seenNanos the incumbent's time for the application, which a win on few pairs must beat
   *     too
   */
  Decision decide(long seenNanos) {
    int pairs = pairs();
    // From five pairs on, an interrupted run does not count against the challenger.
    long slow = challenger.get(pairs - 1 - pairs / 5);
    long fast = incumbent.get(pairs / 8);
    if (separated(slow, pairs <= 2 ? Math.min(fast, seenNanos) : fast, pairs)) {
      return Decision.WON;
    }
    boolean hopeless = pairs == 1 ? separated(fast, slow, 1) : !challengerLeads();
    return hopeless || pairs >= MOST_PAIRS ? Decision.LOST : Decision.OPEN;
  }

  /** By the best time of each, which is no proof. */
  boolean challengerLeads() {
    return challenger.get(0) * LEAST_MARGIN <= incumbent.get(0);
  }

  long challengerNanos() {
    return median(challenger);
  }

  long incumbentNanos() {
    return median(incumbent);
  }

  /** The lower of two middle times, since noise only adds. */
  private static long median(List<Long> sorted) {
    return sorted.get((sorted.size() - 1) / 2);
  }

  private static boolean separated(long fast, long slow, int pairs) {
    long gap = slow - fast;
    double margin = MARGINS[Math.min(pairs, MARGINS.length) - 1];
    if (pairs == 1) {
      return gap >= ONE_PAIR_GAP && fast * (gap >= WIDE_GAP ? 2 : margin) <= slow;
    }
    return fast * margin + JITTER < slow;
  }
}
