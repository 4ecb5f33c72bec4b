package io.dpsub.plan.selectivity;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.dpsub.plan.condition.ValueType;
import io.dpsub.stats.Column;
import io.dpsub.stats.ColumnStatistics;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A column's statistics, parsed. Each answer is a fraction of all rows, NULLs included. */
final class Distribution {
  private static final int PARSED_COLUMNS = 500;
  private static final double PER_FIXED_CHARACTER = 0.3;
  private static final double LEAST_LIKE = 0.0001;

  /** By identity: statistics are immutable, and parsing them costs more than a small search. */
  private static final Cache<Column, Distribution> PARSED =
      Caffeine.newBuilder().weakKeys().maximumSize(PARSED_COLUMNS).executor(Runnable::run).build();

  private final ValueType type;
  private final ColumnStatistics statistics;
  private final Map<Object, Double> common = new HashMap<>();
  private final double[] commonPositions;
  private final double[] bounds;

  /** The fraction of rows whose value is neither NULL nor common. */
  private final double rare;

  private Distribution(ValueType type, ColumnStatistics statistics) {
    this.type = type;
    this.statistics = statistics;
    commonPositions = type.positions(statistics.commonValues());
    bounds = type.positions(statistics.histogram());
    double rest = notNull();
    for (int i = 0; i < commonPositions.length; i++) {
      common.merge(type.key(statistics.commonValues().get(i)), frequency(i), Double::sum);
      rest -= frequency(i);
    }
    rare = Math.max(0, rest);
  }

  /** Null for a column without statistics. */
  static @Nullable Distribution of(@Nullable Column column) {
    ColumnStatistics statistics = column == null ? null : column.statistics();
    if (column == null || statistics == null) {
      return null;
    }
    return PARSED.get(column, key -> new Distribution(ValueType.of(key.type()), statistics));
  }

  double notNull() {
    return 1 - statistics.nullFraction();
  }

  /** For a value that is not known: the average. */
  double equalToAny() {
    return notNull() / Math.max(1, statistics.distinct());
  }

  double equalTo(String value) {
    return common.getOrDefault(type.key(value), rare / rareValues(0));
  }

  /** The rows below a value, or NaN if the value cannot be placed. */
  double below(String value, boolean inclusive) {
    double position = type.position(value);
    if (type != ValueType.TEXT && Double.isNaN(position)) {
      return Double.NaN;
    }
    double fraction = 0;
    for (int i = 0; i < commonPositions.length; i++) {
      int order = compare(statistics.commonValues().get(i), commonPositions[i], value, position);
      if (order < 0 || (inclusive && order == 0)) {
        fraction += frequency(i);
      }
    }
    return fraction + rare * histogramBelow(value, position);
  }

  /** Common values are tested one by one, and the histogram's bounds stand for the rest. */
  double like(LikePattern pattern) {
    String prefix = pattern.prefix();
    if (prefix.length() == pattern.pattern().length() && !pattern.ignoresCase()) {
      return equalTo(prefix);
    }
    double fraction = 0;
    for (int i = 0; i < commonPositions.length; i++) {
      fraction += pattern.matches(statistics.commonValues().get(i)) ? frequency(i) : 0;
    }
    double matching = 0;
    for (String bound : statistics.histogram()) {
      matching += pattern.matches(bound) ? 1 : 0;
    }
    double guess = Math.max(LEAST_LIKE, Math.pow(PER_FIXED_CHARACTER, pattern.fixedCharacters()));
    double unseen = Math.min(guess, 1.0 / (bounds.length + 1));
    return fraction + rare * (matching > 0 ? matching / bounds.length : unseen);
  }

  /** The fraction of all pairs of rows whose values are equal. */
  double joinedWith(Distribution other) {
    double both = 0;
    double mineMatched = 0;
    double theirsMatched = 0;
    int matched = 0;
    for (Map.Entry<Object, Double> mine : common.entrySet()) {
      Double theirs = other.common.get(mine.getKey());
      if (theirs != null) {
        both += mine.getValue() * theirs;
        mineMatched += mine.getValue();
        theirsMatched += theirs;
        matched++;
      }
    }
    double mineUnmatched = Math.max(0, notNull() - rare - mineMatched);
    double theirsUnmatched = Math.max(0, other.notNull() - other.rare - theirsMatched);
    return both
        + Math.min(
            foundIn(other, mineUnmatched, theirsUnmatched, matched),
            other.foundIn(this, theirsUnmatched, mineUnmatched, matched));
  }

  /** The pairs if each of my unmatched values is one of the other's. */
  private double foundIn(Distribution other, double mine, double theirs, int matched) {
    return mine * other.rare / other.rareValues(0)
        + rare * (other.rare + theirs) / other.rareValues(other.common.size() - matched);
  }

  private double rareValues(int andCommon) {
    return Math.max(1, statistics.distinct() - common.size() + andCommon);
  }

  private double histogramBelow(String value, double position) {
    if (bounds.length < 2) {
      return 0.5;
    }
    int lower = 0;
    for (int i = 0; i < bounds.length; i++) {
      lower += compare(statistics.histogram().get(i), bounds[i], value, position) < 0 ? 1 : 0;
    }
    double buckets = bounds.length - 1.0;
    if (lower == 0 || lower == bounds.length) {
      // Rows newer than the statistics lie past the ends, so neither end is taken as empty.
      return lower == 0 ? 0.01 / buckets : 1 - 0.01 / buckets;
    }
    double within = (position - bounds[lower - 1]) / (bounds[lower] - bounds[lower - 1]);
    return (lower - 1 + (within >= 0 && within <= 1 ? within : 0.5)) / buckets;
  }

  private int compare(String a, double positionOfA, String b, double positionOfB) {
    return type == ValueType.TEXT ? a.compareTo(b) : Double.compare(positionOfA, positionOfB);
  }

  private double frequency(int commonValue) {
    return statistics.commonFrequencies().get(commonValue);
  }
}
