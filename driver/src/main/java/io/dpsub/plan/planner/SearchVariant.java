package io.dpsub.plan.planner;

import static io.dpsub.plan.cost.JoinMethods.ANY;
import static io.dpsub.plan.cost.JoinMethods.HOPEFUL;
import static io.dpsub.plan.cost.JoinMethods.NO_NESTED_LOOPS;
import static io.dpsub.plan.estimate.Assumptions.LIKELY;
import static io.dpsub.plan.estimate.Assumptions.SERVER;
import static io.dpsub.plan.estimate.Assumptions.SKEWED_KEYS;
import static io.dpsub.plan.estimate.Assumptions.WEAK_FILTERS;

import io.dpsub.plan.cost.JoinMethods;
import io.dpsub.plan.estimate.Assumptions;
import io.dpsub.plan.estimate.BlockEstimate;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.LongToDoubleFunction;

/**
 * One way to search, which leads to one candidate.
 *
 * @param bushy whether a join may have a join on both sides
 * @param seed if not 0, draws an error for each relation, as estimates are wrong in unknown ways
 */
record SearchVariant(Assumptions assumptions, JoinMethods methods, boolean bushy, int seed) {
  static final SearchVariant BEST = new SearchVariant(LIKELY, ANY, true, 0);

  /** Most promising first. The later ones fill in where earlier ones lead to the same plan. */
  static final List<SearchVariant> CANDIDATES =
      List.of(
          BEST,
          new SearchVariant(SKEWED_KEYS, HOPEFUL, true, 0),
          new SearchVariant(SKEWED_KEYS, NO_NESTED_LOOPS, true, 0),
          new SearchVariant(WEAK_FILTERS, ANY, true, 0),
          new SearchVariant(SERVER, ANY, false, 0),
          new SearchVariant(SKEWED_KEYS, ANY, true, 0),
          new SearchVariant(LIKELY, ANY, false, 1),
          new SearchVariant(SKEWED_KEYS, HOPEFUL, true, 2),
          new SearchVariant(WEAK_FILTERS, HOPEFUL, true, 3),
          new SearchVariant(SKEWED_KEYS, ANY, false, 4),
          new SearchVariant(LIKELY, HOPEFUL, true, 5));

  /** What a given tree is priced by, so that the costs of all candidates can be compared. */
  static SearchVariant pricing(boolean nestedLoops) {
    return nestedLoops ? BEST : new SearchVariant(LIKELY, NO_NESTED_LOOPS, true, 0);
  }

  boolean nestedLoops() {
    return methods != NO_NESTED_LOOPS;
  }

  LongToDoubleFunction sizes(BlockEstimate estimate) {
    LongToDoubleFunction sizes = estimate.sizes(assumptions);
    if (seed == 0) {
      return sizes;
    }
    SplittableRandom random = new SplittableRandom(seed);
    double[] errors = new double[estimate.inputs().size()];
    Arrays.setAll(errors, relation -> Math.exp(random.nextGaussian()));
    return set -> {
      double rows = sizes.applyAsDouble(set);
      for (long rest = Long.bitCount(set) > 1 ? set : 0; rest != 0; rest &= rest - 1) {
        rows *= errors[Long.numberOfTrailingZeros(rest)];
      }
      return rows;
    };
  }
}
