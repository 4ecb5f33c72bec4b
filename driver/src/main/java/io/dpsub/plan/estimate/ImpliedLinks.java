package io.dpsub.plan.estimate;

import io.dpsub.plan.condition.BlockInput;
import io.dpsub.plan.condition.Equivalences;
import io.dpsub.plan.condition.ValueType;
import io.dpsub.stats.Column;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongToDoubleFunction;

/** Pairs of relations that are worth joining by an equality that others imply. */
public final class ImpliedLinks {
  /** An implied equality that multiplies both its inputs by more is no better than a cross join. */
  private static final double MOST_IMPLIED_GROWTH = 20;

  private ImpliedLinks() {}

  public static List<Long> of(BlockEstimate estimate) {
    List<BlockInput> inputs = estimate.inputs();
    Equivalences equivalences = estimate.conditions().equivalences();
    LongToDoubleFunction sizes = estimate.catalogSizes(Assumptions.LIKELY);
    long derivable = derivableClasses(equivalences, inputs);
    List<Long> links = new ArrayList<>();
    for (int a = 0; a < inputs.size(); a++) {
      for (int b = 0; b < a; b++) {
        long shared = equivalences.classesOf(a) & equivalences.classesOf(b);
        if ((shared & derivable) != 0) {
          double larger = Math.max(sizes.applyAsDouble(1L << a), sizes.applyAsDouble(1L << b));
          if (sizes.applyAsDouble(1L << a | 1L << b) <= MOST_IMPLIED_GROWTH * larger) {
            links.add(1L << a | 1L << b);
          }
        }
      }
    }
    return links;
  }

  /** The classes whose columns share one operator family; across two the server derives nothing. */
  private static long derivableClasses(Equivalences equivalences, List<BlockInput> inputs) {
    long derivable = 0;
    for (int number = 0; number < Long.SIZE; number++) {
      Set<String> families = new HashSet<>();
      for (long rest = equivalences.members(number); rest != 0; rest &= rest - 1) {
        int relation = Long.numberOfTrailingZeros(rest);
        Column column = inputs.get(relation).table().column(equivalences.column(relation, number));
        families.add(column == null ? "unknown" : ValueType.family(column.type()));
      }
      derivable |= families.size() == 1 ? 1L << number : 0;
    }
    return derivable;
  }
}
