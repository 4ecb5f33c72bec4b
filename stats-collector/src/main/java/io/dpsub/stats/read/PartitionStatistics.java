package io.dpsub.stats.read;

import io.dpsub.stats.ColumnStatistics;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * One column's statistics in some partitions of a table. They stand in for the table's own, which
 * autovacuum never gathers.
 */
final class PartitionStatistics {
  /** A column with more values than this for each row is taken to repeat none in other parts. */
  private static final double NEARLY_UNIQUE = 0.9;

  private static final int MOST_COMMON_VALUES = 100;

  private record Part(double rows, ColumnStatistics found) {}

  private final List<Part> parts = new ArrayList<>();

  void add(double rows, ColumnStatistics found) {
    parts.add(new Part(rows, found));
  }

  /**
   * Takes the partitions that were read to be typical of all.
   *
   * @param key whether the table is partitioned by this column alone, so that no value is in two
   * @param hashed whether the parts are shards that a hash fills, each with values from the whole
   *     range
   */
  ColumnStatistics merged(double tableRows, boolean key, boolean hashed) {
    double rows = parts.stream().mapToDouble(Part::rows).sum();
    double nulls = 0;
    double allValues = 0;
    double mostValues = 0;
    Part largest = parts.get(0);
    for (Part part : parts) {
      nulls += part.rows() * part.found().nullFraction();
      allValues += part.found().distinct();
      mostValues = Math.max(mostValues, part.found().distinct());
      largest = part.rows() > largest.rows() ? part : largest;
    }
    boolean disjoint = key || allValues > NEARLY_UNIQUE * (rows - nulls);
    double whole = disjoint ? Math.max(rows, tableRows) : rows;
    Map<String, Double> frequencies = frequencies(whole);
    List<Map.Entry<String, Double>> common =
        frequencies.entrySet().stream()
            .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
            .limit(MOST_COMMON_VALUES)
            .toList();
    return new ColumnStatistics(
        largest.found().width(),
        nulls / rows,
        Math.max(frequencies.size(), disjoint ? Math.rint(allValues * whole / rows) : mostValues),
        common.stream().map(Map.Entry::getKey).toList(),
        common.stream().map(Map.Entry::getValue).toList(),
        // One partition's bounds say nothing of values that only others hold.
        disjoint && !hashed ? List.of() : largest.found().histogram(),
        largest.found().correlation());
  }

  private Map<String, Double> frequencies(double amongRows) {
    Map<String, Double> frequencies = new TreeMap<>();
    for (Part part : parts) {
      List<String> values = part.found().commonValues();
      for (int i = 0; i < values.size(); i++) {
        double rows = part.found().commonFrequencies().get(i) * part.rows();
        frequencies.merge(values.get(i), rows / amongRows, Double::sum);
      }
    }
    return frequencies;
  }
}
