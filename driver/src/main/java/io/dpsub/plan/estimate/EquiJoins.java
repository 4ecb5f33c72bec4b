package io.dpsub.plan.estimate;

import io.dpsub.plan.condition.BlockInput;
import io.dpsub.plan.condition.Equivalences;
import io.dpsub.plan.selectivity.KeyStatistics;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * The selectivity of a set's equalities. The relations have a fixed rank, and each is joined to
 * those ranked before it once for each class. So a redundant equality counts once, a composite key
 * counts as a whole, and no join order plays a part.
 */
final class EquiJoins {
  /** The key that two relations share, with the fraction for each of its classes alone. */
  @SuppressWarnings("ArrayRecordComponent") // Read for each set, and never compared.
  private record Edge(long pair, long classes, KeyJoin whole, double[] singles) {}

  private final List<BlockInput> inputs;
  private final Equivalences equivalences;

  /** For each relation, its edges to those ranked before it, in the order that they are tried. */
  private final Edge[][] widestFirst;

  /** The server compares each column with the first of its class that is at hand. */
  private final Edge[][] writtenFirst;

  EquiJoins(List<BlockInput> inputs, Equivalences equivalences) {
    this.inputs = inputs;
    this.equivalences = equivalences;
    List<Edge> edges = new ArrayList<>();
    for (int a = 0; a < inputs.size(); a++) {
      for (int b = 0; b < a; b++) {
        long shared = equivalences.classesOf(a) & equivalences.classesOf(b);
        if (shared != 0) {
          edges.add(edge(b, a, shared));
        }
      }
    }
    // The values of a smaller table are taken to be among those of a larger one.
    widestFirst =
        arrange(
            edges,
            Comparator.comparingInt((Integer r) -> -Long.bitCount(equivalences.classesOf(r)))
                .thenComparingDouble(r -> inputs.get(r).table().rows())
                .thenComparingInt(r -> r),
            Comparator.comparingInt((Edge edge) -> -Long.bitCount(edge.classes()))
                .thenComparingDouble(edge -> -edge.whole().combined()));
    writtenFirst =
        arrange(edges, Comparator.naturalOrder(), Comparator.comparing(e -> !e.whole().declared()));
  }

  /** The share of one relation in the fraction of a set. */
  double fraction(int relation, long set, Assumptions assumptions) {
    double fraction = 1;
    long open = equivalences.classesOf(relation) & ~equivalences.fixed();
    Edge[] edges =
        assumptions == Assumptions.SERVER ? writtenFirst[relation] : widestFirst[relation];
    for (int i = 0; i < edges.length && open != 0; i++) {
      Edge edge = edges[i];
      if ((edge.pair() & ~set) == 0 && (edge.classes() & open) != 0) {
        fraction *=
            (edge.classes() & ~open) == 0
                ? edge.whole().fraction(assumptions)
                : partly(edge, open, assumptions);
        open &= ~edge.classes();
      }
    }
    return fraction;
  }

  /** The chance that the open classes of a key agree, given that its others do. */
  private static double partly(Edge edge, long open, Assumptions assumptions) {
    double agreed = 1;
    double remaining = 1;
    int i = 0;
    for (long rest = edge.classes(); rest != 0; rest &= rest - 1) {
      if ((Long.lowestOneBit(rest) & open) == 0) {
        agreed *= edge.singles()[i++];
      } else {
        remaining *= edge.singles()[i++];
      }
    }
    return assumptions == Assumptions.SERVER || agreed == 0
        ? remaining
        : Math.max(remaining, Math.min(1, edge.whole().combined() / agreed));
  }

  private Edge[][] arrange(List<Edge> edges, Comparator<Integer> rank, Comparator<Edge> order) {
    List<List<Edge>> owned = new ArrayList<>();
    inputs.forEach(input -> owned.add(new ArrayList<>()));
    for (Edge edge : edges) {
      int a = Long.numberOfTrailingZeros(edge.pair());
      int b = Long.numberOfTrailingZeros(Long.highestOneBit(edge.pair()));
      owned.get(rank.compare(a, b) > 0 ? a : b).add(edge);
    }
    owned.forEach(list -> list.sort(order));
    return owned.stream().map(list -> list.toArray(Edge[]::new)).toArray(Edge[][]::new);
  }

  private Edge edge(int a, int b, long classes) {
    KeyStatistics keyOfA = key(a, classes);
    KeyStatistics keyOfB = key(b, classes);
    double domain = Double.POSITIVE_INFINITY;
    for (int third = 0; third < inputs.size() && Long.bitCount(classes) > 1; third++) {
      if ((classes & ~equivalences.classesOf(third)) == 0) {
        KeyStatistics key = key(third, classes);
        if (key.isUnique() && key.covers(keyOfA) && key.covers(keyOfB)) {
          domain = Math.min(domain, key.distinct());
        }
      }
    }
    double[] singles = keyOfA.fractions(keyOfB);
    return new Edge(
        1L << a | 1L << b, classes, KeyJoin.of(keyOfA, keyOfB, singles, domain), singles);
  }

  private KeyStatistics key(int relation, long classes) {
    return new KeyStatistics(inputs.get(relation).table(), equivalences.columns(relation, classes));
  }
}
