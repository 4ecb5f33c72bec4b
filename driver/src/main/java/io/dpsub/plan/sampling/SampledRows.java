package io.dpsub.plan.sampling;

import io.dpsub.stats.sample.SampleColumn;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Weighted rows that stand for the join of some relations, with the values that later joins need.
 */
final class SampledRows {
  /** The variables that have values, as a mask. */
  final long variables;

  final int count;
  final double[] weights;
  final double total;

  /** The share of the join's rows that these stand for without chance; 1 if the total is exact. */
  final double coverage;

  /** For each variable, the hash of its value in each row. */
  private final int[][] hashes;

  private SampledRows(
      long variables, int count, double[] weights, int[][] hashes, double total, double coverage) {
    this.coverage = coverage;
    this.variables = variables;
    this.count = count;
    this.weights = weights;
    this.hashes = hashes;
    this.total = total;
  }

  /** Collects rows as pairs of a row of the set so far and a row of the next relation's sample. */
  static final class Builder {
    /** In place of a sample's row, for a left row that has no partner. */
    static final int NO_PARTNER = -1;

    private final int[] lefts;
    private final int[] rights;
    private final double[] weights;
    private int count;
    private double total;

    Builder(int capacity) {
      lefts = new int[capacity];
      rights = new int[capacity];
      weights = new double[capacity];
    }

    void add(int left, int right, double weight) {
      lefts[count] = left;
      rights[count] = right;
      weights[count++] = weight;
      total += weight;
    }

    /** Keeps about {@code most} rows and the needed variables, and multiplies the weights. */
    SampledRows build(
        @Nullable SampledRows left,
        @Nullable SampleColumn[] columns,
        long needed,
        double scale,
        double coverage,
        int most) {
      int before = count;
      if (count > most) {
        thin(total / most);
      }
      long variables = 0;
      int[][] hashes = new int[columns.length][];
      for (long rest = needed; rest != 0; rest &= rest - 1) {
        int variable = Long.numberOfTrailingZeros(rest);
        SampleColumn column = columns[variable];
        if (left != null && (left.variables & 1L << variable) != 0) {
          hashes[variable] = copy(left.hashes(variable));
        } else if (column != null) {
          hashes[variable] = read(column);
        } else {
          continue;
        }
        variables |= 1L << variable;
      }
      double[] scaled = new double[count];
      Arrays.setAll(scaled, i -> weights[i] * scale);
      return new SampledRows(
          variables, count, scaled, hashes, total * scale, coverage * count / Math.max(1, before));
    }

    /** Keeps each heavy row, and of the light ones one for each step of their summed weight. */
    private void thin(double step) {
      int kept = 0;
      double credit = step / 2;
      for (int i = 0; i < count; i++) {
        double weight = weights[i];
        if (weight < step) {
          credit += weight;
          if (credit < step) {
            continue;
          }
          credit -= step;
        }
        lefts[kept] = lefts[i];
        rights[kept] = rights[i];
        weights[kept++] = Math.max(weight, step);
      }
      count = kept;
    }

    private int[] copy(int[] from) {
      int[] hashes = new int[count];
      for (int i = 0; i < count; i++) {
        hashes[i] = from[lefts[i]];
      }
      return hashes;
    }

    private int[] read(SampleColumn column) {
      int[] hashes = new int[count];
      for (int i = 0; i < count; i++) {
        hashes[i] = rights[i] == NO_PARTNER ? SampleColumn.NULL : column.hash(rights[i]);
      }
      return hashes;
    }
  }

  /** At most so many of the passing rows of a relation, evenly spaced, that weigh the total. */
  static SampledRows of(
      FilteredSample from, @Nullable SampleColumn[] columns, long needed, double total, int most) {
    BitSet passing = from.passing();
    int count = passing.cardinality();
    int stride = Math.max(1, (count + most - 1) / most);
    Builder builder = new Builder(most);
    int skip = stride / 2;
    long[] words = passing.toLongArray();
    for (int word = 0; word < words.length; word++) {
      long bits = words[word];
      while (skip < Long.bitCount(bits)) {
        for (; skip > 0; skip--) {
          bits &= bits - 1;
        }
        builder.add(0, word * Long.SIZE + Long.numberOfTrailingZeros(bits), 1);
        skip = stride;
      }
      skip -= Long.bitCount(bits);
    }
    return builder.build(
        null,
        columns,
        needed,
        total / Math.max(1, builder.count),
        from.sample().rate() / stride,
        most);
  }

  int[] hashes(int variable) {
    return hashes[variable];
  }
}
