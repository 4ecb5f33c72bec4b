package io.dpsub.evaluate.answer;

import java.io.IOException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Pairs each row of an answer with a different one of the allowed rows, from the tie group that its
 * position belongs to. Memory stays bounded by taking a share of the keys in each pass.
 *
 * @param offset the position among the allowed rows at which the answer starts
 */
record RowMatching(RowSpool allowed, long offset, Answer answer) {
  private static final int ROWS_PER_PASS = 20_000;

  /** Reached only by distinct rows that agree in all but their floating-point sums. */
  private static final int MAX_WAITING = 40_000;

  /** Sorts a row next to those that it may be paired with. */
  private static final Comparator<Row> BY_KEY_AND_SIZE =
      Comparator.comparingLong(Row::key)
          .thenComparingDouble(RowMatching::size)
          .thenComparing((a, b) -> Arrays.compare(a.floats, b.floats));

  boolean succeeds(Tolerance tolerance) throws IOException, Undecidable {
    if (allowed.size() < offset + answer.rowCount()) {
      return answer.rowCount() == 0;
    }
    if (allowed.size() == answer.rowCount()) {
      boolean exact = sameChecksum();
      if (exact || tolerance.equals(Tolerance.NONE)) {
        return exact;
      }
    }
    long passes = answer.rowCount() / ROWS_PER_PASS + 1;
    for (long pass = 0; pass < passes; pass++) {
      if (!pairsAll(waiting(pass, passes, tolerance), tolerance)) {
        return false;
      }
    }
    return true;
  }

  private boolean sameChecksum() throws IOException {
    long difference = 0;
    try (RowSpool.Reader expected = allowed.open();
        RowSpool.Reader actual = answer.rows().open()) {
      for (long i = 0; i < answer.rowCount(); i++) {
        Row row = expected.next();
        difference += row.exactKey() - actual.next().inGroup(row.group).exactKey();
      }
    }
    return difference == 0;
  }

  /** The answer's rows of one pass, each with the number of its copies. */
  private NavigableMap<Row, Long> waiting(long pass, long passes, Tolerance tolerance)
      throws IOException, Undecidable {
    NavigableMap<Row, Long> waiting = new TreeMap<>(BY_KEY_AND_SIZE);
    try (RowSpool.Reader positions = allowed.open();
        RowSpool.Reader actual = answer.rows().open()) {
      positions.skip(offset);
      for (long i = 0; i < answer.rowCount(); i++) {
        Row row = actual.next().inGroup(positions.next().group);
        long share = tolerance.equals(Tolerance.NONE) ? row.exactKey() : row.key();
        if (Math.floorMod(share, passes) == pass) {
          waiting.merge(row, 1L, Long::sum);
        }
        if (waiting.size() > MAX_WAITING) {
          throw new Undecidable("over " + MAX_WAITING + " rows differ in floating-point sums only");
        }
      }
    }
    return waiting;
  }

  private boolean pairsAll(NavigableMap<Row, Long> waiting, Tolerance tolerance)
      throws IOException {
    List<ResultColumn> floats = answer.columns().stream().filter(ResultColumn::floating).toList();
    Set<Long> keys = waiting.keySet().stream().map(Row::key).collect(Collectors.toSet());
    try (RowSpool.Reader expected = allowed.open()) {
      for (long i = 0; i < allowed.size() && !waiting.isEmpty(); i++) {
        Row row = expected.next();
        if (keys.contains(row.key())) {
          partner(row, waiting, tolerance, floats)
              .ifPresent(it -> waiting.computeIfPresent(it, (k, n) -> n == 1 ? null : n - 1));
        }
      }
    }
    return waiting.isEmpty();
  }

  private static Optional<Row> partner(
      Row row, NavigableMap<Row, Long> waiting, Tolerance tolerance, List<ResultColumn> floats) {
    if (waiting.containsKey(row)) {
      return Optional.of(row);
    }
    double reach =
        IntStream.range(0, floats.size())
            .mapToDouble(i -> 2 * tolerance.slack(row.floats[i], floats.get(i)))
            .sum();
    return Stream.of(
            waiting.headMap(row, false).descendingKeySet(),
            waiting.tailMap(row, false).navigableKeySet())
        .map(
            side ->
                side.stream()
                    .takeWhile(it -> it.key() == row.key() && distance(it, row) <= reach)
                    .filter(it -> close(it, row, tolerance, floats))
                    .findFirst())
        .flatMap(Optional::stream)
        .min(Comparator.comparingDouble(it -> distance(it, row)));
  }

  private static boolean close(Row a, Row b, Tolerance tolerance, List<ResultColumn> floats) {
    return IntStream.range(0, floats.size())
        .allMatch(i -> tolerance.close(a.floats[i], b.floats[i], floats.get(i)));
  }

  private static double distance(Row a, Row b) {
    return Math.abs(size(a) - size(b));
  }

  private static double size(Row row) {
    double size = 0;
    for (double value : row.floats) {
      size += Math.abs(value);
    }
    return size;
  }
}
