package io.dpsub.plan.estimate;

import io.dpsub.plan.selectivity.KeyStatistics;

/**
 * The fraction of pairs of rows that agree on a key.
 *
 * @param combined with the columns of a composite key taken together
 * @param independent with their fractions multiplied, as the server does without a foreign key
 * @param declared whether both come from a foreign key
 * @param manyToMany whether neither side is unique
 */
record KeyJoin(double combined, double independent, boolean declared, boolean manyToMany) {
  /**
   * Estimates the join of two keys.
   *
   * @param singles the fraction for each column alone
   * @param domain the most values that the key can have, as a third table may show
   */
  static KeyJoin of(KeyStatistics a, KeyStatistics b, double[] singles, double domain) {
    double declared = a.declaredFraction(b);
    if (declared > 0) {
      return new KeyJoin(declared, declared, true, false);
    }
    double independent = 1;
    for (double single : singles) {
      independent *= single;
    }
    double combined = independent;
    if (singles.length > 1) {
      combined = Math.max(independent, a.notNull() * b.notNull() / distinct(a, b, domain));
    }
    return new KeyJoin(combined, independent, false, !a.isUnique() && !b.isUnique());
  }

  double fraction(Assumptions assumptions) {
    if (assumptions == Assumptions.SERVER) {
      return independent;
    }
    return manyToMany ? Math.min(1, combined * assumptions.skew()) : combined;
  }

  private static double distinct(KeyStatistics a, KeyStatistics b, double domain) {
    if (a.isUnique() && a.covers(b)) {
      return a.distinct();
    }
    return b.isUnique() && b.covers(a)
        ? b.distinct()
        : Math.min(domain, Math.max(a.distinct(), b.distinct()));
  }
}
