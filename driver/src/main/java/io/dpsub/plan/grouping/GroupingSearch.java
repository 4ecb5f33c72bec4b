package io.dpsub.plan.grouping;

import io.dpsub.plan.cost.JoinCosts;
import io.dpsub.plan.cost.JoinMethods;
import io.dpsub.plan.cost.StepTimes;
import io.dpsub.plan.estimate.BlockEstimate;
import io.dpsub.plan.grouping.BranchGraph.Branch;
import io.dpsub.plan.grouping.BranchGraph.Node;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A dynamic program over sets of relations that chooses the order and the groups together (Eich and
 * Moerkotte, ICDE 2015). A plan grows by one input, by a branch as a grouped table or as a lookup,
 * or by grouping all that it has. Grouping changes the rows of a set, so a set keeps each plan that
 * no other beats in both cost and rows. Each branch is planned once by the same program.
 */
public final class GroupingSearch {
  /** Of the plans with as many relations, only these many grow. */
  private static final int BEAM = 40;

  private static final int BRANCH_BEAM = 6;

  /** With more inputs than this the beams narrow, which bounds the work. */
  private static final int FULL_BEAM_INPUTS = 16;

  private static final double LEAST_REDUCTION = 1.3;

  private final BranchGraph graph;
  private final GroupSizes sizes;
  private final GroupingCosts costs;
  private final GroupForms forms;
  private final List<Candidate> candidates = new ArrayList<>();
  private final long[] neighbours;
  private final Map<Long, Optional<PartialPlan>> tables = new HashMap<>();
  private final Map<Long, Optional<PartialPlan>> lookups = new HashMap<>();

  /**
   * A branch that may become a group.
   *
   * @param stems the relations of which any one has all its keys
   * @param optional whether all its inputs are left-joined
   */
  private record Candidate(Branch branch, long stems, boolean optional) {}

  private GroupingSearch(
      GroupingProblem problem, BlockEstimate estimate, JoinCosts joins, GroupForms forms) {
    this.forms = forms;
    graph = problem.graph();
    sizes = new GroupSizes(problem, estimate, joins);
    costs = new GroupingCosts(sizes, joins);
    neighbours =
        graph.nodes().stream().mapToLong(node -> graph.neighbours(node.relations())).toArray();
    Map<Long, Candidate> byRelations = new LinkedHashMap<>();
    for (Branch branch : graph.branches()) {
      byRelations.merge(
          branch.relations(),
          new Candidate(branch, branch.stem(), isOptional(branch.relations())),
          (one, other) -> new Candidate(one.branch, one.stems | other.stems, one.optional));
    }
    byRelations.values().stream()
        .filter(each -> multiplies(each.branch.relations()))
        .forEach(candidates::add);
  }

  /** Nothing if it is cheapest to join all rows, which the plain search has priced. */
  public static Optional<GroupedPlan> best(
      GroupingProblem problem,
      BlockEstimate estimate,
      JoinCosts joins,
      GroupForms forms,
      double ungrouped) {
    GroupingSearch search = new GroupingSearch(problem, estimate, joins, forms);
    return search.plans(search.graph.relations(), 0, BEAM).stream()
        .map(
            plan -> {
              double cost = search.costs.finished(plan, problem);
              return new GroupedPlan(
                  estimate.block().id(),
                  new GroupTree.Group(plan.parts(), false),
                  cost,
                  ungrouped - cost,
                  joins.methods() != JoinMethods.NO_NESTED_LOOPS);
            })
        .min(Comparator.comparingDouble(GroupedPlan::cost))
        .filter(plan -> !plan.tree().groups().isEmpty());
  }

  /** A relation that is unique on its keys gains nothing. */
  private boolean multiplies(long branch) {
    return Long.bitCount(branch) > 1 || sizes.mostGroups(branch) * 1.02 < sizes.joined(branch);
  }

  private boolean isOptional(long relations) {
    return graph.nodes().stream()
        .allMatch(node -> node.optional() || (node.relations() & relations) == 0);
  }

  /** The plans for a set of inputs: by itself, or for one row of a stem. */
  private List<PartialPlan> plans(long among, long stem, int beam) {
    int inputs = graph.nodes().size();
    int width =
        inputs <= FULL_BEAM_INPUTS
            ? beam
            : Math.max(2, beam * FULL_BEAM_INPUTS * FULL_BEAM_INPUTS / inputs / inputs);
    PlanLevels levels = new PlanLevels(among);
    levels.offer(PartialPlan.start(stem == 0 ? 0 : sizes.withProbes(stem)));
    for (int size = 0; size < Long.bitCount(among); size++) {
      for (PartialPlan plan : levels.best(size, width)) {
        grow(plan, among, stem != 0, levels);
        PartialPlan grouped = regrouped(plan, stem);
        if (grouped != null) {
          grow(grouped, among, false, levels);
        }
      }
    }
    List<PartialPlan> whole = new ArrayList<>(levels.best(Long.bitCount(among), width));
    if (among == graph.relations()) {
      List.copyOf(whole)
          .forEach(plan -> Optional.ofNullable(regrouped(plan, 0)).ifPresent(whole::add));
    }
    return whole;
  }

  /** Inside a lookup, a grouped table could not see the keys. */
  private @Nullable PartialPlan regrouped(PartialPlan plan, long stem) {
    return stem == 0 && plan.set() != 0 && forms != GroupForms.LOOKUPS
        ? costs.grouped(plan, LEAST_REDUCTION)
        : null;
  }

  private void grow(PartialPlan plan, long among, boolean inLookup, PlanLevels levels) {
    long open = among & ~plan.set();
    boolean first = open == among;
    if (!addInputs(plan, among, inLookup, true, levels)) {
      addInputs(plan, among, inLookup, false, levels);
    }
    for (Candidate candidate : first ? List.<Candidate>of() : candidates) {
      long relations = candidate.branch.relations();
      if ((relations & ~open) != 0 || (candidate.stems & plan.set()) == 0) {
        continue;
      }
      if (forms != GroupForms.TABLES) {
        lookup(candidate.branch)
            .map(
                each ->
                    costs.withLookup(plan, candidate.branch, each, candidate.optional, inLookup))
            .ifPresent(levels::offer);
      }
      if (forms != GroupForms.LOOKUPS && !inLookup) {
        table(relations)
            .ifPresent(table -> levels.offer(costs.withTable(plan, table, candidate.optional)));
      }
    }
  }

  /** Says whether any input could be added. A cross join is tried only when none could. */
  private boolean addInputs(
      PartialPlan plan, long among, boolean inLookup, boolean tied, PlanLevels levels) {
    boolean first = (plan.set() & among) == 0;
    boolean headsGroup = first && isOptional(among);
    boolean added = false;
    for (int i = 0; i < neighbours.length; i++) {
      Node node = graph.nodes().get(i);
      long missing = node.needs() & ~plan.set() & (headsGroup ? among : -1);
      if ((node.relations() & among & ~plan.set()) != 0
          && missing == 0
          && !(first && node.optional() && !headsGroup)
          && (!tied || plan.set() == 0 || (neighbours[i] & plan.set()) != 0)) {
        levels.offer(costs.joined(plan, node, inLookup));
        added = true;
      }
    }
    return added;
  }

  private Optional<PartialPlan> table(long branch) {
    Optional<PartialPlan> table = tables.get(branch);
    if (table == null) {
      table =
          plans(branch, 0, BRANCH_BEAM).stream()
              .flatMap(plan -> Stream.ofNullable(costs.grouped(plan, 0)))
              .min(Comparator.comparingDouble(PartialPlan::cost));
      tables.put(branch, table);
    }
    return table;
  }

  private Optional<PartialPlan> lookup(Branch branch) {
    Optional<PartialPlan> lookup = lookups.get(branch.relations());
    if (lookup == null) {
      lookup =
          plans(branch.relations(), branch.stem(), BRANCH_BEAM).stream()
              .min(
                  Comparator.comparingDouble(
                      plan -> plan.cost() + plan.rows() * StepTimes.AGGREGATE));
      lookups.put(branch.relations(), lookup);
    }
    return lookup;
  }
}
