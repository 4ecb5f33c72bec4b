package io.dpsub.plan.estimate;

import java.util.List;

/** The assumptions under which catalog statistics become sizes. */
public enum Assumptions {
  /** Our best guess: filters go somewhat together, and the columns of a key do. */
  LIKELY(1, 0.8, 0.7, 1),
  /** Filters remove much less than statistics say, as when they select related rows. */
  WEAK_FILTERS(0.6, 0.5, 1, 1),
  /** The keys that pass the filters are the frequent ones, so many-to-many joins grow more. */
  SKEWED_KEYS(1, 0.8, 1, 3),
  /** Everything is independent. The server picks scans and join methods by these sizes. */
  SERVER(1, 1, 1, 1);

  private final double strongest;
  private final double decay;
  private final double across;
  private final double skew;

  /**
   * Sets how much each kind of evidence counts.
   *
   * @param strongest the exponent on the strongest filter of a table
   * @param decay the factor on that exponent for each further filter
   * @param across the exponent on a table's filters when another table has stronger ones
   * @param skew the factor on each many-to-many join
   */
  Assumptions(double strongest, double decay, double across, double skew) {
    this.strongest = strongest;
    this.decay = decay;
    this.across = across;
    this.skew = skew;
  }

  /** What several filters of one table keep: each counts for less than the stronger one before. */
  double combine(List<Double> selectivities) {
    double fraction = 1;
    double exponent = strongest;
    for (double selectivity : selectivities.stream().sorted().toList()) {
      fraction *= Math.pow(selectivity, exponent);
      exponent *= decay;
    }
    return fraction;
  }

  /** By how much more than this fraction a table's filters keep beside stronger ones of another. */
  double inflation(double fraction) {
    return Math.pow(fraction, across - 1);
  }

  /** What a join's condition keeps that is no equality, for which there is only a guess. */
  double ofResidual(double guess) {
    return this == LIKELY || this == SERVER ? guess : 1;
  }

  double skew() {
    return skew;
  }
}
