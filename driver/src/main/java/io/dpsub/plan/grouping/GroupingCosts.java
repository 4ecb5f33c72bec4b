package io.dpsub.plan.grouping;

import io.dpsub.plan.JoinKind;
import io.dpsub.plan.cost.JoinCosts;
import io.dpsub.plan.cost.StepTimes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prices each way to extend a plan. Not safe to share between threads. */
final class GroupingCosts {
  /** Planning one more subquery and starting it. */
  private static final double GROUP = 30;

  /** Starting an aggregate anew for each row. */
  private static final double LOOKUP = 0.8;

  /** Each key is copied, hashed and compared. */
  private static final double KEY = 0.04;

  /** Below this many rows, filters are taken to remove fewer than the estimates say. */
  private static final double FEW_ROWS = 50;

  /** A lookup that leaves nearly as many rows as it finds is only a dearer join. */
  private static final double LEAST_REDUCTION = 1.3;

  /** The server sorts the values of each aggregate with DISTINCT. */
  private static final double DISTINCT = 0.3;

  private final GroupSizes sizes;
  private final JoinCosts joins;

  GroupingCosts(GroupSizes sizes, JoinCosts joins) {
    this.sizes = sizes;
    this.joins = joins;
  }

  /** Joins one input as it is. Inside a lookup there is one outer row, and so no hash table. */
  PartialPlan joined(PartialPlan plan, BranchGraph.Node node, boolean inLookup) {
    GroupTree part = new GroupTree.Input(node.relations());
    JoinKind kind = node.optional() ? JoinKind.LEFT : JoinKind.INNER;
    PartialPlan joined = add(plan, kind, node.relations(), inLookup, plan, part);
    for (SemiJoin probe : sizes.probes) {
      if ((probe.needs() & ~joined.set()) == 0 && (probe.relation() & joined.set()) == 0) {
        joined = add(joined, probe.kind(), probe.relation(), inLookup, plan, part);
      }
    }
    return joined;
  }

  private PartialPlan add(
      PartialPlan left,
      JoinKind kind,
      long right,
      boolean inLookup,
      PartialPlan before,
      GroupTree part) {
    long set = left.set() | right;
    double scan = 0;
    for (long rest = right; rest != 0; rest &= rest - 1) {
      scan += joins.scanCost(Long.numberOfTrailingZeros(rest));
    }
    double rows =
        left.set() == 0
            ? sizes.joined(set)
            : inLookup ? left.rows() * fanOut(left, set) : doubted(left.rows(), fanOut(left, set));
    double cost;
    if (left.set() == 0) {
      cost = scan;
    } else if (inLookup) {
      double searches = joins.searches(right, left.set(), left.rows(), rows);
      cost =
          left.cost()
              + Math.min(searches, scan + left.rows() * StepTimes.HASH_PROBE)
              + joins.outputCost(rows);
    } else {
      cost = join(left, kind, right, scan, rows);
    }
    return new PartialPlan(set, left.seen() | right, rows, cost, before, part);
  }

  /** Only a first input that is still as it is stored can be looked up from the second. */
  private double join(PartialPlan left, JoinKind kind, long right, double scan, double rows) {
    boolean stored =
        left.before() != null && left.before().set() == 0 && left.last() instanceof GroupTree.Input;
    JoinKind directed = kind == JoinKind.INNER || kind == JoinKind.SEMI ? JoinKind.LEFT : kind;
    return joins.joinCost(
        stored || Long.bitCount(left.seen()) > 1 ? kind : directed,
        left.seen(),
        left.rows(),
        left.cost(),
        right,
        sizes.joined(right),
        scan,
        rows);
  }

  /** Groups all that a plan has joined; null unless that leaves clearly fewer rows. */
  @Nullable PartialPlan grouped(PartialPlan plan, double leastGain) {
    double most = sizes.mostGroups(plan.set());
    if (most * leastGain > plan.rows() && (leastGain > 0 || Double.isInfinite(most))) {
      return null;
    }
    double groups = Math.min(most, plan.rows());
    double cost =
        plan.cost() + GROUP + grouping(plan.rows(), Long.bitCount(sizes.keys(plan.set())), groups);
    // A block that the server already sends whole was never charged for its rows.
    if (sizes.isGroupedRemotely(plan.set()) && plan.cost() > plan.rows() * StepTimes.NETWORK_ROW) {
      cost -= (plan.rows() - groups) * StepTimes.NETWORK_ROW;
    }
    return new PartialPlan(
        plan.set(), plan.seen(), groups, cost, null, new GroupTree.Group(plan.parts(), false));
  }

  /** Joins a branch that has been grouped by itself. */
  PartialPlan withTable(PartialPlan plan, PartialPlan table, boolean optional) {
    long set = sizes.withProbes(plan.set() | table.set());
    double rows = doubted(plan.rows(), partners(plan, set, table.set(), table.rows(), optional));
    double hash =
        Math.min(plan.rows(), table.rows()) * StepTimes.HASH_BUILD
            + Math.max(plan.rows(), table.rows()) * StepTimes.HASH_PROBE;
    // A grouped input is broadcast, and the other stays where it is.
    double moved = joins.moving(plan.set(), 0, table.set(), table.rows());
    double cost = plan.cost() + table.cost() + hash + moved + joins.outputCost(rows);
    return new PartialPlan(set, plan.seen(), rows, cost, plan, table.last());
  }

  /** Looks a branch up for each row, if that reduces it. Its plan is for one row of its stem. */
  @Nullable PartialPlan withLookup(
      PartialPlan plan,
      BranchGraph.Branch branch,
      PartialPlan lookup,
      boolean optional,
      boolean inLookup) {
    long inside = sizes.withProbes(branch.relations());
    long set = sizes.withProbes(plan.set() | inside);
    double usual = sizes.joined(lookup.set()) / sizes.joined(sizes.withProbes(branch.stem()));
    double scale = fanOut(plan, set) / usual;
    double found = lookup.rows() * scale;
    double groups = Math.min(sizes.mostGroups(inside), sizes.joined(inside));
    double each = Math.min(found, partners(plan, set, inside, groups, optional));
    if (found < each * LEAST_REDUCTION) {
      return null;
    }
    each = optional ? Math.max(1, each) : each;
    double rows = inLookup ? plan.rows() * each : doubted(plan.rows(), each);
    double search = Math.min(lookup.cost(), StepTimes.INDEX_SEARCH);
    // Other keys than the stem's usual ones find more or fewer rows, but much of the work stays.
    double work = (lookup.cost() - search) * (scale > 1 ? scale : Math.sqrt(scale));
    double call = LOOKUP + search + work + grouping(found, sizes.showsKeys(inside) ? 1 : 0, each);
    double cost =
        plan.cost() + (inLookup ? 0 : GROUP) + plan.rows() * call + joins.outputCost(rows);
    return new PartialPlan(
        set, plan.seen(), rows, cost, plan, new GroupTree.Group(lookup.parts(), true));
  }

  /** The whole cost once the block has computed its own aggregates. */
  double finished(PartialPlan plan, GroupingProblem problem) {
    int groupings = problem.groupings();
    List<GroupTree.Group> groups = new GroupTree.Group(plan.parts(), false).groups();
    long holders = groups.stream().filter(group -> hasDistinct(group, problem)).count();
    boolean nested =
        groups.stream()
            .flatMap(group -> group.groups().stream())
            .anyMatch(group -> hasDistinct(group, problem));
    boolean multiplied = problem.readSideBySide() && (holders == 1 || nested);
    double rows = multiplied ? Math.max(plan.rows(), sizes.joined(plan.set())) : plan.rows();
    int keys = groupings == 0 ? 0 : Long.bitCount(sizes.keys(plan.set()));
    return plan.cost()
        + Math.max(1, groupings)
            * (grouping(rows, keys, 0) + rows * problem.distinct().size() * DISTINCT);
  }

  private static boolean hasDistinct(GroupTree.Group group, GroupingProblem problem) {
    return problem.distinct().stream()
        .anyMatch(named -> named != 0 && (named & ~group.relations()) == 0);
  }

  /**
   * People ask about rows that exist, so an estimate of next to none is usually too low. Believing
   * it would leave the later joins free to multiply.
   */
  private static double doubted(double rows, double factor) {
    double expected = rows * factor;
    double few = Math.min(rows, FEW_ROWS);
    return expected >= few ? expected : Math.sqrt(few * expected);
  }

  private double fanOut(PartialPlan plan, long set) {
    return sizes.joined(set) / sizes.joined(plan.set());
  }

  /** The groups of a branch that one row meets. */
  private double partners(
      PartialPlan plan, long set, long branch, double groups, boolean optional) {
    double partners = fanOut(plan, set) * Math.min(1, groups / sizes.joined(branch));
    partners = sizes.showsKeys(branch) ? partners : Math.min(1, partners);
    return optional ? Math.max(1, partners) : partners;
  }

  private static double grouping(double rows, int keys, double groups) {
    return rows * (StepTimes.AGGREGATE + (keys == 0 ? 0 : StepTimes.HASH_PROBE + keys * KEY))
        + groups * StepTimes.HASH_BUILD;
  }
}
