package io.dpsub.rewrite.aggregate;

import io.dpsub.plan.grouping.BranchGraph;
import io.dpsub.plan.grouping.GroupTree;
import io.dpsub.plan.grouping.GroupTree.Group;
import io.dpsub.plan.grouping.GroupTree.Input;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The trees that a block offers without statistics. Some turn out to be unsound. */
public final class ListedTrees {
  private static final int MOST_BRANCHES = 6;

  private final BranchGraph graph;

  private ListedTrees(BranchGraph graph) {
    this.graph = graph;
  }

  /** Single branches, then all branches of the first and of the last input, each in both forms. */
  public static Set<Group> of(GroupedBlock block) {
    BranchGraph graph = block.graph();
    ListedTrees trees = new ListedTrees(graph);
    Set<Group> listed = new LinkedHashSet<>();
    graph.branches().stream()
        .map(BranchGraph.Branch::relations)
        .distinct()
        .sorted(Comparator.comparingInt(Long::bitCount))
        .limit(MOST_BRANCHES)
        .forEach(
            branch ->
                List.of(false, true).forEach(lateral -> listed.add(trees.with(branch, lateral))));
    List<BranchGraph.Node> roots = graph.nodes().stream().filter(node -> !node.optional()).toList();
    for (BranchGraph.Node root : List.of(roots.get(0), roots.get(roots.size() - 1))) {
      for (boolean lateral : List.of(false, true)) {
        listed.add(new Group(trees.nested(root.relations(), graph.relations(), lateral), false));
      }
    }
    if (graph.nodes().size() > 2) {
      listed.add(trees.afterEachJoin());
    }
    if (block.gainsFromWholeGrouping()) {
      listed.add(new Group(List.of(new Group(trees.inputs(graph.relations()), false)), false));
    }
    return listed;
  }

  /** The branch comes as late as it can, so that a lookup has its keys. */
  private Group with(long branch, boolean lateral) {
    long needing = 0;
    for (BranchGraph.Node node : graph.nodes()) {
      needing |= (node.needs() & (branch | needing)) == 0 ? 0 : node.relations() & ~branch;
    }
    List<GroupTree> parts = inputs(~branch & ~needing);
    parts.add(new Group(inputs(branch), lateral));
    parts.addAll(inputs(needing));
    return new Group(parts, false);
  }

  private List<GroupTree> nested(long root, long among, boolean lateral) {
    List<GroupTree> parts = inputs(root);
    for (long branch : graph.branchesOf(root, among)) {
      long near = graph.neighbours(root) & branch;
      long first = inputs(near == 0 ? branch : near).get(0).relations();
      parts.add(new Group(nested(first, branch, lateral), lateral));
    }
    return parts;
  }

  private Group afterEachJoin() {
    List<GroupTree> inputs = inputs(graph.relations());
    Group joined = new Group(inputs.subList(0, 2), false);
    for (GroupTree next : inputs.subList(2, inputs.size())) {
      joined = new Group(List.of(joined, next), false);
    }
    return joined;
  }

  private List<GroupTree> inputs(long relations) {
    List<GroupTree> inputs = new ArrayList<>();
    graph.nodes().stream()
        .filter(node -> (node.relations() & relations) != 0)
        .forEach(node -> inputs.add(new Input(node.relations())));
    return inputs;
  }
}
