package io.dpsub.plan.search;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Searches a graph that is too dense for an exact answer. Every step adds its joins to one table of
 * best plans, so each builds on the others and none can make the result worse.
 */
final class HeuristicSearch {
  private static final int WINDOW = 7;
  private static final int MAX_WIDTH = 1024;

  private final PlanTable plans;
  private final SearchAllowance budget;

  HeuristicSearch(PlanTable plans, SearchAllowance budget) {
    this.plans = plans;
    this.budget = budget;
  }

  void run() {
    plans.add(plans.graph.connectedOrder());
    mergeSmallestFirst();
    for (int width = 1; width <= MAX_WIDTH && hasTime(); width *= 4) {
      beam(width);
      refine();
    }
    // A set's cost is stale if one of its inputs improved later.
    plans.add(plans.order(plans.root()));
  }

  private boolean hasTime() {
    return plans.isWithin(budget);
  }

  /** Greedy operator ordering: always makes the join with the fewest rows. */
  private void mergeSmallestFirst() {
    int[] parts = plans.leaves();
    for (int count = parts.length; count > 1 && hasTime(); count--) {
      int best = SetTable.NONE;
      int bestI = 0;
      int bestJ = 0;
      // A linear tree only ever extends the latest join, which is kept first.
      int starts = plans.bushy || count == parts.length ? count : 1;
      for (int i = 0; i < starts; i++) {
        long neighbours = plans.graph.neighbours(plans.sets.set(parts[i]));
        for (int j = i + 1; j < count; j++) {
          int union =
              (neighbours & plans.sets.set(parts[j])) == 0
                  ? SetTable.NONE
                  : union(parts[i], parts[j]);
          if (union != SetTable.NONE
              && (best == SetTable.NONE || plans.rows(union) < plans.rows(best))) {
            best = union;
            bestI = i;
            bestJ = j;
          }
        }
      }
      if (best == SetTable.NONE) {
        return;
      }
      plans.tryJoin(parts[bestI], parts[bestJ]);
      parts[bestI] = parts[0];
      parts[0] = best;
      parts[bestJ] = parts[count - 1];
    }
  }

  /** Most pairs were tried in an earlier round, and need not be priced again. */
  private int union(int a, int b) {
    int known = plans.sets.find(plans.sets.set(a) | plans.sets.set(b));
    return plans.isPlanned(known) ? known : plans.tryJoin(a, b);
  }

  /** Extends the cheapest few sets of each size by each subtree of the best plan. */
  private void beam(int width) {
    int[] pieces = subtrees(plans.root()).toArray();
    List<BitSet> bySize = Stream.generate(BitSet::new).limit(plans.graph.size() + 1).toList();
    for (int piece : pieces) {
      bySize.get(Long.bitCount(plans.sets.set(piece))).set(piece);
    }
    for (int size = 1; size < plans.graph.size(); size++) {
      for (int slot : cheapest(bySize.get(size), size == 1 ? Long.SIZE : width)) {
        if (!hasTime()) {
          return;
        }
        extend(slot, pieces, bySize);
      }
    }
  }

  private List<Integer> cheapest(BitSet slots, int count) {
    return slots.stream().boxed().sorted(plans::compare).limit(count).toList();
  }

  private void extend(int slot, int[] pieces, List<BitSet> bySize) {
    long set = plans.sets.set(slot);
    long neighbours = plans.graph.neighbours(set);
    for (int piece : pieces) {
      long other = plans.sets.set(piece);
      if ((other & set) == 0 && (other & neighbours) != 0) {
        int union = plans.tryJoin(slot, piece);
        if (union != SetTable.NONE) {
          bySize.get(Long.bitCount(set | other)).set(union);
        }
      }
    }
  }

  /** Iterative DP: reorders the top few subplans under each join exactly, while that helps. */
  private void refine() {
    double before;
    do {
      before = plans.cost(plans.root());
      for (int slot : subtrees(plans.root()).toArray()) {
        if (!plans.isLeaf(slot) && hasTime()) {
          DpSub.enumerate(plans.graph, plans.sets, window(slot), plans);
        }
      }
    } while (plans.cost(plans.root()) < before);
  }

  private int[] window(int root) {
    Deque<Integer> open = new ArrayDeque<>(List.of(root));
    List<Integer> inputs = new ArrayList<>();
    while (!open.isEmpty()) {
      int slot = open.remove();
      if (plans.isLeaf(slot) || inputs.size() + open.size() + 2 > WINDOW) {
        inputs.add(slot);
      } else {
        open.add(plans.left(slot));
        open.add(plans.right(slot));
      }
    }
    return inputs.stream().mapToInt(Integer::intValue).toArray();
  }

  /** The slots of a plan, each after its inputs. */
  private IntStream subtrees(int slot) {
    return plans.isLeaf(slot)
        ? IntStream.of(slot)
        : IntStream.concat(
            IntStream.concat(subtrees(plans.left(slot)), subtrees(plans.right(slot))),
            IntStream.of(slot));
  }
}
