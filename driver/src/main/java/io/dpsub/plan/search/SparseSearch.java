package io.dpsub.plan.search;

/** The exact search of a graph too large for DPsub, if it has few enough connected pairs. */
final class SparseSearch implements DpCcp.Visitor {
  /** Bounds the memory that a generous budget can take. */
  private static final int MAX_SETS = 1 << SearchLimits.MAX_EXHAUSTIVE;

  private static final int SETS_PER_CLOCK_READING = 256;

  private final PlanTable plans;
  private final SearchAllowance budget;
  private int firstSlot;
  private int setsSeen;

  private SparseSearch(PlanTable plans, SearchAllowance budget) {
    this.plans = plans;
    this.budget = budget;
  }

  /** Whether the search fitted the budget. Counting comes first, since it costs far less. */
  static boolean run(PlanTable plans, SearchAllowance budget) {
    return DpCcp.enumerate(plans.graph, new Count(budget))
        && DpCcp.enumerate(plans.graph, new SparseSearch(plans, budget));
  }

  @Override
  public boolean set(long set) {
    firstSlot = plans.sets.find(set);
    setsSeen++;
    return setsSeen % SETS_PER_CLOCK_READING != 0 || !budget.isOverdue();
  }

  @Override
  public boolean pair(long first, long second) {
    int secondSlot = plans.sets.find(second);
    if (plans.isPlanned(firstSlot) && plans.isPlanned(secondSlot)) {
      plans.tryJoin(firstSlot, secondSlot);
    }
    return true;
  }

  private static final class Count implements DpCcp.Visitor {
    private final SearchAllowance budget;
    private long sets;
    private long pairs;

    Count(SearchAllowance budget) {
      this.budget = budget;
    }

    @Override
    public boolean set(long set) {
      sets++;
      return sets <= MAX_SETS;
    }

    @Override
    public boolean pair(long first, long second) {
      pairs++;
      return budget.covers(sets, pairs);
    }
  }
}
