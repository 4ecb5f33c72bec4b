package io.dpsub.plan.planner;

import static io.dpsub.plan.cost.JoinMethods.HOPEFUL;
import static io.dpsub.plan.cost.JoinMethods.NO_NESTED_LOOPS;
import static io.dpsub.plan.estimate.Assumptions.LIKELY;
import static io.dpsub.plan.estimate.Assumptions.SKEWED_KEYS;
import static io.dpsub.plan.estimate.Assumptions.WEAK_FILTERS;

import io.dpsub.plan.grouping.GroupForms;
import java.util.List;

/** One way to search for a grouping, which leads to at most one candidate. */
record GroupingVariant(SearchVariant search, GroupForms forms) {
  /** Most promising first. */
  static final List<GroupingVariant> CANDIDATES =
      List.of(
          new GroupingVariant(SearchVariant.BEST, GroupForms.BOTH),
          new GroupingVariant(new SearchVariant(SKEWED_KEYS, HOPEFUL, true, 0), GroupForms.LOOKUPS),
          new GroupingVariant(
              new SearchVariant(SKEWED_KEYS, NO_NESTED_LOOPS, true, 0), GroupForms.TABLES),
          new GroupingVariant(new SearchVariant(WEAK_FILTERS, HOPEFUL, true, 0), GroupForms.BOTH),
          new GroupingVariant(new SearchVariant(SKEWED_KEYS, HOPEFUL, true, 2), GroupForms.BOTH),
          new GroupingVariant(new SearchVariant(LIKELY, HOPEFUL, true, 1), GroupForms.LOOKUPS));
}
