package io.dpsub.stats.sample;

import io.dpsub.sql.text.Names;
import io.dpsub.stats.RelationName;
import io.dpsub.stats.StatementTimeout;
import io.dpsub.stats.read.ServerText;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads one sample of a table, inside the caller's transaction. */
final class SampleQuery {
  private static final int FETCH_ROWS = 5000;
  private static final int ATTEMPTS = 4;

  /** Of a table with more pages, whole pages are drawn, so that the rest is not read. */
  private static final int MOST_PAGES_READ = 100_000;

  private final Connection connection;
  private final SampleLayout layout;
  private final Instant deadline;

  SampleQuery(Connection connection, SampleLayout layout, Instant deadline) {
    this.connection = connection;
    this.layout = layout;
    this.deadline = deadline;
  }

  /** Random rows, or all at a rate of 1. */
  RowSample random(double rate, int mostRows) throws SQLException {
    RowSample sample = read(rate, List.of(), mostRows);
    if (sample == null) {
      throw new SQLException("it has more rows than its statistics say; run ANALYZE");
    }
    return sample;
  }

  /** All rows of some keys. A few frequent keys can overfill it, and then fewer are drawn. */
  RowSample byKey(List<String> key, double rate, int mostRows) throws SQLException {
    double tried = rate;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++, tried /= 2) {
      RowSample sample = read(tried, key, mostRows);
      if (sample != null) {
        return sample;
      }
    }
    throw new SQLException("one value of " + String.join(", ", key) + " has too many rows");
  }

  /** Null if there are too many rows. */
  private @Nullable RowSample read(double rate, List<String> key, int mostRows)
      throws SQLException {
    List<ColumnBuilder> builders = new ArrayList<>();
    for (String column : layout.columns()) {
      builders.add(new ColumnBuilder(layout.withValues().contains(column)));
    }
    int rows = 0;
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      requireTime();
      statement.execute(StatementTimeout.atMost(millisLeft()));
      statement.setFetchSize(FETCH_ROWS);
      try (ResultSet result =
          statement.executeQuery(sql(rate, key) + " LIMIT " + (mostRows + 1L))) {
        while (result.next()) {
          if (++rows > mostRows) {
            return null;
          }
          if (rows % FETCH_ROWS == 0) {
            requireTime();
          }
          for (int i = 0; i < builders.size(); i++) {
            builders.get(i).add(result.getInt(2 * i + 1), ServerText.orNull(result, 2 * i + 2));
          }
        }
      }
    }
    Map<String, SampleColumn> columns = new LinkedHashMap<>();
    for (int i = 0; i < builders.size(); i++) {
      columns.put(layout.columns().get(i), builders.get(i).build());
    }
    return new RowSample(rows, rate, key, columns, key.isEmpty() ? layout.indexed() : List.of(key));
  }

  private String sql(double rate, List<String> key) throws SQLException {
    ServerText text = new ServerText(connection);
    StringJoiner outputs = new StringJoiner(", ", "SELECT ", " FROM ");
    for (String column : layout.columns()) {
      String value =
          "pg_catalog.left(%s::text, %s)"
              .formatted(Names.quote(column), SampleLayout.LONGEST_VALUE);
      outputs
          .add(hash(column))
          .add(layout.withValues().contains(column) ? text.item(value) : "NULL");
    }
    String sql =
        outputs + Names.quote(new RelationName(layout.table().schema(), layout.table().name()));
    if (!key.isEmpty()) {
      StringJoiner sum = new StringJoiner(" + ", " WHERE ((", ") & ");
      for (String column : key) {
        sum.add(hash(column) + "::int8");
      }
      return sql + sum + (RowSample.HASH_RANGE - 1) + ") < " + RowSample.threshold(rate);
    }
    String method = layout.table().pages() > MOST_PAGES_READ ? "SYSTEM" : "BERNOULLI";
    return rate < 1 ? sql + " TABLESAMPLE " + method + " (" + 100 * rate + ") REPEATABLE (1)" : sql;
  }

  private static String hash(String column) {
    return "pg_catalog.hashtext(" + Names.quote(column) + "::text COLLATE \"C\")";
  }

  private long millisLeft() {
    return Math.min(Duration.between(Instant.now(), deadline).toMillis(), Integer.MAX_VALUE);
  }

  private void requireTime() throws SQLException {
    if (millisLeft() <= 0) {
      throw new SQLTimeoutException("the time budget is used up");
    }
  }

  /** Gives each hash a code. Two values with one hash count as one, which estimates can bear. */
  private static final class ColumnBuilder {
    private final boolean keepsValues;
    private final Map<Integer, Integer> codeOfHash = new LinkedHashMap<>();
    private final List<String> values = new ArrayList<>();
    private final IntStream.Builder codes = IntStream.builder();

    ColumnBuilder(boolean keepsValues) {
      this.keepsValues = keepsValues;
      enter(SampleColumn.NULL, "");
    }

    void add(int hash, @Nullable String value) {
      enter(hash, Objects.requireNonNullElse(value, ""));
      codes.add(codeOfHash.getOrDefault(hash, SampleColumn.NULL));
    }

    SampleColumn build() {
      int[] hashes = codeOfHash.keySet().stream().mapToInt(Integer::intValue).toArray();
      return new SampleColumn(hashes, values, codes.build().toArray());
    }

    private void enter(int hash, String value) {
      if (codeOfHash.putIfAbsent(hash, codeOfHash.size()) == null && keepsValues) {
        values.add(value);
      }
    }
  }
}
