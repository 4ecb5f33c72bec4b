package io.dpsub.stats.collect;

import io.dpsub.stats.Column;
import io.dpsub.stats.ColumnStatistics;
import io.dpsub.stats.Routine;
import io.dpsub.stats.Table;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What is known about a {@link Subject}.
 *
 * @param value a Login, Table or Routine, or null if there is no such thing
 * @param epoch how often the cache had been invalidated when the read began
 * @param readAt the {@link System#nanoTime} at which the server said so; null if a snapshot did
 */
record Fact(@Nullable Object value, long epoch, @Nullable Long readAt) {
  private static final Duration RECENT = Duration.ofSeconds(1);

  /** Sizes move with every insert; within this factor they are taken to be the same. */
  private static final double SAME_SIZE = 1.1;

  private static final int ENTRY_BYTES = 400;
  private static final int WITNESS_BYTES = 100;
  private static final int COLUMN_BYTES = 160;
  private static final int STATISTICS_BYTES = 330;

  boolean isRecent() {
    return readAt != null && System.nanoTime() - readAt < RECENT.toNanos();
  }

  /** Whether a plan made from the other fact is as good as one made from this. */
  boolean agreesWith(Fact other) {
    return (value instanceof Table table && other.value instanceof Table otherTable)
        ? near(table.rows(), otherTable.rows()) && unsized(table).equals(unsized(otherTable))
        : Objects.equals(value, other.value);
  }

  /** Roughly the heap that it takes, with its place in the cache. */
  int bytes() {
    if (!(value instanceof Table table)) {
      return ENTRY_BYTES
          + (value instanceof Routine routine ? WITNESS_BYTES * routine.witnesses().size() : 0);
    }
    int keys =
        table.indexes().size()
            + table.keys().size()
            + table.foreignKeys().size()
            + table.columnGroups().size()
            + 4 * table.projections().size();
    int bytes = ENTRY_BYTES * (4 + keys) + bytes(table.policies());
    bytes += table.viewDefinition() == null ? 0 : bytes(List.of(table.viewDefinition()));
    for (Column column : table.columns()) {
      ColumnStatistics statistics = column.statistics();
      bytes += COLUMN_BYTES;
      if (statistics != null) {
        bytes += STATISTICS_BYTES + Double.BYTES * statistics.commonFrequencies().size();
        bytes += bytes(statistics.commonValues()) + bytes(statistics.histogram());
      }
    }
    return bytes;
  }

  private static int bytes(List<String> texts) {
    String all = String.join("", texts);
    boolean compact = StandardCharsets.ISO_8859_1.newEncoder().canEncode(all);
    return all.length() * (compact ? 1 : 2) + Integer.BYTES * texts.size();
  }

  private static boolean near(double a, double b) {
    return Math.max(a, b) <= Math.min(a, b) * SAME_SIZE;
  }

  /** Everything about a table except the figures that follow its size. */
  private static List<Object> unsized(Table table) {
    List<Object> parts =
        new ArrayList<>(
            List.of(
                table.analyzed(),
                table.indexes(),
                table.foreignKeys(),
                table.columnGroups(),
                Optional.ofNullable(table.viewDefinition()),
                table.policies(),
                table.foreign(),
                table.foreignPartitions(),
                table.partitionKey(),
                table.keys(),
                table.insertable(),
                table.rowSecurity(),
                table.witnesses(),
                table.partial(),
                table.hazards(),
                Optional.ofNullable(table.sharding()),
                table.projections()));
    for (Column column : table.columns()) {
      parts.add(column.withStatistics(null));
      ColumnStatistics found = column.statistics();
      if (found != null) {
        parts.add(
            List.of(
                found.nullFraction(),
                found.commonValues(),
                found.commonFrequencies(),
                found.histogram()));
      }
    }
    return parts;
  }
}
