package io.dpsub.plan.sampling;

import io.dpsub.plan.condition.KnownValues;
import io.dpsub.plan.estimate.Assumptions;
import io.dpsub.plan.estimate.BlockEstimate;
import io.dpsub.stats.sample.Samples;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongToDoubleFunction;

/**
 * Measures sub-joins on samples, level by level: the rows of each set come from those of its best
 * sampled subset, joined with one more relation. A level with too many sets keeps those that are
 * cheapest to reach, since good plans are made of them.
 */
public final class SampledSizes {
  private static final int ROWS_PER_SET = 256;

  /** A relation's own sample keeps more rows, as the first join may leave few of them. */
  private static final int FIRST_ROWS = 1024;

  private static final long NANOS_PER_LOOKUP = 60;

  /** The reach is the sum of the sizes on the cheapest way to the set. */
  private record Measured(long set, SampledRows rows, double reach) {}

  private record Extension(long set, Measured from, SampleStep step, double reach) {
    /** The share of the join's rows that this way would see. */
    double coverage() {
      return step.rate() * from.rows().coverage;
    }

    Extension better(Extension other) {
      Extension best = other.coverage() > coverage() ? other : this;
      return new Extension(set, best.from, best.step, Math.min(reach, other.reach));
    }
  }

  private final BlockEstimate estimate;
  private final SampleGraph graph;
  private final LongToDoubleFunction catalog;
  private final Map<Long, Double> sizes = new HashMap<>();

  private SampledSizes(BlockEstimate estimate, Samples samples, KnownValues constants) {
    this.estimate = estimate;
    graph = new SampleGraph(estimate, samples, constants);
    catalog = estimate.catalogSizes(Assumptions.LIKELY);
  }

  /** The budget is counted in lookups, so a cold or busy JVM gets the same sizes as a warm one. */
  public static Map<Long, Double> measure(
      BlockEstimate estimate, Samples samples, KnownValues constants, Duration budget) {
    if (samples.tableCount() == 0) {
      return Map.of();
    }
    SampledSizes measurer = new SampledSizes(estimate, samples, constants);
    long lookups = Math.min(budget.toMillis(), 1000) * 1_000_000 / NANOS_PER_LOOKUP;
    List<Measured> level = measurer.relations();
    for (int left = estimate.inputs().size() - 1; left > 0 && !level.isEmpty(); left--) {
      long allowed = lookups / left;
      List<Measured> next = new ArrayList<>();
      for (Extension extension : measurer.extensions(level)) {
        if (allowed > 0) {
          allowed -= extension.from().rows().count;
          lookups -= extension.from().rows().count;
          measurer.extend(extension, next);
        }
      }
      level = next;
    }
    return measurer.sizes;
  }

  private List<Measured> relations() {
    List<Measured> level = new ArrayList<>();
    for (int relation = 0; relation < estimate.inputs().size(); relation++) {
      List<FilteredSample> samples = graph.samples(relation);
      if (samples.isEmpty()) {
        continue;
      }
      long set = 1L << relation;
      FilteredSample random = samples.get(samples.size() - 1);
      double unseen =
          Math.min(catalog.applyAsDouble(set), random.weight() / random.sample().rate());
      double rows = random.passing().isEmpty() ? unseen : random.rows();
      sizes.put(set, rows);
      // Rows that were drawn by a key find all their partners in other samples by that key.
      FilteredSample start = samples.get(0);
      SampledRows first =
          SampledRows.of(
              start,
              graph.columns(relation, start.sample()),
              graph.neededAfter(set),
              rows,
              FIRST_ROWS);
      if (first.count > 0 && first.total > 0) {
        level.add(new Measured(set, first, rows));
      }
    }
    return level;
  }

  private List<Extension> extensions(List<Measured> level) {
    Map<Long, Extension> extensions = new LinkedHashMap<>();
    for (Measured from : level) {
      for (long rest = estimate.all() & ~from.set(); rest != 0; rest &= rest - 1) {
        long set = from.set() | Long.lowestOneBit(rest);
        SampleStep step =
            graph.step(from.set(), from.rows().variables, Long.numberOfTrailingZeros(rest));
        if (step != null) {
          extensions.merge(set, new Extension(set, from, step, from.reach()), Extension::better);
        }
      }
    }
    return extensions.values().stream()
        .sorted(Comparator.comparingDouble(Extension::reach))
        .toList();
  }

  private void extend(Extension extension, List<Measured> next) {
    long set = extension.set();
    SampledRows from = extension.from().rows();
    SampledRows rows = extension.step().join(from, graph.neededAfter(set), ROWS_PER_SET);
    if (rows == null) {
      return;
    }
    double residual = 1;
    for (Map.Entry<Long, Double> other : estimate.residuals().entrySet()) {
      residual *= (other.getKey() & ~set) == 0 ? other.getValue() : 1;
    }
    if (rows.count > 0 && rows.total > 0) {
      sizes.put(set, rows.total * residual);
      next.add(new Measured(set, rows, extension.reach() + rows.total));
    } else {
      // No row was found, so there are fewer than one sampled row stands for.
      double expected =
          from.total * catalog.applyAsDouble(set) / catalog.applyAsDouble(extension.from().set());
      sizes.put(set, Math.min(expected, from.total / from.count / extension.step().rate()));
    }
  }
}
