package io.dpsub.plan.search;

import io.dpsub.plan.JoinKind;
import java.util.Arrays;

/** The cheapest plan found so far for each set, in primitive arrays indexed by the set's slot. */
final class PlanTable implements JoinReceiver {
  /** Two of these still add up to a finite number, so that no set is too dear to get a plan. */
  private static final double HIGHEST_FLOOR = Double.MAX_VALUE / 4;

  final JoinGraph graph;
  final SetTable sets;
  final boolean bushy;
  private final CostModel model;
  private double[] rows;
  private double[] costs;

  /**
   * The least that a set adds to a join's cost: its own, or 0 for a relation, which may be looked
   * up.
   */
  private double[] floors;

  /** The slots of the best join's inputs. A relation is its own left input and has no right one. */
  private int[] lefts;

  private int[] rights;
  private boolean[] commutative;

  /** Joins without a single relation on either side; counted only where they are unwanted. */
  private byte[] bushyJoins;

  private long setsPlanned;
  private long pairsTried;

  PlanTable(JoinGraph graph, CostModel model, boolean bushy, int expectedSets) {
    this.graph = graph;
    this.model = model;
    this.bushy = bushy;
    sets = graph.newSetTable(Math.max(expectedSets, graph.size()));
    rows = new double[sets.capacity()];
    costs = new double[rows.length];
    floors = new double[rows.length];
    lefts = new int[rows.length];
    rights = new int[rows.length];
    commutative = new boolean[rows.length];
    bushyJoins = new byte[rows.length];
    for (int leaf : leaves()) {
      rows[leaf] = model.rows(sets.set(leaf));
      costs[leaf] = model.scanCost(RelationSet.first(sets.set(leaf)));
      lefts[leaf] = leaf;
    }
  }

  @Override
  public void join(JoinKind kind, int left, int right, int union) {
    boolean first = !isPlanned(union);
    if (first) {
      estimate(union);
    }
    int bushiness = bushy ? 0 : bushiness(left, right);
    if (!first && bushiness > bushyJoins[union]) {
      return;
    }
    double cost =
        model.joinCost(
            kind,
            sets.set(left),
            rows[left],
            costs[left],
            sets.set(right),
            rows[right],
            costs[right],
            rows[union]);
    if (first || cost < costs[union] || bushiness < bushyJoins[union]) {
      costs[union] = cost;
      floors[union] = cost < HIGHEST_FLOOR ? cost : HIGHEST_FLOOR;
      lefts[union] = left;
      rights[union] = right;
      commutative[union] = kind.commutative();
      bushyJoins[union] = (byte) bushiness;
    }
  }

  @Override
  public double floor(int slot) {
    return floors[slot];
  }

  @Override
  public double room(int union) {
    return bushy && isPlanned(union)
        ? costs[union] - model.outputCost(rows[union])
        : Double.POSITIVE_INFINITY;
  }

  @Override
  public void tried(int splits) {
    pairsTried += splits;
  }

  /** Tries the join of two disjoint planned sets. Gives their union's slot if that has a plan. */
  int tryJoin(int a, int b) {
    pairsTried++;
    int union = sets.slot(sets.set(a) | sets.set(b));
    if (union != SetTable.NONE && floors[a] + floors[b] < room(union)) {
      sets.offer(a, b, union, this);
    }
    return isPlanned(union) ? union : SetTable.NONE;
  }

  /** Costs each join of a valid, connected order, and gives the slot of its root. */
  int add(JoinOrder order) {
    return order instanceof JoinOrder.Pair pair
        ? tryJoin(add(pair.left()), add(pair.right()))
        : sets.slot(1L << ((JoinOrder.Leaf) order).relation());
  }

  /** The best order for a planned set, with the smaller input on the build side. */
  JoinOrder order(int slot) {
    if (isLeaf(slot)) {
      return new JoinOrder.Leaf(RelationSet.first(sets.set(slot)));
    }
    JoinOrder left = order(lefts[slot]);
    JoinOrder right = order(rights[slot]);
    return commutative[slot] && rows[lefts[slot]] < rows[rights[slot]]
        ? new JoinOrder.Pair(right, left)
        : new JoinOrder.Pair(left, right);
  }

  int[] leaves() {
    int[] leaves = new int[graph.size()];
    long rest = graph.relations();
    for (int i = 0; i < leaves.length; i++, rest &= rest - 1) {
      leaves[i] = sets.slot(Long.lowestOneBit(rest));
    }
    return leaves;
  }

  /** The slot of the set of all relations. */
  int root() {
    return sets.slot(graph.relations());
  }

  boolean isPlanned(int slot) {
    return slot < lefts.length && lefts[slot] != SetTable.NONE;
  }

  boolean isLeaf(int slot) {
    return rights[slot] == SetTable.NONE;
  }

  int left(int slot) {
    return lefts[slot];
  }

  int right(int slot) {
    return rights[slot];
  }

  double rows(int slot) {
    return rows[slot];
  }

  double cost(int slot) {
    return costs[slot];
  }

  /** Orders planned sets as plans for one set are ordered, the best first. */
  int compare(int a, int b) {
    return bushyJoins[a] == bushyJoins[b]
        ? Double.compare(costs[a], costs[b])
        : bushyJoins[a] - bushyJoins[b];
  }

  /** Whether the work done so far leaves some of the budget. */
  boolean isWithin(SearchAllowance budget) {
    return budget.covers(setsPlanned, pairsTried) && !budget.isOverdue();
  }

  private int bushiness(int left, int right) {
    return bushyJoins[left] + bushyJoins[right] + (isLeaf(left) || isLeaf(right) ? 0 : 1);
  }

  private void estimate(int slot) {
    if (slot >= rows.length) {
      int capacity = sets.capacity();
      rows = Arrays.copyOf(rows, capacity);
      costs = Arrays.copyOf(costs, capacity);
      floors = Arrays.copyOf(floors, capacity);
      lefts = Arrays.copyOf(lefts, capacity);
      rights = Arrays.copyOf(rights, capacity);
      commutative = Arrays.copyOf(commutative, capacity);
      bushyJoins = Arrays.copyOf(bushyJoins, capacity);
    }
    setsPlanned++;
    rows[slot] = model.rows(sets.set(slot));
  }
}
