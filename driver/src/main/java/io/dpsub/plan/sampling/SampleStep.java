package io.dpsub.plan.sampling;

import io.dpsub.plan.JoinKind;
import io.dpsub.stats.sample.KeyIndex;
import io.dpsub.stats.sample.RowSample;
import io.dpsub.stats.sample.SampleColumn;
import java.util.BitSet;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Joins sampled rows with one more relation, by looking each up in that relation's sample. */
final class SampleStep {
  /** Of a larger bucket, evenly spaced rows stand for all. */
  private static final int MOST_SCANNED = 64;

  /** A sample by key must hold the keys of this many rows to say anything about the others. */
  private static final int FEWEST_TESTED = 8;

  private final JoinKind kind;
  private final FilteredSample right;
  private final KeyIndex index;
  private final int[] keyVariables;
  private final int[] variables;
  private final SampleColumn[] compared;
  private final @Nullable SampleColumn[] columns;
  private final int[] partners = new int[MOST_SCANNED];
  private long given;
  private int stride;

  SampleStep(
      JoinKind kind,
      FilteredSample right,
      KeyIndex index,
      Map<String, Integer> variableOf,
      @Nullable SampleColumn[] columns) {
    this.kind = kind;
    this.right = right;
    this.index = index;
    this.columns = columns;
    keyVariables = index.columns().stream().mapToInt(variableOf::get).toArray();
    variables = variableOf.values().stream().mapToInt(Integer::intValue).toArray();
    compared =
        variableOf.keySet().stream().map(right.sample()::column).toArray(SampleColumn[]::new);
    for (int variable = 0; variable < columns.length; variable++) {
      given |= columns[variable] == null ? 0 : 1L << variable;
    }
  }

  /** The share of the true partners that a lookup sees. */
  double rate() {
    return right.sample().rate();
  }

  /**
   * About {@code most} rows of the join, or null if too few of the left rows could be looked up.
   */
  @Nullable SampledRows join(SampledRows left, long needed, int most) {
    RowSample sample = right.sample();
    boolean byKey = !sample.drawnBy().isEmpty();
    boolean addsValues = (given & needed & ~left.variables) != 0;
    int keptEach = addsValues ? (int) Math.ceil(most / (left.count * (byKey ? rate() : 1))) : 1;
    keptEach = Math.min(keptEach, MOST_SCANNED);
    SampledRows.Builder joined = new SampledRows.Builder(left.count * keptEach);
    double each = right.weight() / (byKey ? 1 : rate());
    double testedWeight = 0;
    int tested = 0;
    double partnersFound = 1;
    double partnersKept = 1;
    for (int row = 0; row < left.count; row++) {
      int keyHash = 0;
      for (int variable : keyVariables) {
        keyHash += left.hashes(variable)[row];
      }
      if (!byKey || sample.holdsKey(keyHash)) {
        tested++;
        testedWeight += left.weights[row];
        int found = findPartners(left, row, keyHash);
        partnersFound += found * stride;
        partnersKept += Math.min(found, keptEach);
        emit(joined, row, left.weights[row], found, found * stride * each, keptEach);
      }
    }
    double seen =
        (byKey ? (double) tested / left.count : rate())
            * (addsValues ? partnersKept / partnersFound : 1);
    return tested < Math.min(left.count, FEWEST_TESTED)
        ? null
        : joined.build(
            left, columns, needed, left.total / testedWeight, left.coverage * seen, most);
  }

  private void emit(
      SampledRows.Builder joined, int row, double weight, int found, double expected, int most) {
    if (kind == JoinKind.SEMI || kind == JoinKind.ANTI || found == 0) {
      double matched = Math.min(1, expected);
      double share = kind == JoinKind.ANTI || kind == JoinKind.LEFT ? 1 - matched : matched;
      if (share > 0) {
        joined.add(row, SampledRows.Builder.NO_PARTNER, weight * share);
      }
      return;
    }
    int kept = Math.min(found, most);
    double each = weight * (kind == JoinKind.LEFT ? Math.max(1, expected) : expected) / kept;
    int offset = row * 7 % found;
    for (int i = 0; i < kept; i++) {
      joined.add(row, partners[(offset + i * found / kept) % found], each);
    }
  }

  private int findPartners(SampledRows left, int row, int keyHash) {
    int bucket = index.bucket(keyHash);
    int start = index.start(bucket);
    int end = index.start(bucket + 1);
    stride = Math.max(1, (end - start + MOST_SCANNED - 1) / MOST_SCANNED);
    BitSet passing = right.passing();
    int found = 0;
    for (int place = stride == 1 ? start : start + row % stride; place < end; place += stride) {
      partners[found] = index.row(place);
      found += passing.get(partners[found]) ? 1 : 0;
    }
    for (int i = 0; i < variables.length; i++) {
      int hash = left.hashes(variables[i])[row];
      int candidates = hash == SampleColumn.NULL ? 0 : found;
      found = 0;
      for (int candidate = 0; candidate < candidates; candidate++) {
        partners[found] = partners[candidate];
        found += compared[i].hash(partners[found]) == hash ? 1 : 0;
      }
    }
    return found;
  }
}
