package io.dpsub.stats.read;

import io.dpsub.stats.ColumnStatistics;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads what ANALYZE found. The server's views decide what the role may see, by its column
 * privileges and by row security.
 */
final class StatisticsReader {
  /** Ten times what ANALYZE keeps by default. */
  private static final int MAX_VALUES = 1000;

  /** Array syntax is no help here: its delimiter depends on the type of the values. */
  private static final String SEPARATOR = "\u0001\u001f\u0002";

  private static final String READABLE =
      """
      SELECT has_table_privilege('pg_stats', 'SELECT'), has_table_privilege('pg_stats_ext', 'SELECT')""";

  /**
   * The array makes the server start from the schema. With a plain equality it can start from the
   * name, and visit every tenant's table of that name.
   */
  static final String COLUMNS_OF_C =
      """
      LATERAL (
        SELECT {{attname}} AS attname, inherited, avg_width, null_frac, n_distinct, correlation, most_common_freqs,
          {{array_to_string(most_common_vals, E'\\x01\\x1f\\x02')}} AS common,
          {{array_to_string(histogram_bounds, E'\\x01\\x1f\\x02')}} AS histogram
        FROM pg_stats WHERE tablename = ANY (ARRAY(SELECT c.relname))
          AND schemaname = (SELECT nspname FROM pg_namespace WHERE oid = c.relnamespace) OFFSET 0) s""";

  private static final String COLUMNS =
      "SELECT c.oid, s.* FROM pg_class c, %s WHERE c.oid = ANY (?::int8[]::oid[])"
          .formatted(COLUMNS_OF_C);

  static final int MOST_PARTITIONS = 8;

  /** Of the largest partitions, at any depth. */
  private static final String PARTITION_COLUMNS =
      """
      SELECT root AS oid, c.reltuples, s.* FROM unnest(?::int8[]::oid[]) root, LATERAL (
        WITH RECURSIVE family(member) AS (
          SELECT root UNION SELECT inhrelid FROM family,
            LATERAL (SELECT inhrelid FROM pg_inherits WHERE inhparent = member OFFSET 0) child)
        SELECT part.* FROM family, LATERAL (SELECT relname, relnamespace, reltuples FROM pg_class
          WHERE oid = member AND relkind <> 'p' AND reltuples > 0 OFFSET 0) part
        ORDER BY reltuples DESC, member LIMIT %d) c, %s"""
          .formatted(MOST_PARTITIONS, COLUMNS_OF_C);

  private static final String GROUPS =
      """
      SELECT stxrelid AS oid, groups FROM pg_statistic_ext e, LATERAL (
        SELECT n_distinct::text AS groups FROM pg_stats_ext WHERE statistics_name = ANY (ARRAY(SELECT e.stxname))
          AND statistics_schemaname = (SELECT nspname FROM pg_namespace WHERE oid = e.stxnamespace)
        OFFSET 0) s
      WHERE stxrelid = ANY (?::int8[]::oid[]) AND groups IS NOT NULL ORDER BY e.oid""";

  /** {@code "1, 2": 30}, or from version 19 {@code "attributes": [1, 2], "ndistinct": 30}. */
  private static final Pattern GROUP =
      Pattern.compile("[\"\\[](\\d+(?:, \\d+)+)(?:\"|], \"ndistinct\"): (\\d+)");

  private StatisticsReader() {}

  static void fill(CatalogTransaction transaction, DraftBatch batch) throws SQLException {
    transaction.query(
        READABLE,
        readable -> {
          if (readable.getBoolean(1)) {
            batch.fill(COLUMNS, StatisticsReader::addColumn);
            batch
                .only(TableDraft::needsPartitionStatistics)
                .fill(PARTITION_COLUMNS, StatisticsReader::addPartitionColumn);
          }
          if (readable.getBoolean(2)) {
            batch.fill(GROUPS, StatisticsReader::addGroups);
          }
        });
  }

  private static void addColumn(TableDraft draft, ResultSet row) throws SQLException {
    draft.addStatistics(
        ServerText.text(row, "attname"),
        row.getBoolean("inherited"),
        PackedValues.pack(column(row, draft.rows())));
  }

  static void addPartitionColumn(TableDraft draft, ResultSet row) throws SQLException {
    double rows = row.getDouble("reltuples");
    draft.addPartitionStatistics(ServerText.text(row, "attname"), rows, column(row, rows));
  }

  private static ColumnStatistics column(ResultSet row, double rows) throws SQLException {
    List<String> common = split(ServerText.orNull(row, "common"));
    Float[] frequencies =
        common.isEmpty() ? new Float[0] : (Float[]) row.getArray("most_common_freqs").getArray();
    // The counts differ if a value contains the separator.
    int kept = common.size() == frequencies.length ? Math.min(common.size(), MAX_VALUES) : 0;
    double distinct = row.getDouble("n_distinct");
    return new ColumnStatistics(
        row.getInt("avg_width"),
        row.getDouble("null_frac"),
        distinct < 0 ? Math.max(1, Math.rint(-distinct * rows)) : distinct,
        common.subList(0, kept),
        Arrays.stream(frequencies, 0, kept).map(Float::doubleValue).toList(),
        thin(split(ServerText.orNull(row, "histogram"))),
        row.getDouble("correlation"));
  }

  private static void addGroups(TableDraft draft, ResultSet row) throws SQLException {
    Matcher group = GROUP.matcher(row.getString("groups"));
    while (group.find()) {
      List<String> columns = draft.leadingColumns(group.group(1).replace(",", ""));
      if (columns.size() > 1) {
        draft.addGroup(columns, Double.parseDouble(group.group(2)));
      }
    }
  }

  private static List<String> split(@Nullable String joined) {
    List<String> values = new ArrayList<>();
    for (int start = 0; joined != null && start <= joined.length(); ) {
      int separator = joined.indexOf(SEPARATOR, start);
      int end = separator < 0 ? joined.length() : separator;
      values.add(joined.substring(start, end));
      start = end + SEPARATOR.length();
    }
    return values;
  }

  private static List<String> thin(List<String> bounds) {
    int buckets = bounds.size() - 1;
    return buckets <= MAX_VALUES
        ? bounds
        : IntStream.rangeClosed(0, MAX_VALUES)
            .mapToObj(i -> bounds.get(i * buckets / MAX_VALUES))
            .toList();
  }
}
