package io.dpsub.plan.grouping;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How a block's inputs hang together. It rests on the text alone.
 *
 * @param equalities for each class of equal columns, the relations that have one in it
 * @param ties the relations of every other condition, and of each input with those that it needs
 */
public record BranchGraph(List<Node> nodes, List<Long> equalities, List<Long> ties) {
  /**
   * A relation, or several that stay together.
   *
   * @param optional whether it is left-joined
   * @param needs the relations that must come before it
   */
  public record Node(long relations, boolean optional, long needs) {}

  /** Inputs that touch the others only at one input, or at columns that equal its columns. */
  public record Branch(long relations, long stem) {}

  public long relations() {
    return nodes.stream().mapToLong(Node::relations).sum();
  }

  /** Every branch of every input. What lies on a cycle with its stem stays in one piece. */
  public List<Branch> branches() {
    List<Branch> branches = new ArrayList<>();
    for (Node stem : nodes) {
      branchesOf(stem.relations(), relations()).stream()
          .filter(branch -> (stem.needs() & branch) == 0)
          .forEach(branch -> branches.add(new Branch(branch, stem.relations())));
    }
    return branches;
  }

  /** The pieces into which a set falls once an input and its classes are taken out. */
  public List<Long> branchesOf(long stem, long among) {
    List<Long> links = new ArrayList<>(ties);
    equalities.stream().filter(members -> (members & stem) == 0).forEach(links::add);
    List<Long> branches = new ArrayList<>();
    for (long rest = among & ~stem; rest != 0; ) {
      long branch = Long.lowestOneBit(rest);
      for (long before = 0; before != branch; ) {
        before = branch;
        for (long link : links) {
          branch |= (link & branch) == 0 ? 0 : link & rest;
        }
      }
      branches.add(branch);
      rest &= ~branch;
    }
    return branches;
  }

  /** The relations outside a set that a condition ties to it. */
  public long neighbours(long set) {
    return Stream.concat(equalities.stream(), ties.stream())
            .filter(link -> (link & set) != 0)
            .reduce(0L, (a, b) -> a | b)
        & ~set;
  }

  /** Reads a tree's text form; nothing unless it has each input once. */
  public Optional<GroupTree.Group> parse(String shape) {
    Deque<List<GroupTree>> open = new ArrayDeque<>(List.of(new ArrayList<>()));
    Map<String, Node> unused = new HashMap<>();
    nodes.forEach(node -> unused.put(new GroupTree.Input(node.relations()).toString(), node));
    for (String word : shape.replaceAll("[]\\[()]", " $0 ").trim().split(" +", -1)) {
      Node node = unused.remove(word);
      if (node != null) {
        open.element().add(new GroupTree.Input(node.relations()));
      } else if ((word.equals("(") || word.equals("[")) && open.size() <= nodes.size()) {
        open.push(new ArrayList<>());
      } else if ((word.equals(")") || word.equals("]"))
          && open.size() > 1
          && !open.element().isEmpty()) {
        GroupTree group = new GroupTree.Group(open.pop(), word.equals("]"));
        open.element().add(group);
      } else {
        return Optional.empty();
      }
    }
    return open.size() == 1 && unused.isEmpty()
        ? Optional.of(new GroupTree.Group(open.element(), false))
        : Optional.empty();
  }
}
